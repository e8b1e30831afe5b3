#include "checks/texture/collect/Collect.h"
#include "checks/support/SharedPreamble.h"
#include "checks/texture/LegacyApi.h"
#include "checks/texture/collect/UseCollector.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Walks the AST, and hands each node to the collector for its kind.
class Walker : public DynamicRecursiveASTVisitor {
public:
  explicit Walker(Recorder &Out)
      : Out(Out), Types(Out), Declarations(Out, Types), Calls(Out),
        Uses(Out, Types, Declarations, Calls) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  void run() {
    TranslationUnitDecl *Unit = Out.Context.getTranslationUnitDecl();
    Around.Declarations.push_back(Unit);
    std::vector<Decl *> System;
    for (Decl *Declared : parsedDeclarations(Out.Context))
      if (isProjectCode(*Declared))
        TraverseDecl(Declared);
      else
        System.push_back(Declared);
    // A library's templates can call the program's functions, and take its
    // textures, but most units have none and need not pay for the walk.
    if (!Out.Facts.Parts.Textures.empty()) {
      if (preambleShortlist())
        for (Decl *Declared : preambleShortlist()())
          if (!isSkipped(outermost(*Declared)))
            TraverseDecl(Declared);
      for (Decl *Declared : System)
        TraverseDecl(Declared);
    }

    Declarations.finish();
    Uses.finish();
    Types.finish();
    Calls.finish();
  }

  bool TraverseDecl(Decl *Declared) override {
    if (!Declared || isSkipped(*Declared))
      return true;
    Around.Declarations.push_back(Declared);
    Around.Statements.push_back(nullptr);
    DynamicRecursiveASTVisitor::TraverseDecl(Declared);
    Around.Statements.pop_back();
    Around.Declarations.pop_back();
    return true;
  }

  bool TraverseStmt(Stmt *Statement) override {
    // A default argument is visited where it is written.
    if (!Statement || isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(Statement))
      return true;
    Around.Statements.push_back(Statement);
    DynamicRecursiveASTVisitor::TraverseStmt(Statement);
    Around.Statements.pop_back();
    return true;
  }

  bool VisitNamedDecl(NamedDecl *Declared) override {
    const auto *Record = dyn_cast<RecordDecl>(Declared);
    // A forward declaration of a removed class is rewritten from its tokens.
    if (Record && Record->getName().ends_with("Reference") &&
        !newTypeName(Record->getName()).empty() &&
        !Record->isThisDeclarationADefinition())
      return true;
    Out.see(Declared->getLocation());
    if (Declared->getIdentifier() &&
        (Declared->getName().ends_with("Reference")
             ? isa<TagDecl>(Declared)
             : isa<TemplateDecl>(Declared)) &&
        !newTypeName(Declared->getName()).empty())
      Out.Facts.HasOwnTemplates = true;

    const auto *Variable = dyn_cast<VarDecl>(Declared);
    if (Variable && isReferenceVariable(*Variable)) {
      Declarations.visit(*Variable);
      return true;
    }
    Uses.visitOther(*Declared);
    if (const auto *Typedef = dyn_cast<TypedefNameDecl>(Declared))
      Types.visitTypedef(*Typedef);
    else if (const auto *Function = dyn_cast<FunctionDecl>(Declared))
      visitFunction(*Function);
    else if (const auto *Holder = dyn_cast<DeclaratorDecl>(Declared))
      Types.visitHolder(*Holder, Around);
    if (Variable)
      countConstantMemory(*Variable);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    visitName(*Name, *Name->getDecl(), Name->getLocation());
    return true;
  }

  bool VisitMemberExpr(MemberExpr *Member) override {
    visitName(*Member, *Member->getMemberDecl(), Member->getMemberLoc());
    if (isa<FieldDecl>(Member->getMemberDecl()) &&
        refersToLegacyClass(Member->getBase()->getType()))
      Uses.visitField(*Member, Around);
    return true;
  }

  bool VisitOverloadExpr(OverloadExpr *Lookup) override {
    if (Lookup->decls().empty())
      return true;
    Out.see(Lookup->getNameLoc());
    Calls.visitUse(*Lookup, Around);
    if (Lookup->getName().isIdentifier())
      Uses.visitFunctionName(
          llvm::to_vector_of<const NamedDecl *>(Lookup->decls()),
          Lookup->getNameLoc(), Around);
    return true;
  }

  bool VisitCastExpr(CastExpr *Cast) override {
    Uses.visitCast(*Cast, Around);
    return true;
  }

  bool VisitCallExpr(CallExpr *Made) override {
    Uses.visitCall(*Made);
    return true;
  }

