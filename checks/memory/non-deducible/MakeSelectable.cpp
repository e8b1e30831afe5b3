#include "checks/memory/non-deducible/Suspect.h"

namespace clang::tidy::cuda {
namespace {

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
                        FixBuilder &Repair) {
  const TemplateParameterList &List = *Declaration.getTemplateParameters();
  if (List.getTemplateLoc().isMacroID() || List.getRAngleLoc().isMacroID() ||
      List.getRequiresClause() ||
      Declaration.getTemplatedDecl()->getTrailingRequiresClause()) {
    Repair.abandon();
    return;
  }
  const SourceLocation End = List.getRAngleLoc().getLocWithOffset(1);
  const StringRef Rest = Code.SM.getCharacterData(End);
  const int Blanks = Rest.ltrim().starts_with("#")
                         ? 0
                         : static_cast<int>(Rest.size() - Rest.ltrim().size());
  const SourceLocation Next = End.getLocWithOffset(Blanks);
  // The linkage must follow any `[[attribute]]`.
  const FunctionDecl &Function = *Declaration.getTemplatedDecl();
  const SourceLocation Specifiers =
      Code.SM.getExpansionLoc(Function.getInnerLocStart());
  const StringRef Linkage = linkageFor(Function);
  Repair.replace(List.getTemplateLoc(), Next,
                 Specifiers == Next ? Linkage : "");
  if (Specifiers != Next && !Linkage.empty())
    Repair.insertBefore(Specifiers, Linkage);
}

void removeParameters(const TemplateParameterList &List,
                      ArrayRef<unsigned> Removed, Program &Code,
                      FixBuilder &Repair) {
  // A parameter's own range is short where it has no name, so use the commas.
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
      const Cursor Comma = Code.Places.token(From) - 1;
      if (!Comma.is(tok::comma))
        Repair.abandon();
      From = Code.Places.locate(Place::of(Comma));
    }
    Repair.replace(From, Start(Next), "");
    First = Next;
  }
}

void addDefault(const TemplateParameterList &List, unsigned Position,
                StringRef Text, Program &Code, FixBuilder &Repair) {
  const bool IsLast = Position + 1 == List.size();
  const Place Next =
      Code.Places.reported(IsLast ? List.getRAngleLoc()
                                  : List.getParam(Position + 1)->getBeginLoc());
  const Cursor Comma = Code.Places.token(Next) - 1;
  if (List.getLAngleLoc().isMacroID() || (!IsLast && !Comma.is(tok::comma)) ||
      (Text.contains('*') && List.getParam(Position)->getIdentifier()))
    Repair.abandon();
  const SourceLocation At =
      Code.Places.locate(IsLast ? Next : Place::of(Comma));
  Repair.replace(At, At, Text);
}

} // namespace

bool makeSelectable(const Suspect &Dead, const OverloadIndex &Overloads,
                    Program &Code, FixBuilder &Repair) {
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

} // namespace clang::tidy::cuda
