#include "checks/port/build-flags/TargetTests.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::flags {

static StringRef textOf(const BuildStatement &One) {
  return One.File->Text.slice(One.Begin, One.End);
}

static std::string nameOf(const Target &One) {
  return "sm_" + std::to_string(One.Names.empty() ? 0 : One.Names[0].Number);
}

/// The condition, if the flag stands under a test for its own target.
static StringRef testForItself(const Target &One) {
  for (const BuildBranch *Side = One.In->Branch; Side; Side = Side->Outer)
    if (One.Form < Target::CMakeItem && Side->Condition.contains(nameOf(One)))
      return Side->Condition;
  return "";
}

TargetTests::TargetTests(const Build &Files) : Files(Files) {
  static const llvm::Regex Stop(
      "^\\$\\(error |^message *\\( *FATAL_ERROR|^exit [1-9]",
      llvm::Regex::IgnoreCase);
  for (const BuildStatement *One : Files.statements())
    if (One->Kind == BuildStatement::Removal &&
        Files.certainty(*One) != Certainty::Never)
      Removals.push_back(One);
    else if (One->Kind == BuildStatement::Command && One->Branch &&
             One->Branch->Earlier && Stop.match(textOf(*One)))
      Errors.push_back(One);
}

std::vector<const BuildStatement *>
TargetTests::readersOf(const BuildStatement &One) const {
  llvm::SetVector<const BuildStatement *> Found;
  Found.insert(&One);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    Found.insert_range(Files.usersOf(*Found[Next]));
  return {Found.begin(), Found.end()};
}

/// A later statement, which this toolkit always comes to, replaces the value
/// before anything reads it.
bool TargetTests::isOverwritten(const BuildStatement &One) const {
  const auto Users = Files.usersOf(One);
  return llvm::any_of(
      Files.settersOf(One.Name, *One.File), [&](const BuildStatement *Later) {
        return Later->File == One.File && Later->Begin > One.Begin &&
               Later->Kind == BuildStatement::Assignment && !Later->IsDefault &&
               !Later->IsNested && Later->Branch &&
               Files.certainty(*Later) == Certainty::Always &&
               llvm::none_of(Users, [&](const BuildStatement *User) {
                 return User->File == One.File && User->Begin > One.Begin &&
                        User->Begin < Later->Begin;
               });
      });
}

bool TargetTests::isRemoved(const Target &One) const {
  const StringRef Text = One.In->File->Text.slice(One.Value, One.Range.End);
  return llvm::any_of(Removals, [&](const BuildStatement *Removal) {
    if (!Files.share(*Removal->File, *One.In->File) ||
        !Files.asksToolkit(*Removal))
      return false;
    if (Removal->Words.empty())
      return llvm::any_of(readersOf(*One.In),
                          [&](const BuildStatement *Reader) {
                            return Reader->Name == Removal->Name;
                          });
    return llvm::any_of(Removal->Words, [&](const BuildWord &Word) {
      return Word.Text == Text || Word.Text.ends_with(("=" + Text).str());
    });
  });
}

bool TargetTests::leaveOut(const Target &One) const {
  const BuildStatement &In = *One.In;
  if (In.Kind <= BuildStatement::Addition && isOverwritten(In))
    return true;
  if (One.Names.empty() || !One.Names[0].Number)
    return false;
  const BuildWord Test{testForItself(One)};
  if (Test.Text.empty())
    return isRemoved(One);
  // The build's own default may be what asks for it.
  return llvm::none_of(Files.expand(In, Test), [&](const PlacedWord &Value) {
    return Value.Word->Text == nameOf(One);
  });
}

StringRef TargetTests::doubtAbout(const Target &One) const {
  const BuildStatement &In = *One.In;
  if (One.IsComputed)
    return "variables supply its digits";
  if (!testForItself(One).empty())
    return "the build chooses this line by that target's name";
  if (In.Kind == BuildStatement::Setting && llvm::isDigit(In.Name[0]))
    return "a function is given it";
  if (One.Form < Target::CMakeItem)
    return "";
  static const llvm::Regex Index("\\( *GET +[^ ]+ +[1-9]|\\$\\(word +[2-9]");
  for (const BuildStatement *User : Files.usersOf(In))
    if (Index.match(textOf(*User)))
      return "the build picks from this list by position";
  for (const BuildStatement *Error : Errors)
    for (const BuildBranch *Side = Error->Branch->Earlier; Side;
         Side = Side->Earlier)
      if (Files.share(*Error->File, *In.File) &&
          Side->Condition.contains(In.Name) &&
          Side->Condition.contains(
              In.File->Text.slice(One.Range.Begin, One.Range.End)))
        return "the build stops at a value that it does not know";
  return "";
}

bool TargetTests::allowOneCode(const Target &One) const {
  return llvm::any_of(readersOf(*One.In), [](const BuildStatement *Reader) {
    return llvm::any_of(Reader->Words, [](const BuildWord &Word) {
      return llvm::is_contained({"-cubin", "--cubin", "-ptx", "--ptx"},
                                Word.Text);
    });
  });
}

} // namespace clang::tidy::cuda::flags
