#include "checks/base/flow/LaunchSites.h"

namespace clang::tidy::cuda {

constexpr unsigned DeepestHelper = 4;
constexpr size_t MostUses = 16;

static bool isReadByCuda(const Expr &Use, const FunctionBody &Body) {
  const CallExpr *Call = Body.callGivenAddress(Use);
  return Call && calleeName(*Call).starts_with("cuda");
}

std::optional<const Expr *> configuredField(const Expr &Address, StringRef Name,
                                            const FunctionBody &Body) {
  const auto *Config = dyn_cast_or_null<VarDecl>(
      addressedBy(Address) ? namedDecl(*addressedBy(Address)) : nullptr);
  const RecordDecl *Class = Config && Config->isLocalVarDecl()
                                ? Config->getType()->getAsRecordDecl()
                                : nullptr;
  const Expr *Initial = Class && Config->getInit()
                            ? Config->getInit()->IgnoreImplicit()
                            : nullptr;
  const auto *List = dyn_cast_or_null<InitListExpr>(Initial);
  const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Initial);
  if (!List && !(Made && Made->getNumArgs() == 0))
    return std::nullopt;
  const Expr *Given = nullptr;
  if (List)
    for (const auto &[Field, Item] : llvm::zip(Class->fields(), List->inits()))
      if (nameOf(*Field) == Name && !isa<ImplicitValueInitExpr>(Item) &&
          Item->getBeginLoc() != List->getEndLoc())
        Given = Item;
  unsigned Assignments = 0;
  for (const Expr *Use : Body.uses(*Config)) {
    const auto *Member = dyn_cast_or_null<MemberExpr>(Body.user(*Use));
    if (!Member && !Body.isCapture(*Use) && !isReadByCuda(*Use, Body))
      return std::nullopt;
    if (!Member || nameOf(*Member->getMemberDecl()) != Name)
      continue;
    const Stmt *Assignment = Body.user(*Member);
    if (operatorOf(Assignment) != OO_Equal || ++Assignments > 1)
      return std::nullopt;
    Given = isa<BinaryOperator>(Assignment)
                ? cast<BinaryOperator>(Assignment)->getRHS()
                : cast<CallExpr>(Assignment)->getArg(1);
  }
  return Given;
}

void LaunchSites::findNames() {
  if (std::exchange(HasNames, true))
    return;
  for (const FunctionDecl *Function : Code.functions())
    forEachStatement(*Function, [&](const Stmt &S) {
      const auto Note = [&](const NamedDecl &Named) {
        const FunctionDecl *Kernel = Named.getAsFunction();
        if (Kernel && Kernel->hasAttr<CUDAGlobalAttr>())
          (Function->isDependentContext() ? NamesInTemplates[asWritten(*Kernel)]
                                          : Names[Kernel->getCanonicalDecl()])
              .emplace_back(cast<Expr>(&S), Function);
      };
      if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
        Note(*Name->getDecl());
      else if (const auto *Overloads = dyn_cast<OverloadExpr>(&S))
        for (const NamedDecl *Candidate : Overloads->decls())
          Note(*Candidate->getUnderlyingDecl());
    });
}

ArrayRef<LaunchSite> LaunchSites::of(const FunctionDecl &Kernel) {
  const auto [Entry, IsNew] = Known.try_emplace(Kernel.getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  findNames();
  for (const auto &[Name, Holder] :
       Names.contains(Entry->first)
           ? Names.lookup(Entry->first)
           : NamesInTemplates.lookup(asWritten(Kernel)))
    follow(*Name, Code.bodyOf(*Holder), 0, Entry->second);
  return Entry->second;
}

void LaunchSites::follow(const Expr &Use, const FunctionBody &Body,
                         unsigned Depth, std::vector<LaunchSite> &Found) {
  const Expr *Whole = &Body.wrapped(Use);
  while (isa_and_nonnull<CastExpr, SubstNonTypeTemplateParmExpr>(
             Body.parent(*Whole)) ||
         llvm::is_contained({OO_Amp, OO_Star}, operatorOf(Body.parent(*Whole))))
    Whole = &Body.wrapped(*cast<Expr>(Body.parent(*Whole)));

  const auto *Call = dyn_cast_or_null<CallExpr>(Body.parent(*Whole));
  if (const ArrayRef<const Expr *> Sizes = Call && Call->getCallee() == Whole
                                               ? launchArguments(*Call)
                                               : ArrayRef<const Expr *>();
      Sizes.size() >= 2)
    return Found.push_back({&Body, Call, Sizes[0], Sizes[1], 0, false});
  const StringRef Name = Call ? calleeName(*Call) : "";
  if (Name.starts_with("cudaFunc") || Name.starts_with("cudaOccupancy"))
    return;
  if ((Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel") &&
      Call->getNumArgs() > 2)
    return Found.push_back(
        {&Body, Call, Call->getArg(1), Call->getArg(2), std::nullopt, false});
  if (Name == "cudaLaunchKernelEx" && positionOf(*Call, *Whole) == 1) {
    const Expr *Grid = configuredField(*Call->getArg(0), "gridDim", Body)
                           .value_or(nullptr),
               *Block = configuredField(*Call->getArg(0), "blockDim", Body)
                            .value_or(nullptr);
    return Found.push_back(
        {&Body, Call, Block ? Grid : nullptr, Grid ? Block : nullptr, 2, true});
  }

  // It goes on in a local variable, or in a helper's parameter.
  const VarDecl *Variable = Body.initializedBy(*Whole);
  const FunctionBody *Next = &Body;
  if (const FunctionDecl *Helper =
          Call && Call->getDirectCallee() && Call->getCallee() != Whole
              ? Call->getDirectCallee()->getDefinition()
              : nullptr;
      Helper && Helper->getBody() &&
      isProjectCode(Helper->getLocation(), Code.SM)) {
    Variable = parameterFor(*Call, *Helper, positionOf(*Call, *Whole));
    Next = &Code.bodyOf(*Helper);
  }
  const ArrayRef<const Expr *> Uses = Variable && Variable->hasLocalStorage()
                                          ? Next->uses(*Variable)
                                          : ArrayRef<const Expr *>();
  if (Uses.empty() || Uses.size() > MostUses || Depth == DeepestHelper)
    return Found.push_back({&Body});
  for (const Expr *Further : Uses)
    follow(*Further, *Next, Depth + 1, Found);
}

} // namespace clang::tidy::cuda
