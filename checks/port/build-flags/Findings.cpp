#include "checks/port/build-flags/Findings.h"
#include "checks/base/edit/ChangeSet.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::flags {

/// The lines that the edits touch, as they would be, on one line.
static std::string editedLines(ArrayRef<Edit> Edits, const BuildFile &File) {
  const unsigned Begin = File.lineStart(Edits.front().Where.Offset),
                 End = File.nextLine(std::max(Edits.back().end(), 1U) - 1);
  FileChange Lines{File.Path, File.Text.slice(Begin, End), Edits.vec()};
  for (Edit &One : Lines.Edits)
    One.Where.Offset -= Begin;
  const std::string Text = Lines.after();
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  llvm::erase(Words, "\\");
  return llvm::join(Words, " ");
}

void offer(Finding &Found, std::vector<Edit> Edits, const BuildFile &File,
           StringRef Doubt) {
  if (Edits.empty())
    return;
  sortAndUnique(Edits);
  if (File.Language == BuildLanguage::Script)
    Doubt = "this kind of file is not edited";
  else if (File.IsGenerated)
    Doubt = "a program has written this file, and has the setting";
  if (Doubt.empty()) {
    Found.Repair = std::make_shared<Fix>(
        Fix{std::move(Edits), {}, /*IsUnsafe=*/false, FixBasis::Text});
    return;
  }
  llvm::erase_if(Edits,
                 [&](const Edit &One) { return One.Where.File != File.Path; });
  const std::string Text = editedLines(Edits, File);
  Found.Notes.push_back(
      {Found.Where, ("there is no fix, as " + Doubt + "; " +
                     (Text.empty() ? "remove this line" : "write: " + Text))
                        .str()});
}

std::vector<const Job *> jobsNear(const BuildFile &File,
                                  ArrayRef<const Job *> Jobs) {
  std::vector<const Job *> Below;
  llvm::copy_if(Jobs, std::back_inserter(Below), [&](const Job *Work) {
    return isWithin(Work->File, llvm::sys::path::parent_path(File.Path));
  });
  return Below.empty() ? Jobs.vec() : Below;
}

bool usesRuntime(const Job &Work, Project &Whole) {
  const auto IsRuntime = [](StringRef Name) {
    return Name.contains("cufetch/");
  };
  const auto Spells = [&](const std::string &File) {
    return Whole.Files.text(File).contains("cufetch/");
  };
  return llvm::any_of(Work.LibraryHeaders, IsRuntime) || Spells(Work.File) ||
         llvm::any_of(Work.ProjectHeaders, Spells);
}

} // namespace clang::tidy::cuda::flags
