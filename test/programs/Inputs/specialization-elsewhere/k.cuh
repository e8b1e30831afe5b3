#pragma once
static texture<float> tex;
template <class T> __device__ T load(int i) { return T(); }
template <> __device__ float load<float>(int i);
void setInput(const float *in, size_t bytes);
