// When two accesses to global memory meet, judged from the form of their sums.

#include "checks/base/flow/trace/Trace.h"
#include <numeric>

namespace clang::tidy::cuda {
namespace {

/// A longer step is taken for the size of a region, not for a neighbour.
constexpr int64_t FarthestNeighbour = 32;
constexpr Sources ByThread = MayVary | FromBlock,
                  Moving = ByThread | FromIteration;

/// The distance between the addresses that the unknowns can give.
int64_t strideOf(Value A, Value B) {
  int64_t Stride = 0;
  for (const Value Address : {A, B})
    for (const auto &[Of, Factor] : Address->Terms)
      Stride = Factor == INT64_MIN ? 1 : std::gcd(Stride, Factor);
  return Stride;
}

bool countsDown(Value Address) {
  return llvm::any_of(Address->Terms, [](const Term &One) {
    return (One.Of->From & Moving) && One.Factor < 0;
  });
}

/// Whether all that varies in `Item` moves `Range` along with it.
bool isFixedIn(Value Item, Value Range) {
  return llvm::all_of(Item->Terms, [&](const Term &One) {
    return !(One.Of->From & Moving) || llvm::is_contained(Range->Terms, One);
  });
}

/// Whether it holds an unknown that is the same for all threads.
bool hasSize(Value Address) {
  return llvm::any_of(Address->Terms,
                      [](const Term &One) { return !(One.Of->From & Moving); });
}

bool areInTwoIterations(const Event &A, const Event &B) {
  return llvm::any_of(llvm::zip(A.Iterations, B.Iterations), [](auto Pair) {
    const auto &[First, Second] = Pair;
    return First.first == Second.first && First.second != Second.second;
  });
}

} // namespace

bool meets(const Event &Write, const Event &Read, Values &Build) {
  const Value Written = Build.offsetOf(Write.Address),
              Wanted = Build.offsetOf(Read.Address),
              Gap = Build.minus(Wanted, Written);
  const auto Overlaps = [&](int64_t Distance) {
    return Distance < Write.Bytes && Distance > -Read.Bytes;
  };
  if (Gap->Terms.empty() && Overlaps(Gap->Constant))
    return true;

  // Different fields, or odd and even items.
  const int64_t Stride = strideOf(Written, Wanted);
  if (Stride == 0)
    return false;
  const int64_t Phase = Gap->Constant % Stride;
  if (!Overlaps(Phase) && !Overlaps(Phase - Stride) &&
      !Overlaps(Phase + Stride))
    return false;

  const int64_t Steps = Gap->Constant / Stride;
  const bool IsNear = Steps >= -FarthestNeighbour && Steps <= FarthestNeighbour;
  if (Gap->Terms.empty())
    return IsNear && (Wanted->From & ByThread) &&
           !(Wanted->From & FromIteration);
  if (areInTwoIterations(Write, Read))
    return false;
  if (countsDown(Written) || countsDown(Wanted))
    return true;
  // `p[n - 1]` is the last item of a range; `p[n]` starts the next region.
  if (hasSize(Gap))
    return !(Wanted->From & Moving) && Gap->Constant < 0 &&
           (Written->From & Moving) && !hasSize(Written);
  // A fixed item meets a range unless it lies before the range starts.
  if (isFixedIn(Wanted, Written))
    return Gap->Constant > -Read.Bytes;
  if (!(Written->From & Moving))
    return Gap->Constant < Write.Bytes;
  return IsNear;
}

} // namespace clang::tidy::cuda
