#include "attach.h"
#include <cufetch/texture.cuh>

cudaError_t attach(const cufetch::TextureReference *reference, const float *data, size_t count) {
  return cufetch::bind(NULL, reference, data, &reference->channelDesc, count * sizeof(float));
}
