// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "grid.h"
#include "../hardware.h"
#include "../lasting.h"
#include "../stop.h"
#include "fibre.h"

#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <deque>
#include <utility>
#include <vector>

extern "C" {
uint3 cufetchSimThreadIdx, cufetchSimBlockIdx;
uint3 cufetchSimBlockDim, cufetchSimGridDim;
/// Every `extern __shared__` array.
alignas(128) char cufetchSimSharedMemory
    [cufetch::sim::hardware::sharedBytesOnRequest];
}

namespace cufetch::sim {
namespace {

uint64_t volume(dim3 size) { return uint64_t(size.x) * size.y * size.z; }

uint3 positionOf(uint64_t index, dim3 size) {
  return {unsigned(index % size.x), unsigned(index / size.x % size.y),
          unsigned(index / size.x / size.y)};
}

struct Tally {
  int arrived = 0, agreed = 0;
};

class Runner {
public:
  cudaError_t run(const Launch &launch) {
    running = &launch;
    cufetchSimBlockDim = launch.block;
    cufetchSimGridDim = launch.grid;
    error_ = cudaSuccess;
    for (uint64_t i = 0; i < volume(launch.grid) && !error_; ++i) {
      cufetchSimBlockIdx = positionOf(i, launch.grid);
      runBlock();
    }
    // After a failure, threads are left in the middle of the kernel.
    if (error_)
      fibres_.clear();
    running = nullptr;
    return error_;
  }

  Tally waitAtBarrier(bool vote) {
    const uint3 self = cufetchSimThreadIdx;
    ++gathering_.arrived;
    gathering_.agreed += vote;
    Fibre::suspend();
    cufetchSimThreadIdx = self;
    return released_;
  }

  [[noreturn]] void fail(cudaError_t error) {
    error_ = error;
    Fibre::suspend();
    std::abort();
  }

  const Launch *running = nullptr;

private:
  /// A fibre takes one thread after another, so a new one is needed only when
  /// a thread waits.
  static void serveThreads() {
    Runner &runner = lasting<Runner>();
    for (;; Fibre::suspend())
      while (runner.started_ < volume(runner.running->block)) {
        cufetchSimThreadIdx =
            positionOf(runner.started_++, runner.running->block);
        runner.running->kernel->run(runner.running->arguments);
      }
  }

  void runBlock() {
    std::memset(cufetchSimSharedMemory, 0xCD, running->sharedBytes);
    started_ = 0;
    gathering_ = {};
    std::vector<Fibre *> waiting;
    const auto advance = [&](Fibre &fibre) {
      const int before = gathering_.arrived;
      fibre.resume();
      if (gathering_.arrived > before)
        waiting.push_back(&fibre);
    };
    while (started_ < volume(running->block) && !error_) {
      if (waiting.size() == fibres_.size())
        fibres_.emplace_back(serveThreads);
      advance(fibres_[waiting.size()]);
    }
    while (!waiting.empty()) {
      released_ = std::exchange(gathering_, {});
      for (Fibre *fibre : std::exchange(waiting, {}))
        if (!error_)
          advance(*fibre);
    }
  }

  std::deque<Fibre> fibres_;
  uint64_t started_ = 0;
  Tally gathering_, released_;
  cudaError_t error_ = cudaSuccess;
};

std::string describe(uint3 index) {
  return "(" + std::to_string(index.x) + ", " + std::to_string(index.y) + ", " +
         std::to_string(index.z) + ")";
}

} // namespace

cudaError_t runGrid(const Launch &launch) {
  return lasting<Runner>().run(launch);
}

void failKernel(cudaError_t error) { lasting<Runner>().fail(error); }

int runningDevice() { return lasting<Runner>().running->device; }

std::string describeRunningThread() {
  const Launch *launch = lasting<Runner>().running;
  if (!launch)
    return "";
  const char *symbol = launch->kernel->name;
  char *readable = std::strncmp(symbol, "_Z", 2) == 0
                       ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                       : nullptr;
  const std::string name = readable ? readable : symbol;
  std::free(readable);
  return "kernel " + name + ", block " + describe(cufetchSimBlockIdx) +
         ", thread " + describe(cufetchSimThreadIdx) + ", device " +
         std::to_string(launch->device);
}

// What tool/sim puts in the place of the GPU's instructions.
extern "C" {

void cufetchSimBarrier() { lasting<Runner>().waitAtBarrier(false); }

int cufetchSimBarrierCount(int, bool vote) {
  return lasting<Runner>().waitAtBarrier(vote).agreed;
}

bool cufetchSimBarrierOr(int, bool vote) {
  return lasting<Runner>().waitAtBarrier(vote).agreed > 0;
}

bool cufetchSimBarrierAnd(int, bool vote) {
  const Tally tally = lasting<Runner>().waitAtBarrier(vote);
  return tally.agreed == tally.arrived;
}

void cufetchSimFence() {}

// Time flies, so that loops which wait for the clock end soon.
long long cufetchSimClock64() {
  static long long cycles = 0;
  return cycles += 100000;
}

int cufetchSimClock() { return static_cast<int>(cufetchSimClock64()); }

void cufetchSimTrap() { failKernel(cudaErrorLaunchFailure); }

void cufetchSimAssert(const char *condition, const char *file, unsigned line) {
  complain(std::string(file) + ":" + std::to_string(line) + ": assertion `" +
           condition + "` failed");
  failKernel(cudaErrorAssert);
}

} // extern "C"

} // namespace cufetch::sim
