#include "checks/base/source/ProjectIndex.h"
#include "gtest/gtest.h"

namespace clang::tidy::cuda {
namespace {

bool maySpell(const FileSketch &Sketch, StringRef Word) {
  return Sketch.maySpell(FileSketch::hashOf(Word));
}

TEST(FileSketch, HasEachWordAndFewOthers) {
  std::string Text = "load(\"_ZN5inner6kernelEv\");";
  for (int I = 0; I < 1000; ++I)
    Text += "static int name" + std::to_string(I) + " = 0;\n";
  const FileSketch Sketch(Text);
  int Mistakes = 0;
  for (int I = 0; I < 1000; ++I) {
    EXPECT_TRUE(maySpell(Sketch, "name" + std::to_string(I)));
    Mistakes += maySpell(Sketch, "other" + std::to_string(I));
  }
  EXPECT_LT(Mistakes, 30);
  EXPECT_TRUE(maySpell(Sketch, "kernel"));
  EXPECT_TRUE(
      maySpell(FileSketch("\xEF\xBB\xBFgr\xC3\xBCn();"), "gr\xC3\xBCn"));
}

TEST(FileSketch, NoticesCuda) {
  EXPECT_FALSE(FileSketch("int current = cut << 2;").MayUseCuda);
  for (const char *Text : {"cuInit(0);", "run << <1, 1>> >();",
                           "#include <thrust/sort.h>", "texture<int> t;"})
    EXPECT_TRUE(FileSketch(Text).MayUseCuda) << Text;
}

TEST(ProjectIndex, FollowsIncludesByNameInAnyCaseAndThroughLinks) {
  ProjectIndex::Sketches Given;
  for (const auto &[Path, Text] :
       {std::pair("/p/a.cpp", "# include /* why */ \"Sub\\\\Middle.H\"\r\n"),
        {"/p/b.cpp", "#include <alias.h>"},
        {"/p/c.cpp", "#include <vector>"},
        {"/p/sub/end.h", ""},
        {"/p/sub/middle.h", "#include \"end.h\""}})
    Given[Path] = std::make_shared<FileSketch>(Text);
  const ProjectIndex Index(
      {{"/p/a.cpp", "/p/b.cpp", "/p/c.cpp", "/p/sub/end.h", "/p/sub/middle.h"},
       {},
       {{"/p/alias.h", "/p/sub/end.h"}}},
      Given);
  EXPECT_EQ(Index.withIncluders({"/p/sub/end.h"}),
            (std::set<StringRef>{"/p/a.cpp", "/p/b.cpp", "/p/sub/end.h",
                                 "/p/sub/middle.h"}));
}

} // namespace
} // namespace clang::tidy::cuda
