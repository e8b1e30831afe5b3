#include "checks/base/flow/FunctionBody.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

using namespace ast_matchers;

/// A function whose calls of `a`, `b` and `c` mark places.
class Marked {
public:
  explicit Marked(const std::string &Statements)
      : Parsed(tooling::buildASTFromCode(
            "void a(), b(), c(), read(const int &), write(int &), use(int);"
            "void test(bool p) {" +
            Statements + "}")),
        Body(*find<FunctionDecl>(functionDecl(hasName("test")).bind("it"))) {}

  const CallExpr &operator[](StringRef Name) const {
    return *find<CallExpr>(
        callExpr(callee(functionDecl(hasName(Name)))).bind("it"));
  }

  const std::unique_ptr<ASTUnit> Parsed;
  const FunctionBody Body;

private:
  template <class Node, class Matcher>
  const Node *find(const Matcher &Wanted) const {
    return selectFirst<Node>("it", match(Wanted, Parsed->getASTContext()));
  }
};

bool dominates(const std::string &Statements) {
  const Marked Code(Statements);
  return Code.Body.dominates(Code["a"], Code["b"]);
}

TEST(FunctionBody, DominanceFollowsEveryJump) {
  EXPECT_TRUE(dominates("a(); if (p) b();"));
  EXPECT_TRUE(dominates("do { a(); } while (p); b();"));
  EXPECT_FALSE(dominates("do { if (p) break; a(); } while (0); b();"));
  EXPECT_FALSE(dominates("if (p) goto end; a(); end: b();"));
  EXPECT_FALSE(dominates("p && (a(), true); b();"));
  EXPECT_FALSE(dominates("auto later = [] { a(); }; b();"));
}

bool runsBetween(const std::string &Statements) {
  const Marked Code(Statements);
  return Code.Body.mayRunBetween(Code["c"], Code["a"], Code["b"]);
}

TEST(FunctionBody, LoopsBringLaterCodeBetween) {
  EXPECT_TRUE(runsBetween("a(); while (p) { b(); c(); }"));
  EXPECT_FALSE(runsBetween("while (p) { a(); b(); c(); }"));
  EXPECT_FALSE(runsBetween("a(); if (p) { c(); return; } b();"));
}

bool hasOneValue(const std::string &Statements) {
  const Marked Code("int n = 1;" + Statements + "use(n);");
  return Code.Body.onlyValueOf(*Code["use"].getArg(0));
}

TEST(FunctionBody, SeesChangesThroughOtherNames) {
  EXPECT_TRUE(hasOneValue("read(n);"));
  EXPECT_FALSE(hasOneValue("write(n);"));
  EXPECT_FALSE(hasOneValue("int &alias = n; ++alias;"));
  EXPECT_FALSE(hasOneValue("int *alias = &n;"));
  EXPECT_FALSE(hasOneValue("[&] { n *= 2; }();"));
}

} // namespace
} // namespace clang::tidy::cuda
