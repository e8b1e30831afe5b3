#pragma once
#include <cuda_runtime.h>
#include <cufetch/texture.cuh>

cudaError_t attach(const cufetch::TextureReference *reference, const float *data, size_t count);
