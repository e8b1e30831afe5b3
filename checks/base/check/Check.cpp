#include "checks/base/check/Check.h"
#include "llvm/Support/YAMLParser.h"

namespace clang::tidy::cuda {

constexpr StringRef FlagRule = "true or false";

uint64_t CheckOptions::number(StringRef Name, uint64_t Default, StringRef Rule,
                              bool (*IsValid)(uint64_t)) {
  const std::string Key = (Check + "." + Name).str();
  uint64_t Value = Default;
  if (const auto Found = Configuration.CheckOptions.find(Key);
      Found != Configuration.CheckOptions.end()) {
    const StringRef Text = Found->second.Value;
    const std::optional<bool> Truth = llvm::yaml::parseBool(Text);
    Value = Truth.value_or(false);
    if ((Truth ? Rule != FlagRule : Text.getAsInteger(10, Value)) ||
        (IsValid && !IsValid(Value))) {
      Problems.push_back(
          (Key + " must be " + Rule + ", not '" + Text + "'").str());
      Value = Default;
    }
  }
  Values[Key] = Rule == FlagRule ? llvm::toStringRef(Value != 0).str()
                                 : std::to_string(Value);
  return Value;
}

bool CheckOptions::flag(StringRef Name, bool Default) {
  return number(Name, Default, FlagRule) != 0;
}

std::vector<Finding> mergeFindings(std::vector<Finding> All) {
  llvm::sort(All);
  std::vector<Finding> Merged;
  for (Finding &One : All) {
    if (Merged.empty() || Merged.back().identity() != One.identity()) {
      Merged.push_back(std::move(One));
    } else if (!One.Repair) {
      Merged.back().Repair = nullptr;
    } else if (Fix *First = Merged.back().Repair.get()) {
      First->IsUnsafe |=
          One.Repair->IsUnsafe || One.Repair->Edits != First->Edits;
    }
  }
  return Merged;
}

UnitFindings UnitCheck::collect(Unit &Code) {
  check(Code);
  return {Code.Record.MainFile, Code.takeFindings()};
}

std::vector<Finding> UnitCheck::decide(std::vector<UnitFindings> All,
                                       Project &) {
  std::vector<Finding> Findings;
  for (UnitFindings &Own : All)
    llvm::move(Own.Findings, std::back_inserter(Findings));
  return mergeFindings(std::move(Findings));
}

void UnitCheck::addReach(const UnitFindings &Own, FileStore &, NameSet &Files,
                         NameSet &Words) {
  for (const Finding &One : Own.Findings) {
    Files.insert(One.Where.File);
    if (One.Repair)
      for (const ChangedName &Changed : One.Repair->Changes)
        Words.insert(Changed.Name);
  }
}

/// A use of the name in a file that the fix leaves alone, and that a unit reads
/// which did not ask for the change.
static Cursor findOtherUse(const ChangedName &Changed, const Fix &Repair,
                           const NameSet &Askers, Project &Whole) {
  for (const Cursor Use : Whole.spellings(Changed.Name)) {
    const std::string &File = Use.file().path();
    bool IsEdited = false, IsNear = false;
    for (const Edit &One : Repair.Edits) {
      IsEdited |= One.Where.File == File;
      IsNear |= Whole.shareUnit(One.Where.File, File);
    }
    // A file that defines the name, and shares no header, means its own.
    const bool HasOwn = !IsNear && Use.file().defines(Changed.Name);
    if (!IsEdited && (IsNear || (Changed.IsLinked && !HasOwn)) &&
        llvm::any_of(Whole.unitsOf(File), [&](const ProjectUnit *Reader) {
          return !Askers.count(Reader->MainFile);
        }))
      return Use;
  }
  return {};
}

std::vector<Finding> DeclarationCheck::decide(std::vector<UnitFindings> All,
                                              Project &Whole) {
  llvm::StringMap<NameSet> Askers;
  for (const UnitFindings &Own : All)
    for (const Finding &One : Own.Findings)
      if (One.Repair)
        for (const ChangedName &Changed : One.Repair->Changes)
          Askers[Changed.Name].insert(Own.MainFile);

  std::vector<Finding> Findings = UnitCheck::decide(std::move(All), Whole);
  for (Finding &One : Findings)
    if (const std::shared_ptr<Fix> Repair = One.Repair)
      for (const ChangedName &Changed : Repair->Changes)
        if (const Cursor Use =
                findOtherUse(Changed, *Repair, Askers[Changed.Name], Whole)) {
          One.Notes.push_back(
              {Place::of(Use), "there is no fix, as this file relies on '" +
                                   Changed.Name + "' as it is"});
          One.Repair = nullptr;
        }
  return Findings;
}

} // namespace clang::tidy::cuda
