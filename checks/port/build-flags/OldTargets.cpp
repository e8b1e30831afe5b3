// Drops the targets that the toolkit lacks. Those that reach nvcc together are
// judged together, so that one is left, and PTX if there was any.

#include "checks/port/build-flags/Findings.h"
#include "checks/port/build-flags/TargetTests.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"

namespace clang::tidy::cuda::flags {
namespace {

constexpr Violation OldTarget{"old-target",
                              "the build targets {0}, which nvcc {1} does not "
                              "have; its lowest is sm_{2}"};

using TargetList = std::vector<const Target *>;

/// The targets of one command, or of one value of a variable in one branch.
struct Group {
  const BuildStatement *First;
  TargetList Targets = {};
  /// None of them is left, so one becomes the lowest, with PTX.
  bool IsRaised = false;
};

/// What is left of the targets that surely reach nvcc with a group's.
struct Company {
  unsigned Highest = 0;
  bool HasPtx = false;
};

StringRef textOf(const Target &One, WordRange Range) {
  return One.In->File->Text.slice(Range.Begin, Range.End);
}

Edit replace(const Target &One, WordRange Range, const Twine &Text) {
  return {One.In->File->place(Range.Begin), Range.End - Range.Begin,
          Text.str()};
}

bool isItem(const Target &One) { return One.Form >= Target::CMakeItem; }

/// The number as the name spells its own.
std::string spelled(unsigned Number, const Target &One,
                    const TargetName &Like) {
  std::string Digits = std::to_string(Number);
  if (One.Form == Target::DottedItem || textOf(One, Like.Digits).contains('.'))
    Digits.insert(Digits.size() - 1, ".");
  return Digits;
}

class TargetPlanner {
public:
  TargetPlanner(const Build &Files, ArrayRef<const Job *> Jobs)
      : Files(Files), Jobs(Jobs), Tests(Files), All(findTargets(Files)),
        Lowest(Toolkit{"", "", Files.ToolkitVersion}.oldestArchitecture()) {
    std::map<
        std::tuple<const BuildFile *, StringRef, const BuildBranch *, bool>,
        Group *>
        Open;
    for (const Target &One : All) {
      const BuildStatement &In = *One.In;
      Group *&Own = Open[{In.File, In.Name, In.Branch, isItem(One)}];
      if (!Own || (Own->Targets.back()->In != &In && !continues(*Own, In)))
        ByStatement[&In].push_back(Own = &Groups.emplace_back(Group{&In}));
      else if (Own->Targets.back()->In != &In)
        ByStatement[&In].push_back(Own);
      Own->Targets.push_back(&One);
    }
  }

  void run(std::vector<Finding> &Into) {
    for (Group &Each : Groups) {
      const auto First = llvm::find_if(
          Each.Targets, [&](const Target *One) { return hasOld(*One); });
      if (First == Each.Targets.end())
        continue;
      std::set<unsigned> Numbers;
      for (const Target *One : Each.Targets)
        for (const TargetName &Name : One->Names)
          if (isOld(Name))
            Numbers.insert(Name.Number);
      const std::optional<StringRef> Doubt = doubtAbout(Each, Numbers);
      if (!Doubt)
        continue;
      std::vector<std::string> Names;
      Names.reserve(Numbers.size());
      for (const unsigned Number : Numbers)
        Names.push_back("sm_" + std::to_string(Number));
      Finding &Found = Into.emplace_back(
          OldTarget, Each.First->File->place((*First)->Range.Begin),
          llvm::join(Names, ", "), Files.ToolkitVersion / 1000, Lowest);
      Found.Causes = Names;
      offer(Found, plan(Each), *Each.First->File, *Doubt);
    }
  }

private:
  /// Whether the statement adds to the value that the group is of.
  bool continues(const Group &Earlier, const BuildStatement &In) const {
    return In.Kind == BuildStatement::Addition &&
           Earlier.First->Kind <= BuildStatement::Addition &&
           !isResetBetween(*Earlier.First, In);
  }

  bool isResetBetween(const BuildStatement &From,
                      const BuildStatement &To) const {
    return llvm::any_of(
        Files.settersOf(From.Name, *From.File), [&](const BuildStatement *One) {
          return One->Kind == BuildStatement::Assignment && !One->IsDefault &&
                 One->File == From.File && One->Begin > From.Begin &&
                 One->Begin < To.Begin;
        });
  }

