// A box filter as it was written for CUDA 11: the row pass reads through a
// texture, which clamps at the edges, and the column pass reads plain memory.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

const int width = 75, height = 41, radius = 4;

texture<float, 2> picture;

__global__ void blurRows(float *out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= width)
    return;
  float sum = 0;
  for (int dx = -radius; dx <= radius; ++dx)
    sum += tex2D(picture, x + dx + 0.5f, y + 0.5f);
  out[y * width + x] = sum / (2 * radius + 1);
}

__global__ void blurColumns(const float *in, float *out) {
  __shared__ float column[height];
  const int x = blockIdx.x, y = threadIdx.x;
  column[y] = in[y * width + x];
  __syncthreads();
  float sum = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    sum += column[min(max(y + dy, 0), height - 1)];
  out[y * width + x] = sum / (2 * radius + 1);
}

static double directSum(const std::vector<float> &pixels, int x, int y) {
  double sum = 0;
  for (int v = y - radius; v <= y + radius; ++v)
    for (int u = x - radius; u <= x + radius; ++u)
      sum += pixels[std::min(std::max(v, 0), height - 1) * width +
                    std::min(std::max(u, 0), width - 1)];
  return sum / ((2 * radius + 1) * (2 * radius + 1));
}

int main() {
  std::vector<float> pixels(width * height), blurred(pixels.size());
  for (size_t i = 0; i < pixels.size(); ++i)
    pixels[i] = i * i % 251 / 251.0f;

  const size_t rowBytes = width * sizeof(float);
  cudaArray_t array;
  float *rows, *result;
  cudaMallocArray(&array, &picture.channelDesc, width, height);
  cudaMemcpy2DToArray(array, 0, 0, pixels.data(), rowBytes, rowBytes, height,
                      cudaMemcpyHostToDevice);
  cudaMalloc(&rows, rowBytes * height);
  cudaMalloc(&result, rowBytes * height);

  cudaBindTextureToArray(picture, array);
  blurRows<<<dim3((width + 31) / 32, height), 32>>>(rows);
  blurColumns<<<width, height>>>(rows, result);
  cudaUnbindTexture(picture);
  cudaMemcpy(blurred.data(), result, rowBytes * height, cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    std::puts(cudaGetErrorString(error));
    return 1;
  }

  double worst = 0;
  for (int i = 0; i < width * height; ++i) {
    const double error =
        std::fabs(blurred[i] - directSum(pixels, i % width, i / width));
    if (error > worst || std::isnan(error))
      worst = error;
  }
  std::printf("largest error: %.1e\n", worst);
  return worst <= 1e-5 ? 0 : 1;
}
