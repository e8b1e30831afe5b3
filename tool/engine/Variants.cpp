#include "tool/engine/Variants.h"
#include "checks/base/cuda/Guards.h"

namespace clang::tidy::cuda::tool {
namespace {

/// Of more macros in one `#if`, the last keep their state.
constexpr size_t MaxAssignments = 4096;

/// The directives from an `#if` to its `#endif`.
using Chain = SmallVector<const Directive *, 3>;
using Pins = decltype(Variant::Pins);

/// The chains that the parse came to.
std::vector<Chain> chainsOf(const TokenizedFile &File,
                            const FileMeanings &Parsed) {
  std::vector<Chain> Open, Closed;
  for (const Directive &Line : File.directives()) {
    if (Line.Name.starts_with("if"))
      Open.emplace_back();
    else if (Open.empty() ||
             (!Line.Name.starts_with("el") && Line.Name != "endif"))
      continue;
    Open.back().push_back(&Line);
    if (Line.Name != "endif")
      continue;
    if (!Parsed.skips(Open.back().front()->Hash->Offset))
      Closed.push_back(Open.back());
    Open.pop_back();
  }
  return Closed;
}

/// A guard, or `#ifndef SIZE` before `#define SIZE 8`.
bool suppliesDefault(const Directive &Line) {
  const Directive *Next = Line.End->InDirective;
  return Next && Next->Name == "define" && Line.spells(Next->subject()->Text) &&
         (Line.Name == "ifndef" || Line.spells("!"));
}

/// What a build may make of `Name`, so far as `Lines` tell values apart.
std::vector<std::optional<int64_t>>
statesOf(const TestedMacro &Macro, ArrayRef<const Directive *> Lines) {
  if (const auto Values = toolchainValues(Macro.Name))
    return {Values->begin(), Macro.IsDefined ? Values->end() : Values->begin()};
  std::vector<std::optional<int64_t>> States{std::nullopt, 1, 0};
  for (const Directive *Line : Lines)
    for (const RawToken &Token : Line->tokens())
      if (int32_t Number = 0; !Token.Text.getAsInteger(0, Number))
        for (const int64_t Step : {0, 1, -1})
          if (!llvm::is_contained(States, Number + Step))
            States.emplace_back(Number + Step);
  return States;
}

class Solver {
public:
  explicit Solver(const Meanings &Parsed) {
    for (const TestedMacro &Macro : Parsed.Macros)
      Macros[Macro.Name] = &Macro;
  }

  Conditions::Value evaluate(const Directive &Line, const Pins &Pinned) const {
    return Conditions(NoText,
                      [&](StringRef Name) -> Conditions::Macro {
                        if (const auto Pin = Pinned.find(Name.str());
                            Pin != Pinned.end())
                          return {Pin->second.has_value(),
                                  Pin->second.value_or(0)};
                        const TestedMacro *Macro = Macros.lookup(Name);
                        if (!Macro)
                          return {};
                        return {Macro->IsDefined, Macro->Value};
                      })
        .of(Line);
  }

