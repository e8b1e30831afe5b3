// Where a macro's `#` may make a string of the code, in which a space between
// two tokens shows. It goes by the text, so it holds for every configuration.

#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/check/Project.h"

namespace clang::tidy::cuda::tool {

class Stringizing {
public:
  /// It refers to the arguments.
  Stringizing(Project &Whole, IncludeGraph &Graph, ArrayRef<Job> Jobs)
      : Whole(Whole), Graph(Graph), Jobs(Jobs) {}

  bool mayQuoteGapAfter(Cursor At) {
    NameSet Seen;
    return mayQuote(At, At + 1, Seen);
  }

private:
  /// All definitions of one name together.
  struct Macro {
    /// It has a `#`, or calls what an argument names.
    bool Quotes = false;
    /// The names that it may hand arguments to.
    NameSet Callees;
  };

  /// Whether one string may hold both tokens, which are neighbours or the same.
  bool mayQuote(Cursor First, Cursor Last, NameSet &Seen);
  bool mayQuoteArguments(Cursor Open);
  bool mayQuoteArguments(StringRef Name, NameSet &Seen);
  /// The innermost `(` that is open before the token; false if none is.
  Cursor enclosing(Cursor At);
  void readMacros();
  void readMacros(const TokenizedFile &File);

  Project &Whole;
  IncludeGraph &Graph;
  const ArrayRef<Job> Jobs;
  bool IsRead = false;
  llvm::StringMap<Macro> Macros;
  std::map<const TokenizedFile *, std::vector<Cursor>> Parentheses;
};

} // namespace clang::tidy::cuda::tool
