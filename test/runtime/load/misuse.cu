// What cannot work does not compile, and says why.
// RUN: not %nvcc -ptx -DMISUSE %s -o %t 2>&1 | FileCheck %s

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#ifdef MISUSE
__global__ void misuse(const int *data, std::reverse_iterator<int *> iterator) {
  // CHECK-DAG: the alignment must be a power of two
  cufetch::assumeAligned<12>(data);
  // CHECK-DAG: a logical warp has 1 to 32 threads
  cufetch::WarpLoad<int, 4, 64>();
  // CHECK-DAG: a block needs threads
  cufetch::BlockLoad<int, 64, 4, 0>();
  // CHECK-DAG: cannot store through a pointer to const
  cufetch::threadStore<cufetch::STORE_CG>(data, 1);
  // An iterator has no address to apply the modifier to.
  // CHECK-DAG: no instance of overloaded function "cufetch::threadLoad"
  cufetch::threadLoad<cufetch::LOAD_VOLATILE>(iterator);
}
#endif
