// The `#if` tests under which a token is compiled, compared as text. This tells
// what holds in every configuration, where `Conditions` evaluates one.

#pragma once

#include "checks/base/source/Conditions.h"
#include <map>

namespace clang::tidy::cuda {

/// Equal tests have one outcome in any configuration.
struct MacroTest {
  /// Such as `defined(FAST)` or `LANES > 4`.
  std::string Text;
  /// Tells apart the places between which one of its macros may change.
  std::string Epoch;

  friend bool operator<(const MacroTest &A, const MacroTest &B) {
    return std::tie(A.Text, A.Epoch) < std::tie(B.Text, B.Epoch);
  }
  friend bool operator==(const MacroTest &A, const MacroTest &B) {
    return A.Text == B.Text && A.Epoch == B.Epoch;
  }
};

/// Tests that all have these outcomes.
using Premises = std::map<MacroTest, bool>;

bool contradict(const Premises &First, const Premises &Second);
Premises inCommon(const Premises &First, const Premises &Second);

/// Holds if one of its premises does.
class Cases {
public:
  /// The shortest form that it finds, for where `Given` holds.
  Cases(std::vector<Premises> Any, const Premises &Given);

  bool isNever() const { return Any.empty(); }
  bool isAlways() const { return Any.size() == 1 && Any.front().empty(); }
  ArrayRef<Premises> premises() const { return Any; }
  /// An `#if` for it or for its opposite, without a line end.
  std::string directive(bool Holds = true) const;

private:
  std::vector<Premises> Any;
};

/// For one CUDA unit.
class PremiseReader {
public:
  PremiseReader(const UnitText &Text, const TokenizedFile &Main);

  /// For each way in which its file is included.
  std::vector<Premises> waysTo(Cursor At);
  /// What those have in common.
  Premises of(Cursor At);
  /// Whether an `#if` at `At` would get the same outcome, on both sides.
  bool canRepeat(const MacroTest &Tested, Cursor At);
  /// In every configuration that compiles both.
  bool precedes(Cursor First, Cursor Second);
  /// Whether the macro that `Line` defines may have that meaning at `Use`.
  bool mayBeInEffect(const Directive &Line, Cursor Use);

private:
  /// The includes that lead to a file, from the main file on.
  using Trail = SmallVector<Cursor, 4>;
  struct Inclusion {
    /// In the order of the unit's text.
    std::vector<Trail> Trails;
    std::multimap<Cursor, const TokenizedFile *> Includes;
    bool IsReadOnce = false;
  };

  void enter(const TokenizedFile &File, Trail &Lines);
  void addBranches(Cursor At, Premises &To);
  void addTest(const Directive &Line, bool Holds, Premises &To);
  std::string epochAt(TokenRange Tested, Cursor At);
  bool dependsOnSide(TokenRange Tested, llvm::StringSet<> &Followed);

  const UnitText &Text;
  std::map<const TokenizedFile *, Inclusion> Inclusions;
  std::map<const Branch *, Premises> Branches;
};

} // namespace clang::tidy::cuda
