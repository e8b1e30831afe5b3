#include <cstdio>

texture<float, 2> heights;

__device__ float at(float x, float y) { return tex2D(heights, x, y); }

__global__ void blur(float *out) { *out = (at(1, 1) + at(2, 1)) / 2; }

int main() {
  const float values[2][3] = {{1, 2, 3}, {4, 5, 9}};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  float *out, mean = 0;
  cudaMalloc(&out, sizeof mean);
  cudaMallocArray(&array, &format, 3, 2);
  cudaMemcpy2DToArray(array, 0, 0, values, sizeof values[0], sizeof values[0],
                      2, cudaMemcpyHostToDevice);

  heights.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(heights, array);
  blur<<<1, 1>>>(out);

  cudaMemcpy(&mean, out, sizeof mean, cudaMemcpyDeviceToHost);
  std::printf("%g: %s\n", mean, cudaGetErrorString(cudaGetLastError()));
}
