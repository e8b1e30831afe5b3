#include "checks/base/check/Check.h"
#include "checks/base/edit/ChangeSet.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

constexpr const char *Path = "/project/main.cu";

Edit edit(unsigned Offset, unsigned Length, const char *Text) {
  return {{Path, Offset}, Length, Text};
}

std::string applied(const char *Text, const ChangeSet &Chosen) {
  const auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Disk->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
  FileStore Files(Disk);
  return Chosen.changes({Files, [](StringRef) { return true; }})[0].after();
}

TEST(ChangeSet, TakesAFixWholeOrNotAtAll) {
  const Fix First{{edit(0, 3, "1")}},
      Clashing{{edit(2, 2, "x"), edit(8, 5, "x")}},
      Sharing{{edit(0, 3, "1"), edit(4, 3, "2")}};
  ChangeSet Chosen(First);
  EXPECT_FALSE(Chosen.add(Clashing));
  EXPECT_TRUE(Chosen.add(Sharing));
  EXPECT_EQ(applied("one two three", Chosen), "1 2 three");
}

TEST(ChangeSet, AddsAnIncludeOnceWithTheFilesLineEnds) {
  const Fix First{{edit(14, 1, "x")}, {{"part.h", {Path, 14}}}},
      Second{{edit(17, 1, "y")}, {{"part.h", {Path, 17}}}};
  ChangeSet Chosen(First);
  Chosen.add(Second);
  EXPECT_EQ(applied("#include <a>\r\nb; c;\r\n", Chosen),
            "#include <a>\r\n#include <part.h>\r\nx; y;\r\n");
}

Finding finding(std::optional<Edit> Repair) {
  Finding Result({"kind", "'{0}' is wrong"}, {Path, 7}, "name");
  if (Repair)
    Result.Repair = std::make_shared<Fix>(Fix{{*Repair}});
  return Result;
}

TEST(Findings, MergeToWhatTheWorstIncluderSays) {
  const Edit One = edit(7, 1, "a"), Other = edit(7, 1, "b");
  const auto Agreed = mergeFindings({finding(One), finding(One)});
  ASSERT_EQ(Agreed.size(), 1U);
  EXPECT_FALSE(Agreed[0].Repair->IsUnsafe);
  EXPECT_TRUE(
      mergeFindings({finding(One), finding(Other)})[0].Repair->IsUnsafe);
  EXPECT_FALSE(mergeFindings({finding(One), finding({})})[0].Repair);
}

TEST(Records, ComeBackWholeOrNotAtAll) {
  Finding Written = finding(edit(300, 2, "\xFF"));
  const std::string Bytes = serialize(Written);
  const std::optional<Finding> Read = deserialize<Finding>(Bytes);
  ASSERT_TRUE(Read);
  EXPECT_EQ(Read->Message, "'name' is wrong");
  EXPECT_EQ(Read->Repair->Edits, Written.Repair->Edits);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialize<Finding>(Bytes.substr(0, Size))) << Size;
}

TEST(Invariants, AreOnInEveryBuild) {
  const FileChange Clash{Path, "text", {edit(0, 3, ""), edit(1, 1, "")}};
  EXPECT_DEATH(Clash.after(), "do not overlap");
}

} // namespace
} // namespace clang::tidy::cuda
