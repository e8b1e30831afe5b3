// One run of a trace by one block, with numbers chosen for its inputs. What
// goes wrong here is a witness of a bug, as far as those numbers are plausible.

#pragma once

#include "checks/base/flow/trace/Trace.h"
#include "llvm/ADT/BitVector.h"
#include <unordered_map>

namespace clang::tidy::cuda {

using Shape = std::array<unsigned, 3>;

inline unsigned threadsOf(Shape Block) {
  return Block[0] * Block[1] * Block[2];
}

/// What the launches in sight say of a kernel's inputs.
using Arguments = llvm::DenseMap<const ParmVarDecl *, int64_t>;

class Witness {
public:
  /// Stands for a value that cannot be worked out.
  static constexpr int64_t Nothing = INT64_MIN;

  /// A value in each thread.
  struct Lanes {
    /// Just one if all agree.
    SmallVector<int64_t, 1> Numbers;
    /// It depends on an input that was left at a large round number, or on one
    /// that `satisfy` chose.
    bool IsGuessed = false, IsChosen = false;

    int64_t operator[](size_t Thread) const {
      return Numbers[Numbers.size() == 1 ? 0 : Thread];
    }
  };
  struct Threads {
    llvm::BitVector Surely, Maybe;
  };

  /// With `InventsData`, each thread's own data has some small value.
  Witness(Shape Block, const Arguments &Given, bool InventsData = false);

  const Shape Block;
  /// Of a large block only some warps run, each of them whole.
  size_t threadCount() const { return Ranks.size(); }
  unsigned rankOf(size_t Thread) const { return Ranks[Thread]; }

  /// A pointer's buffer starts at a multiple of any alignment.
  Lanes evaluate(Value Wanted);
  const Threads &reaching(const Path *When);

  /// Chooses inputs so that some thread gets there; false if it finds none.
  bool satisfy(const Path *When);
  /// Chooses an input so that the comparison changes its result at `Thread`.
  bool splitAt(const Atom &Comparison, size_t Thread);
  /// Chooses inputs so that the condition has this result in the first thread.
  bool decide(Value Condition, bool Result);
  void choose(const Atom &Input, int64_t Number);
  /// An input whose number may be chosen.
  bool isFree(const Atom &Input) const;

private:
  const Lanes &evaluate(const Atom &Wanted);
  Lanes compute(const Atom &Wanted);
  Lanes ofInput(const Atom &Input);
  Lanes combine(const Atom &Wanted);
  std::optional<int64_t> given(const Atom &Input) const;
  bool solve(Value Sum, int64_t Wanted, size_t Thread, bool OnlyContent);

  const Arguments &Given;
  const bool InventsData;
  std::vector<unsigned> Ranks;
  llvm::DenseMap<const Atom *, int64_t> Chosen;
  std::unordered_map<const Atom *, Lanes> Atoms;
  std::unordered_map<const Path *, Threads> Paths;
};

} // namespace clang::tidy::cuda
