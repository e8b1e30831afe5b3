#include "checks/texture/reference/collect/ListFinder.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda::texture {
namespace {

/// As the preprocessor counts them: only parentheses hide a comma.
unsigned positionIn(Cursor Open, Cursor Part) {
  unsigned Commas = 0;
  for (Cursor At = Open + 1; At < Part; ++At) {
    Commas += At.is(tok::comma);
    if (At.is(tok::l_paren))
      At = At.skipBrackets();
  }
  return Commas;
}

/// The name that the list at `Open` follows, past a launch's configuration and
/// a template's arguments.
Cursor ownerOfList(Cursor Open) {
  Cursor At = Open - 1;
  if (At.is(tok::greater) && (At - 1).is(tok::greatergreater)) {
    while (At.sharesLineWith(Open) && !At.opensLaunch())
      --At;
    --At;
  }
  return At.is(tok::greater) ? At.opening() - 1 : At;
}

/// Whether every definition of `Macro` does nothing with the arguments from
/// `First` on but put them first in the list of its argument `Name`.
bool forwardsList(StringRef Macro, unsigned Name, unsigned First,
                  const UnitText &Text, unsigned Depth = 0) {
  const auto Forwards = [&](Cursor Defined) {
    const Cursor Open = Defined + 1, End = Defined->InDirective->End;
    if (!Defined.definesFunctionMacro())
      return Open + 1 == End &&
             forwardsList(Open->Text, Name, First, Text, Depth + 1);
    const Cursor Close = Open.skipBrackets(), Rest = Open + (2 * First + 1);
    if (!Rest.is(tok::ellipsis) || Rest + 1 != Close)
      return false;
    const StringRef Owner = Open[2 * Name + 1].Text;
    for (Cursor At = Close; At < End; ++At) {
      const Cursor List = At.is("__VA_ARGS__") ? At.enclosingParenthesis() : At;
      if (List == At || (List + 1 == At && ownerOfList(List).is(Owner)))
        continue;
      const Cursor Passed = std::find_if(
          List, At, [&](const RawToken &Token) { return Token.Text == Owner; });
      if (!(At - 1).is(tok::comma) || Passed == At ||
          !forwardsList(List[-1].Text, positionIn(List, Passed),
                        positionIn(List, At), Text, Depth + 1))
        return false;
    }
    // Any other use of the name as a callee would keep the old arguments.
    for (Cursor At = Close; At < End; ++At)
      if (At.is(tok::l_paren) && ownerOfList(At).is(Owner) &&
          !(At + 1).is("__VA_ARGS__"))
        return false;
    return true;
  };
  const SmallVector<Cursor, 1> Definitions = Text.definitions(Macro);
  return Depth < 16 && !Definitions.empty() &&
         llvm::all_of(Definitions, Forwards);
}

/// Whether no macro on the way from the file to `Loc` has another definition.
/// An argument that only passes through a macro does not count.
bool hasOneMeaning(SourceLocation Loc, Recorder &Out) {
  while (Loc.isMacroID()) {
    if (Out.SM.isMacroArgExpansion(Loc)) {
      Loc = Out.SM.getImmediateSpellingLoc(Loc);
      continue;
    }
    if (const Directive *Line = Out.Places.token(Loc)->InDirective) {
      const SmallVector<Cursor, 1> All =
          Out.Code.text().definitions(Line->subject()->Text);
      if (All.size() > 1 &&
          Out.Code.text().isChosenMacro(Line->subject()->Text))
        return false;
    }
    Loc = Out.SM.getImmediateExpansionRange(Loc).getBegin();
  }
  return true;
}

/// `First` is where the first item begins, if there is one.
std::optional<List> findList(SourceLocation Name, Cursor Open,
                             SourceLocation First, SourceLocation Close,
                             Recorder &Out) {
  if (!Open.is(tok::l_paren) || !Open.sharesLineWith(Out.Places.token(Close)))
    return std::nullopt;

  // `LAUNCH(kernel, grid, first, second)`, which passes `__VA_ARGS__` on.
  if ((Open + 1).is("__VA_ARGS__")) {
    if (!Out.Places.isPlain(Name) || !Out.Places.isPlain(First))
      return std::nullopt;
    const Cursor Item = Out.Places.token(First), Named = Out.Places.token(Name);
    const Cursor Given = Item.enclosingParenthesis();
    if ((Item - 1).is(tok::comma) && Given == Named.enclosingParenthesis() &&
        positionIn(Given, Named) < positionIn(Given, Item) &&
        forwardsList(Given[-1].Text, positionIn(Given, Named),
                     positionIn(Given, Item), Out.Code.text()))
      return List{Place::of(Item - 1), Place::of(Item - 1), /*IsInMacro=*/true};
    return std::nullopt;
  }

  // Otherwise a macro that expands to nothing stands in the list.
  const bool LooksEmpty = (Open + 1 + (Open + 1).is("void")).is(tok::r_paren);
  if (LooksEmpty == First.isValid() ||
      (!Out.shareText(Name, Close) &&
       (!hasOneMeaning(Name, Out) || !hasOneMeaning(Close, Out))))
    return std::nullopt;
  const Place Mark = Place::of(Open);
  Out.followMacro(Mark);
  return List{Mark, Open->InDirective ? Out.Places.reported(Close) : Mark,
              Close.isMacroID()};
}

} // namespace

