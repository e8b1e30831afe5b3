#include "checks/base/flow/Address.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <numeric>

namespace clang::tidy::cuda {
namespace {

/// A longer step is taken for the size of a region, not for a neighbour.
constexpr int64_t FarthestNeighbour = 32;

/// Wraps, as a hash function's arithmetic may.
int64_t multiplyAdd(int64_t A, int64_t B, int64_t C) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) * B + C);
}

/// The distance between the addresses that the unknowns can give.
int64_t strideOf(const Sum &A, const Sum &B) {
  int64_t Stride = 0;
  for (const Sum *Address : {&A, &B})
    for (const auto &[Term, Factor] : Address->Terms)
      Stride = Factor == INT64_MIN ? 1 : std::gcd(Stride, Factor);
  return Stride;
}

bool countsDown(const Sum &Address) {
  return std::any_of(
      Address.Terms.begin(), Address.Terms.end(), [](const auto &Term) {
        return Term.first.Varies != Variation::None && Term.second < 0;
      });
}

/// Whether all that varies in `Item` moves `Range` along with it.
bool isFixedIn(const Sum &Item, const Sum &Range) {
  return llvm::all_of(Item.Terms, [&](const auto &Term) {
    return Term.first.Varies == Variation::None ||
           llvm::is_contained(Range.Terms, Term);
  });
}

/// Whether it holds an unknown that is the same for all threads.
bool hasSize(const Sum &Address) {
  return std::any_of(
      Address.Terms.begin(), Address.Terms.end(),
      [](const auto &Term) { return Term.first.Varies == Variation::None; });
}

} // namespace

Variation Sum::variation() const {
  Variation Most = Variation::None;
  for (const auto &[Term, Factor] : Terms)
    Most = std::max(Most, Term.Varies);
  return Most;
}

Sum Sum::plus(const Sum &Other, int64_t Factor) const {
  Sum Result = *this;
  if (Other.Base)
    Result.Base = Base ? 0 : Other.Base;
  Result.Constant = multiplyAdd(Other.Constant, Factor, Constant);
  for (const auto &[Term, Scale] : Other.Terms) {
    int64_t &Total = Result.Terms[Term];
    Total = multiplyAdd(Scale, Factor, Total);
    if (Total == 0)
      Result.Terms.erase(Term);
  }
  return Result;
}

bool meets(const Access &Write, const Access &Read, bool IsAcrossIterations) {
  if (!Write.Address.Base || Write.Address.Base != Read.Address.Base)
    return false;
  const Sum Gap = Read.Address.plus(Write.Address, -1);
  const auto Overlaps = [&](int64_t Distance) {
    return Distance < Write.Bytes && Distance > -Read.Bytes;
  };
  if (Gap.Terms.empty() && Overlaps(Gap.Constant))
    return true;

  // Different fields, or odd and even items.
  const int64_t Stride = strideOf(Write.Address, Read.Address);
  if (Stride == 0)
    return false;
  const int64_t Phase = Gap.Constant % Stride;
  if (!Overlaps(Phase) && !Overlaps(Phase - Stride) &&
      !Overlaps(Phase + Stride))
    return false;

  const int64_t Steps = Gap.Constant / Stride;
  const bool IsNear = Steps >= -FarthestNeighbour && Steps <= FarthestNeighbour;
  if (Gap.Terms.empty())
    return IsNear && Read.Address.variation() == Variation::ByThread;
  if (IsAcrossIterations)
    return false;
  if (countsDown(Write.Address) || countsDown(Read.Address))
    return true;
  // `p[n - 1]` is the last item of a range; `p[n]` starts the next region.
  if (hasSize(Gap))
    return Read.Address.variation() == Variation::None && Gap.Constant < 0 &&
           Write.Address.variation() != Variation::None &&
           !hasSize(Write.Address);
  // A fixed item meets a range unless it lies before the range starts.
  if (isFixedIn(Read.Address, Write.Address))
    return Gap.Constant > -Read.Bytes;
  if (Write.Address.variation() == Variation::None)
    return Gap.Constant < Write.Bytes;
  return IsNear;
}

} // namespace clang::tidy::cuda
