// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// cufetch's named form: texture and surface references on CUDA 12 and later,
// for a module that the driver loads. It leans on undocumented features of nvcc
// and NVRTC, and a file that has it cannot be linked into a program.
#ifndef CUFETCH_NAMED
#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ >= 12
#ifdef _MSC_VER
#define CUFETCH_NAMED
#else
/// Keeps a reference that no kernel reads, as the host may look it up.
#define CUFETCH_NAMED __attribute__((used))
#endif
#define CUFETCH_SPREAD(...) __VA_ARGS__
extern "C++" {
#include "detail/named/binds.cuh"
#include "detail/named/surfaces.cuh"
#include "detail/named/textures.cuh"
}
#undef CUFETCH_SPREAD
#else
#define CUFETCH_NAMED
#endif
#endif
