#include "checks/base/source/Conditions.h"
#include "checks/base/cuda/Guards.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>
#include <random>

namespace clang::tidy::cuda {
namespace {

bool guards(const char *Source) {
  const TokenizedFile File(Source);
  UnitText Text;
  Text.add(File);
  return isGuarded(File.spellings("use").front(), {12}, Text);
}

TEST(Guards, FollowTestsOfTheVersion) {
  EXPECT_TRUE(guards("#if CUDART_VERSION < 12000\nuse\n#endif"));
  EXPECT_TRUE(guards("#if __CUDACC_VER_MAJOR__ > 11\n#else\nuse\n#endif"));
  EXPECT_FALSE(guards("#if CUDART_VERSION < 12010\nuse\n#endif"));
  EXPECT_FALSE(guards("#if CUDART_VERSION < 12000 || FAST\nuse\n#endif"));
}

TEST(Guards, FollowDerivedMacrosButNotSettings) {
  EXPECT_TRUE(guards("#define OLD (CUDART_VERSION < 12000)\n"
                     "#if OLD\nuse\n#endif"));
  EXPECT_TRUE(guards("#if CUDART_VERSION < 12000\n#define OLD 1\n#else\n"
                     "#define OLD 0\n#endif\n#if OLD\nuse\n#endif"));
  EXPECT_FALSE(guards("#define CACHED 0\n#if CACHED\nuse\n#endif"));
  EXPECT_FALSE(guards("#define A B\n#define B A\n#if A\nuse\n#endif"));
}

TEST(Guards, KnowWhichSideIsForHip) {
  EXPECT_TRUE(guards("#ifdef __HIPCC__\nuse\n#endif"));
  EXPECT_FALSE(guards("#if FAST && !defined(__HIPCC__)\nuse\n#endif"));
}

/// A random file of nested conditions, with a variable in each branch.
struct Sample {
  std::mt19937 Random;
  std::string Text = {};
  unsigned Variables = 0;

  std::string pick(std::initializer_list<const char *> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }
  std::string condition(unsigned Depth) {
    if (Depth == 0 || Random() % 4 == 0)
      return pick({"KNOWN", "KNOWN", "ABSENT", "OPEN", "defined(KNOWN)",
                   "defined ABSENT", "defined(OPEN)", "0", "3", "0x2L"});
    std::string Joined = condition(Depth - 1);
    Joined += pick({" && ", " || ", " < ", " >= ", " == ", " != ", " + ", " - ",
                    " * ", " & "});
    Joined += condition(Depth - 1);
    return Random() % 2 ? Joined : pick({"(", "!("}) + Joined + ")";
  }
  void grow(unsigned Depth) {
    Text += "int v" + std::to_string(Variables++) + ";\n";
    if (Depth == 0)
      return;
    for (const StringRef Line : {"#if ", "#elif ", "#else"}) {
      Text += Line.str() + (Line == "#else" ? "" : condition(3)) + "\n";
      grow(Depth - 1);
    }
    Text += "#endif\n";
  }
};

TEST(ConditionsProperty, WhatIsDecidedAgreesWithClang) {
  unsigned Decided = 0, Open = 0;
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    Sample Source{std::mt19937(Seed)};
    Source.grow(2);
    const TokenizedFile File(Source.Text);
    UnitText Text;
    Text.add(File);
    const auto Known = [](StringRef Name) -> std::optional<Conditions::Macro> {
      if (Name == "OPEN")
        return std::nullopt;
      return {{Name == "KNOWN", Name == "KNOWN" ? 2 : 0}};
    };
    for (const char *Setting : {"-UOPEN", "-DOPEN=0", "-DOPEN=3"}) {
      const auto Parsed = tooling::buildASTFromCodeWithArgs(
          Source.Text, {"-w", "-DKNOWN=2", Setting});
      ASTContext &Context = Parsed->getASTContext();
      for (const Cursor Type : File.spellings("int")) {
        const Conditions::Value Ours = Conditions(Text, Known).compiles(Type);
        ++(Ours ? Decided : Open);
        const bool IsCompiled = !Context.getTranslationUnitDecl()
                                     ->lookup(&Context.Idents.get(Type[1].Text))
                                     .empty();
        ASSERT_EQ(Ours.value_or(IsCompiled), IsCompiled)
            << Type[1].Text.str() << " with " << Setting << " in\n"
            << Source.Text;
      }
    }
  }
  EXPECT_GT(Decided, Open / 2);
}

} // namespace
} // namespace clang::tidy::cuda
