// The runtime disturbs no stream capture, and says so in the one case where it
// must. Each test starts a fresh process, because first uses are the risky
// ones.
//
// clang-format off
// DEFINE: %{all} = for test in control first first-blocking new-thread many many-ranges graph \
// DEFINE:   blocking-stream unseen-capture unseen-by-thread; do %t $test || exit 1; done
// RUN: cufetch-sim %s -o %t && %{all}
// RUN: env CUFETCH_SIM_DRIVER=11080 %t protected
// RUN: cufetch-sim -DCUFETCH_PROTECT_CAPTURES %s -o %t && %t protected
// RUN: %if gpu %{ %nvcc %s -o %t && %{all} %}
// RUN: %if gpu %{ %nvcc -DCUFETCH_PROTECT_CAPTURES %s -o %t && %t protected %}
// clang-format on

// The claim itself tells which check failed.
// NOLINTBEGIN(bugprone-lambda-function-name)

#include "expect.h"

#include <cufetch/texture.cuh>
#include <cufetch/texture_iterator.cuh>

#include <numeric>
#include <string>
#include <thread>

static cufetch::Texture<int> line;
static cufetch::Texture<float, 2> image;
__constant__ cufetch::TextureSlot<int> slot;

__global__ void mark(int *out) { *out = -1; }
__global__ void readLine(cudaTextureObject_t line, int *out) {
  *out = tex1Dfetch<int>(line, 0);
}
__global__ void readSlot(int *out) { *out = tex1Dfetch(slot, 0); }

constexpr int cellCount = 5000, cellInts = 128;
static int *cells, *out;

static int *cell(int index) { return cells + size_t{cellInts} * index; }

template <class Texture> static cudaError_t bindCell(Texture &to, int index) {
  return cufetch::bind(nullptr, to, cell(index), sizeof(int));
}

/// Runs `body` while a stream captures, and gives the result of the capture.
template <class Body>
static cudaError_t
during(Body body, unsigned flags = cudaStreamNonBlocking,
       cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  SUCCEED(cudaStreamCreateWithFlags(&stream, flags));
  SUCCEED(cudaStreamBeginCapture(stream, mode));
  mark<<<1, 1, 0, stream>>>(out);
  body();
  const cudaError_t result = cudaStreamEndCapture(stream, &graph);
  if (result)
    cudaGetLastError();
  return result;
}

static void expectCell(int index) {
  readSlot<<<1, 1>>>(out);
  EXPECT(toHost(out, 1) == Ints{index * cellInts});
}

// The same calls without the runtime's care do end a capture.
static void control() {
  EXPECT(during([] { cudaFree(nullptr); }) ==
         cudaErrorStreamCaptureInvalidated);
  EXPECT(during([] { cudaDeviceSynchronize(); }, cudaStreamNonBlocking,
                cudaStreamCaptureModeRelaxed) ==
         cudaErrorStreamCaptureInvalidated);
}

static void bindsFirst(unsigned flags) {
  cudaArray_t array = toArray({1, 2});
  SUCCEED(during(
      [&] {
        SUCCEED(cufetch::TextureRange<int>(cells, 1).status());
        SUCCEED(bindCell(line, 1));
        SUCCEED(bindCell(slot, 2));
        SUCCEED(cufetch::bindToArray(image, array));
        image.filterMode = cudaFilterModeLinear;
        EXPECT(image.object() != 0);
        line.filterMode = cudaFilterModeLinear;
        EXPECT(line.object() == 0);
        EXPECT(cudaGetLastError() == cudaErrorInvalidFilterSetting);
        SUCCEED(cufetch::unbind(image));
      },
      flags));
  expectCell(2);
}

static void servesANewThread() {
  SUCCEED(bindCell(line, 1));
  SUCCEED(
      during([] { std::thread([] { EXPECT(line.object() != 0); }).join(); }));
}

