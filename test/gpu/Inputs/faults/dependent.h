#pragma once

#include "trial.h"

static __global__ void produce(int *cell) {
  cudaTriggerProgrammaticLaunchCompletion();
  stall();
  *cell = 1;
}

// Lets `consume` start before `produce` has written.
static bool seesProduct(void (*consume)(const int *, int *)) {
  int *cells = zeroed<int>(3);
  cudaLaunchAttribute overlap = {};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t launch = {1, 1, 0, nullptr, &overlap, 1};
  cudaStreamCreate(&launch.stream);
  // The first launch loads the kernel, and that waits.
  cudaLaunchKernelEx(&launch, consume, cells, cells + 1);
  produce<<<1, 1, 0, launch.stream>>>(cells);
  cudaLaunchKernelEx(&launch, consume, cells, cells + 1);
  return finished() && cells[1] == 1;
}
