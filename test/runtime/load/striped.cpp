// The warp-wide path, with 32 lanes played on the host.
// RUN: %sanitized_cxx %s -o %t
// RUN: %t

#include <cufetch/detail/load/striped.cuh>

#include "fenced_bytes.h"

#include <array>

namespace {

using cufetch::detail::Striped;
using cufetch::detail::Words;

/// What each lane offered at each shuffle.
using Offers = std::vector<std::array<unsigned, 32>>;

/// A shuffle returns what its source offered in the last pass.
struct ReplayedWarp {
  unsigned self;
  const Offers &before;
  Offers &now;
  mutable size_t step;

  unsigned lane() const { return self; }
  void sync() const {}
  int hide(int offset) const { return offset; }
  unsigned shuffle(unsigned value, unsigned source) const {
    if (now.size() == step)
      now.emplace_back();
    now[step][self] = value;
    ++step;
    return before.empty() ? 0 : before[step - 1].at(source);
  }
};

/// Runs the lanes in turn, until a pass changes no offer.
template <typename Body> void runWarp(Body body) {
  for (Offers before;;) {
    Offers now;
    for (unsigned lane = 0; lane < 32; ++lane)
      body(ReplayedWarp{lane, before, now, 0});
    if (now == before)
      return;
    before = now;
  }
}

template <int Bytes, int Alignment> void check() {
  constexpr size_t bytes = Bytes;
  for (int offset = 0; offset < 16; offset += Alignment) {
    const int skew = offset % cufetch::detail::WidestAccess<Bytes>::value;
    FencedBytes source(32 * bytes, offset), target(32 * bytes, offset);
    Words<Bytes> held[32];
    runWarp([&](const ReplayedWarp &warp) {
      held[warp.lane()] = Striped<Bytes, Alignment>::load(
          warp, source.data() + warp.lane() * bytes, skew);
    });
    for (size_t lane = 0; lane < 32; ++lane)
      EXPECT(memcmp(held[lane].at, source.data() + lane * bytes, bytes) == 0);

    runWarp([&](const ReplayedWarp &warp) {
      Striped<Bytes, Alignment>::store(
          warp, target.data() + warp.lane() * bytes, skew, held[warp.lane()]);
    });
    EXPECT(memcmp(target.data(), source.data(), 32 * bytes) == 0);
    EXPECT(target.isFenceIntact());
  }
}

/// Every number of units, since each has its own permutation.
template <int Count> void checkCounts() {
  check<16 * Count, 8>();
  checkCounts<Count - 1>();
}
template <> void checkCounts<0>() {}

} // namespace

int main() {
  checkCounts<16>();
  check<16, 1>();
  check<16, 2>();
  check<16, 16>();
  check<32, 4>();
  check<48, 1>();
  check<8, 1>();
  check<24, 2>();
  check<24, 4>();
  check<20, 1>();
  check<124, 4>();
  check<18, 1>();
  check<17, 1>();
}
