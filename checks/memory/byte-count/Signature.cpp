#include "checks/memory/byte-count/Signature.h"
#include "checks/base/flow/FunctionBody.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda {

constexpr unsigned None = Signature::None, DeepestHelper = 3, LongestHelper = 8;

static std::optional<Signature> signatureInToolkit(const FunctionDecl &Callee) {
  StringRef Name = nameOf(Callee);
  if (!Name.starts_with("cu") || !isCudaFunction(Callee))
    return std::nullopt;
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_v2", "Async"})
    Name.consume_back(Suffix);
  return llvm::StringSwitch<std::optional<Signature>>(Name)
      .Cases({"cudaMemcpy", "cudaMemcpyToSymbol", "cudaMemcpyFromSymbol",
              "cuMemcpyHtoD", "cuMemcpyDtoH"},
             Signature{0, 1, 2})
      .Case("cudaMemcpyPeer", Signature{0, 2, 4})
      .Case("cudaMemcpy2D", Signature{0, 2, 4})
      .Case("cudaMemcpy2DToArray", Signature{None, 3, 5})
      .Case("cudaMemset", Signature{0, None, 2, 1})
      .Case("cudaMemset2D", Signature{0, None, 3, 2})
      .Cases({"cudaMemPrefetch", "cudaHostRegister"}, Signature{0, None, 1})
      .Cases({"cudaMalloc", "cudaMallocManaged", "cudaMallocHost",
              "cudaHostAlloc"},
             Signature{0, None, 1, None, true})
      .Case("cudaMallocPitch", Signature{0, None, 2, None, true})
      .Default(std::nullopt);
}

static bool isUntyped(QualType Type) {
  return Type->isVoidPointerType() ||
         (Type->isPointerType() && Type->getPointeeType()->isVoidPointerType());
}

/// The position of the parameter that is passed on, as it came, at `Index`.
static unsigned sourceOf(const CallExpr &Call, unsigned Index,
                         const FunctionBody &Body, bool IsBuffer) {
  const auto *Parameter =
      Index < Call.getNumArgs()
          ? dyn_cast_or_null<ParmVarDecl>(namedDecl(*Call.getArg(Index)))
          : nullptr;
  return Parameter && Parameter->getDeclContext() == &Body.function() &&
                 (!IsBuffer || isUntyped(Parameter->getType())) &&
                 llvm::none_of(
                     Body.uses(*Parameter),
                     [&](const Expr *Use) { return Body.mayChange(*Use); })
             ? Parameter->getFunctionScopeIndex()
             : None;
}

static std::optional<Signature> signatureOf(const FunctionDecl &Callee,
                                            unsigned Depth) {
  if (const std::optional<Signature> Known = signatureInToolkit(Callee))
    return Known;
  if (Depth == DeepestHelper || Callee.isOverloadedOperator() ||
      llvm::none_of(
          Callee.parameters(),
          [](const ParmVarDecl *One) { return isUntyped(One->getType()); }) ||
      !isProjectCode(Callee.getLocation(),
                     Callee.getASTContext().getSourceManager()))
    return std::nullopt;
  const FunctionDecl *Helper = nullptr;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Callee.getBody(Helper));
  if (!Block || Block->size() > LongestHelper)
    return std::nullopt;
  const FunctionBody Body(*Helper);
  for (const Stmt *S : Body.statements()) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const std::optional<Signature> Inner =
        Call && Call->getDirectCallee()
            ? signatureOf(*Call->getDirectCallee(), Depth + 1)
            : std::nullopt;
    if (!Inner)
      continue;
    const Signature Own{sourceOf(*Call, Inner->Target, Body, true),
                        sourceOf(*Call, Inner->Source, Body, true),
                        sourceOf(*Call, Inner->Size, Body, false),
                        sourceOf(*Call, Inner->Value, Body, false),
                        Inner->Allocates};
    if (Own.Size != None &&
        (Own.Target != None || (Own.Source != None && Own.Value == None)))
      return Own;
  }
  return std::nullopt;
}

std::optional<Signature> signatureOf(const FunctionDecl &Callee) {
  return signatureOf(Callee, 0);
}

} // namespace clang::tidy::cuda
