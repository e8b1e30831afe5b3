#include "checks/port/kernel-linkage/BuildEdits.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::linkage {

namespace path = llvm::sys::path;

static bool hasWord(ArrayRef<PlacedWord> Words, ArrayRef<StringRef> Wanted) {
  return llvm::any_of(Words, [&](const PlacedWord &One) {
    return llvm::is_contained(Wanted, One.Word->Text);
  });
}

bool namesSource(ArrayRef<PlacedWord> Words, StringRef Source) {
  return llvm::any_of(Words, [&](const PlacedWord &One) {
    const StringRef Text = One.Word->Text, Name = path::filename(Text);
    if (Name.starts_with("*"))
      return Name.substr(1) == path::extension(Source) &&
             path::parent_path(Source) ==
                 realPath(
                     path::parent_path(
                         Text.substr(Text.find_last_of(")}") + 1).ltrim('/')),
                     path::parent_path(One.In->File->Path));
    return Name == path::filename(Source) ||
           (Name.ends_with(".o") &&
            Name.split('.').first == path::stem(Source));
  });
}

/// Its words if the statement makes a shared library, and else none.
static std::vector<PlacedWord> inputsOfLibrary(const BuildStatement &One,
                                               const Build &Files) {
  if (One.Kind != BuildStatement::Command)
    return {};
  std::vector<PlacedWord> Words = Files.expand(One, One.Words);
  if (One.File->Language != BuildLanguage::CMake) {
    if (!hasWord(Words, {"-shared", "--shared"}))
      return {};
    if (One.OfRule)
      llvm::append_range(Words, Files.expand(*One.OfRule, One.OfRule->Words));
    return Words;
  }
  if (!One.Name.ends_with_insensitive("add_library") || One.Words.empty() ||
      (!hasWord(Words, {"SHARED", "MODULE"}) &&
       (hasWord(Words, {"STATIC", "OBJECT", "INTERFACE"}) ||
        llvm::none_of(Files.settersOf("BUILD_SHARED_LIBS", *One.File),
                      [&](const BuildStatement *Setter) {
                        return hasWord(Files.expand(*Setter, Setter->Words),
                                       {"ON", "TRUE", "1", "YES"});
                      }))))
    return {};
  for (const BuildStatement *Other : Files.statements())
    if (Other->Name.equals_insensitive("target_sources") &&
        !Other->Words.empty() && Other->Words[0].Text == One.Words[0].Text)
      llvm::append_range(Words, Files.expand(*Other, Other->Words));
  return Words;
}

/// CMake defines `name_EXPORTS` for the sources of a shared library.
static std::set<StringRef> exportMacrosOf(StringRef Source,
                                          ArrayRef<const Job *> Jobs) {
  std::set<StringRef> Macros;
  for (const Job *Work : Jobs)
    for (const StringRef Flag : Work->Command.Flags)
      if (Work->File == Source && Work->IsListed && Flag.ends_with("_EXPORTS"))
        Macros.insert(Flag);
  return Macros;
}

bool crossesLibraries(StringRef User, StringRef Definer, Project &Whole,
                      ArrayRef<const Job *> Jobs) {
  bool IsLinked = false, IsApart = false, IsInLibrary = false;
  for (const LinkedBinary &One : Whole.Input.Binaries) {
    const bool HasUser = llvm::is_contained(One.Sources, User),
               HasDefiner = llvm::is_contained(One.Sources, Definer);
    IsLinked |= HasUser;
    IsApart |= HasUser && !HasDefiner;
    IsInLibrary |= HasDefiner && One.IsShared;
  }
  if (IsLinked)
    return IsApart && IsInLibrary;
  if (const auto Macros = exportMacrosOf(Definer, Jobs); !Macros.empty())
    return !llvm::includes(Macros, exportMacrosOf(User, Jobs)) ||
           exportMacrosOf(User, Jobs).empty();

  const Build &Files = Whole.build();
  for (const BuildStatement *One : Files.statements())
    if (const std::vector<PlacedWord> Words = inputsOfLibrary(*One, Files);
        namesSource(Words, Definer)) {
      if (namesSource(Words, User))
        return false;
      IsInLibrary = true;
    }
  return IsInLibrary;
}

bool asksForRelocatableCode(const Build &Files) {
  return llvm::any_of(Files.statements(), [&](const BuildStatement *One) {
    if (Files.certainty(*One) != Certainty::Always)
      return false;
    StringRef Before;
    return llvm::any_of(One->Words, [&](const BuildWord &Word) {
      const std::string Text = Word.Text.lower();
      return One->Name.ends_with("SEPARABLE_COMPILATION")
                 ? llvm::is_contained({"on", "true", "1", "yes"}, Text)
                 : (std::exchange(Before, Word.Text) == "-rdc" &&
                    Text == "true") ||
                       llvm::is_contained({"-dc", "--device-c", "-rdc=true",
                                           "--relocatable-device-code=true"},
                                          Text);
    });
  });
}

} // namespace clang::tidy::cuda::linkage
