#include "checks/base/flow/LaunchSites.h"

namespace clang::tidy::cuda {

constexpr unsigned DeepestHelper = 4;
constexpr size_t MostUses = 16;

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
    return Found.push_back({Sizes[0], Sizes[1], &Body});
  const StringRef Name = Call ? calleeName(*Call) : "";
  if (Name.starts_with("cudaFunc") || Name.starts_with("cudaOccupancy"))
    return;
  if ((Name == "cudaLaunchKernel" || Name == "cudaLaunchCooperativeKernel") &&
      Call->getNumArgs() > 2)
    return Found.push_back({Call->getArg(1), Call->getArg(2), &Body});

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
    return Found.push_back({nullptr, nullptr, &Body});
  for (const Expr *Further : Uses)
    follow(*Further, *Next, Depth + 1, Found);
}

} // namespace clang::tidy::cuda
