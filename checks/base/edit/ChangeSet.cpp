#include "checks/base/edit/ChangeSet.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Assert.h"

namespace clang::tidy::cuda {

std::string FileChange::after() const {
  const StringRef Old = Before.value_or("");
  std::string New;
  size_t Copied = 0;
  for (const Edit &One : Edits) {
    CUDA_TIDY_ASSERT(Copied <= One.Where.Offset && One.end() <= Old.size(),
                     "the edits of " + Path + " lie in it, and do not overlap");
    New += Old.slice(Copied, One.Where.Offset);
    New += One.Text;
    Copied = One.end();
  }
  return New += Old.substr(Copied);
}

bool FileChange::includesRuntime() const {
  return llvm::any_of(
      Edits, [](const Edit &One) { return isRuntimeHeader(One.Header); });
}

bool ChangeSet::overlaps(const Edit &One) const {
  if (Accepted.count(One))
    return false;
  auto Other = Accepted.lower_bound({One.Where, 0, {}});
  while (Other != Accepted.begin())
    if ((--Other)->Where < One.Where)
      break;
  for (; Other != Accepted.end() &&
         !(Place{One.Where.File, One.end()} < Other->Where);
       ++Other)
    if (Other->Where.File == One.Where.File &&
        Other->Where.Offset < One.end() && One.Where.Offset < Other->end())
      return true;
  return false;
}

bool ChangeSet::add(const Fix &Added) {
  if (Fixes.count(&Added))
    return true;
  if (llvm::any_of(Added.Edits, [&](const Edit &One) { return overlaps(One); }))
    return false;
  Fixes.insert(&Added);
  Accepted.insert(Added.Edits.begin(), Added.Edits.end());
  llvm::append_range(Needs, Added.Includes);
  return true;
}

std::vector<Edit> ChangeSet::edits(const IncludePlacer &Includes) const {
  std::vector<Edit> All(Accepted.begin(), Accepted.end());
  llvm::append_range(All, Includes.linesFor(Needs, All));
  llvm::sort(All);
  return All;
}

std::vector<FileChange>
ChangeSet::changes(const IncludePlacer &Includes) const {
  return changesOf(edits(Includes), Includes.Files);
}

std::vector<FileChange> changesOf(std::vector<Edit> Edits, FileStore &Files) {
  std::vector<FileChange> Changes;
  for (Edit &One : Edits) {
    if (Changes.empty() || Changes.back().Path != One.Where.File)
      Changes.push_back({One.Where.File, Files.text(One.Where.File), {}});
    Changes.back().Edits.push_back(std::move(One));
  }
  return Changes;
}

std::vector<Edit> joinAtOnePlace(ArrayRef<Edit> Edits) {
  std::vector<Edit> Joined;
  for (const Edit &One : Edits)
    if (!Joined.empty() && Joined.back().Where == One.Where) {
      Joined.back().Text += One.Text;
      Joined.back().Length += One.Length;
    } else {
      Joined.push_back(One);
    }
  return Joined;
}

} // namespace clang::tidy::cuda
