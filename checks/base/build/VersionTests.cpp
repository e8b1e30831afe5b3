#include "checks/base/build/VersionTests.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/VersionTuple.h"

namespace clang::tidy::cuda {
namespace {

using Tokens = ArrayRef<StringRef>;

/// Names, numbers, operators, commas and parentheses. The rest says nothing.
void tokenize(StringRef Text, std::vector<StringRef> &Into) {
  const auto IsName = [](char C) {
    return isAsciiIdentifierContinue(C) || C == '.' || C == '-';
  };
  while (!Text.empty()) {
    StringRef Token = Text.take_while(IsName);
    if (Token.empty())
      Token = Text.take_while(
          [](char C) { return StringRef("<>=!&|").contains(C); });
    if (Token.empty() && StringRef("(),?").contains(Text[0]))
      Token = Text.take_front();
    if (!Token.empty())
      Into.push_back(Token);
    Text = Text.substr(std::max<size_t>(Token.size(), 1));
  }
}

bool namesVersion(StringRef Token) {
  const std::string Upper = Token.upper();
  const StringRef Name = Upper;
  return (Name.contains("CUDA") || Name.contains("NVCC")) &&
         !Name.contains("DRIVER") && !Name.contains("ARCH") &&
         (Name.contains("VERSION") || Name.ends_with("VER") ||
          Name.contains("_VER_") || Name.contains("MAJOR") ||
          Name.contains("MINOR") || Name.contains("RELEASE"));
}

enum Order { Less = 1, Equal = 2, Greater = 4 };

/// The orders for which the operator holds; 0 if it is none.
unsigned ordersOf(StringRef Operator) {
  Operator.consume_front("VERSION_");
  Operator.consume_front("STR");
  return llvm::StringSwitch<unsigned>(Operator)
      .Cases({"LESS", "-lt", "<"}, Less)
      .Cases({"LESS_EQUAL", "-le", "<="}, Less | Equal)
      .Cases({"EQUAL", "-eq", "==", "="}, Equal)
      .Cases({"-ne", "!="}, Less | Greater)
      .Cases({"GREATER_EQUAL", "-ge", ">="}, Greater | Equal)
      .Cases({"GREATER", "-gt", ">"}, Greater)
      .Default(0);
}

Certainty certain(bool Truth) {
  return Truth ? Certainty::Always : Certainty::Never;
}

Certainty negated(Certainty Value) {
  return Value == Certainty::Always || Value == Certainty::Never
             ? certain(Value == Certainty::Never)
             : Value;
}

Certainty either(Certainty A, Certainty B) {
  return negated(std::min(negated(A), negated(B)));
}

/// The index of the first of `Wanted` outside parentheses, or the size.
size_t findOutside(Tokens All, ArrayRef<StringRef> Wanted) {
  size_t Index = 0;
  for (int Level = 0; Index < All.size(); ++Index) {
    Level += (All[Index] == "(") - (All[Index] == ")");
    if (Level <= 0 && llvm::is_contained(Wanted, All[Index]))
      break;
  }
  return Index;
}

bool isEnclosed(Tokens All) {
  return All.size() > 1 && All.front() == "(" &&
         findOutside(All, {")"}) == All.size() - 1;
}

class Evaluator {
public:
  Evaluator(unsigned Version, VariableText TextOf)
      : Major(Version / 1000), Minor(Version % 1000 / 10), TextOf(TextOf) {}

  Certainty evaluate(StringRef Condition) const {
    return evaluate(tokensOf(Condition));
  }
  bool isAboutToolkit(StringRef Condition) const {
    return dependsOnToolkit(tokensOf(Condition));
  }

private:
  std::vector<StringRef> tokensOf(StringRef Condition) const {
    std::vector<StringRef> Written, All;
    tokenize(Condition.take_front(2000), Written);
    // A variable may hold the outcome of a test.
    for (const StringRef Token : Written) {
      std::vector<StringRef> Value;
      if (!namesVersion(Token))
        tokenize(TextOf(Token).take_front(500), Value);
      llvm::append_range(All, dependsOnToolkit(Value) ? Tokens(Value) : Token);
    }
    return All;
  }

  static bool dependsOnToolkit(Tokens All) {
    return llvm::any_of(All,
                        [](StringRef Token) {
                          return namesVersion(Token) ||
                                 Token.starts_with("--list-gpu") ||
                                 Token == "-arch-ls" || Token == "-code-ls";
                        }) ||
           (llvm::any_of(All,
                         [](StringRef Token) {
                           return Token.contains_insensitive("nvcc");
                         }) &&
            llvm::any_of(All, [](StringRef Token) {
              return llvm::is_contained({"--version", "-V", "--help"}, Token);
            }));
  }

