#include "checks/load/NonDeducibleTemplateParameterCheck.h"
#include "checks/load/DeadOverloads.h"
#include "checks/support/MainSource.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"

namespace clang::tidy::cuda {

using namespace analysis;

namespace {

struct Suspect {
  const FunctionTemplateDecl *Template;
  SmallVector<unsigned> Parameters;
};

auto declarationsOf(const FunctionTemplateDecl &Template) {
  return llvm::map_range(Template.redecls(), [](const Decl *D) {
    return cast<FunctionTemplateDecl>(D);
  });
}

/// Tokens count too: the AST lacks inactive branches and dropped macro
/// arguments, such as that of a disabled `assert`.
bool isMentioned(const FunctionTemplateDecl &Template, unsigned Position,
                 Program &Code) {
  const SourceManager &SM = Code.context().getSourceManager();
  return llvm::any_of(declarationsOf(Template), [&](const auto *Declaration) {
    const NamedDecl *Parameter =
        Declaration->getTemplateParameters()->getParam(Position);
    const StringRef Name = nameOf(*Parameter);
    if (Name.empty() || Parameter->isReferenced())
      return !Name.empty();
    if (Parameter->getLocation().isMacroID())
      return isa<TemplateTemplateParmDecl>(Parameter);
    const auto [ID, Begin] = SM.getDecomposedLoc(Parameter->getLocation());
    const unsigned End = SM.getFileOffset(
        SM.getExpansionRange(Declaration->getEndLoc()).getEnd());
    const TokenizedFile &File = Code.tokensOf(ID);
    for (size_t I = File.indexAt(Begin) + 1;
         I < File.tokens().size() && File[I].Offset <= End; ++I)
      if (File[I].Text == Name)
        return true;
    return false;
  });
}

/// Whether it looks made for callers that we cannot see to name its arguments:
/// each instance has its own state, or a header offers it with nothing to
/// deduce from.
bool expectsExplicitArguments(const FunctionDecl &Function) {
  const SourceManager &SM = Function.getASTContext().getSourceManager();
  if (Function.param_empty() && Function.getIdentifier() &&
      !isInMainSource(Function.getLocation(), SM))
    return true;
  return anyStatement(Function.getBody(), [](const Stmt &S) {
    const auto *Declaration = dyn_cast<DeclStmt>(&S);
    return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
             const auto *Variable = dyn_cast<VarDecl>(D);
             return Variable && Variable->isStaticLocal() &&
                    !Variable->getType().isConstQualified() &&
                    !Variable->hasAttr<CUDASharedAttr>();
           });
  });
}

std::optional<Suspect> suspect(const FunctionDecl &Function, Program &Code) {
  const FunctionTemplateDecl *Template =
      Function.getDescribedFunctionTemplate();
  if (!Template || Template->getInstantiatedFromMemberTemplate() ||
      isLambdaCallOperator(&Function) ||
      anyStatement(Function.getBody(),
                   [](const Stmt &S) { return isa<RecoveryExpr>(S); }))
    return std::nullopt;
  Suspect Result{Template, undeducibleParameters(*Template)};
  // No syntax gives a constructor its template arguments.
  if (!isa<CXXConstructorDecl>(Function))
    llvm::erase_if(Result.Parameters, [&](unsigned Position) {
      return isMentioned(*Template, Position, Code);
    });
  if (Result.Parameters.empty() || expectsExplicitArguments(Function))
    return std::nullopt;
  return Result;
}

/// For a parameter that only constrains, as `enable_if_t<C, int>` does, the
/// text that gives it a default.
std::optional<StringRef> missingDefault(const NamedDecl &Parameter) {
  const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter);
  if (!Value)
    return std::nullopt;
  const QualType Type = Value->getType().getCanonicalType();
  const QualType Inner = Type->isPointerType() ? Type->getPointeeType() : Type;
  if (!isa<DependentNameType, DecltypeType>(Inner))
    return std::nullopt;
  if (Type->isPointerType())
    return " = nullptr";

  const auto *Member = dyn_cast<DependentNameType>(Inner);
  const auto *Trait = Member && Member->getQualifier().getKind() ==
                                    NestedNameSpecifier::Kind::Type
                          ? Member->getQualifier()
                                .getAsType()
                                ->getAs<TemplateSpecializationType>()
                          : nullptr;
  if (!Trait || Trait->template_arguments().size() != 2 ||
      Trait->template_arguments()[1].getKind() != TemplateArgument::Type)
    return " = 0";
  const QualType Result = Trait->template_arguments()[1].getAsType();
  if (Result->isVoidType())
    return " * = nullptr";
  if (Result->isPointerType() || Result->isNullPtrType())
    return " = nullptr";
  return Result->isBooleanType() ? " = true" : " = 0";
}

