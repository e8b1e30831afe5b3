#include "tool/fix/ChangeSet.h"
#include "checks/support/RuntimeInclude.h"

namespace clang::tidy::cuda::tool {

static bool isIncludeLine(const Replacement &One) {
  return One.Length == 0 && StringRef(One.Text).starts_with("#include");
}

std::string FileChange::after() const {
  const StringRef Old = Before.value_or("");
  std::string New;
  size_t Copied = 0;
  for (const Replacement &One : Edits) {
    New += Old.slice(Copied, One.Where.Offset);
    New += One.Text;
    Copied = One.Where.Offset + One.Length;
  }
  return New += Old.substr(Copied);
}

bool ChangeSet::overlaps(const Replacement &One) const {
  if (Accepted.count(One))
    return false;
  const unsigned Begin = One.Where.Offset, End = Begin + One.Length;
  auto Other = Accepted.lower_bound({One.Where, 0, {}});
  if (Other != Accepted.begin())
    --Other;
  for (;
       Other != Accepted.end() && !(Place{One.Where.File, End} < Other->Where);
       ++Other)
    if (Other->Where.File == One.Where.File && Other->Where.Offset < End &&
        Begin < Other->Where.Offset + Other->Length)
      return true;
  return false;
}

bool ChangeSet::add(const Fix &Edits) {
  if (llvm::any_of(Edits,
                   [&](const Replacement &One) { return overlaps(One); }))
    return false;
  Accepted.insert(Edits.begin(), Edits.end());
  return true;
}

/// Each fix places the include for its own use, but an earlier line may serve.
static void dropRepeatedIncludes(FileChange &Change) {
  const TokenizedFile File(Change.Before.value_or(""));
  const auto BranchAt = [&](unsigned Offset) {
    return File[File.indexAt(Offset)].Branch;
  };
  std::vector<Replacement> Kept, Includes;
  for (Replacement &One : Change.Edits) {
    if (isIncludeLine(One)) {
      if (llvm::any_of(Includes, [&](const Replacement &Earlier) {
            return Earlier.Text == One.Text &&
                   File.encloses(BranchAt(Earlier.Where.Offset),
                                 BranchAt(One.Where.Offset));
          }))
        continue;
      Includes.push_back(One);
    }
    Kept.push_back(std::move(One));
  }
  Change.Edits = std::move(Kept);
}

llvm::Expected<std::vector<FileChange>>
ChangeSet::changes(FileStore &Files) const {
  std::vector<FileChange> Changes;
  for (const Replacement &One : Accepted) {
    if (Changes.empty() || Changes.back().Path != One.Where.File) {
      llvm::Expected<StringRef> Text = Files.read(One.Where.File);
      if (!Text)
        return Text.takeError();
      Changes.push_back({One.Where.File, *Text, {}});
    }
    Changes.back().Edits.push_back(One);
  }
  for (FileChange &Change : Changes) {
    // A directive must start its line.
    llvm::sort(Change.Edits, [](const Replacement &A, const Replacement &B) {
      return std::tuple(A.Where.Offset, !isIncludeLine(A), std::tie(A)) <
             std::tuple(B.Where.Offset, !isIncludeLine(B), std::tie(B));
    });
    dropRepeatedIncludes(Change);
  }
  return Changes;
}

} // namespace clang::tidy::cuda::tool
