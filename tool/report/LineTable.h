#ifndef CUDA_TIDY_TOOL_REPORT_LINETABLE_H
#define CUDA_TIDY_TOOL_REPORT_LINETABLE_H

#include "tool/Finding.h"
#include "tool/input/FileStore.h"

namespace clang::tidy::cuda::tool {

struct Position {
  /// Both from 1; the column counts bytes.
  unsigned Line = 1, Column = 1;
  /// Without its line end.
  llvm::StringRef LineText;
};

class LineTable {
public:
  explicit LineTable(FileStore &Files) : Files(Files) {}

  Position find(const Place &Where) {
    const llvm::StringRef Text = Files.tryRead(Where.File).value_or("");
    std::vector<size_t> &Starts = StartsByFile[Where.File];
    if (Starts.empty())
      for (size_t Start = 0; Starts.empty() || Start != 0;
           Start = Text.find('\n', Start) + 1)
        Starts.push_back(Start);
    const auto Next = llvm::upper_bound(Starts, Where.Offset);
    const size_t Start = *std::prev(Next);
    return {unsigned(Next - Starts.begin()), unsigned(Where.Offset - Start + 1),
            Text.substr(Start).split('\n').first.rtrim('\r')};
  }

private:
  FileStore &Files;
  llvm::StringMap<std::vector<size_t>> StartsByFile;
};

} // namespace clang::tidy::cuda::tool

#endif
