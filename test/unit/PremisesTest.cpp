#include "checks/base/source/Premises.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

/// One file, in which `here` and `there` mark places.
class Marked {
public:
  explicit Marked(const char *Source) : File(Source, "main.cu") {
    Text.add(File);
    Logic = std::make_unique<PremiseReader>(Text, File);
  }

  /// The `#if` under which some `here` is compiled, where `there` is.
  std::string condition() {
    std::vector<Premises> Ways;
    for (const Cursor At : File.spellings("here"))
      llvm::append_range(Ways, logic().waysTo(At));
    const Cases Found(Ways, logic().of(there()));
    return Found.isAlways()  ? "always"
           : Found.isNever() ? "never"
                             : Found.directive();
  }

  bool canRepeat() {
    return logic().canRepeat(
        logic().of(File.spellings("here").front()).begin()->first, there());
  }

private:
  Cursor there() { return File.spellings("there").front(); }
  PremiseReader &logic() { return *Logic; }

  const TokenizedFile File;
  UnitText Text;
  std::unique_ptr<PremiseReader> Logic;
};

TEST(Premises, AreSpelledAsOneTest) {
  EXPECT_EQ(Marked("#if !(defined A)\nhere\n#endif\nthere").condition(),
            "#ifndef A");
  EXPECT_EQ(Marked("#if A\n#elif B>1\nhere\n#endif\nthere").condition(),
            "#if !A && (B > 1)");
  EXPECT_EQ(Marked("#if !A || B\n#else\nhere\n#endif\nthere").condition(),
            "#if !(!A || B)");
  EXPECT_EQ(Marked("#if (A) && (B)\nhere\n#endif\nthere").condition(),
            "#if (A) && (B)");
}

TEST(Premises, LoseWhatIsKnown) {
  EXPECT_EQ(Marked("#if A\nhere\n#elif B\nhere\n#else\nhere\n#endif\nthere")
                .condition(),
            "always");
  EXPECT_EQ(Marked("#if A\nhere\n#elif B\nhere\n#endif\nthere").condition(),
            "#if A || B");
  EXPECT_EQ(Marked("#ifdef A\nhere\n#endif\n#if !defined(A)\nthere\n#endif")
                .condition(),
            "never");
  EXPECT_EQ(Marked("#ifdef __CUDACC__\nhere\n#endif\nthere").condition(),
            "always");
}

TEST(Premises, EndWhereAMacroChanges) {
  EXPECT_EQ(
      Marked("#if A\nhere\n#endif\n#undef A\n#if A\nthere\n#endif").condition(),
      "#if A");
  EXPECT_TRUE(Marked("#define A B\n#if A\nhere\n#endif\nthere").canRepeat());
  EXPECT_FALSE(Marked("#define A B\n#if A\nhere\n#endif\n#define B 1\nthere")
                   .canRepeat());
  EXPECT_FALSE(Marked("#if __CUDA_ARCH__\n#define A 1\n#endif\n"
                      "#if A\nhere\n#endif\nthere")
                   .canRepeat());
}

} // namespace
} // namespace clang::tidy::cuda
