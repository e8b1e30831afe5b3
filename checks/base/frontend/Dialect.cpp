#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/SearchPaths.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Config/abi-breaking.h"

namespace clang::tidy::cuda {
namespace {

/// Errors in clang, and at most warnings in nvcc or GCC.
constexpr llvm::StringLiteral ToleratedGroups[] = {
    "address-of-temporary",
    "c++11-narrowing",
    "dynamic-exception-spec",
    "implicit-function-declaration",
    "implicit-int",
    "incompatible-function-pointer-types",
    "incompatible-pointer-types",
    "int-conversion",
    "invalid-constexpr",
    "missing-template-arg-list-after-template-kw",
    "non-pod-varargs",
    "register",
    "reserved-user-defined-literal",
    "return-mismatch",
};

/// nvcc accepts these too. Clang has no flag for them, but keeps the code.
constexpr diag::kind ToleratedErrors[] = {
    diag::err_asm_invalid_escape,
    diag::err_asm_invalid_input_constraint,
    diag::err_cuda_nonstatic_constdev,
    diag::err_missing_dependent_template_keyword,
    diag::err_pragma_loop_precedes_nonloop,
    diag::err_ref_bad_target,
    diag::err_typename_missing,
};

/// Programs test `__NVCC__` to mean "this is CUDA". Libraries that tell the
/// compilers apart must not take clang for nvcc.
class ShowNvccMacroToProject : public PPCallbacks {
public:
  explicit ShowNvccMacroToProject(Preprocessor &PP)
      : PP(PP), SM(PP.getSourceManager()),
        Macro(*PP.getIdentifierInfo("__NVCC__")) {}

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    // A precompiled header would otherwise bring it back at its first use.
    if (Macro.isOutOfDate())
      PP.getExternalSource()->updateOutOfDateIdentifier(Macro);
    if (!Macro.hadMacroDefinition())
      return;
    const FileID File = SM.getFileID(Loc);
    const auto [Known, IsNew] = KnowsOfClang.try_emplace(File, true);
    if (IsNew && Kind == SrcMgr::C_User)
      Known->second = SM.getBufferData(File).contains("__clang__");
    Macro.setHasMacroDefinition(Kind == SrcMgr::C_User && !Known->second);
  }

private:
  const Preprocessor &PP;
  const SourceManager &SM;
  IdentifierInfo &Macro;
  llvm::DenseMap<FileID, bool> KnowsOfClang;
};

/// Follows the project's own includes, whatever `#if` holds them.
bool mayIncludeCccl(Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  const OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID());
  if (!Main)
    return false;
  FileStore Files(PP.getFileManager().getVirtualFileSystemPtr());
  const IncludeClosure Closure = IncludeGraph(Files).closure(
      PP.getFileManager().getCanonicalName(*Main).str(), searchPathOf(PP));
  return Closure.uses("thrust") || Closure.uses("cub") || Closure.uses("cuda");
}

/// Clang's CUDA headers need C++11, and the Thrust and CUB of CUDA 13 need
/// C++17. A file that asks for less must still be read, to be fixed.
void raiseStandard(CompilerInstance &Compiler) {
  LangOptions &Language = Compiler.getLangOpts();
  Preprocessor &PP = Compiler.getPreprocessor();
  const bool Needs17 =
      !Language.CPlusPlus17 && hasCcclFolder(PP) && mayIncludeCccl(PP);
  if (Language.CPlusPlus11 && !Needs17)
    return;
  Language.CPlusPlus11 = Language.RawStringLiterals = true;
  Language.LangStd = LangStandard::lang_cxx11;
  if (Needs17) {
    Language.CPlusPlus14 = Language.CPlusPlus17 = true;
    Language.LangStd = LangStandard::lang_cxx17;
  }
  PP.getIdentifierTable().AddKeywords(Language);
  for (const StringRef Name :
       {"alignas", "alignof", "char16_t", "char32_t", "constexpr", "decltype",
        "noexcept", "nullptr", "static_assert", "thread_local"})
    PP.getIdentifierInfo(Name)->setIsFutureCompatKeyword(false);
  InitializePreprocessor(PP, Compiler.getPreprocessorOpts(),
                         Compiler.getPCHContainerReader(),
                         Compiler.getFrontendOpts(), Compiler.getCodeGenOpts());
}

} // namespace

void adoptNvccDialect(CompilerInstance &Compiler) {
  for (const StringRef Group : ToleratedGroups)
    Compiler.getDiagnostics().setSeverityForGroup(
        diag::Flavor::WarningOrError, Group, diag::Severity::Ignored);
  if (!Compiler.getLangOpts().CUDA)
    return;

  // A clang built with assertions refuses to silence an error.
  if (!LLVM_ENABLE_ABI_BREAKING_CHECKS)
    for (const diag::kind Error : ToleratedErrors)
      Compiler.getDiagnostics().setSeverity(Error, diag::Severity::Ignored, {});
  // Allows launches from device code, and any `extern __shared__` variable.
  Compiler.getLangOpts().GPURelocatableDeviceCode = true;
  // Device code may name a host function, which nvcc minds only where it
  // compiles the call. Outside HIP, that is all this option does.
  Compiler.getLangOpts().HIPStdPar = true;
  raiseStandard(Compiler);
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<ShowNvccMacroToProject>(PP));
}

} // namespace clang::tidy::cuda
