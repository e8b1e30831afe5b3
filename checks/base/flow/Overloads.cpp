#include "checks/base/flow/Overloads.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "clang/Sema/Sema.h"

namespace clang::tidy::cuda {

namespace {

bool hasDefault(const NamedDecl &Parameter) {
  if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(&Parameter))
    return Type->hasDefaultArgument();
  if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter))
    return Value->hasDefaultArgument();
  return cast<TemplateTemplateParmDecl>(Parameter).hasDefaultArgument();
}

/// Whether the arguments are of the right kinds, and reach `Parameter`.
bool reaches(ArrayRef<TemplateArgumentLoc> Arguments,
             const TemplateParameterList &Parameters, unsigned Parameter) {
  for (const auto &[Index, Written] : llvm::enumerate(Arguments)) {
    const TemplateArgument &Argument = Written.getArgument();
    if (Argument.isPackExpansion())
      return true;
    if (Index >= Parameters.size() ||
        Parameters.getParam(Index)->isParameterPack() ||
        (Argument.getKind() == TemplateArgument::Expression) !=
            isa<NonTypeTemplateParmDecl>(Parameters.getParam(Index)))
      return false;
  }
  return Arguments.size() > Parameter;
}

/// The class, or the class template, that `Type` names.
const CXXRecordDecl *classOf(QualType Type) {
  Type = Type.getCanonicalType();
  if (const auto *Dependent = Type->getAs<TemplateSpecializationType>())
    if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
            Dependent->getTemplateName().getAsTemplateDecl()))
      return Template->getTemplatedDecl()->getCanonicalDecl();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    Class = Instance->getSpecializedTemplate()->getTemplatedDecl();
  return Class ? Class->getCanonicalDecl() : nullptr;
}

std::optional<unsigned> stepsToBase(const CXXRecordDecl *Derived,
                                    const CXXRecordDecl *Base,
                                    unsigned Steps = 0) {
  constexpr unsigned DeepestHierarchy = 8; // A template may derive from itself.
  if (!Derived || !Base || Steps > DeepestHierarchy)
    return std::nullopt;
  if (Derived == Base)
    return Steps;
  if (Derived->hasDefinition())
    for (const CXXBaseSpecifier &Next : Derived->getDefinition()->bases())
      if (const auto Found =
              stepsToBase(classOf(Next.getType()), Base, Steps + 1))
        return Found;
  return std::nullopt;
}

/// How well a function takes arguments of another's parameter types. It stands
/// in for overload resolution, which needs arguments that are not dependent.
class Fit {
public:
  Fit(const FunctionDecl &Rival, const FunctionDecl &Dead)
      : Own(Rival.getDescribedTemplateParams()) {
    IsViable = Dead.getNumParams() >= Rival.getMinRequiredArguments();
    for (const auto &[Index, Argument] : llvm::enumerate(Dead.parameters())) {
      if (Index < Rival.getNumParams() &&
          !Rival.getParamDecl(Index)->isParameterPack()) {
        IsViable &= accepts(Rival.getParamDecl(Index)->getType(),
                            Argument->getType(), /*MayConvert=*/true);
        continue;
      }
      const bool HasPack =
          !Rival.param_empty() && Rival.parameters().back()->isParameterPack();
      IsViable &= HasPack || Rival.isVariadic();
      Conversions += HasPack ? 0 : Ellipsis;
      Wildcards += 3;
      break;
    }
  }

  bool isViable() const { return IsViable; }
  /// Lower is better.
  std::pair<unsigned, unsigned> rank() const {
    return {Conversions, Wildcards};
  }

private:
  static constexpr unsigned Conversion = 10, Ellipsis = 1000;

  bool accepts(QualType Parameter, QualType Argument, bool MayConvert) {
    const QualType Wanted = Parameter.getNonReferenceType().getCanonicalType();
    const QualType Offered = Argument.getNonReferenceType().getCanonicalType();
    const auto *Generic = dyn_cast<TemplateTypeParmType>(Wanted);
    if (Generic && Own && Generic->getDepth() == Own->getDepth()) {
      Wildcards += MayConvert ? 2 : 1;
      return Bound.try_emplace(Generic, Offered.getTypePtr()).first->second ==
             Offered.getTypePtr();
    }
    if (Wanted.getTypePtr() == Offered.getTypePtr())
      return true;
    if (Wanted->isPointerType() && Offered->isPointerType()) {
      const QualType To = Wanted->getPointeeType();
      const QualType From = Offered->getPointeeType();
      if (From.isConstQualified() && !To.isConstQualified() &&
          !To->isDependentType())
        return false;
      Conversions += To.isConstQualified() && !From.isConstQualified();
      Conversions += To->isVoidType() ? Conversion : 0;
      return To->isVoidType() || accepts(To, From, /*MayConvert=*/false);
    }
    if (Wanted->isArrayType() && Offered->isArrayType())
      return accepts(Wanted->getAsArrayTypeUnsafe()->getElementType(),
                     Offered->getAsArrayTypeUnsafe()->getElementType(),
                     /*MayConvert=*/false);
    if (const auto Steps = stepsToBase(classOf(Offered), classOf(Wanted))) {
      Conversions += *Steps * Conversion;
      return *Steps > 0 || Wanted->isDependentType();
    }
    Conversions += Conversion;
    return MayConvert && Wanted->isArithmeticType() &&
           Offered->isArithmeticType();
  }

