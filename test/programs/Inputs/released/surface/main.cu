// Surface references went away with texture references.
#include "../case.h"
#include <cufetch/texture.cuh>

static cufetch::Surface<void, 2> canvas;
static cufetch::Texture<float, 2> painted;

__global__ void paint(cudaSurfaceObject_t canvas) {
  float old;
  surf2Dread(&old, canvas, threadIdx.x * sizeof(float), 1);
  surf2Dwrite(old * 10, canvas, threadIdx.x * sizeof(float), 0);
  surf2Dwrite(-1.0f, canvas, 400, 0, cudaBoundaryModeZero);
}
__global__ void inspect(cudaSurfaceObject_t canvas, cudaTextureObject_t painted, float *out) {
  out[threadIdx.x] = tex2D<float>(painted, threadIdx.x, 0) +
                     surf2Dread<float>(canvas, 400, 1, cudaBoundaryModeClamp);
}

int main() {
  float *out = zeros<float>(4);
  cudaArray_t array = image(ramp(8, 1.0f), 4, 2, cudaArraySurfaceLoadStore);
  CHECK(cufetch::bindSurfaceToArray(canvas, array));
  CHECK(cufetch::bindToArray(painted, array));
  paint<<<1, 4>>>(canvas.object());
  inspect<<<1, 4>>>(canvas.object(), painted.object(), out);
  show("values", out, 4);
}
