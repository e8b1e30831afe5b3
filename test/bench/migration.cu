// Both migrated forms against texture references. Those need CUDA 11:
//   NVCC=/path/to/11.8/bin/nvcc ARCH=sm_90 test/bench/run migration

#include "timing.cuh"

#include <cufetch/texture.cuh>

#include <chrono>

#if CUDART_VERSION >= 12000
int main() { std::puts("skipped: texture references need nvcc 11"); }
#else

texture<float> line;
texture<float, 2> plane;
static cufetch::Texture<float> parameterLine;
static cufetch::Texture<float, 2> parameterPlane;
__constant__ cufetch::TextureSlot<float> slotLine;
__constant__ cufetch::TextureSlot<float, 2> slotPlane;

enum Form { reference, parameter, slot, byHand };

template <Form Chosen>
__global__ void copy(cudaTextureObject_t object, float *out) {
  const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  out[i] = Chosen == reference   ? tex1Dfetch(line, i)
           : Chosen == parameter ? tex1Dfetch<float>(object, i)
                                 : tex1Dfetch(slotLine, i);
}

template <Form Chosen>
__global__ void blur(cudaTextureObject_t object, float *out, int side) {
  const int x = int(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = int(blockIdx.y * blockDim.y + threadIdx.y);
  float sum = 0;
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx) {
      const float u = float(x + dx), v = float(y + dy);
      sum += Chosen == reference   ? tex2D(plane, u, v)
             : Chosen == parameter ? tex2D<float>(object, u, v)
                                   : tex2D(slotPlane, u, v);
    }
  out[y * side + x] = sum;
}

/// Few threads that run long, so that two launches can share the device.
template <Form Chosen>
__global__ void accumulate(cudaTextureObject_t object, float *out, int count) {
  float sum = 0;
  for (int i = int(threadIdx.x); i < count; i += int(blockDim.x))
    sum += Chosen == reference   ? tex1Dfetch(line, i)
           : Chosen == parameter ? tex1Dfetch<float>(object, i)
                                 : tex1Dfetch(slotLine, i);
  out[threadIdx.x] = sum;
}

/// The median wall time of one step, with the rivals taking turns.
static std::vector<double>
stepMicroseconds(const std::vector<std::function<void(int)>> &rivals) {
  const int steps = 2000, rounds = 15;
  std::vector<std::vector<double>> times(rivals.size());
  for (int round = 0; round < rounds; ++round)
    for (size_t i = 0; i < rivals.size(); ++i) {
      // A bound reference would slow the others' launches from this module.
      bench::require(cudaUnbindTexture(line));
      bench::require(cudaUnbindTexture(plane));
      const auto start = std::chrono::steady_clock::now();
      for (int step = 0; step < steps; ++step)
        rivals[i](step);
      bench::require(cudaDeviceSynchronize());
      const std::chrono::duration<double, std::micro> taken =
          std::chrono::steady_clock::now() - start;
      times[i].push_back(taken.count() / steps);
    }
  std::vector<double> medians;
  for (std::vector<double> &samples : times) {
    std::sort(samples.begin(), samples.end());
    medians.push_back(samples[rounds / 2]);
  }
  return medians;
}

static void report(const char *work, const std::vector<double> &times) {
  std::printf("%s: reference %.2f us; time as a ratio to it: parameter %.3f, "
              "slot %.3f\n",
              work, times[reference], times[parameter] / times[reference],
              times[slot] / times[reference]);
  if (times.size() > byHand)
    std::printf("  objects made beforehand, with no bind: %.3f\n",
                times[byHand] / times[reference]);
}