/// What stands in for `template <...>`, which let a header hold the definition.
StringRef linkageFor(const FunctionDecl &Declaration) {
  const SourceManager &SM = Declaration.getASTContext().getSourceManager();
  const FunctionDecl *Definition = Declaration.getDefinition();
  if (isInMainSource(Definition->getLocation(), SM) ||
      Definition->isInlined() || !Definition->isExternallyVisible() ||
      Definition->getDeclContext()->isDependentContext() ||
      !Declaration.getLexicalDeclContext()->getRedeclContext()->isFileContext())
    return "";
  return Declaration.hasAttr<CUDAGlobalAttr>() ? "static " : "inline ";
}

void removeTemplateHead(const FunctionTemplateDecl &Declaration, Program &Code,
                        Fix &Repair) {
  const TemplateParameterList &List = *Declaration.getTemplateParameters();
  if (List.getTemplateLoc().isMacroID() || List.getRAngleLoc().isMacroID() ||
      List.getRequiresClause() ||
      Declaration.getTemplatedDecl()->getTrailingRequiresClause()) {
    Repair.abandon();
    return;
  }
  const SourceLocation End = List.getRAngleLoc().getLocWithOffset(1);
  const StringRef Rest =
      Code.context().getSourceManager().getCharacterData(End);
  const int Blanks = Rest.ltrim().starts_with("#")
                         ? 0
                         : static_cast<int>(Rest.size() - Rest.ltrim().size());
  const SourceLocation Next = End.getLocWithOffset(Blanks);
  // The linkage must follow any `[[attribute]]`.
  const FunctionDecl &Function = *Declaration.getTemplatedDecl();
  const SourceLocation Specifiers =
      Code.context().getSourceManager().getExpansionLoc(
          Function.getInnerLocStart());
  const StringRef Linkage = linkageFor(Function);
  Repair.replace(CharSourceRange::getCharRange(List.getTemplateLoc(), Next),
                 Specifiers == Next ? Linkage : "");
  if (Specifiers != Next && !Linkage.empty())
    Repair.insertBefore(Specifiers, Linkage);
}

void removeParameters(const TemplateParameterList &List,
                      ArrayRef<unsigned> Removed, Program &Code, Fix &Repair) {
  // A parameter's own range is short where it has no name, so use the commas.
  const SourceManager &SM = Code.context().getSourceManager();
  const auto Start = [&](unsigned Index) {
    return Index < List.size() ? List.getParam(Index)->getBeginLoc()
                               : List.getRAngleLoc();
  };
  for (unsigned First = 0; First < List.size(); ++First) {
    unsigned Next = First;
    while (llvm::is_contained(Removed, Next))
      ++Next;
    if (Next == First)
      continue;
    SourceLocation From = Start(First);
    if (From.isMacroID() || Start(Next).isMacroID()) {
      Repair.abandon();
      return;
    }
    if (Next == List.size()) {
      const auto [ID, Offset] = SM.getDecomposedLoc(From);
      const TokenizedFile &File = Code.tokensOf(ID);
      const RawToken &Comma = File[File.indexAt(Offset) - 1];
      if (Comma.Kind != tok::comma)
        Repair.abandon();
      From = SM.getComposedLoc(ID, Comma.Offset);
    }
    Repair.replace(CharSourceRange::getCharRange(From, Start(Next)), "");
    First = Next;
  }
}

void addDefault(const TemplateParameterList &List, unsigned Position,
                StringRef Text, Program &Code, Fix &Repair) {
  const SourceManager &SM = Code.context().getSourceManager();
  const bool IsLast = Position + 1 == List.size();
  const SourceLocation Next =
      SM.getFileLoc(IsLast ? List.getRAngleLoc()
                           : List.getParam(Position + 1)->getBeginLoc());
  const auto [ID, Offset] = SM.getDecomposedLoc(Next);
  const TokenizedFile &File = Code.tokensOf(ID);
  const RawToken &Comma = File[File.indexAt(Offset) - 1];
  if (List.getLAngleLoc().isMacroID() ||
      (!IsLast && Comma.Kind != tok::comma) ||
      (Text.contains('*') && List.getParam(Position)->getIdentifier()))
    Repair.abandon();
  const SourceLocation At = IsLast ? Next : SM.getComposedLoc(ID, Comma.Offset);
  Repair.replace(CharSourceRange::getCharRange(At, At), Text);
}

