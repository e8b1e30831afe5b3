// A name in inline PTX becomes an operand, or else blocks the rewrite.

// RUN: rm -rf %t && mkdir %t && sed 's| *//.*||' %s > %t/main.cu && cd %t
// RUN: not cuda-tidy --checks=-*,cuda-texture-reference --root=. --fix main.cu -- | FileCheck %s --check-prefix=SAYS
// RUN: FileCheck %s < main.cu
// RUN: sed -i /handle/d main.cu && %nvcc -c main.cu

// SAYS: fixed: {{.*}} 'tex' {{.*}} parameter form
// SAYS: fixed: {{.*}} 'spare' {{.*}} parameter form
// SAYS: warning: {{.*}} 'handle' {{.*}} cannot be rewritten, because inline PTX names it
// SAYS: warning: {{.*}} 'handleInText' {{.*}} cannot be rewritten, because inline PTX names it
// SAYS: warning: {{.*}} 'handleByName' {{.*}} cannot be rewritten, because a macro may put its name
texture<int> tex;
texture<int> spare;
texture<int> handle;

__global__ void read(int *out) {
  asm volatile("{ .reg .s32 spare;\n\t"
               "tex.1d.v4.s32.s32 {%0, spare, spare, spare}, [tex, {%1}]; }"
               : "=r"(*out) : "r"(threadIdx.x) : "memory");
  // CHECK: "tex.1d.v4.s32.s32 {%0, spare, spare, spare}, [%2, {%1}]; }"
  // CHECK-NEXT: : "=r"(*out) : "r"(threadIdx.x), "l"(tex) : "memory");
}
__global__ void query(long *out) { asm("mov.u64 %0, handle;" : "=l"(*out)); }

texture<int> slotted;
__global__ void pointed(int *out) { asm("txq.width.b32 %0, [slotted];" : "=r"(*out) : "r"(0)); }
void (*chosen)(int *) = pointed;
// CHECK: [%2];" : "=r"(*out) : "r"(0), "l"(::slotted.object()));

texture<int> handleInText;
#define WIDTH "txq.width.b32 %0, [handleInText];"
__global__ void handleWidth(int *out) { asm(WIDTH : "=r"(*out)); }

texture<int> handleByName;
#define HEIGHT(name, to) asm("txq.height.b32 %0, [" #name "];" : "=r"(to))
__global__ void handleHeight(int *out) { HEIGHT(handleByName, *out); }