  const TemplateParameterList *Own;
  llvm::DenseMap<const Type *, const Type *> Bound;
  unsigned Conversions = 0, Wildcards = 0;
  bool IsViable;
};

const Decl *scopeOf(const Decl &D) {
  const DeclContext *Scope = D.getDeclContext()->getRedeclContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent()->getRedeclContext();
  return cast<Decl>(Scope)->getCanonicalDecl();
}

/// The signature, with the template parameters numbered as if `Removed` were
/// not there.
std::string signatureWithout(const FunctionDecl &Function,
                             ArrayRef<unsigned> Removed) {
  std::string Text;
  for (const ParmVarDecl *Parameter : Function.parameters())
    Text += Parameter->getType()
                .getCanonicalType()
                .getUnqualifiedType()
                .getAsString() +
            ",";
  unsigned Remaining = 0;
  if (const TemplateParameterList *Own = Function.getDescribedTemplateParams())
    for (unsigned Index = 0; Index < Own->size(); ++Index) {
      if (llvm::is_contained(Removed, Index))
        continue;
      const std::string Old =
          ("parameter-" + Twine(Own->getDepth()) + "-" + Twine(Index)).str();
      for (size_t At; (At = Text.find(Old)) != std::string::npos;)
        Text.replace(At, Old.size(), "#" + std::to_string(Remaining));
      ++Remaining;
    }
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Text + std::to_string(Remaining) +
         (Method && Method->isConst() ? "c" : "");
}

} // namespace

SmallVector<unsigned>
undeducibleParameters(const FunctionTemplateDecl &Template) {
  llvm::SmallBitVector Deduced;
  Sema::MarkDeducedTemplateParameters(Template.getASTContext(), &Template,
                                      Deduced);
  SmallVector<unsigned> Positions;
  // The latest declaration has inherited every default.
  for (const auto &[Index, Parameter] :
       llvm::enumerate(*Template.getMostRecentDecl()->getTemplateParameters()))
    if (!Deduced[Index] && !Parameter->isParameterPack() &&
        !Parameter->isImplicit() && !hasDefault(*Parameter))
      Positions.push_back(Index);
  return Positions;
}

OverloadIndex::OverloadIndex(ASTContext &Context,
                             ArrayRef<DeclarationName> Names) {
  for (const DeclarationName Name : Names)
    Entries.try_emplace(Name);
  Search Walk(Context);
  Walk.on<FunctionDecl>([&](const FunctionDecl &Function) {
    const auto Found = Entries.find(Function.getDeclName());
    if (Found == Entries.end())
      return;
    const FunctionTemplateDecl *Template =
        Function.getDescribedFunctionTemplate();
    if (Template && !Template->specializations().empty())
      Specialized.insert(asWritten(Function));
    if (const auto *Pending = Function.getDependentSpecializationInfo())
      for (const FunctionTemplateDecl *Candidate : Pending->getCandidates())
        Specialized.insert(asWritten(*Candidate->getTemplatedDecl()));
    else if (asWritten(Function) == &Function && !Function.getPrimaryTemplate())
      Found->second.Functions.push_back(&Function);
  });
  const auto AddUse = [&](DeclarationName Name, const Expr &Use) {
    if (const auto Found = Entries.find(Name); Found != Entries.end())
      Found->second.Unresolved.push_back(&Use);
  };
  Walk.on<OverloadExpr>([&](const auto &Use) { AddUse(Use.getName(), Use); });
  Walk.on<CXXDependentScopeMemberExpr>(
      [&](const auto &Use) { AddUse(Use.getMember(), Use); });
  Walk.on<DependentScopeDeclRefExpr>(
      [&](const auto &Use) { AddUse(Use.getDeclName(), Use); });
  Walk.on<UsingDirectiveDecl>([&](const UsingDirectiveDecl &Using) {
    Imported.insert(Using.getNominatedNamespace()->getCanonicalDecl());
  });
  Walk.on<UsingDecl>([&](const UsingDecl &Using) {
    for (const UsingShadowDecl *Shadow : Using.shadows())
      if (const FunctionDecl *Target = Shadow->getTargetDecl()->getAsFunction())
        Imported.insert(asWritten(*Target));
  });
  if (preambleUsers())
    Walk.run(preambleUsers()(Names));
  Walk.run(parsedDeclarations(Context));
}