// The pool sweeps twice, while an earlier launch still needs its object.
static void sweepsMany() {
  SUCCEED(bindCell(line, 7));
  readLine<<<1, 1>>>(line.object(), out);
  const auto bindEach = [] {
    for (int index = 0; index < cellCount; ++index) {
      SUCCEED(bindCell(line, index));
      EXPECT(line.object() != 0);
    }
  };
  SUCCEED(during(bindEach));
  EXPECT(toHost(out, 1) == Ints{7 * cellInts});
}

static void sweepsManyRanges() {
  const auto makeEach = [] {
    for (int index = 0; index < cellCount; ++index)
      SUCCEED(cufetch::TextureRange<int>(cell(index), 1).status());
  };
  SUCCEED(during(makeEach));
}

// A graph keeps a parameter's object, and reads a slot anew at each launch.
static void launchesAGraph() {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  SUCCEED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SUCCEED(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SUCCEED(bindCell(line, 9));
  readLine<<<1, 1, 0, stream>>>(line.object(), out);
  readSlot<<<1, 1, 0, stream>>>(out + 1);
  SUCCEED(cudaStreamEndCapture(stream, &graph));
  SUCCEED(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  for (int index = 0; index < cellCount; index += 2) {
    SUCCEED(bindCell(slot, index));
    SUCCEED(cudaGraphLaunch(runnable, stream));
    SUCCEED(bindCell(slot, index + 1));
    EXPECT(toHost(out, 2) == Ints{9 * cellInts, index * cellInts});
  }
}

static void rebindsSlot(unsigned flags) {
  cudaStream_t stream = nullptr;
  SUCCEED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  SUCCEED(bindCell(slot, 3));
  readSlot<<<1, 1, 0, stream>>>(out + 1);
  SUCCEED(during(
      [] {
        SUCCEED(bindCell(slot, 4));
        slot.normalized = 1;
        std::thread([] { SUCCEED(bindCell(slot, 5)); }).join();
      },
      flags));
  expectCell(5);
  EXPECT(toHost(out + 1, 1) == Ints{3 * cellInts});
}

static void failsLoudly() {
  EXPECT(bindCell(slot, 2) == cudaErrorStreamCaptureUnsupported);
  EXPECT(cudaGetLastError() != cudaSuccess);
}

static void reportsAnUnseenCapture(void (*rebind)(),
                                   cudaStreamCaptureMode mode) {
  SUCCEED(bindCell(slot, 1));
  EXPECT(during(rebind, cudaStreamNonBlocking, mode) ==
         cudaErrorStreamCaptureInvalidated);
  expectCell(2);
  // It happens once.
  rebindsSlot(cudaStreamNonBlocking);
}

int main(int, char **words) {
  Ints numbers(size_t{cellCount} * cellInts);
  std::iota(numbers.begin(), numbers.end(), 0);
  cells = toDevice(numbers);
  out = toDevice(Ints(2));
  SUCCEED(cudaDeviceSynchronize());
  const std::string test = words[1];
  if (test == "control")
    control();
  else if (test == "first")
    bindsFirst(cudaStreamNonBlocking);
  else if (test == "first-blocking")
    bindsFirst(cudaStreamDefault);
  else if (test == "new-thread")
    servesANewThread();
  else if (test == "many")
    sweepsMany();
  else if (test == "many-ranges")
    sweepsManyRanges();
  else if (test == "graph")
    launchesAGraph();
  else if (test == "blocking-stream")
    rebindsSlot(cudaStreamDefault);
  else if (test == "protected")
    rebindsSlot(cudaStreamNonBlocking);
  else if (test == "unseen-capture")
    reportsAnUnseenCapture(failsLoudly, cudaStreamCaptureModeGlobal);
  else if (test == "unseen-by-thread")
    reportsAnUnseenCapture([] { std::thread(failsLoudly).join(); },
                           cudaStreamCaptureModeThreadLocal);
  else
    return 2;
}

// NOLINTEND(bugprone-lambda-function-name)
