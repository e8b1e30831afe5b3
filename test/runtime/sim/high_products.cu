// cufetch::mulhi and mul64hi are signed only if both operands are.
//
// RUN: cufetch-sim %s -o %t && %t
// RUN: %if cuda-11 %{ %nvcc11 -std=c++11 -c %s -o %t.o %}
// RUN: %if gpu %{ %nvcc %s -o %t && %t %}

#include "expect.h"

#include <cufetch/device.cuh>

__global__ void multiply(long long *out) {
  out[0] = cufetch::mulhi(-2, 16);
  out[1] = cufetch::mulhi(-2, 16U);
  out[2] = cufetch::mulhi(16U, -2);
  out[3] = cufetch::mulhi(0x90000000U, 16U);
  out[4] = cufetch::mul64hi(-2LL, 16LL);
  out[5] = static_cast<long long>(cufetch::mul64hi(-2LL, 16ULL));
  out[6] = static_cast<long long>(cufetch::mul64hi(16ULL, -2LL));
  out[7] = static_cast<long long>(cufetch::mul64hi(9ULL << 60, 16ULL));
}

int main() {
  using Products = std::vector<long long>;
  long long *out = toDevice(Products(8));
  multiply<<<1, 1>>>(out);
  EXPECT(toHost(out, 8) == Products{-1, 15, 15, 9, -1, 15, 15, 9});
}