bool OverloadIndex::isSupplied(const FunctionTemplateDecl &Template,
                               unsigned Parameter) const {
  const FunctionDecl *Function = asWritten(*Template.getTemplatedDecl());
  const bool IsMember = isa<CXXMethodDecl>(Function);
  const auto Supplies = [&](const Expr *Use) {
    ArrayRef<TemplateArgumentLoc> Arguments;
    bool MayName = IsMember;
    if (const auto *Overloads = dyn_cast<OverloadExpr>(Use)) {
      const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Overloads);
      Arguments = Overloads->template_arguments();
      MayName = (!IsMember && Lookup && Lookup->requiresADL()) ||
                llvm::any_of(Overloads->decls(), [&](const NamedDecl *D) {
                  const FunctionDecl *Found =
                      D->getUnderlyingDecl()->getAsFunction();
                  return !Found || asWritten(*Found) == Function;
                });
    } else if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Use))
      Arguments = Member->template_arguments();
    else
      Arguments = cast<DependentScopeDeclRefExpr>(Use)->template_arguments();
    return MayName &&
           reaches(Arguments, *Template.getTemplateParameters(), Parameter);
  };
  return Specialized.contains(Function) ||
         llvm::any_of(entryFor(*Function).Unresolved, Supplies);
}

bool OverloadIndex::mayMeet(const FunctionDecl &Dead,
                            const FunctionDecl &Other) const {
  const Decl *Scope = scopeOf(Dead), *OtherScope = scopeOf(Other);
  if (Scope == OtherScope)
    return true;
  if (isa<CXXMethodDecl>(Dead) || isa<CXXMethodDecl>(Other))
    return isa<CXXMethodDecl>(Dead) && Imported.contains(&Other) &&
           stepsToBase(dyn_cast<CXXRecordDecl>(Scope),
                       dyn_cast<CXXRecordDecl>(OtherScope));
  const bool IsFoundByArgument =
      llvm::any_of(Dead.parameters(), [&](const ParmVarDecl *Parameter) {
        const CXXRecordDecl *Class =
            classOf(Parameter->getType().getNonReferenceType());
        return Class && scopeOf(*Class) == Scope;
      });
  return IsFoundByArgument || Imported.contains(&Other) ||
         Imported.contains(asWritten(Dead)) ||
         (Imported.contains(Scope) && (Imported.contains(OtherScope) ||
                                       isa<TranslationUnitDecl>(OtherScope))) ||
         (Imported.contains(OtherScope) && isa<TranslationUnitDecl>(Scope));
}

const FunctionDecl *OverloadIndex::winnerOver(const FunctionDecl &Dead) const {
  const FunctionDecl *Best = nullptr;
  std::pair<unsigned, unsigned> BestRank;
  for (const FunctionDecl *Other : entryFor(Dead).Functions) {
    const FunctionTemplateDecl *Template =
        Other->getDescribedFunctionTemplate();
    if ((Template && !undeducibleParameters(*Template).empty()) ||
        !mayMeet(Dead, *Other))
      continue;
    const Fit Candidate(*Other, Dead);
    if (Candidate.isViable() && (!Best || Candidate.rank() < BestRank)) {
      Best = Other;
      BestRank = Candidate.rank();
    }
  }
  return Best;
}

bool OverloadIndex::mayAffectCalls(const FunctionDecl &Dead) const {
  // Built-in operators, implicit constructors and inherited members compete
  // too, and a template may test whether a call is valid.
  const auto *Method = dyn_cast<CXXMethodDecl>(&Dead);
  if (!Dead.getIdentifier() || !entryFor(Dead).Unresolved.empty() ||
      (Method && Method->getParent()->getNumBases() > 0))
    return true;
  const auto MostArguments = [](const FunctionDecl &Function) {
    const bool IsOpenEnded = Function.isVariadic() ||
                             (!Function.param_empty() &&
                              Function.parameters().back()->isParameterPack());
    return IsOpenEnded ? ~0U : Function.getNumParams();
  };
  return llvm::any_of(entryFor(Dead).Functions, [&](const FunctionDecl *Found) {
    const FunctionDecl *Other = Found->getMostRecentDecl();
    return Found != asWritten(Dead) &&
           (scopeOf(Dead) == scopeOf(*Other) ||
            (!Method && !isa<CXXMethodDecl>(Other))) &&
           Other->getMinRequiredArguments() <= MostArguments(Dead) &&
           Dead.getMinRequiredArguments() <= MostArguments(*Other);
  });
}

bool OverloadIndex::wouldRedefine(const FunctionTemplateDecl &Dead,
                                  ArrayRef<unsigned> Removed) const {
  const FunctionDecl &Function = *asWritten(*Dead.getTemplatedDecl());
  const std::string Signature = signatureWithout(Function, Removed);
  return llvm::any_of(
      entryFor(Function).Functions, [&](const FunctionDecl *Other) {
        if (Other == &Function || scopeOf(*Other) != scopeOf(Function))
          return false;
        const FunctionTemplateDecl *Template =
            Other->getDescribedFunctionTemplate();
        return Signature == signatureWithout(*Other, {}) ||
               (Template &&
                Signature ==
                    signatureWithout(*Other, undeducibleParameters(*Template)));
      });
}

} // namespace clang::tidy::cuda
