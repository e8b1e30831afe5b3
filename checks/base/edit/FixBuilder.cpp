#include "checks/base/edit/FixBuilder.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/Decl.h"

namespace clang::tidy::cuda {

void FixBuilder::replace(SourceLocation Begin, SourceLocation End,
                         const Twine &Text) {
  const SourceManager &SM = Places->SM;
  if (!isProjectCode(Begin, SM) || End.isInvalid() || !Begin.isFileID() ||
      !SM.isWrittenInSameFile(Begin, End) || End < Begin)
    return abandon();
  const auto [File, Offset] = SM.getDecomposedLoc(Begin);
  add({{Places->path(File), Offset},
       SM.getFileOffset(End) - Offset,
       Text.str()});
}

void FixBuilder::add(Edit Added) {
  if (!Added.Where.isValid())
    abandon();
  else if (!llvm::is_contained(Result.Edits, Added))
    Result.Edits.push_back(std::move(Added));
}

void FixBuilder::changes(const NamedDecl &Declared) {
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  const bool IsLinked = Function && Function->isExternallyVisible() &&
                        !Function->isInlined() && !Function->isCXXClassMember();
  if (Declared.getIdentifier() &&
      (IsLinked || llvm::any_of(Declared.redecls(), [&](const Decl *One) {
         return !isInMainSource(One->getLocation(), Places->SM);
       })))
    Result.Changes.push_back({Declared.getName().str(), IsLinked});
}

std::shared_ptr<Fix> FixBuilder::build() const {
  if (!isUsable())
    return nullptr;
  auto Built = std::make_shared<Fix>(Result);
  llvm::sort(Built->Edits);
  return Built;
}

} // namespace clang::tidy::cuda
