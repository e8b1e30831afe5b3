// Blanks out the macros of Autoconf, all but their shell code, and reads that.

#include "checks/base/build/Reader.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda {

static bool isCodeArgument(StringRef Macro, unsigned Index) {
  if (Macro == "AS_IF" || Macro == "AS_CASE")
    return Index > 0 && Index % 2 == (Macro == "AS_IF");
  const unsigned First =
      llvm::StringSwitch<unsigned>(Macro)
          .Cases({"AC_DEFUN", "AC_DEFUN_ONCE", "AC_CHECK_FILE",
                  "AC_CHECK_HEADER", "AC_CHECK_HEADERS"},
                 1)
          .Cases({"AC_ARG_WITH", "AC_ARG_ENABLE", "AC_CHECK_LIB",
                  "AC_CACHE_CHECK"},
                 2)
          .Default(~0U - 2);
  return Index >= First && Index < First + 2;
}

/// Where each argument ends; none if the call does not.
static SmallVector<unsigned> findArgumentEnds(const BuildReader &In,
                                              unsigned Open, unsigned End) {
  SmallVector<unsigned> Ends;
  for (int At = int(Open), Quotes = 0, Level = 0; At < int(End); ++At) {
    const char C = In.at(At);
    Quotes += (C == '[') - (C == ']');
    if (Quotes != 0)
      continue;
    if (C == '#' || In.code(At, End).starts_with("dnl "))
      At = int(In.find('\n', At, End));
    Level += (C == '(') - (C == ')');
    if (Level == 0 || (C == ',' && Level == 1))
      Ends.push_back(At);
    if (Level == 0)
      return Ends;
  }
  return {};
}

static void blankMacros(BuildReader &In, unsigned Begin, unsigned End,
                        unsigned Level);

static void keepCode(BuildReader &In, unsigned Begin, unsigned End,
                     unsigned Level) {
  const StringRef Text = In.trimmed(Begin, End);
  const unsigned First = In.skipSpaces(Begin, End);
  if (Text.starts_with("[") && Text.ends_with("]"))
    In.Code[First] = In.Code[First + Text.size() - 1] = ' ';
  blankMacros(In, Begin, End, Level + 1);
}

/// Returns where the call ends.
static unsigned blankCall(BuildReader &In, unsigned Begin, unsigned Open,
                          unsigned End, unsigned Level) {
  const StringRef Macro = In.trimmed(Begin, Open);
  const SmallVector<unsigned> Ends = findArgumentEnds(In, Open, End);
  if (Ends.empty() || Level > BuildReader::MaxDepth) {
    In.fail(Begin, "this macro's arguments are not closed");
    return End;
  }
  if (Macro == "AC_SUBST" && Ends.size() == 2) {
    const StringRef Name = In.trimmed(Open + 1, Ends[0]).trim("[]");
    std::replace_if(
        &In.Code[Ends[0]], &In.Code[Ends[1]],
        [](char C) { return C == '[' || C == ']'; }, ' ');
    In.addWords(In.add(BuildStatement::Setting, Name, Begin, Ends[1]),
                Ends[0] + 1, Ends[1]);
  }
  In.blank(Begin, Open + 1);
  bool IsOpen = false;
  for (const auto &[Index, Stop] : llvm::enumerate(Ends)) {
    const unsigned Start = Index == 0 ? Open : Ends[Index - 1];
    const bool IsCode = isCodeArgument(Macro, Index);
    IsCode ? keepCode(In, Start + 1, Stop, Level) : In.blank(Start + 1, Stop);
    In.Code[Start] = IsCode && IsOpen ? BranchNext
                     : IsCode         ? BranchStart
                     : IsOpen         ? BranchEnd
                                      : ' ';
    IsOpen = IsCode;
  }
  In.Code[Ends.back()] = IsOpen ? BranchEnd : ' ';
  return Ends.back() + 1;
}

static void blankMacros(BuildReader &In, unsigned Begin, unsigned End,
                        unsigned Level) {
  while (Begin < End) {
    const unsigned NameEnd = In.skipName(Begin, End);
    const StringRef Name = In.code(Begin, NameEnd);
    if (Name == "dnl" ||
        (In.at(Begin) == '#' && (Begin == 0 || isWhitespace(In.at(Begin - 1)))))
      In.blank(Begin, In.find('\n', Begin, End));
    else if (In.at(NameEnd) == '(' && Name.contains('_') &&
             (isUppercase(Name[0]) || Name.starts_with("m4_"))) {
      Begin = blankCall(In, Begin, NameEnd, End, Level);
      continue;
    }
    Begin = std::max(NameEnd, Begin + 1);
  }
}

void readAutoconf(BuildReader &In) {
  blankMacros(In, 0, In.Code.size(), 0);
  if (const std::optional<Note> Why = readShell(In, 0, In.Code.size()))
    In.fail(Why->Where.Offset, Why->Message);
  llvm::sort(In.File.Statements,
             [](const auto &A, const auto &B) { return A.Begin < B.Begin; });
}

} // namespace clang::tidy::cuda
