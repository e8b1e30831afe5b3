// What neither form can express is named, and not touched.
//
// RUN: %migrate -- > report || test $? = 1
// RUN: FileCheck %s < report
// RUN: grep -v '^ *//' %s | diff - main.cu

#include <cstring>
#include <cuda.h>

texture<float> pointed, sibling;
int *normalized() { return &pointed.normalized; }
// CHECK: 'pointed' {{.*}} cannot be rewritten, because 'normalized' is changed through a pointer
// CHECK: 'sibling' {{.*}} cannot be rewritten, like 'pointed', with which it shares code

texture<float> wiped;
void wipe() { std::memset(&wiped, 0, sizeof wiped); }
// CHECK: 'wiped' {{.*}} because its bytes are accessed directly

texture<float> named;
void lookUp(CUmodule module, CUtexref *found) { cuModuleGetTexRef(found, module, "named"); }
// CHECK: 'named' {{.*}} because it is looked up by name
// CHECK: 'cuModuleGetTexRef' needs a reference, {{.*}} 'cuTexObjectCreate'

texture<float> loaded;
extern "C" __global__ void fromScript(float *out) { *out = tex1Dfetch(loaded, 0); }
// CHECK: 'loaded' {{.*}} because nothing binds it or launches 'fromScript'

surface<void, 1> sized;
__global__ void write() { surf1Dwrite(1.0f, sized, 0, 4); }
// CHECK: surface reference 'sized' {{.*}} because 'surf1Dwrite' is given the texel's size

extern texture<float> undefined;
__global__ void readUndefined(float *out) { *out = tex1Dfetch(undefined, 0); }
void bindUndefined(float *data) { cudaBindTexture(0, undefined, data, 4); }
// CHECK: 'undefined' {{.*}} because a file that does not define it binds and reads it

texture<float> silenced;
void release() { cudaUnbindTexture(silenced); } /* NOLINT(cuda-texture-reference) */
// CHECK: 'silenced' {{.*}} because a line that would have to change is silenced

texture<float> unreported; /* NOLINT */
void releaseToo() { cudaUnbindTexture(unreported); }
// CHECK-NOT: unreported

texture<float> aliased;
const textureReference *alias = &aliased;
// CHECK: 'aliased' {{.*}} cannot be rewritten, like 'wiped'
// CHECK: 10 findings: 10 to resolve by hand.
