#include "checks/base/source/TokenizedFile.h"
#include <gtest/gtest.h>
#include <random>

namespace clang::tidy::cuda {
namespace {

StringRef typeDeclaring(const char *Text, StringRef Name) {
  const TokenizedFile File(Text);
  return File.spellings(Name).back().declaredType()->Text;
}

TEST(Cursor, FindsTheTypeOfADeclaration) {
  EXPECT_EQ(typeDeclaring("Card first, *p;", "p"), "Card");
  EXPECT_EQ(typeDeclaring("void f(const Card &p) {}", "p"), "Card");
  EXPECT_EQ(typeDeclaring("Box<Box<int>> p = {};", "p"), "Box");
  EXPECT_EQ(typeDeclaring("if (a < b) {} if (n > p) {}", "p"), "");
  EXPECT_EQ(typeDeclaring("f(w * h, p);", "p"), "");
  EXPECT_EQ(typeDeclaring("return p;", "p"), "");
}

TEST(Cursor, RecognizesAnAlias) {
  const auto IsAlias = [](const char *Text) {
    const TokenizedFile File(Text);
    return File.spellings("real").back().declaresAlias();
  };
  EXPECT_TRUE(IsAlias("typedef float real;"));
  EXPECT_TRUE(IsAlias("typedef float real, *pointer;"));
  EXPECT_TRUE(IsAlias("typedef struct { float x; } real;"));
  EXPECT_TRUE(IsAlias("using real = float;"));
  EXPECT_TRUE(IsAlias("using wide::real;"));
  EXPECT_FALSE(IsAlias("typedef int count; float real, imaginary;"));
  EXPECT_FALSE(IsAlias("typedef struct { float real; } Complex;"));
  EXPECT_FALSE(IsAlias("typedef void (*Callback)(float real, int);"));
}

TEST(Cursor, SplitsArguments) {
  const TokenizedFile File("f(a < b, g(c, d), {e, f})");
  const std::vector<Cursor> Starts = (File.begin() + 1).arguments();
  ASSERT_EQ(Starts.size(), 4U);
  EXPECT_EQ(Starts[0].textUpTo(Starts[1] - 1), "a < b");
  EXPECT_EQ(Starts[1].textUpTo(Starts[2] - 1), "g(c, d)");
  EXPECT_EQ(Starts[2].textUpTo(Starts[3] - 1), "{e, f}");
}

TEST(Cursor, KnowsBranchesAndMacros) {
  const TokenizedFile File("#define TWICE(x) \\\n  body\n"
                           "#if 0\ndead\n#else\nlive\n#endif\n");
  EXPECT_TRUE(File.spellings("body").front().isInMacroBody());
  EXPECT_FALSE(File.spellings("TWICE").front().isCode());
  EXPECT_TRUE(File.directives().front().hasParameter("x"));
  EXPECT_TRUE(File.spellings("dead").empty());
  EXPECT_EQ(File.spellings("live").front()->InBranch->opening().Name, "else");
}

/// Nested brackets with noise between, and the offset of each pair.
struct Nest {
  std::mt19937 Random;
  std::string Text = {};
  std::vector<std::pair<unsigned, unsigned>> Pairs = {};

  void grow(unsigned Depth) {
    static constexpr StringRef Noise[] = {"name ",    ", ",     "/* ) */",
                                          "// }\r\n", "\"(\" ", "']' ",
                                          "a << b; ", "\\\n",   "R\"(})\" "};
    for (unsigned Count = Random() % 6; Count > 0; --Count) {
      if (Depth == 0 || Random() % 2) {
        Text += Noise[Random() % std::size(Noise)];
        continue;
      }
      const unsigned Kind = Random() % 3, Open = Text.size();
      Text += "([{"[Kind];
      grow(Depth - 1);
      Pairs.emplace_back(Open, Text.size());
      Text += ")]}"[Kind];
    }
  }
};

TEST(CursorProperty, BracketsMatchBothWays) {
  size_t Checked = 0;
  for (unsigned Seed = 0; Seed < 500; ++Seed) {
    Nest Sample{std::mt19937(Seed)};
    Sample.grow(4);
    const TokenizedFile File(Sample.Text);
    for (const auto &[Open, Close] : Sample.Pairs) {
      ASSERT_EQ(File.at(Open).closing()->Offset, Close) << Sample.Text;
      ASSERT_EQ(File.at(Close).opening()->Offset, Open) << Sample.Text;
      ++Checked;
    }
  }
  EXPECT_GT(Checked, 1000U);
}

TEST(CursorProperty, BrokenTextKeepsTokensInPlace) {
  static constexpr StringRef Pieces[] = {
      "(",    ")",      "<",        ">>",    "{",       "}",         ",",
      "\n",   "\r\n",   "\\\n",     "x",     " ",       "\"",        "/*",
      "\xFF", "\n#if ", "\n#endif", "\n#el", "\n#else", "\n#define "};
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    std::mt19937 Random(Seed);
    std::string Text;
    for (unsigned Count = Random() % 40; Count > 0; --Count)
      Text += Pieces[Random() % std::size(Pieces)];
    const TokenizedFile File(Text);
    for (Cursor At = File.begin(); At; ++At) {
      ASSERT_EQ(StringRef(Text).slice(At->Offset, At->end()), At->Text) << Seed;
      ASSERT_LE((At - 1)->end(), At->Offset) << Seed;
      ASSERT_TRUE(!At.closing() || At < At.closing()) << Seed;
      ASSERT_TRUE(!At.declaredType() || At.declaredType() < At) << Seed;
      ASSERT_TRUE(llvm::is_sorted(At.arguments())) << Seed;
    }
  }
}

} // namespace
} // namespace clang::tidy::cuda
