#include "checks/base/edit/ChangeSet.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

/// Adds the includes that the word `use` needs.
class Includes : public testing::Test {
protected:
  std::string placed(const char *Text,
                     ArrayRef<const char *> Headers = "cufetch/texture.cuh") {
    const auto Disk =
        llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    Disk->addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
    Disk->addFile("/project/config.h", 0,
                  llvm::MemoryBuffer::getMemBuffer(Config));
    EXPECT_FALSE(Disk->setCurrentWorkingDirectory("/"));
    FileStore Files(Disk);
    IncludePlacer Placer(Files, [](StringRef) { return true; });
    Placer.RuntimeHolder = Holder;
    Fix Wanted;
    for (const char *Header : Headers)
      Wanted.Includes.push_back(
          {Header, {Path, unsigned(StringRef(Text).find("use"))}});
    return ChangeSet(Wanted).changes(Placer)[0].after();
  }

  std::string Path = "/project/main.cu", Holder;
  const char *Config = "";
};

TEST_F(Includes, StandBesideCudasOwn) {
  EXPECT_EQ(placed("#include <stdio.h>\n#include <cuda.h>\n#include <math.h>\n"
                   "\n#include <vector>\n#include \"own.h\"\nuse;"),
            "#include <stdio.h>\n#include <cuda.h>\n"
            "#include <cufetch/texture.cuh>\n#include <math.h>\n"
            "\n#include <vector>\n#include \"own.h\"\nuse;");
}

TEST_F(Includes, KeepABlockSorted) {
  EXPECT_EQ(
      placed("#include <cmath>\n#include <vector>\n\n#include \"a\"\nuse;"),
      "#include <cmath>\n#include <cufetch/texture.cuh>\n"
      "#include <vector>\n\n#include \"a\"\nuse;");
  EXPECT_EQ(placed("\xEF\xBB\xBF#include <map>\n#include <set>\nuse;"),
            "\xEF\xBB\xBF#include <cufetch/texture.cuh>\n#include <map>\n"
            "#include <set>\nuse;");
  EXPECT_EQ(placed("// NOLINTNEXTLINE\n#include <map>\n#include <set>\nuse;"),
            "// NOLINTNEXTLINE\n#include <map>\n#include <set>\n"
            "#include <cufetch/texture.cuh>\nuse;");
}

TEST_F(Includes, OfACopyStandWithQuotedOnesBelowTheFirst) {
  Holder = "/project";
  EXPECT_EQ(placed("#include \"main.h\"\n#include \"b\"\n#include \"d\"\nuse;"),
            "#include \"main.h\"\n#include \"b\"\n"
            "#include <cufetch/texture.cuh>\n#include \"d\"\nuse;");
  EXPECT_EQ(placed("#include \"stdafx.h\"\n#include <cuda.h>\nuse;"),
            "#include \"stdafx.h\"\n#include <cufetch/texture.cuh>\n"
            "#include <cuda.h>\nuse;");
  EXPECT_EQ(placed("#include <cuda.h>\nuse;",
                   {"cufetch/texture.cuh", "thrust/sort.h"}),
            "#include <cuda.h>\n#include <thrust/sort.h>\n"
            "#include <cufetch/texture.cuh>\nuse;");
}

TEST_F(Includes, AtOnePlaceAreInOrder) {
  EXPECT_EQ(placed("use;", {"thrust/sort.h", "cub/cub.cuh", "thrust/copy.h"}),
            "#include <cub/cub.cuh>\n#include <thrust/copy.h>\n"
            "#include <thrust/sort.h>\nuse;");
}

TEST_F(Includes, AreWrittenAsTheirNeighbours) {
  EXPECT_EQ(placed("#include <a>\n#if A\n\t#  include<b>\r\nuse;\n#endif\n"),
            "#include <a>\n#if A\n\t#  include<b>\r\n"
            "\t#  include<cufetch/texture.cuh>\r\nuse;\n#endif\n");
  EXPECT_EQ(placed("#if B\n# define C\n#endif\n#if A\nuse;\n#endif\n"),
            "#if B\n# define C\n#endif\n#if A\n"
            "# include <cufetch/texture.cuh>\nuse;\n#endif\n");
}

TEST_F(Includes, StayAboveAMacroThatWouldBreakThem) {
  EXPECT_EQ(placed("#include \"a\"\n#define size 4\n#include <cuda.h>\nuse;"),
            "#include \"a\"\n#include <cufetch/texture.cuh>\n#define size 4\n"
            "#include <cuda.h>\nuse;");
}

TEST_F(Includes, StayBelowASettingThatTheyMustSee) {
  const char *Text = "#include <map>\n#include \"config.h\"\nuse;";
  const char *Below = "#include <map>\n#include \"config.h\"\n"
                      "#include <cufetch/texture.cuh>\nuse;";
  const char *Above = "#include <cufetch/texture.cuh>\n#include <map>\n"
                      "#include \"config.h\"\nuse;";
  Config = "#if A\n#define CUFETCH_PROTECT_CAPTURES\n#endif\n";
  EXPECT_EQ(placed(Text), Below);
  Config = "#define CUDA_API_PER_THREAD_DEFAULT_STREAM\n";
  EXPECT_EQ(placed(Text), Above);
  Path = "/project/host.cpp";
  EXPECT_EQ(placed(Text), Below);
  Config = "#ifndef _CONFIG_H\n#define _CONFIG_H\n#endif\n";
  EXPECT_EQ(placed(Text), Above);
}

} // namespace
} // namespace clang::tidy::cuda
