#include "checks/base/source/Premises.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>
#include <set>

namespace clang::tidy::cuda {

/// Bounds the work where headers are included under many conditions.
constexpr size_t MaxTrails = 16;

bool contradict(const Premises &First, const Premises &Second) {
  return llvm::any_of(First, [&](const auto &One) {
    const auto Other = Second.find(One.first);
    return Other != Second.end() && Other->second != One.second;
  });
}

Premises inCommon(const Premises &First, const Premises &Second) {
  Premises Both;
  std::set_intersection(First.begin(), First.end(), Second.begin(),
                        Second.end(), std::inserter(Both, Both.end()));
  return Both;
}

/// `A || (!A && B)` is `A || B`, also where both sides have more in common.
static bool shorten(Premises &Longer, const Premises &Other) {
  const Premises Both = inCommon(Longer, Other);
  if (Both.size() + 1 != Other.size())
    return false;
  for (const auto &[Tested, Outcome] : Other)
    if (!Both.count(Tested))
      return Longer.erase(Tested);
  return false;
}

Cases::Cases(std::vector<Premises> All, const Premises &Given) {
  llvm::erase_if(All,
                 [&](const Premises &One) { return contradict(One, Given); });
  for (Premises &One : All)
    for (const auto &Known : Given)
      One.erase(Known.first);
  for (bool HasShrunk = true; std::exchange(HasShrunk, false);)
    for (Premises &One : All)
      for (const Premises &Other : All)
        HasShrunk |= shorten(One, Other);
  llvm::sort(All, [](const Premises &A, const Premises &B) {
    return A.size() != B.size() ? A.size() < B.size() : A < B;
  });
  for (Premises &One : All)
    if (llvm::none_of(Any, [&](const Premises &Shorter) {
          return llvm::includes(One, Shorter);
        }))
      Any.push_back(std::move(One));
}

static std::string spell(StringRef Test, bool Outcome, bool IsAlone) {
  const bool IsTight = !Test.contains(' ') || (IsAlone && Outcome);
  return (Outcome ? "" : "!") + (IsTight ? Test.str() : "(" + Test.str() + ")");
}

std::string Cases::directive(bool Holds) const {
  if (Any.size() == 1 && Any.front().size() == 1) {
    const auto &[Tested, Outcome] = *Any.front().begin();
    if (StringRef Name = Tested.Text; !Name.contains(' ') &&
                                      Name.consume_front("defined(") &&
                                      Name.consume_back(")"))
      return (Outcome == Holds ? "#ifdef " : "#ifndef ") + Name.str();
    return "#if " + spell(Tested.Text, Outcome == Holds, /*IsAlone=*/true);
  }
  SmallVector<std::string> Terms;
  for (const Premises &One : Any) {
    SmallVector<std::string> Parts;
    for (const auto &[Tested, Outcome] : One)
      Parts.push_back(spell(Tested.Text, Outcome == Holds, /*IsAlone=*/false));
    const std::string Term = llvm::join(Parts, Holds ? " && " : " || ");
    Terms.push_back(Any.size() > 1 && One.size() > 1 ? "(" + Term + ")" : Term);
  }
  return "#if " + llvm::join(Terms, Holds ? " || " : " && ");
}

/// With a space around each binary operator, and nowhere else.
static std::string normalized(Cursor At, Cursor End) {
  std::string Text;
  for (; At < End; ++At)
    if (At.is("defined") && !(At + 1).is(tok::l_paren))
      Text += "defined(" + (++At)->Text.str() + ")";
    else if (At.isIdentifier() || tok::isLiteral(At->Kind) ||
             At.is(tok::l_paren, tok::r_paren, tok::exclaim, tok::tilde))
      Text += At->Text;
    else
      Text += " " + At->Text.str() + " ";
  return Text;
}

/// Whether the tokens are one operand, with no operator between two.
static bool isOperand(Cursor At, Cursor End) {
  while (At.is(tok::exclaim))
    ++At;
  At += At.isIdentifier() && At + 1 < End &&
        (At.is("defined") || (At + 1).is(tok::l_paren));
  return (At.is(tok::l_paren) ? At.closing() : At) + 1 == End;
}

void PremiseReader::addTest(const Directive &Line, bool Holds, Premises &To) {
  if (!Line.isCondition() || (Line.IsIncludeGuard && Holds))
    return;
  Cursor First = Line.subject(), End = Line.End;
  Holds ^= Line.Name.ends_with("ndef");
  while (First.is(tok::exclaim, tok::l_paren) && isOperand(First, End)) {
    Holds ^= First.is(tok::exclaim);
    End -= First.is(tok::l_paren);
    ++First;
  }
  const std::string Tested = Line.Name.ends_with("def")
                                 ? "defined(" + First->Text.str() + ")"
                                 : normalized(First, End);
  const bool IsSettled =
      Holds ? llvm::is_contained<StringRef>({"1", "defined(__CUDACC__)",
                                             "defined(__NVCC__)",
                                             "defined(__cplusplus)"},
                                            Tested)
            : Tested == "0";
  if (!IsSettled)
    To[{Tested, epochAt({First, End}, Line.Hash)}] = Holds;
}

/// How many lines that change the test's macros have gone before.
std::string PremiseReader::epochAt(TokenRange Tested, Cursor At) {
  size_t Count = 0;
  llvm::StringSet<> Counted;
  const bool IsUnsure = Text.anyToken(Tested, [&](Cursor Name) {
    if (!Counted.insert(Name->Text).second)
      return false;
    return Name.is("__LINE__", "__COUNTER__", "__INCLUDE_LEVEL__") ||
           llvm::any_of(Text.changesOf(Name->Text), [&](Cursor Change) {
             const bool IsEarlier = precedes(Change, At);
             Count += IsEarlier;
             return !IsEarlier && !precedes(At, Change);
           });
  });
  return IsUnsure ? At.file().path() + ":" + std::to_string(At->Offset)
                  : std::to_string(Count);
}

void PremiseReader::addBranches(Cursor At, Premises &To) {
  for (const Branch *In = At->InBranch; In; In = In->Parent) {
    const auto [Entry, IsNew] = Branches.try_emplace(In);
    if (IsNew)
      for (const Directive *Line : In->Conditions)
        addTest(*Line, Line == &In->opening(), Entry->second);
    To.insert(Entry->second.begin(), Entry->second.end());
  }
}

std::vector<Premises> PremiseReader::waysTo(Cursor At) {
  std::vector<Premises> All;
  for (const Trail &Lines : Inclusions[&At.file()].Trails) {
    Premises &One = All.emplace_back();
    for (const Cursor Line : Lines)
      addBranches(Line, One);
  }
  if (All.empty())
    All.emplace_back();
  for (Premises &One : All)
    addBranches(At, One);
  return All;
}

Premises PremiseReader::of(Cursor At) {
  const std::vector<Premises> All = waysTo(At);
  return std::accumulate(All.begin(), All.end(), All.front(), inCommon);
}

bool PremiseReader::canRepeat(const MacroTest &Tested, Cursor At) {
  const TokenizedFile Tokens(Tested.Text);
  const TokenRange All(Tokens.begin(), Tokens.end());
  llvm::StringSet<> Followed;
  return epochAt(All, At) == Tested.Epoch && !dependsOnSide(All, Followed);
}

/// Also through the `#if`s that choose a macro's definition.
bool PremiseReader::dependsOnSide(TokenRange Tested,
                                  llvm::StringSet<> &Followed) {
  return Text.anyToken(Tested, [&](Cursor Name) {
    if (Name->Text.contains("CUDA_ARCH") || Name->Text.contains("PTX_ARCH") ||
        Name->Text.starts_with("__has_"))
      return true;
    if (!Followed.insert(Name->Text).second)
      return false;
    for (const Cursor Change : Text.changesOf(Name->Text))
      for (const auto &Choice : of(Change))
        if (const TokenizedFile Tokens(Choice.first.Text);
            dependsOnSide({Tokens.begin(), Tokens.end()}, Followed))
          return true;
    return false;
  });
}

static bool isGuardedHeader(const TokenizedFile &File) {
  const Branch *Last = (File.end() - 1)->InBranch;
  return (Last && Last->opening().IsIncludeGuard) ||
         llvm::any_of(File.directives(), [](const Directive &Line) {
           return Line.Name == "pragma" && Line.subject().is("once");
         });
}

static std::set<const Branch *> branchesOf(ArrayRef<Cursor> Lines) {
  std::set<const Branch *> All;
  for (const Cursor Line : Lines)
    for (const Branch *In = Line->InBranch; In; In = In->Parent)
      if (!In->opening().IsIncludeGuard)
        All.insert(In);
  return All;
}

PremiseReader::PremiseReader(const UnitText &Text, const TokenizedFile &Main)
    : Text(Text) {
  for (const TokenizedFile *File : Text.files())
    for (const Cursor Line : Text.includesOf(*File))
      if (Line && !Line.isDead())
        Inclusions[&Line.file()].Includes.emplace(Line, File);
  Trail Lines;
  enter(Main, Lines);
}

void PremiseReader::enter(const TokenizedFile &File, Trail &Lines) {
  Inclusion &Own = Inclusions[&File];
  const auto Now = branchesOf(Lines);
  const auto Covers = [&](const Trail &Earlier) {
    return llvm::includes(Now, branchesOf(Earlier));
  };
  const bool IsGuarded = isGuardedHeader(File);
  if ((IsGuarded && llvm::any_of(Own.Trails, Covers)) ||
      llvm::any_of(Lines, [&](Cursor Line) { return &Line.file() == &File; }))
    return;
  Own.IsReadOnce = IsGuarded || Own.Trails.empty();
  if (Own.Trails.size() == MaxTrails) {
    Own.Trails.back() = Lines;
    return;
  }
  Own.Trails.push_back(Lines);
  for (const auto &[Line, Included] : Own.Includes) {
    Lines.push_back(Line);
    enter(*Included, Lines);
    Lines.pop_back();
  }
}

bool PremiseReader::precedes(Cursor First, Cursor Second) {
  const Inclusion &Before = Inclusions[&First.file()],
                  &After = Inclusions[&Second.file()];
  if (&Before == &After && (Before.IsReadOnce || Before.Trails.empty()))
    return First < Second;
  // A flag or a macro includes it, who knows where.
  if (Before.Trails.empty() || After.Trails.empty())
    return false;
  Trail Latest = Before.Trails.back(), Earliest = After.Trails.front();
  Latest.push_back(First);
  Earliest.push_back(Second);
  return Latest < Earliest;
}

bool PremiseReader::mayBeInEffect(const Directive &Line, Cursor Use) {
  Premises Both = of(Line.Hash);
  const Premises AtUse = of(Use);
  if (contradict(Both, AtUse) || precedes(Use, Line.Hash))
    return false;
  Both.insert(AtUse.begin(), AtUse.end());
  return llvm::none_of(Text.changesOf(Line.subject()->Text), [&](Cursor Other) {
    return precedes(Line.subject(), Other) && precedes(Other, Use) &&
           llvm::includes(Both, of(Other));
  });
}

} // namespace clang::tidy::cuda
