// Replacements that depend on the operands.

// RUN: rm -rf %t && mkdir %t && sed 's| *//.*||' %s > %t/main.cu && cd %t
// RUN: cuda-tidy --root=. --fix --unsafe-fixes main.cu --
// RUN: FileCheck %s < main.cu
// RUN: %nvcc -c main.cu

#ifndef LIMB
#define LIMB int
#endif
typedef int Digit;

__global__ void products(int *out, int plain, LIMB limb, Digit digit) {
  out[0] = mulhi(plain, out[1]);
  // CHECK: out[0] = __mulhi(plain, out[1]);
  out[1] = mulhi(limb, plain) + mulhi(plain, digit);
  // CHECK: out[1] = cufetch::mulhi(limb, plain) + cufetch::mulhi(plain, digit);
}

__global__ void votes(unsigned *out) {
  if (threadIdx.x % 3)
    out[0] = __ballot(1);
  // CHECK: out[0] = __activemask();
  out[1] = __ballot(1 & threadIdx.x);
  // CHECK: out[1] = __ballot_sync(0xffffffff, 1 & threadIdx.x);
}
