// A macro calls a generic function for one texture, and its overload for another.
#include <cstdio>
texture<float, 1> curve;
texture<int, 1> labels;
#define CURVE(x) tex1D(curve, x)
#define LABEL(x) tex1D(labels, x)
// Only float textures can be interpolated.
template <class Tex> void chooseFilter(Tex &t) { t.filterMode = cudaFilterModePoint; }
void chooseFilter(texture<float, 1> &t) { t.filterMode = cudaFilterModeLinear; }
template <class Tex, class T> void upload(Tex &t, const T (&data)[4]) {
  cudaArray_t a; cudaChannelFormatDesc d = cudaCreateChannelDesc<T>();
  cudaMallocArray(&a, &d, 4);
  cudaMemcpy2DToArray(a, 0, 0, data, sizeof data, sizeof data, 1, cudaMemcpyHostToDevice);
  cudaBindTextureToArray(t, a);
}
__global__ void k(float *out) { out[threadIdx.x] = CURVE(threadIdx.x + 1.0f) + LABEL(0.5f); }
#define SETUP(t, data) (chooseFilter(t), upload(t, data))
int main() {
  float c[4] = {1, 2, 3, 4}, r[4], *out; int l[4] = {10, 20, 30, 40};
  cudaMalloc(&out, sizeof r);
  SETUP(curve, c); SETUP(labels, l);
  k<<<1, 4>>>(out);
  cudaMemcpy(r, out, sizeof r, cudaMemcpyDeviceToHost);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
