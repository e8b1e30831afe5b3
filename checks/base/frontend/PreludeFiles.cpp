// The prelude's files: those of `prelude/`, and those made from the table.

#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/frontend/Prelude.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::tidy::cuda {

/// The other parts are included only under a library that lacks their rows, or
/// are found only where a name is not declared.
static std::string conditionFor(const RemovedApi &Api) {
  const StringRef Part = Api.Parsed.Part;
  std::string Condition = "1";
  if (llvm::is_contained({"runtime", "signatures", "intrinsics", "driver"},
                         Part))
    Condition = llvm::formatv(
        /*Validate=*/false,
        Api.IsFromTwelve ? "({0} >= {1}000 || {0} < 12000)" : "{0} >= {1}000",
        Part == "driver" ? "CUDA_VERSION" : "CUDART_VERSION", Api.RemovedIn);
  if (Api.IsOnlyGoneInC)
    Condition +=
        " && !(defined(__cplusplus) && defined(" + Api.KeptUnder.str() + "))";
  // The name of a function that is still there may be a macro for its newest
  // form.
  if (Api.Kind != ApiKind::Signature)
    Condition += " && !defined(" + Api.Name.str() + ")";
  return Condition;
}

static std::string textOf(const RemovedApi &Api) {
  return llvm::join(llvm::split(Api.Parsed.Text, '$'), Api.Name);
}

std::string demandMacro(StringRef Name) {
  std::string Macro = "__WANTS_";
  for (const char Letter : Name)
    Macro += llvm::isAlnum(Letter) ? Letter : '_';
  return Macro;
}

/// The part of `OnDemandFile` for a row. One that comes with a header of its
/// library is wanted too, as that header may no longer be included.
static std::string demandedText(const RemovedApi &Api) {
  const StringRef Part = Api.Parsed.Part;
  const std::string Text =
      Part == OnDemand                    ? textOf(Api)
      : Part == "thrust"                  ? "#include <thrust/functional.h>"
      : Part == "iterators"               ? "#include \"../cub_iterators.h\""
      : Part == "cub" || Part == "macros" ? "#include <cub/util_type.cuh>"
                                          : "";
  if (Text.empty())
    return "";
  const bool IsCub = StringRef(Api.fullName()).starts_with_insensitive("cub");
  return llvm::formatv("#if defined({0}) && __CUDA_TIDY_{1} >= {2} && {3}\n"
                       "{4}\n#endif\n",
                       demandMacro(Api.fullName()), IsCub ? "CUB" : "THRUST",
                       Api.RemovedIn == 12 ? 200000 : 300000,
                       Api.IsMacro ? conditionFor(Api) : "1", Text);
}

const std::map<std::string, std::string> &preludeFiles() {
  static const auto Files = [] {
    static const EmbeddedFile Written[] = {
#include "PreludeFiles.inc"
    };
    std::map<std::string, std::string> All;
    for (const EmbeddedFile &File : Written)
      All[File.Name.str()] = File.Contents;
    std::string &Demanded = All["rows/demand.inc"];
    for (const RemovedApi &Api : removedApis()) {
      const auto &[Part, Text] = Api.Parsed;
      if (Part == AsHeader)
        All["missing/" + Api.Name.str()] = "#pragma once\n" + Text + "\n";
      else if (!llvm::is_contained({StillDeclared, AsField, AsMember, OnDemand},
                                   Part))
        All["rows/" + Part.str() + ".inc"] +=
            "#if " + conditionFor(Api) + "\n" + textOf(Api) + "\n#endif\n";
      Demanded += demandedText(Api);
    }
    for (const StringRef Header : ccclHomes())
      Demanded += llvm::formatv("#if defined({0}) && __has_include(<{1}>)\n"
                                "#include <{1}>\n#endif\n",
                                demandMacro(Header), Header);
    return All;
  }();
  return Files;
}

std::unique_ptr<llvm::vfs::FileSystem>
withPrelude(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[Name, Text] : preludeFiles())
    Memory->addFile(PreludeFolder + "/" + Name, 0,
                    llvm::MemoryBuffer::getMemBuffer(Text));
  auto Overlay =
      std::make_unique<llvm::vfs::OverlayFileSystem>(std::move(Base));
  Overlay->pushOverlay(Memory);
  return Overlay;
}

} // namespace clang::tidy::cuda
