// A template compares a texture's type with a typedef.
#include <cstdio>
#include <type_traits>
typedef texture<float, 1> FloatTex;
texture<float, 1> tex;
#define AT(x) tex1D(tex, x)
template <class Tex> void chooseFilter(Tex &t) {
  t.filterMode = std::is_same<Tex, FloatTex>::value ? cudaFilterModeLinear : cudaFilterModePoint;
}
__global__ void k(float *out) { out[threadIdx.x] = AT(threadIdx.x + 1.0f); }
int main() {
  float h[4] = {1, 2, 3, 4}, r[4], *out;
  cudaMalloc(&out, sizeof r);
  cudaArray_t a; cudaChannelFormatDesc d = cudaCreateChannelDesc<float>();
  cudaMallocArray(&a, &d, 4);
  cudaMemcpy2DToArray(a, 0, 0, h, sizeof h, sizeof h, 1, cudaMemcpyHostToDevice);
  chooseFilter(tex); cudaBindTextureToArray(tex, a);
  k<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