/// Returns whether every parameter got a default, and none was removed.
bool makeSelectable(const Suspect &Dead, const OverloadIndex &Overloads,
                    Program &Code, Fix &Repair) {
  const TemplateParameterList &First =
      *Dead.Template->getCanonicalDecl()->getTemplateParameters();
  SmallVector<unsigned> Removed;
  for (const unsigned Position : Dead.Parameters) {
    if (isMentioned(*Dead.Template, Position, Code))
      Repair.abandon();
    if (const auto Default = missingDefault(*First.getParam(Position)))
      addDefault(First, Position, *Default, Code, Repair);
    else
      Removed.push_back(Position);
  }
  if (Removed.empty())
    return true;
  if (Overloads.wouldRedefine(*Dead.Template, Removed))
    Repair.abandon();
  for (const FunctionTemplateDecl *Declaration :
       declarationsOf(*Dead.Template)) {
    if (Removed.size() == First.size())
      removeTemplateHead(*Declaration, Code, Repair);
    else
      removeParameters(*Declaration->getTemplateParameters(), Removed, Code,
                       Repair);
  }
  return false;
}

/// Follows a pointer parameter through the calls that it is passed to.
class WideCastSearch {
public:
  explicit WideCastSearch(const FunctionDecl &Function)
      : Context(Function.getASTContext()) {
    for (const ParmVarDecl *Parameter : Function.parameters())
      if (Parameter->getType()->isPointerType())
        follow(Function, *Parameter);
  }

  const Expr *uncheckedCast() const { return TestsAlignment ? nullptr : Cast; }

private:
  void follow(const FunctionDecl &Function, const ParmVarDecl &Pointer) {
    if (!Followed.insert(&Pointer).second)
      return;
    const auto IsPointer = [&](const Expr *E) {
      return anyStatement(E, [&](const Stmt &S) {
        const auto *Name = dyn_cast<DeclRefExpr>(&S);
        return Name && Name->getDecl() == &Pointer;
      });
    };
    forEachStatement(Function.getBody(), [&](const Stmt &S) {
      if (const auto *Conversion = dyn_cast<ExplicitCastExpr>(&S)) {
        const Expr *Operand = Conversion->getSubExprAsWritten();
        if (Operand->getType()->isArithmeticType() || !IsPointer(Operand))
          return;
        TestsAlignment |= Conversion->getType()->isIntegerType();
        if (!Cast && isWider(Conversion->getType(), Pointer.getType()))
          Cast = Conversion;
      }
      if (const auto *Call = dyn_cast<CallExpr>(&S))
        for (unsigned Index = 0; Index < Call->getNumArgs(); ++Index)
          if (IsPointer(Call->getArg(Index)))
            followCall(*Call, Index);
    });
  }

  void followCall(const CallExpr &Call, unsigned Index) {
    for (const FunctionDecl *Callee : possibleCallees(Call, Context)) {
      TestsAlignment |= nameOf(*Callee).contains_insensitive("aligned") &&
                        Callee->getReturnType()->isBooleanType();
      const FunctionDecl *Definition = asWritten(*Callee)->getDefinition();
      if (const ParmVarDecl *Parameter =
              Definition ? parameterFor(Call, *Definition, Index) : nullptr)
        follow(*Definition, *Parameter);
    }
  }

  bool isWider(QualType To, QualType From) const {
    if (!To->isPointerType() || !From->isPointerType())
      return false;
    const QualType Wide = To->getPointeeType(), Item = From->getPointeeType();
    const auto Alignment = [&](QualType Type) {
      return Context.getTypeAlignInChars(Type).getQuantity();
    };
    if (Context.hasSameUnqualifiedType(Wide, Item))
      return false;
    if (Wide->isDependentType())
      return Wide.getAsString().find("remove_c") == std::string::npos;
    if (!sizeInBytes(Wide, Context))
      return false;
    return Alignment(Wide) > (sizeInBytes(Item, Context) ? Alignment(Item) : 4);
  }

