#pragma once

#include "checks/base/edit/Finding.h"
#include "checks/base/source/FileStore.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/ConvertUTF.h"

namespace clang::tidy::cuda::tool {

struct Position {
  /// Both from 1; the column counts bytes.
  unsigned Line = 1, Column = 1;
  /// Without its line end.
  llvm::StringRef LineText;

  /// The column in code points, or in bytes if the line is not UTF-8.
  unsigned character() const {
    llvm::StringRef Before = LineText.take_front(Column - 1);
    const unsigned PastText = Column - 1 - Before.size();
    if (Line == 1)
      Before.consume_front("\xEF\xBB\xBF");
    const auto *Start = Before.bytes_begin();
    if (!llvm::isLegalUTF8String(&Start, Before.bytes_end()))
      return Column;
    return 1 + PastText +
           llvm::count_if(Before, [](char C) { return (C & 0xC0) != 0x80; });
  }
};

class LineTable {
public:
  explicit LineTable(FileStore &Files) : Files(Files) {}

  Position find(const Place &Where) {
    const llvm::StringRef Text = Files.text(Where.File);
    SrcMgr::LineOffsetMapping &Starts = StartsByFile[Where.File];
    if (!Starts)
      Starts = SrcMgr::LineOffsetMapping::get({Text, Where.File}, Storage);
    const unsigned *Next = llvm::upper_bound(Starts, Where.Offset);
    const size_t Start = *std::prev(Next);
    return {unsigned(Next - Starts.begin()), unsigned(Where.Offset - Start + 1),
            Text.slice(Start, Text.find_first_of("\r\n", Start))};
  }

private:
  FileStore &Files;
  llvm::BumpPtrAllocator Storage;
  llvm::StringMap<SrcMgr::LineOffsetMapping> StartsByFile;
};

} // namespace clang::tidy::cuda::tool