  bool isOld(const TargetName &Name) const {
    return Name.Number && Name.Number < Lowest;
  }
  bool hasOld(const Target &One) const {
    return llvm::any_of(One.Names,
                        [&](const TargetName &Name) { return isOld(Name); });
  }
  bool isGone(const Target &One) const {
    return !One.Names.empty() &&
           llvm::all_of(One.Names,
                        [&](const TargetName &Name) { return isOld(Name); });
  }

  /// Nothing if the build's commands show that the group is not in effect.
  std::optional<StringRef> doubtAbout(const Group &Each,
                                      const std::set<unsigned> &Numbers) const {
    for (const Target *One : Each.Targets)
      if (const StringRef Why = hasOld(*One) ? Tests.doubtAbout(*One) : "";
          !Why.empty())
        return Why;
    if (Files.certainty(*Each.First) != Certainty::ByToolkit)
      return "";
    bool IsListed = false;
    for (const Job *Work : jobsNear(*Each.First->File, Jobs)) {
      IsListed |= Work->IsListed;
      if (llvm::set_intersects(Numbers, Work->Command.Architectures))
        return "";
    }
    return IsListed ? std::nullopt
                    : std::optional<StringRef>(UnknownVersionTest);
  }

  void count(const Group &Each, Company &Into) const {
    if (Each.IsRaised)
      Into = {std::max(Into.Highest, Lowest), true};
    for (const Target *One : Each.Targets) {
      if (isGone(*One))
        continue;
      Into.HasPtx |= One->HasPtx;
      Into.Highest = std::max(Into.Highest, Lowest);
      for (const Target *Source : isItem(*One) || One->Linked.empty()
                                      ? ArrayRef(One)
                                      : ArrayRef(One->Linked))
        if (Source == One || encloses(Source->In->Branch, One->In->Branch))
          for (const TargetName &Name : Source->Names)
            Into.Highest = std::max(Into.Highest, Name.Number);
    }
  }

  void count(const BuildStatement &In, bool AreItems, Company &Into) const {
    if (const auto Own = ByStatement.find(&In); Own != ByStatement.end())
      for (const Group *Each : Own->second)
        if (isItem(*Each->Targets[0]) == AreItems)
          count(*Each, Into);
  }

  /// Adds what is in effect whenever `In` is, and ends up in the same value.
  void addCompany(const BuildStatement &In, bool AreItems, Company &Into,
                  unsigned Depth = 0) const {
    count(In, AreItems, Into);
    if (In.Kind > BuildStatement::Addition || Depth > 3)
      return;
    const auto IsBeside = [](const BuildStatement &Other,
                             const BuildStatement &Own) {
      return Other.File == Own.File && encloses(Other.Branch, Own.Branch);
    };
    for (const BuildStatement *Other : Files.settersOf(In.Name, *In.File)) {
      const auto &[Earlier, Later] =
          std::minmax(Other, &In, [](const auto *A, const auto *B) {
            return A->Begin < B->Begin;
          });
      if (IsBeside(*Other, In) && !Earlier->IsDefault &&
          Later->Kind == BuildStatement::Addition &&
          !isResetBetween(*Earlier, *Later))
        count(*Other, AreItems, Into);
    }
    // As where each target has a variable, and one more joins them.
    std::optional<Company> Least;
    for (const BuildStatement *User : Files.usersOf(In)) {
      Company Own;
      addCompany(*User, AreItems, Own, Depth + 1);
      for (const BuildWord &Word : User->Words)
        if (Word.isVariable() && Word.variables()[0] != User->Name)
          if (const auto Setters =
                  Files.settersOf(Word.variables()[0], *User->File);
              Setters.size() == 1 && IsBeside(*Setters[0], In))
            count(*Setters[0], AreItems, Own);
      Least = Least ? Company{std::min(Least->Highest, Own.Highest),
                              Least->HasPtx && Own.HasPtx}
                    : Own;
    }
    if (Least)
      Into = {std::max(Into.Highest, Least->Highest),
              Into.HasPtx || Least->HasPtx};
  }