  ASTContext &Context;
  llvm::DenseSet<const ParmVarDecl *> Followed;
  const Expr *Cast = nullptr;
  bool TestsAlignment = false;
};

/// Whether text that the AST lacks may give it arguments: an inactive branch,
/// or a statement that clang dropped after an error.
bool isSuppliedUnseen(const FunctionTemplateDecl &Template, Program &Code) {
  const StringRef Name = nameOf(Template);
  if (llvm::any_of(Code.inactiveSpellings(Name), [](const InactiveToken &Use) {
        return Use[1].Kind == tok::less;
      }))
    return true;
  const SourceManager &SM = Code.context().getSourceManager();
  if (!SM.getDiagnostics().hasErrorOccurred())
    return false;
  for (const FileID ID :
       {SM.getMainFileID(),
        SM.getFileID(SM.getFileLoc(Template.getLocation()))}) {
    const TokenizedFile &File = Code.tokensOf(ID);
    for (size_t I = 0; I < File.tokens().size(); ++I)
      if (File[I].Text == Name && File[I + 1].Kind == tok::less)
        return true;
  }
  return false;
}

Finding describe(const Suspect &Dead, const OverloadIndex &Overloads,
                 Program &Code) {
  const FunctionDecl &Function = *Dead.Template->getTemplatedDecl();
  const SourceManager &SM = Code.context().getSourceManager();
  const NamedDecl &Parameter =
      *Dead.Template->getTemplateParameters()->getParam(Dead.Parameters[0]);
  const std::string Which = Parameter.getIdentifier()
                                ? ("'" + Parameter.getName() + "'").str()
                                : std::to_string(Dead.Parameters[0] + 1);
  Finding Found(Function.getLocation(),
                "no call can select '" + Function.getNameAsString() +
                    "': its template parameter " + Which +
                    " cannot be deduced, and " +
                    (isa<CXXConstructorDecl>(Function)
                         ? "a constructor cannot be given one"
                         : "is never given"),
                Code.context());

  if (const FunctionDecl *Winner = Overloads.winnerOver(Function))
    Found.note(Winner->getLocation(),
               "calls select this overload of '" +
                   (Winner->getDeclContext()->Equals(Function.getDeclContext())
                        ? Winner->getNameAsString()
                        : Winner->getQualifiedNameAsString()) +
                   "' instead");
  const Expr *Cast = WideCastSearch(Function).uncheckedCast();
  if (Cast)
    Found.note(Cast->getBeginLoc(),
               "once selected, it casts its pointer to a wider type with no "
               "alignment test; cufetch::loadBlocked in <cufetch/load.cuh> "
               "has the test");

  const bool AddsDefault = makeSelectable(Dead, Overloads, Code, Found.Repair);
  // Other files may have rivals to what a header declares.
  const bool IsHarmless =
      !Cast && !Overloads.mayAffectCalls(Function) &&
      llvm::all_of(Function.redecls(),
                   [&](const Decl *D) {
                     return isInMainSource(D->getLocation(), SM);
                   }) &&
      Code.inactiveSpellings(nameOf(Function)).empty();
  if (!IsHarmless)
    Found.suggest(Parameter.getBeginLoc(),
                  Twine(AddsDefault ? "give the parameter a default"
                                    : "remove the parameter") +
                      " to make it selectable; calls may then change meaning");
  return Found;
}

} // namespace

void NonDeducibleTemplateParameterCheck::analyze(Program &Code) {
  std::vector<Suspect> Suspects;
  std::vector<DeclarationName> Names;
  for (const FunctionDecl *Function : Code.functions())
    if (std::optional<Suspect> Found = suspect(*Function, Code)) {
      Suspects.push_back(std::move(*Found));
      Names.push_back(Function->getDeclName());
    }
  if (Suspects.empty())
    return;

  const OverloadIndex Overloads(Code.context(), Names);
  for (Suspect &Dead : Suspects) {
    llvm::erase_if(Dead.Parameters, [&](unsigned Position) {
      return Overloads.isSupplied(*Dead.Template, Position);
    });
    if (!Dead.Parameters.empty() && !isSuppliedUnseen(*Dead.Template, Code))
      report(describe(Dead, Overloads, Code));
  }
}

} // namespace clang::tidy::cuda