  /// The fewest more pins under which the last of `Lines` may be the first to
  /// hold.
  std::optional<Pins> solve(ArrayRef<const Directive *> Lines,
                            const Pins &Given) const {
    std::vector<Pins> Choices{Given};
    std::set<StringRef> Varied;
    for (const Directive *Line : Lines)
      for (Cursor At = Line->subject(); At < Line->End; ++At) {
        const TestedMacro *Macro = Macros.lookup(At->Text);
        if (!Macro || At.is("defined") || (At + 1).is(tok::l_paren) ||
            Given.count(Macro->Name) || !Varied.insert(At->Text).second)
          continue;
        const size_t Count = Choices.size();
        for (const std::optional<int64_t> State : statesOf(*Macro, Lines))
          for (size_t I = 0; I < Count && Choices.size() < MaxAssignments; ++I)
            Choices.emplace_back(Choices[I])[Macro->Name] = State;
      }

    // A sure way is better than a short one.
    std::optional<Pins> Best;
    std::pair<size_t, size_t> Lowest;
    for (const Pins &Choice : Choices) {
      std::pair<size_t, size_t> Cost{0, Choice.size()};
      const bool MayHold = llvm::all_of(Lines, [&](const Directive *Line) {
        const Conditions::Value Holds =
            Line->isCondition() ? evaluate(*Line, Choice) : 1;
        Cost.first += !Holds;
        return !Holds || (*Holds != 0) == (Line == Lines.back());
      });
      if (MayHold && (!Best || Cost < Lowest))
        std::tie(Best, Lowest) = std::pair(Choice, Cost);
    }
    return Best;
  }

private:
  const UnitText NoText;
  llvm::StringMap<const TestedMacro *> Macros;
};

/// Lets every condition on a pinned macro agree with the pin.
void spreadPins(Variant &Next, const Solver &Logic, const TokenizedFile &File) {
  for (const Directive &Line : File.directives())
    if (Line.isCondition() && !suppliesDefault(Line) &&
        llvm::any_of(Next.Pins,
                     [&](const auto &Pin) { return Line.spells(Pin.first); }))
      if (const Conditions::Value Holds = Logic.evaluate(Line, Next.Pins))
        Next.Outcomes.try_emplace(Place::of(Line.Hash), *Holds != 0);
}

/// The line keeps its length, so all places stay.
void makeConstant(const Directive &Line, bool Holds, std::string &In,
                  unsigned Offset) {
  std::string Text = Line.Name.starts_with("if") ? "#if " : "#elif ";
  Text += Holds ? '1' : '0';
  Text.resize((Line.End - 1)->end() - Line.Hash->Offset, ' ');
  In.replace(Offset, Text.size(), Text);
}

} // namespace

bool Variant::isForOldToolkit() const {
  return llvm::any_of(Pins, [](const auto &Pin) {
    const auto Values = toolchainValues(Pin.first);
    return Values && Pin.first != "__CUDA_ARCH__" &&
           Pin.second == Values->front();
  });
}

std::string Variant::describe() const {
  SmallVector<std::string> Flags;
  for (const auto &[Name, Value] : Pins)
    Flags.push_back(Value ? "-D" + Name + "=" + std::to_string(*Value)
                          : "-U" + Name);
  return llvm::join(Flags, " ");
}

void Variant::applyTo(
    Parse &Task, FileStore &Files,
    llvm::function_ref<unsigned(const Place &)> OffsetNow) const {
  Task.ExpectsErrors = !Outcomes.empty();
  // Code may use the value too, and a forced header comes before `Definitions`.
  std::vector<std::string> &Flags = Task.Work.Command.Flags;
  for (const auto &[Name, Value] : Pins) {
    if (!Value || Name.front() == '_' || toolchainValues(Name))
      continue;
    if (llvm::is_contained(Flags, "-include"))
      Flags.push_back(llvm::formatv("-D{0}={1}", Name, *Value));
    else
      Task.Definitions += llvm::formatv("#define {0} {1}\n", Name, *Value);
  }

  std::map<std::string, std::string> Rewritten;
  for (const auto &[Where, Holds] : Outcomes) {
    const auto [Entry, IsNew] = Rewritten.try_emplace(Where.File);
    if (const auto New = Task.Replaced.find(Where.File); IsNew)
      Entry->second = New == Task.Replaced.end() ? Files.text(Where.File).str()
                                                 : *New->second;
    makeConstant(*Files.tokens(Where.File).at(Where.Offset)->InDirective, Holds,
                 Entry->second, OffsetNow(Where));
  }
  for (auto &[Path, Text] : Rewritten)
    Task.Replaced[Path] = std::make_shared<const std::string>(std::move(Text));
}

void Variant::applyToNewLines(
    Parse &Task, const Meanings &Parsed,
    llvm::function_ref<bool(const Place &)> IsNew) const {
  const Solver Logic(Parsed);
  for (auto &[Path, Text] : Task.Replaced) {
    const TokenizedFile File(*Text, Path);
    std::string Pinned = *Text;
    for (const Directive &Line : File.directives())
      if (Line.isCondition() && IsNew(Place::of(Line.Hash)) &&
          llvm::any_of(Pins,
                       [&](const auto &Pin) { return Line.spells(Pin.first); }))
        if (const Conditions::Value Holds = Logic.evaluate(Line, Pins))
          makeConstant(Line, *Holds != 0, Pinned, Line.Hash->Offset);
    Text = std::make_shared<const std::string>(std::move(Pinned));
  }
}

void VariantFinder::note(const Meanings &Parsed) {
  for (const FileMeanings &File : Parsed.Files)
    for (const Chain &Lines : chainsOf(Files.tokens(File.Path), File)) {
      const auto *const Active =
          std::find_if(Lines.begin(), Lines.end() - 1, [&](const auto *Line) {
            return !File.skips(Line->NextLine);
          });
      Taken.insert(Place::of((*Active)->Hash));
    }
}

namespace {

/// A variant, and the lines of the `#if` whose last is the side that it is for.
struct Candidate {
  Variant Varied;
  Chain Way;