  bool VisitStringLiteral(StringLiteral *Literal) override {
    if (Literal->isOrdinary() && isValidAsciiIdentifier(Literal->getString()) &&
        !Out.spelled(Literal->getBeginLoc()).isValid() &&
        !Out.SM.isInSystemHeader(Out.SM.getFileLoc(Literal->getBeginLoc())))
      Out.Facts.StringifiedNames.push_back(
          {Literal->getString().str(), Out.reported(Literal->getBeginLoc())});
    return true;
  }

  bool
  TraverseConstructorInitializer(CXXCtorInitializer *Initializer) override {
    Out.see(Initializer->getMemberLocation());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(
        Initializer);
  }

  bool VisitPointerTypeLoc(PointerTypeLoc Type) override {
    Types.visitPointee(Type.getPointeeLoc(), Around);
    return true;
  }

  bool VisitReferenceTypeLoc(ReferenceTypeLoc Type) override {
    Types.visitPointee(Type.getPointeeLoc(), Around);
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Type) override {
    Out.see(Type.getTemplateNameLoc());
    Types.visit(Type, Around);
    return true;
  }

  bool VisitRecordTypeLoc(RecordTypeLoc Type) override {
    Out.see(Type.getNameLoc());
    Types.visit(Type);
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Type) override {
    Out.see(Type.getNameLoc());
    return true;
  }

  bool VisitDependentNameTypeLoc(DependentNameTypeLoc Type) override {
    Out.see(Type.getNameLoc());
    return true;
  }

private:
  bool isProjectCode(const Decl &Declared) const {
    return Declared.getLocation().isValid() &&
           !Out.SM.isInSystemHeader(Declared.getLocation());
  }

  /// The removed API itself, and the runtime that replaces it.
  bool isSkipped(const Decl &Declared) const {
    const DeclContext *Scope = Declared.getDeclContext()->getRedeclContext();
    if (!Scope->isFileContext())
      return false;
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(&Declared))
      return Scope->isTranslationUnit() &&
             (Namespace->getName() == "cufetch" ||
              Namespace->getName() == "__cuda_tidy");
    return Declared.getLocation().isInvalid() ||
           (!isa<LinkageSpecDecl>(Declared) && isFromToolkit(Declared));
  }

  void visitName(const Expr &Use, const ValueDecl &Named, SourceLocation Name) {
    Out.see(Name);
    if (const auto *Variable = dyn_cast<VarDecl>(&Named)) {
      if (isReferenceVariable(*Variable))
        Uses.visitUse(*Variable, Use, Name, Around);
    } else if (const auto *Function = dyn_cast<FunctionDecl>(&Named)) {
      Calls.visitUse(*Function, Name, Around);
      if (Function->getIdentifier())
        Uses.visitFunctionName({Function}, Name, Around);
    }
  }

  void visitFunction(const FunctionDecl &Function) {
    Calls.visit(Function);
    const bool TakesTexture =
        refersToLegacyClass(Function.getReturnType()) ||
        llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
          return refersToLegacyClass(Parameter->getType());
        });
    if (TakesTexture && Function.isExternallyVisible() &&
        !Function.isInlined() && !Function.isTemplateInstantiation() &&
        !Function.hasAttr<CUDADeviceAttr>() &&
        (!Function.isTemplated() || !Function.isDefined()))
      Out.Facts.TextureTakers.push_back(
          {Function.getNameAsString(),
           Out.reported(Function.getLocation()).File,
           Function.doesThisDeclarationHaveABody()});
  }

  void countConstantMemory(const VarDecl &Variable) {
    const auto *Constant = Variable.getAttr<CUDAConstantAttr>();
    const QualType Type = Variable.getType();
    if (Constant && !Constant->isImplicit() && !Type->isDependentType() &&
        !Type->isIncompleteType() && Variable.isFirstDecl())
      Out.Facts.ConstantBytes +=
          llvm::alignTo(Out.Context.getTypeSizeInChars(Type).getQuantity(), 8);
  }

  Recorder &Out;
  Surroundings Around;
  TypeCollector Types;
  DeclarationCollector Declarations;
  CallCollector Calls;
  UseCollector Uses;
};

} // namespace

UnitFacts collect(ASTContext &Context, const Preprocessor &PP) {
  Recorder Out(Context);
  Walker(Out).run();
  Out.listFiles(PP);

  const LangOptions &Language = Context.getLangOpts();
  // The prelude turns the language option on for every parse.
  Out.Facts.IsRelocatable =
      PP.getMacroInfo(PP.getIdentifierInfo("__CLANG_RDC__")) != nullptr;
  Rewrite &Parts = Out.Facts.Parts;
  if (!Language.CPlusPlus && !Parts.Edits.empty())
    Parts.Restrictions.push_back(
        {Out.indirect(),
         Limit::NoRewrite,
         {Parts.Edits.front().Where,
          "a C file uses it, and the runtime is C++"}});
  return std::move(Out.Facts);
}

} // namespace clang::tidy::cuda::texture