  /// Where the flag stays: its old names go from the list of codes, or else
  /// become the lowest.
  void raiseInPlace(const Target &One, bool NeedsPtx) {
    if (const std::string Real = "sm_" + std::to_string(Lowest); One.IsComputed)
      return Edits.push_back(replace(One, One.Range, "-arch=" + Real));
    std::array<bool, 2> HasCode{};
    for (const TargetName &Name : One.Names)
      HasCode[Name.IsVirtual] |= !Name.IsArchitecture && !isOld(Name);
    NeedsPtx &= !One.HasPtx;
    const TargetName *Before = nullptr;
    for (const TargetName &Name : One.Names) {
      const bool IsSpare = !Name.IsArchitecture && isOld(Name) &&
                           std::exchange(HasCode[Name.IsVirtual], true);
      if (IsSpare)
        Edits.push_back(replace(
            One,
            Before ? WordRange{(&Name - 1)->Whole.End, Name.Whole.End}
                   : WordRange{Name.Whole.Begin, (&Name + 1)->Whole.Begin},
            ""));
      else if (isOld(Name) && !Name.IsArchitecture &&
               std::exchange(NeedsPtx, false))
        addPtx(One, Name, std::to_string(Lowest));
      else if (isOld(Name))
        Edits.push_back(replace(One, Name.Digits, Twine(Lowest)));
      if (!IsSpare && !Name.IsArchitecture)
        Before = &Name;
    }
  }

  /// Makes the code `Name` that for `Number`, and its PTX.
  void addPtx(const Target &One, const TargetName &Name, StringRef Number) {
    const StringRef Flag = textOf(One, {One.Range.Begin, One.Value});
    const std::string Real = ("sm_" + Number).str(),
                      Virtual = ("compute_" + Number).str();
    const bool IsInList =
        One.Form == Target::Code ||
        !textOf(One, {One.Value, Name.Whole.Begin}).ends_with("=");
    // In the argument of one of Make's functions, a variable stands for it.
    const StringRef Before =
        textOf(One, {One.Names[0].Whole.End, Name.Whole.Begin});
    const StringRef Comma = Before.starts_with("$") && Before.ends_with("code=")
                                ? Before.drop_back(5)
                                : ",";
    std::string Text = (Real + Comma + Virtual).str();
    // Clang's flag has PTX without being asked, and m4 would eat brackets.
    if (Flag.contains("-arch") || Tests.allowOneCode(One))
      Text = Real;
    else if (!IsInList && One.In->File->Language == BuildLanguage::Autoconf)
      Text = Real + " " + Flag.str() + "arch=" + Virtual + ",code=" + Virtual;
    else if (!IsInList)
      Text = "[" + Text + "]";
    Edits.push_back(replace(One, Name.Whole, Text));
  }

  /// Makes the target one that gives only the PTX for `Number`.
  void turnToPtx(const Target &One, unsigned Number) {
    const std::string Digits = spelled(Number, One, One.Names[0]);
    Edits.push_back(
        replace(One, {One.Value, One.Range.End},
                One.Form == Target::CMakeItem    ? Digits + "-virtual"
                : One.Form == Target::DottedItem ? Digits + "+PTX"
                : One.Form == Target::Pair
                    ? "arch=compute_" + Digits + ",code=compute_" + Digits
                    : "compute_" + Digits));
  }

  void raiseItem(const Target &One) {
    const TargetName &Name = One.Names[0];
    const std::string Digits = spelled(Lowest, One, Name);
    if (One.Form != Target::Item)
      return Edits.push_back(
          replace(One, One.Range,
                  Digits + (One.Form == Target::DottedItem ? "+PTX" : "")));
    Edits.push_back(replace(One, Name.Digits, Digits));
    // The flag that reads the list must give the PTX, if nothing else does.
    if (Name.IsVirtual || llvm::any_of(All, [&](const Target &Other) {
          return Other.HasPtx &&
                 (llvm::is_contained(One.Linked, &Other) ||
                  (!isItem(Other) && llvm::any_of(One.Linked, [&](auto *Flag) {
                    return Flag->In->File == Other.In->File;
                  })));
        }))
      return;
    for (const Target *Flag : One.Linked)
      if (Flag->Form == Target::Pair && Flag->Names.size() == 2 &&
          !Flag->Names[1].Number && !Flag->Names[1].IsArchitecture)
        addPtx(*Flag, Flag->Names[1], textOf(*Flag, Flag->Names[1].Digits));
  }

