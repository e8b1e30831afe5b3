// Work keeps every order that CUDA promises, and no other.
//
// RUN: cufetch-sim %s -o %t
// RUN: %t

#include "expect.h"

__global__ void append(int *log, int digit) { *log = *log * 10 + digit; }

struct Fixture {
  Fixture() {
    SUCCEED(cudaMallocHost(&log, sizeof *log));
    *log = 0;
    SUCCEED(cudaStreamCreate(&blocking));
    SUCCEED(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
    SUCCEED(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    SUCCEED(cudaEventCreate(&event));
  }
  void put(cudaStream_t stream, int digit) const {
    append<<<1, 1, 0, stream>>>(log, digit);
  }
  int finish() const { return toHost(log, 1)[0]; }

  int *log = nullptr;
  cudaStream_t blocking = nullptr, first = nullptr, second = nullptr;
  cudaEvent_t event = nullptr;
};

static void freeOrderIsReversed() {
  const Fixture f;
  f.put(f.first, 1);
  f.put(f.first, 2);
  f.put(nullptr, 3);
  f.put(f.second, 4);
  EXPECT(*f.log == 0);
  EXPECT(f.finish() == 4312);
}

static void legacyStreamOrdersBlockingOnes() {
  const Fixture f;
  f.put(f.blocking, 1);
  f.put(nullptr, 2);
  f.put(f.blocking, 3);
  SUCCEED(cudaStreamDestroy(f.blocking));
  f.put(nullptr, 4);
  EXPECT(f.finish() == 1234);
}

static void waitingRunsNoMoreThanItMust() {
  const Fixture f;
  f.put(f.first, 1);
  SUCCEED(cudaEventRecord(f.event, f.first));
  f.put(f.first, 2);
  SUCCEED(cudaStreamWaitEvent(f.second, f.event));
  f.put(f.second, 3);
  SUCCEED(cudaStreamSynchronize(f.second));
  EXPECT(*f.log == 13);
  EXPECT(f.finish() == 132);
}

static void pollingEnds() {
  const Fixture f;
  f.put(f.first, 1);
  SUCCEED(cudaLaunchHostFunc(
      f.first, [](void *log) { *static_cast<int *>(log) += 50; }, f.log));
  SUCCEED(cudaEventRecord(f.event, f.first));
  EXPECT(cudaEventQuery(f.event) == cudaErrorNotReady);
  SUCCEED(cudaGetLastError());
  SUCCEED(cudaEventQuery(f.event));
  EXPECT(*f.log == 51);
}

static void pinnedMemoryIsReadLate() {
  const Fixture f;
  int *copy = toDevice<int>({0});
  SUCCEED(cudaMemcpyAsync(copy, f.log, sizeof(int), cudaMemcpyHostToDevice));
  *f.log = 7;
  EXPECT(toHost(copy, 1) == Ints{7});
}

static void backlogIsBounded() {
  const Fixture f;
  f.put(f.first, 1);
  for (int i = 0; i < 20000; ++i)
    SUCCEED(cudaEventRecord(f.event, f.second));
  EXPECT(*f.log == 1);
}

static void streamsBelongToADevice() {
  const Fixture f;
  SUCCEED(cudaSetDevice(1));
  f.put(f.first, 1);
  EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventRecord(f.event) == cudaErrorInvalidResourceHandle);
}

int main() {
  freeOrderIsReversed();
  legacyStreamOrdersBlockingOnes();
  waitingRunsNoMoreThanItMust();
  pollingEnds();
  pinnedMemoryIsReadLate();
  backlogIsBounded();
  streamsBelongToADevice();
}