std::optional<List> findParameterList(const FunctionDecl &Declared,
                                      Recorder &Out) {
  const FunctionTypeLoc Type = Declared.getFunctionTypeLoc();
  if (!Type)
    return std::nullopt;
  return findList(Declared.getLocation(), Out.Places.token(Type.getLParenLoc()),
                  Declared.param_empty()
                      ? SourceLocation()
                      : Declared.getParamDecl(0)->getBeginLoc(),
                  Type.getRParenLoc(), Out);
}

std::optional<List> findInstantiationList(const FunctionDecl &Instance,
                                          Recorder &Out) {
  // The AST has only this place, and only if nothing used the function before.
  const SourceLocation Loc = Instance.getPointOfInstantiation();
  const Cursor Name = Out.Places.token(Loc);
  const Cursor Open =
      (Name + 1).is(tok::less) ? (Name + 1).closing() + 1 : Name + 1;
  if (!Loc.isFileID() || !Name.is(nameOf(Instance)) || Name->BodyDepth > 0 ||
      !Open.is(tok::l_paren) || !(Open.closing() + 1).is(tok::semi))
    return std::nullopt;
  Cursor First = Name;
  while (!First.is(tok::eof, tok::semi, tok::r_brace, tok::equal, "template"))
    --First;
  if (!First.is("template"))
    return std::nullopt;
  return List{Place::of(Open), Place::of(Open)};
}

std::optional<List> findArgumentList(const CallExpr &Invocation,
                                     SourceLocation Name, Recorder &Out) {
  // Other operators, and conversions, are called without a list.
  if (const FunctionDecl *Callee = Invocation.getDirectCallee();
      Callee ? !Callee->getIdentifier() &&
                   Callee->getOverloadedOperator() != OO_Call
             : isa<CXXOperatorCallExpr>(Invocation))
    return std::nullopt;
  // A call operator's first argument is its object.
  const unsigned Skipped = isa<CXXOperatorCallExpr>(Invocation);
  const Expr *First =
      Invocation.getNumArgs() > Skipped ? Invocation.getArg(Skipped) : nullptr;
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Invocation);
  const SourceLocation Close = Invocation.getRParenLoc(),
                       Before = Launch    ? Launch->getConfig()->getEndLoc()
                                : Skipped ? Invocation.getArg(0)->getEndLoc()
                                          : Invocation.getCallee()->getEndLoc();
  Cursor Open = Out.Places.token(Before) + 1;
  while (Open->Text.starts_with(">"))
    ++Open;
  if (!Open.is(tok::l_paren) || !Out.shareText(Before, Close)) {
    // A macro that is given a whole list may do more with it.
    const Cursor Last = Out.Places.token(Close);
    Open = Last.enclosingParenthesis();
    if ((Close.isMacroID() && !Last->InDirective) ||
        Open->InBranch != Last->InBranch)
      return std::nullopt;
  }
  return findList(Skipped ? Before : Name, Open,
                  First && !isa<CXXDefaultArgExpr>(First) ? First->getBeginLoc()
                                                          : SourceLocation(),
                  Close, Out);
}

} // namespace clang::tidy::cuda::texture
