#include "tool/fix/Revision.h"
#include "checks/base/source/Assert.h"

namespace clang::tidy::cuda::tool {

/// The edits of the first text that make the third. Those that only touch stay
/// apart.
static std::vector<Edit> compose(ArrayRef<Edit> First, StringRef Middle,
                                 ArrayRef<Edit> Second) {
  std::vector<Edit> Result;
  // By how much the middle text has grown, up to `First`.
  unsigned Growth = 0;
  const auto Start = [&] { return First.front().Where.Offset + Growth; };
  const auto Stop = [&] {
    return Start() + unsigned(First.front().Text.size());
  };
  const auto Take = [&] {
    Growth += First.front().Text.size() - First.front().Length;
    return First.consume_front();
  };

  while (!Second.empty()) {
    unsigned Copied = Second.front().Where.Offset;
    while (!First.empty() && Stop() <= Copied)
      Result.push_back(Take());
    if (!First.empty())
      Copied = std::min(Copied, Start());

    Edit Joined{{Second.front().Where.File, Copied - Growth},
                0,
                "",
                Second.front().Header};
    unsigned End = 0;
    do {
      const Edit &Next = Second.consume_front();
      Joined.Text += Middle.slice(Copied, Next.Where.Offset).str() + Next.Text;
      Copied = Next.end();
      End = std::max(End, Copied);
      while (!First.empty() && Start() < End) {
        End = std::max(End, Stop());
        if (const Edit Inner = Take(); !Inner.Header.empty())
          Joined.Header = Inner.Header;
      }
    } while (!Second.empty() && Second.front().Where.Offset < End);
    Joined.Text += Middle.slice(Copied, End);
    Joined.Length = End - Growth - Joined.Where.Offset;
    Result.push_back(std::move(Joined));
  }
  llvm::append_range(Result, First);
  return Result;
}

Revision::Revision(std::vector<FileChange> Changes) {
  for (FileChange &Change : Changes)
    set(std::move(Change));
}

void Revision::set(FileChange Change) {
  After[Change.Path] = std::make_shared<const std::string>(Change.after());
  EditedFile &Own = Files[Change.Path];
  Own = {std::move(Change), {}};
  unsigned Growth = 0;
  for (const Edit &One : Own.Change.Edits) {
    Own.Starts.push_back(One.Where.Offset + Growth);
    Growth += One.Text.size() - One.Length;
  }
}

void Revision::append(const Revision &Later) {
  for (const auto &[Path, Next] : Later.Files) {
    FileChange Whole = Next.Change;
    if (const auto Own = Files.find(Path); Own != Files.end())
      Whole = {Path, Own->second.Change.Before,
               compose(Own->second.Change.Edits, *After[Path], Whole.Edits)};
    set(std::move(Whole));
    CUDA_TIDY_ASSERT(*After[Path] == *Later.After.at(Path),
                     "composed edits make the same text");
  }
}

std::vector<FileChange> Revision::changes() const {
  std::vector<FileChange> All;
  for (const auto &[Path, Own] : Files)
    if (Own.Change.Before != *After.at(Path))
      All.push_back(Own.Change);
  return All;
}

ArrayRef<Edit> Revision::editsOf(const std::string &File) const {
  const auto Found = Files.find(File);
  return Found == Files.end() ? ArrayRef<Edit>()
                              : ArrayRef(Found->second.Change.Edits);
}

Place Revision::forward(Place Old) const {
  const ArrayRef<Edit> Edits = editsOf(Old.File);
  const size_t Passed =
      llvm::partition_point(
          Edits, [&](const Edit &One) { return One.end() <= Old.Offset; }) -
      Edits.begin();
  if (Passed < Edits.size())
    Old.Offset = std::min(Old.Offset, Edits[Passed].Where.Offset);
  if (Passed > 0)
    Old.Offset += Files.at(Old.File).Starts[Passed - 1] +
                  Edits[Passed - 1].Text.size() - Edits[Passed - 1].end();
  return Old;
}

std::pair<const Edit *, unsigned> Revision::editBefore(const Place &New) const {
  const auto Found = Files.find(New.File);
  if (Found == Files.end())
    return {};
  const auto &[Change, Starts] = Found->second;
  const size_t Count = llvm::upper_bound(Starts, New.Offset) - Starts.begin();
  if (Count == 0)
    return {};
  return {&Change.Edits[Count - 1], Starts[Count - 1]};
}

bool Revision::isNewText(const Place &New) const {
  const auto [Last, Start] = editBefore(New);
  return Last && New.Offset - Start < Last->Text.size();
}

Place Revision::backward(Place New) const {
  if (const auto [Last, Start] = editBefore(New); Last)
    New.Offset = isNewText(New)
                     ? Last->Where.Offset
                     : Last->end() + New.Offset - Start - Last->Text.size();
  return New;
}

} // namespace clang::tidy::cuda::tool