int main() {
  const int side = 4096, count = 262144;
  const size_t bytes = count * sizeof(float), pitch = side * sizeof(float);
  const char *in = bench::allocateNoise(pitch * side);
  float *out = reinterpret_cast<float *>(bench::allocateNoise(pitch * side));
  const auto input = [&](int step) { return in + step % 8 * bytes; };
  std::printf("%s\n", bench::device().name);

  cudaTextureObject_t objects[8];
  for (int step = 0; step < 8; ++step) {
    bench::require(cufetch::bind(nullptr, parameterLine, input(step), bytes));
    objects[step] = parameterLine.object();
  }

  report(
      "rebind and launch",
      stepMicroseconds(
          {[&](int step) {
             bench::require(cudaBindTexture(nullptr, line, input(step), bytes));
             copy<reference><<<count / 256, 256>>>(0, out);
           },
           [&](int step) {
             bench::require(
                 cufetch::bind(nullptr, parameterLine, input(step), bytes));
             copy<parameter><<<count / 256, 256>>>(parameterLine.object(), out);
           },
           [&](int step) {
             bench::require(
                 cufetch::bind(nullptr, slotLine, input(step), bytes));
             copy<slot><<<count / 256, 256>>>(0, out);
           },
           [&](int step) {
             copy<parameter><<<count / 256, 256>>>(objects[step % 8], out);
           }}));

  // Each stream copies a chunk in, and sums it through the texture.
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    bench::require(cudaStreamCreate(&stream));
  const int chunk = 65536;
  const size_t chunkBytes = chunk * sizeof(float);
  char *source = nullptr;
  bench::require(cudaMallocHost(&source, chunkBytes));
  std::fill_n(source, chunkBytes, 0);
  const auto fill = [&](int step) {
    float *const buffer = out + size_t(1 + step % 2) * chunk;
    bench::require(cudaMemcpyAsync(buffer, source, chunkBytes,
                                   cudaMemcpyHostToDevice, streams[step % 2]));
    return buffer;
  };
  report("a pipeline of two streams",
         stepMicroseconds(
             {[&](int step) {
                bench::require(
                    cudaBindTexture(nullptr, line, fill(step), chunkBytes));
                accumulate<reference>
                    <<<1, 256, 0, streams[step % 2]>>>(0, out, chunk);
              },
              [&](int step) {
                bench::require(cufetch::bind(nullptr, parameterLine, fill(step),
                                             chunkBytes));
                accumulate<parameter><<<1, 256, 0, streams[step % 2]>>>(
                    parameterLine.object(), out, chunk);
              },
              [&](int step) {
                bench::require(
                    cufetch::bind(nullptr, slotLine, fill(step), chunkBytes));
                accumulate<slot>
                    <<<1, 256, 0, streams[step % 2]>>>(0, out, chunk);
              }}));

  // The runtime's own share of a step, with no launch.
  const std::vector<double> alone = stepMicroseconds(
      {[&](int step) {
         bench::require(cudaBindTexture(nullptr, line, input(step), bytes));
       },
       [&](int step) {
         bench::require(
             cufetch::bind(nullptr, parameterLine, input(step), bytes));
       },
       [&](int) { objects[0] = parameterLine.object(); }});
  std::printf("a bind alone: reference %.2f us; as a ratio to it: "
              "cufetch::bind %.3f, object() %.3f\n",
              alone[0], alone[1] / alone[0], alone[2] / alone[0]);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t arrays[2];
  for (cudaArray_t &array : arrays)
    bench::require(cudaMallocArray(&array, &format, 64, 64));
  const dim3 block(16, 16), few(4, 4), grid(side / 16, side / 16);
  report(
      "rebind an array and launch",
      stepMicroseconds(
          {[&](int step) {
             bench::require(cudaBindTextureToArray(plane, arrays[step % 2]));
             blur<reference><<<few, block>>>(0, out, 64);
           },
           [&](int step) {
             bench::require(
                 cufetch::bindToArray(parameterPlane, arrays[step % 2]));
             blur<parameter><<<few, block>>>(parameterPlane.object(), out, 64);
           },
           [&](int step) {
             bench::require(cufetch::bindToArray(slotPlane, arrays[step % 2]));
             blur<slot><<<few, block>>>(0, out, 64);
           }}));

  bench::require(cudaBindTexture2D(nullptr, plane, in, side, side, pitch));
  bench::require(
      cufetch::bind2D(nullptr, parameterPlane, in, side, side, pitch));
  bench::require(cufetch::bind2D(nullptr, slotPlane, in, side, side, pitch));
  std::vector<double> times = bench::medianSeconds(
      {[&] { blur<reference><<<grid, block>>>(0, out, side); },
       [&] {
         blur<parameter><<<grid, block>>>(parameterPlane.object(), out, side);
       },
       [&] { blur<slot><<<grid, block>>>(0, out, side); }},
      51);
  for (double &time : times)
    time *= 1e6;
  report("5x5 blur of 4096x4096", times);
}
#endif
