#include "checks/base/flow/Search.h"
#include "checks/base/flow/Expressions.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace clang::tidy::cuda {

const Stmt *Surroundings::above(size_t Steps) const {
  if (Steps >= Statements.size() ||
      llvm::is_contained(ArrayRef(Statements).take_back(Steps), nullptr))
    return nullptr;
  return Statements[Statements.size() - 1 - Steps];
}

size_t Surroundings::skipImplicit(size_t Steps) const {
  for (;; ++Steps) {
    const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(above(Steps));
    if (!(Copy && Copy->getConstructor()->isCopyOrMoveConstructor()) &&
        !isTransparent(above(Steps)))
      return Steps;
  }
}

const FunctionDecl *Surroundings::function() const {
  for (const Decl *Enclosing : llvm::reverse(Declarations))
    if (isa<ParmVarDecl, FieldDecl, FunctionDecl>(Enclosing))
      return dyn_cast<FunctionDecl>(Enclosing);
  return nullptr;
}

bool Surroundings::isOnDevice() const {
  return llvm::any_of(Declarations, [](const Decl *Enclosing) {
    return isa<FunctionDecl>(Enclosing) &&
           mayRunOnDevice(*cast<FunctionDecl>(Enclosing));
  });
}

bool Surroundings::isInMergedCode() const {
  return llvm::any_of(Declarations, [](const Decl *Enclosing) {
    const auto *Function = dyn_cast<FunctionDecl>(Enclosing);
    return Function && Function->isExternallyVisible() &&
           (Function->isInlined() || Function->isTemplated() ||
            Function->isTemplateInstantiation());
  });
}

class Search::Walker : public DynamicRecursiveASTVisitor {
public:
  explicit Walker(Search &Wanted) : Wanted(Wanted), Around(Wanted.Around) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = Wanted.VisitsImplicitCode;
  }

  bool TraverseDecl(Decl *Declared) override {
    if (!Declared || (Wanted.Enters && !Wanted.Enters(*Declared)))
      return true;
    Around.Declarations.push_back(Declared);
    Around.Statements.push_back(nullptr);
    DynamicRecursiveASTVisitor::TraverseDecl(Declared);
    Around.Statements.pop_back();
    Around.Declarations.pop_back();
    return true;
  }

  bool dataTraverseStmtPre(Stmt *Statement) override {
    // A default argument is visited where it is written.
    if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(Statement))
      return false;
    Around.Statements.push_back(Statement);
    return true;
  }
  bool dataTraverseStmtPost(Stmt *) override {
    Around.Statements.pop_back();
    return true;
  }

  bool VisitDecl(Decl *Node) override {
    return tell(Wanted.OnDeclaration, *Node);
  }
  bool VisitStmt(Stmt *Node) override {
    return tell(Wanted.OnStatement, *Node);
  }
  bool VisitTypeLoc(TypeLoc Node) override { return tell(Wanted.OnType, Node); }

private:
  template <class List, class Node>
  static bool tell(const List &Visitors, const Node &Found) {
    for (const auto &Visit : Visitors)
      Visit(Found);
    return true;
  }

  Search &Wanted;
  Surroundings &Around;
};

void Search::run(ArrayRef<Decl *> Roots) {
  Around.Declarations = {Context.getTranslationUnitDecl()};
  Walker Walk(*this);
  for (Decl *Root : Roots)
    Walk.TraverseDecl(Root);
}

} // namespace clang::tidy::cuda