  Certainty evaluate(Tokens All) const {
    if (!dependsOnToolkit(All))
      return Certainty::Sometimes;
    if (All.front() == "ifeq" || All.front() == "ifneq") {
      const Certainty Same = evaluateEquality(All.drop_front());
      return All.front() == "ifeq" ? Same : negated(Same);
    }
    if (const size_t At = findOutside(All, {"OR", "or", "||", "-o"});
        At < All.size())
      return either(evaluate(All.take_front(At)), evaluate(All.slice(At + 1)));
    if (const size_t At = findOutside(All, {"AND", "and", "&&", "-a"});
        At < All.size())
      return std::min(evaluate(All.take_front(At)),
                      evaluate(All.slice(At + 1)));
    if (llvm::is_contained({"NOT", "not", "!"}, All.front()))
      return negated(evaluate(All.drop_front()));
    return isEnclosed(All) ? evaluate(All.drop_front().drop_back())
                           : compare(All);
  }

  /// Make's `(A,B)`, where one side may run a test in the shell.
  Certainty evaluateEquality(Tokens All) const {
    if (!isEnclosed(All))
      return compare(All, Equal);
    All = All.drop_front().drop_back();
    const size_t Comma = findOutside(All, {","});
    Tokens Test = All.take_front(Comma),
           Wanted = All.drop_front(std::min(Comma + 1, All.size()));
    if (!dependsOnToolkit(Test))
      std::swap(Test, Wanted);
    if (!llvm::is_contained(Test, "shell"))
      return compare(All, Equal);
    const StringRef Answer = Wanted.empty() ? "" : Wanted.front();
    Test = Test.drop_until([](StringRef Token) { return Token == "shell"; })
               .drop_front();
    const size_t Echo = findOutside(Test, {"echo"});
    if (Echo == 0 || Echo + 1 >= Test.size()) {
      // `expr` and `bc` print 1 for true.
      const Certainty Holds = compare(Test);
      return Answer == "1"   ? Holds
             : Answer == "0" ? negated(Holds)
                             : Certainty::ByToolkit;
    }
    const StringRef Link = Test[Echo - 1], Printed = Test[Echo + 1];
    const bool IsLinked = Link == "&&" || Link == "||" || Link == "then";
    const Certainty Holds = evaluate(Test.take_front(Echo - IsLinked));
    if (!IsLinked && Printed != "?")
      return Certainty::ByToolkit;
    const bool AsksForTruth =
        IsLinked ? (Answer == Printed) == (Link != "||") : Answer == "0";
    return AsksForTruth ? Holds : negated(Holds);
  }

  /// One version, one operator and one number, among words that do not matter.
  Certainty compare(Tokens All, unsigned Orders = 0) const {
    SmallVector<const StringRef *> Names, Numbers;
    for (const StringRef &Token : All)
      if (namesVersion(Token))
        Names.push_back(&Token);
      else if (isDigit(Token[0]))
        Numbers.push_back(&Token);
      else if (ordersOf(Token))
        Orders = ordersOf(Token);
      else if (Token.contains("filter") || Token == "findstring")
        return Certainty::ByToolkit;
    llvm::VersionTuple Wanted;
    if (Names.size() != 1 || Numbers.size() != 1 || !Orders ||
        Wanted.tryParse(*Numbers[0]))
      return Certainty::ByToolkit;
    llvm::VersionTuple Own = spelledLike(*Names[0], Wanted);
    if (Numbers[0] < Names[0])
      std::swap(Own, Wanted);
    return certain(Orders & (Own < Wanted   ? Less
                             : Wanted < Own ? Greater
                                            : Equal));
  }

  /// Projects write 12.4 as 12, 124, 1204 and 12040 too.
  llvm::VersionTuple spelledLike(StringRef Name,
                                 llvm::VersionTuple Wanted) const {
    const unsigned Number = Wanted.getMajor();
    if (Name.contains_insensitive("minor"))
      return llvm::VersionTuple(Minor);
    if (Name.contains_insensitive("major"))
      return llvm::VersionTuple(Major);
    if (Number < 30)
      return llvm::VersionTuple(Major, Minor);
    return llvm::VersionTuple(Number < 300    ? Major * 10 + Minor
                              : Number < 3000 ? Major * 100 + Minor
                                              : Major * 1000 + Minor * 10);
  }

  const unsigned Major, Minor;
  const VariableText TextOf;
};

} // namespace

bool testsToolkit(const BuildBranch *Branch, VariableText TextOf) {
  for (; Branch; Branch = Branch->Outer)
    for (const BuildBranch *Side = Branch; Side; Side = Side->Earlier)
      if (Evaluator(0, TextOf).isAboutToolkit(Side->Condition))
        return true;
  return false;
}

Certainty certaintyOf(const BuildBranch *Branch, unsigned Version,
                      VariableText TextOf) {
  const Evaluator Judge(Version, TextOf);
  Certainty Result = Certainty::Always;
  for (; Branch; Branch = Branch->Outer) {
    if (!Branch->Condition.empty())
      Result = std::min(Result, Judge.evaluate(Branch->Condition));
    for (const BuildBranch *Side = Branch->Earlier; Side; Side = Side->Earlier)
      Result = std::min(Result, negated(Judge.evaluate(Side->Condition)));
  }
  return Result;
}

} // namespace clang::tidy::cuda
