// One library makes a TextureRange, and another reads and destroys it. Without
// GNU-unique symbols, which Thrust's headers bring, both can then be unloaded.
//
// DEFINE: %{library} = -DLIBRARY -shared -Xcompiler -fPIC,-fno-gnu-unique %s
// DEFINE: %{run} = %{library} -o %t.second.so && %t %t.first.so %t.second.so
// REQUIRES: gpu
// RUN: %nvcc %s -ldl -o %t && %nvcc %{library} -o %t.first.so
// RUN: %nvcc %{run}
// RUN: %if cuda-11 %{ %nvcc11 %{run} %}

#include "../sim/expect.h"

#include <cufetch/texture_iterator.cuh>

#include <dlfcn.h>

using Range = cufetch::TextureRange<int>;
extern "C" Range *make(int number);
extern "C" int consume(Range *range);

#ifdef LIBRARY
static __global__ void read(cufetch::TextureIterator<int> items, int *out) {
  *out = items[1];
}

Range *make(int number) { return new Range(toDevice<int>({0, number}), 2); }

int consume(Range *range) {
  int *out = toDevice(Ints(1));
  read<<<1, 1>>>(range->begin(), out);
  delete range;
  return toHost(out, 1)[0];
}
#else
#define FIND(library, name)                                                    \
  reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

int main(int, char **paths) {
  void *first = dlopen(paths[1], RTLD_NOW);
  void *second = dlopen(paths[2], RTLD_NOW);
  EXPECT(first && second);
  EXPECT(FIND(second, consume)(FIND(first, make)(1)) == 1);
  EXPECT(FIND(first, consume)(FIND(second, make)(2)) == 2);
  dlclose(first);
  dlclose(second);
  EXPECT(!dlopen(paths[1], RTLD_NOW | RTLD_NOLOAD));
  EXPECT(!dlopen(paths[2], RTLD_NOW | RTLD_NOLOAD));
}
#endif
