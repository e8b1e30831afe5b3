// RUN: sed 's| *//.*||' %s > %t.cu && cp %t.cu %t.all.cu
// RUN: %tidy --checks=-*,cuda-bind-texture-size --fix %t.cu -- %cuda_flags | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=SAFE < %t.cu
// The same through the toolkit's own declarations, with the notes' fixes.
// RUN: %if cuda-11 %{ %tidy --checks=-*,cuda-bind-texture-size --fix-notes %t.all.cu -- %cuda11_flags -Wno-deprecated-declarations | FileCheck %s --implicit-check-not=warning: %}
// RUN: %if cuda-11 %{ FileCheck %s --check-prefix=ALL < %t.all.cu %}
// RUN: %if cuda-11 %{ %nvcc11 -w -c %t.all.cu -o %t.o %}

#include <climits>
#include <cstdlib>
#include <vector>

texture<float> floats;
texture<int2> doubles;
texture<char> letters;

void check(cudaError_t error) { if (error) exit(1); }
#define CHECKED(call) do { check(call); } while (0)
#define cuda(call) check(cuda##call)
#define BIND(pointer) cudaBindTexture(0, floats, pointer)

void everyForm(int n, cudaChannelFormatDesc format) {
  float *p;
  CHECKED(cudaMalloc(&p, n * sizeof(float)));
  cudaBindTexture(0, floats, p);
  // CHECK: [[@LINE-1]]:3: warning: bind with no size reaches to the end of the allocation
  // CHECK: [[@LINE-3]]:{{.*}} note: the pointer is allocated here
  // SAFE: cudaBindTexture(0, floats, p, n * sizeof(float));
  CHECKED(cudaBindTexture(0, floats, p, format));
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: CHECKED(cudaBindTexture(0, floats, p, format, n * sizeof(float)));
  cuda(BindTexture(0, &floats, p, &format));
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: cuda(BindTexture(0, &floats, p, &format, n * sizeof(float)));
  BIND(p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: BIND(p);
  const float *alias = p;
  cudaBindTexture(0, floats, alias, UINT_MAX);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size means no size
  // SAFE: cudaBindTexture(0, floats, alias, n * sizeof(float));
  cudaBindTexture(0, floats, p, size_t(-1));
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size means no size
  // SAFE: cudaBindTexture(0, floats, p, n * sizeof(float));
  cudaFree(p);
  p = nullptr;
}

template <class T> struct Table {
  T *items;
  void create(int n) {
    CHECKED(cudaMalloc((void **)&items, sizeof(T) * n));
    CHECKED(cudaBindTexture(0, floats, items));
    // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
    // SAFE: cudaBindTexture(0, floats, items, sizeof(T) * n)
  }
};
template struct Table<float>;
template struct Table<int>;

void indirect(float **p, int width, int height) {
  CHECKED(cudaMalloc((void **)p, 1024));
  cudaBindTexture(0, floats, *p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: cudaBindTexture(0, floats, *p, 1024);
  float *rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, width, height + 1);
  cudaBindTexture(0, floats, rows);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: cudaBindTexture(0, floats, rows, pitch * (height + 1));
}

// None of these allocations proves the size.
size_t capacity;
void grow();
void unproven(int n, int m, int k, bool large, float *other) {
  float *a, *b, *c, *d, *e, *f, *g;
  cudaMalloc(&a, n);
  n *= 2;
  cudaMalloc(&b, 64);
  b = other;
  if (large)
    cudaMalloc(&c, 128);
  else
    cudaMalloc(&c, 64);
  {
    const int bytes = 64;
    cudaMalloc(&d, bytes);
  }
  cudaMalloc(&e, m);
  cudaMalloc(&f, k++);
  cudaMalloc(&g, 4096);
  cudaBindTexture(0, floats, a);
  cudaBindTexture(0, floats, b);
  cudaBindTexture(0, floats, c);
  cudaBindTexture(0, floats, d);
  for (int m = 0; m < 2; ++m)
    cudaBindTexture(0, floats, e);
  cudaBindTexture(0, floats, f);
  for (int i = 0; i < 2; ++i) {
    cudaBindTexture(0, floats, g);
    g += 128;
  }
  // CHECK-COUNT-7: warning: bind with no size
  // SAFE-COUNT-7: cudaBindTexture(0, floats, {{[a-g]}});
  // ALL-COUNT-7: cudaBindTexture(0, floats, {{[a-g]}});
  float *h;
  cudaMalloc(&h, capacity);
  grow();
  cudaBindTexture(0, floats, h);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // CHECK: note: pass this allocation's size, if it still holds at the bind
  // SAFE: cudaBindTexture(0, floats, h);
  // ALL: cudaBindTexture(0, floats, h, capacity);
}

void aliased(size_t &bytes, size_t &perhapsTheSame) {
  float *p;
  cudaMalloc(&p, bytes);
  perhapsTheSame = 0;
  cudaBindTexture(0, floats, p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // SAFE: cudaBindTexture(0, floats, p);
}

void ownParameter(const float *p, size_t bytes, int blockSize) {
  cudaBindTexture(0, floats, p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
  // CHECK: [[@LINE-3]]:{{.*}} note: 'bytes' is never used
  // SAFE: cudaBindTexture(0, floats, p);
  // ALL: cudaBindTexture(0, floats, p, bytes);
}

template <class T> struct Bindings { template <int Id> struct Binding {
  static cudaError_t attach(void *data, size_t &offset) {
    return cudaBindTexture(&offset, floats, data);
    // CHECK: [[@LINE-1]]:{{.*}} warning: bind with no size
    // CHECK: [[@LINE+7]]:{{.*}} note: 'bytes' is never used
    // ALL: attach(void *data, size_t bytes, size_t &offset)
    // ALL-NEXT: cudaBindTexture(&offset, floats, data, bytes);
  }
}; };
template <class T> struct Reader {
  typedef typename Bindings<T>::template Binding<1> Binding;
  cudaError_t open(T *data, size_t /*bytes*/ = 0) { return Binding::attach(data, skip); }
  // ALL: open(T *data, size_t bytes = 0) { return Binding::attach(data, bytes, skip); }
  size_t skip;
};

void wrapper(const float *p, size_t bytes = size_t(-1)) { cudaBindTexture(0, floats, p, bytes); }
void callWrapper(const float *p) {
  wrapper(p, 64);
  wrapper(p);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this call gives no size
}

void wrongSizes(int n, float *given, int count, const std::vector<float> &host) {
  float *p;
  const size_t bytes = (n + 1) * sizeof(float);
  cudaMalloc(&p, bytes);
  cudaBindTexture(0, floats, p, n + 1);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size counts elements, but a bind takes bytes
  // SAFE: cudaBindTexture(0, floats, p, (n + 1) * sizeof(float));
  cudaBindTexture(0, floats, given, count);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size counts elements
  // SAFE: cudaBindTexture(0, floats, given, count);
  // ALL: cudaBindTexture(0, floats, given, count * sizeof(*given));
  cudaBindTexture(0, floats, given, host.size());
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size counts elements
  cudaBindTexture(0, floats, p, sizeof(p));
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size is computed from the size of a pointer
  // SAFE: cudaBindTexture(0, floats, p, bytes);
  cudaBindTexture(0, floats, given, n * sizeof(given));
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size is computed from the size of a pointer
  // ALL: cudaBindTexture(0, floats, given, n * sizeof(*given));
  cudaBindTexture(0, floats, given, 1 << 30);
  // CHECK: [[@LINE-1]]:{{.*}} warning: this size is 268435456 texels, and a linear texture holds at most 134217728
}

// All that follows must stay quiet.
namespace mine {
int cudaBindTexture(int, int, const void *) { return 0; }
} // namespace mine
void quiet(float *p, char *text, double *wide, int n, size_t size, size_t numBytes, int count) {
  float table[16];
  size_t offset;
  mine::cudaBindTexture(0, 0, p);
  cudaBindTexture(0, floats, p, n * sizeof(float));
  cudaBindTexture(0, floats, p, size);
  cudaBindTexture(0, floats, p, numBytes);
  cudaBindTexture(0, floats, p, sizeof(table));
  cudaBindTexture(0, floats, p, 1 << 29);
  cudaBindTexture(0, letters, text, n);
  cudaBindTexture(0, doubles, wide, n * sizeof(wide));
  cudaMemset(p, 0, count);
  cudaBindTexture(0, floats, p, count);
  cudaBindTexture2D(&offset, floats, p, n, n, size);
}
void takesBytes(float *p, size_t n) { cudaBindTexture(0, floats, p, n); }
void passesBytes(float *p) { takesBytes(p, 16 * sizeof(float)); }