  bool isServedBy(const Variant &Other) const {
    return llvm::all_of(Way, [&](const Directive *Line) {
      const auto Found = Other.Outcomes.find(Place::of(Line->Hash));
      return !Line->isCondition() || (Found != Other.Outcomes.end() &&
                                      Found->second == (Line == Way.back()));
    });
  }
};

} // namespace

std::vector<Variant> VariantFinder::next(const Variant &From,
                                         const Meanings &Parsed,
                                         const Job &Work) {
  const Solver Logic(Parsed);
  std::set<std::string> Paths = Work.ProjectHeaders;
  for (const FileMeanings &File : Parsed.Files)
    Paths.insert(File.Path);

  std::vector<Chain> Ways;
  for (const FileMeanings &File : Parsed.Files)
    for (const Chain &Lines : chainsOf(Files.tokens(File.Path), File)) {
      if ((Lines.size() == 2 && suppliesDefault(*Lines.front())) ||
          !Matters(Lines.front()->End, Lines.back()->Hash))
        continue;
      for (size_t Count = 1; Count <= Lines.size(); ++Count)
        if (const Directive &Last = *Lines[Count - 1];
            !Taken.count(Place::of(Last.Hash)) &&
            (Sides == AllSides ||
             (Count < Lines.size() && Matters(Last.End, Lines[Count]->Hash))))
          Ways.emplace_back(ArrayRef(Lines).take_front(Count));
    }
  // Sides that are spelled alike share a variant.
  std::set<std::pair<StringRef, size_t>> Spellings;
  for (const Chain &Way : Ways)
    Spellings.emplace(Way.front()->Hash.textUpTo(Way.front()->End), Way.size());
  IsOverLimit |= std::max(Spellings.size(), Given) > MostSides;
  if (IsOverLimit)
    return {};

  std::vector<Candidate> All;
  for (const Chain &Way : Ways) {
    std::optional<Pins> Pinned = Logic.solve(Way, From.Pins);
    if (!Pinned) {
      Taken.insert(Place::of(Way.back()->Hash));
      continue;
    }
    Variant Next{std::move(*Pinned), From.Outcomes};
    for (const Directive *Line : Way)
      if (Line->isCondition())
        Next.Outcomes[Place::of(Line->Hash)] = Line == Way.back();
    for (const std::string &Path : Paths)
      spreadPins(Next, Logic, Files.tokens(Path));
    All.push_back({std::move(Next), Way});
  }

  // `LANES > 9` also opens `LANES > 8`, so those that serve the most go first.
  std::vector<std::pair<ptrdiff_t, Candidate *>> Order;
  Order.reserve(All.size());
  for (Candidate &One : All)
    Order.emplace_back(-llvm::count_if(All,
                                       [&](const Candidate &Other) {
                                         return Other.isServedBy(One.Varied);
                                       }),
                       &One);
  llvm::sort(Order);
  std::vector<Variant> Found;
  for (Candidate *One : llvm::make_second_range(Order))
    if (llvm::none_of(Found, [&](const Variant &Other) {
          return One->isServedBy(Other);
        })) {
      Taken.insert(Place::of(One->Way.back()->Hash));
      Found.push_back(std::move(One->Varied));
    }
  Given += Found.size();
  return Found;
}

} // namespace clang::tidy::cuda::tool
