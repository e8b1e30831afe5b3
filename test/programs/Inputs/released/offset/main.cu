// Unaligned pointers, through a macro that pastes the function's name.
#include "../case.h"
#include <cufetch/legacy.cuh>

#define rt(call)                                                               \
  if ((error = cuda##call) != cudaSuccess)                                     \
  goto failed

static cufetch::Texture<int> words;

__global__ void window(cudaTextureObject_t words, int *out, size_t skip) {
  out[threadIdx.x] = tex1Dfetch<int>(words, threadIdx.x + skip);
}

int main() {
  cudaError_t error;
  int *pool = upload(ramp(1024, 100));
  int *out = zeros<int>(6);
  size_t shift = 0;

  for (int start = 0; start < 300; start += 59) {
    rt(BindTexture(&shift, words, pool + start, 5 * sizeof(int)));
    std::printf("start %d, offset %d, ", start, (int)shift);
    window<<<1, 6>>>(words.object(), out, shift / sizeof(int));
    show("values", out, 6);
  }
  rt(GetTextureAlignmentOffset(&shift, words));
  std::printf("asked again: %d\n", (int)shift);

  status("unaligned, offset not taken", cufetch::bind(0, words, pool + 1, 20));
  window<<<1, 6>>>(words.object(), out, shift / sizeof(int));
  show("the earlier binding stands", out, 6);

  rt(UnbindTexture(words));
  status("offset of an unbound texture", cufetch::alignmentOffset(&shift, words));
  return 0;
failed:
  status("failed", error);
  return 1;
}