  /// None is left, so the last stays as the lowest, and a PTX that goes with
  /// it.
  void raise(Group &Each, TargetList &Gone) {
    Each.IsRaised = true;
    const auto HasMachineCode = [](const Target *One) {
      return llvm::any_of(
          One->Names, [](const TargetName &Name) { return !Name.IsVirtual; });
    };
    const auto OnlyPtx = [&](const Target *One) {
      return One->Form != Target::CMakeItem && !HasMachineCode(One);
    };
    TargetList Kept;
    for (const bool IsPtx : {false, true})
      for (const Target *One : llvm::reverse(Gone))
        if (OnlyPtx(One) == IsPtx &&
            (Kept.empty() || (IsPtx && !Kept[0]->HasPtx))) {
          Kept.push_back(One);
          break;
        }
    llvm::erase_if(Gone,
                   [&](auto *One) { return llvm::is_contained(Kept, One); });
    for (const Target *One : Kept)
      isItem(*One) ? raiseItem(*One) : raiseInPlace(*One, Kept.size() == 1);
  }

  /// The highest that is kept takes over the PTX of one that goes.
  void handOverPtx(const Group &Each, TargetList &Gone, unsigned Highest) {
    const auto Last = llvm::find_if(
        llvm::reverse(Gone), [](const Target *One) { return One->HasPtx; });
    if (Last == Gone.rend())
      return;
    for (const Target *One : Each.Targets) {
      if (One->Form == Target::Pair && One->Names.size() == 2 &&
          One->Names[1].Number == Highest && !One->Names[1].IsArchitecture &&
          One->Range.Begin > (*Last)->Range.Begin)
        return addPtx(*One, One->Names[1],
                      textOf(*One, {One->Names[1].Digits.Begin,
                                    One->Names[1].Whole.End}));
      if (isItem(*One) && One->Names[0].Number == Highest) {
        const unsigned End = One->Range.End;
        return Edits.push_back(One->Form == Target::CMakeItem
                                   ? replace(*One, {End - 5, End}, "")
                                   : replace(*One, {End, End}, "+PTX"));
      }
    }
    turnToPtx(**Last, Highest);
    Gone.erase(std::next(Last).base());
  }

  std::vector<Edit> plan(Group &Each) {
    Edits.clear();
    const auto Has = [&](Target::Spelling Form) {
      return llvm::any_of(Each.Targets,
                          [&](const Target *One) { return One->Form == Form; });
    };
    // `-code` and its `-arch` need each other.
    const bool HasCode = Has(Target::Code);
    TargetList Gone;
    for (const Target *One : Each.Targets)
      if (isGone(*One) && !(HasCode && One->Form != Target::Pair))
        Gone.push_back(One);
      else if (hasOld(*One))
        raiseInPlace(*One, isGone(*One) && Has(Target::Architecture));
    if (Gone.empty())
      return Edits;

    Company Left;
    addCompany(*Each.First, isItem(*Gone[0]), Left);
    if (!Left.Highest)
      raise(Each, Gone);
    else if (!Left.HasPtx)
      handOverPtx(Each, Gone, Left.Highest);

    llvm::MapVector<const BuildStatement *, std::vector<WordRange>> Ranges;
    for (const Target *One : Gone)
      Ranges[One->In].push_back(One->Range);
    for (const auto &[In, Own] : Ranges) {
      const std::vector<Edit> Removals = removeWords(*In, Own);
      if (Removals.empty())
        return {};
      llvm::append_range(Edits, Removals);
    }
    return Edits;
  }

  const Build &Files;
  const ArrayRef<const Job *> Jobs;
  const TargetTests Tests;
  const std::deque<Target> All;
  const unsigned Lowest;
  std::deque<Group> Groups;
  /// The groups in which a statement has a part.
  std::map<const BuildStatement *, std::vector<Group *>> ByStatement;
  /// Of the group that is being planned.
  std::vector<Edit> Edits;
};

} // namespace

void findOldTargets(const Build &Files, ArrayRef<const Job *> Jobs,
                    std::vector<Finding> &Into) {
  TargetPlanner(Files, Jobs).run(Into);
}

} // namespace clang::tidy::cuda::flags
