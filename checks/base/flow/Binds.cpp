#include "checks/base/flow/Binds.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda {
namespace {

std::optional<Bind::Function> kindOf(const FunctionDecl &Callee) {
  using Switch = llvm::StringSwitch<std::optional<Bind::Function>>;
  if (const auto Legacy =
          Switch(nameOf(Callee))
              .Case("cudaBindTexture", Bind::Linear)
              .Case("cudaBindTexture2D", Bind::Pitched)
              .Case("cudaGetTextureAlignmentOffset", Bind::OffsetQuery)
              .Default(std::nullopt))
    return isCudaFunction(Callee) ? Legacy : std::nullopt;
  if (isa<CXXMethodDecl>(Callee) || !isInRuntime(Callee))
    return std::nullopt;
  return Switch(nameOf(Callee))
      .Case("bind", Bind::Linear)
      .Case("bind2D", Bind::Pitched)
      .Case("alignmentOffset", Bind::OffsetQuery)
      .Default(std::nullopt);
}

/// The texture argument, without the `&` of the C form.
const Expr &textureOf(const CallExpr &Call) {
  const Expr *Addressed = addressedBy(*Call.getArg(1));
  return *(Addressed ? Addressed : Call.getArg(1))->IgnoreParenCasts();
}

QualType texelOf(QualType Texture) {
  if (Texture->isPointerType())
    Texture = Texture->getPointeeType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Texture->getAsCXXRecordDecl());
  if (!Class || (nameOf(*Class) != "texture" && !isInRuntime(*Class)) ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return Class->getTemplateArgs()[0].getAsType();
}

} // namespace

const ValueDecl *Bind::texture() const { return namedDecl(textureOf(*Call)); }

const Expr &Bind::lastArgument() const {
  unsigned Count = Call->getNumArgs();
  while (isa<CXXDefaultArgExpr>(Call->getArg(Count - 1)))
    --Count;
  return *Call->getArg(Count - 1);
}

std::vector<Bind> findBinds(Program &Code) {
  std::vector<Bind> Binds;
  for (const auto &[Call, Body] : Code.callsMatching(
           [](const FunctionDecl &F) { return kindOf(F).has_value(); })) {
    // In a template, the program's own overload may yet be the callee.
    const auto Callees = possibleCallees(*Call, Code.Context);
    const std::optional<Bind::Function> Kind = kindOf(*Callees.front());
    if (!Kind || Call->containsErrors() ||
        llvm::any_of(Callees, [&](auto *F) { return kindOf(*F) != Kind; }) ||
        llvm::any_of(Call->arguments(), llvm::IsaPred<PackExpansionExpr>) ||
        // The toolkit's overloads only forward to each other.
        kindOf(Body->function()) || !Body->hasControlFlow())
      continue;
    Binds.push_back({*Kind, Call, Body, texelOf(textureOf(*Call).getType()),
                     Code.Places
                         .writtenRange({Call->getArg(0)->getBeginLoc(),
                                        Call->getRParenLoc()})
                         .isValid()});
  }
  return Binds;
}

} // namespace clang::tidy::cuda
