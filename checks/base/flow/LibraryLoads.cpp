#include "checks/base/flow/LibraryLoads.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {
namespace {

std::optional<LibraryAccess> intrinsicAccess(StringRef Name) {
  if (llvm::is_contained(
          {"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"}, Name))
    return LibraryAccess{LibraryAccess::Intrinsic, false, 0};
  if (llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, Name) ||
      (Name.consume_front("atomic") && !Name.empty() && isUppercase(Name[0])))
    return LibraryAccess{LibraryAccess::Intrinsic, true, 0};
  if (Name == "memcpy" || Name == "memset")
    return LibraryAccess{LibraryAccess::Tile, true, 0};
  return std::nullopt;
}

} // namespace

std::optional<LibraryAccess> libraryAccess(const FunctionDecl &Callee) {
  const StringRef Name = nameOf(Callee);
  if (const auto Access = intrinsicAccess(Name))
    return isCudaFunction(Callee) ? Access : std::nullopt;
  if (!isInNamespace(Callee, "cub") && !isInRuntime(Callee))
    return std::nullopt;

  const bool IsStore = Name.contains_insensitive("store");
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Callee)) {
    StringRef Class = nameOf(*Method->getParent());
    if ((Class.consume_front("Block") || Class.consume_front("Warp") ||
         Class.consume_front("Tile")) &&
        Class == Name && (Name == "Load" || Name == "Store"))
      return LibraryAccess{LibraryAccess::Tile, IsStore, 0};
    return std::nullopt;
  }
  if ((Name.equals_insensitive("ThreadLoad") && Callee.getNumParams() == 1) ||
      (Name.equals_insensitive("ThreadStore") && Callee.getNumParams() == 2))
    return LibraryAccess{LibraryAccess::Thread, IsStore, 0};
  if (Callee.getNumParams() >= 3 &&
      (Name.starts_with("LoadDirect") || Name.starts_with("StoreDirect") ||
       Name == "loadBlocked" || Name == "storeBlocked"))
    return LibraryAccess{LibraryAccess::Tile, IsStore, 1};
  return std::nullopt;
}

std::optional<LibraryAccess> libraryAccess(const CallExpr &Call,
                                           ASTContext &Context) {
  std::optional<LibraryAccess> Access;
  for (const FunctionDecl *Callee : possibleCallees(Call, Context)) {
    Access = libraryAccess(*Callee);
    if (!Access || Access->Argument >= Call.getNumArgs())
      return std::nullopt;
  }
  return Access;
}

bool isReadOnlyLoad(const FunctionDecl &Callee) {
  const std::optional<LibraryAccess> Access = libraryAccess(Callee);
  if (!Access || Access->IsStore || Access->Kind == LibraryAccess::Tile)
    return false;
  const TemplateArgumentList *Arguments =
      Callee.getTemplateSpecializationArgs();
  return nameOf(Callee) == "__ldg" ||
         (Arguments && Arguments->size() &&
          enumeratorName((*Arguments)[0]) == "LOAD_LDG");
}

bool isReadOnlyLoad(const GCCAsmStmt &Assembly) {
  const std::string Text = Assembly.getAsmString();
  return StringRef(Text).contains("ld.global") &&
         StringRef(Text).contains(".nc");
}

StringRef enumeratorName(const TemplateArgument &Argument) {
  if (Argument.getKind() != TemplateArgument::Integral)
    return {};
  if (const EnumDecl *Enumeration = Argument.getIntegralType()->getAsEnumDecl())
    for (const EnumConstantDecl *Enumerator : Enumeration->enumerators())
      if (llvm::APSInt::isSameValue(Enumerator->getInitVal(),
                                    Argument.getAsIntegral()))
        return Enumerator->getName();
  return {};
}

const DeclRefExpr *spelledEnumerator(const TemplateArgumentLoc &Argument) {
  if (Argument.getArgument().getKind() != TemplateArgument::Expression)
    return nullptr;
  const auto *Name =
      dyn_cast<DeclRefExpr>(Argument.getSourceExpression()->IgnoreImplicit());
  return Name && isa<EnumConstantDecl>(Name->getDecl()) ? Name : nullptr;
}

} // namespace clang::tidy::cuda
