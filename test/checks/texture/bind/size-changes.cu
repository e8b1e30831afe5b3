// An allocation's size is a safe fix only if all that runs before the bind is
// known to leave it alone.

// RUN: rm -rf %t && mkdir %t && sed 's| *//.*||' %s > %t/main.cu && cd %t
// RUN: not cuda-tidy --checks=-*,cuda-bind-texture-size --root=. --fix main.cu --
// RUN: FileCheck %s --implicit-check-not='input, device, job' --implicit-check-not='input, device, list' < main.cu

#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

struct Job { int id; size_t bytes; };
struct Reset { Job *job; ~Reset() { job->bytes = 0; } };
texture<char> input;
char *device;

void kept(Job *job, const char *text) {
  cudaMalloc(&device, job->bytes);
  cudaMemcpy(device + 1, text, 4, cudaMemcpyHostToDevice);
  std::printf("%s %p\n", text, job);
  job->id = 1;
  cudaBindTexture(0, input, device);
  // CHECK: cudaBindTexture(0, input, device, job->bytes);
}
void keptList(std::vector<char> *list) {
  cudaMalloc(&device, list->size());
  cudaMemcpy(device, list->data(), list->size(), cudaMemcpyHostToDevice);
  cudaBindTexture(0, input, device);
  // CHECK: cudaBindTexture(0, input, device, list->size());
}

void assigned(Job *job, Job next) { cudaMalloc(&device, job->bytes); *job = next; cudaBindTexture(0, input, device); }
void bytewise(Job *job, char *raw) { cudaMalloc(&device, job->bytes); raw[8] = 0; cudaBindTexture(0, input, device); }
void wiped(Job *job) { cudaMalloc(&device, job->bytes); std::memset(job, 0, sizeof *job); cudaBindTexture(0, input, device); }
void read(Job *job, FILE *in) { cudaMalloc(&device, job->bytes); std::fread(job, 16, 1, in); cudaBindTexture(0, input, device); }
void copied(Job *job) { cudaMalloc(&device, job->bytes); cudaMemcpy(job, device, 16, cudaMemcpyDeviceToHost); cudaBindTexture(0, input, device); }
void deleted(Job *job) { cudaMalloc(&device, job->bytes); delete job; cudaBindTexture(0, input, device); }
void scoped(Job *job) { cudaMalloc(&device, job->bytes); { Reset guard{job}; } cudaBindTexture(0, input, device); }
void called(Job *job, const std::function<void()> &hook) { cudaMalloc(&device, job->bytes); hook(); cudaBindTexture(0, input, device); }
void swapped(std::vector<char> *list, std::vector<char> &other) { cudaMalloc(&device, list->size()); other.swap(*list); cudaBindTexture(0, input, device); }
void aliased(std::vector<char> &list, std::vector<char> &other) { cudaMalloc(&device, list.size()); other.clear(); cudaBindTexture(0, input, device); }

// Another configuration changes the size or the pointer.
#ifdef GHOSTS
#define ADD_GHOSTS(pointer) pointer += 4
#define AFTER_READ(statement) statement
#define ALLOCATE(pointer, bytes) cudaMalloc(pointer, 2 * (bytes))
#else
#define ADD_GHOSTS(pointer)
#define AFTER_READ(statement)
#define ALLOCATE(pointer, bytes) cudaMalloc(pointer, bytes)
#endif
void trim(Job *job) {
#ifdef GHOSTS
  job->bytes -= 4;
#endif
}
void moved(Job *job) { cudaMalloc(&device, job->bytes); ADD_GHOSTS(device); cudaBindTexture(0, input, device); }
void dropped(Job *job) { cudaMalloc(&device, job->bytes); AFTER_READ(job->bytes = 1); cudaBindTexture(0, input, device); }
void doubled(Job *job) { ALLOCATE(&device, job->bytes); cudaBindTexture(0, input, device); }
void trimmed(Job *job) { cudaMalloc(&device, job->bytes); trim(job); cudaBindTexture(0, input, device); }

#define EXTRA 64
void redefined(Job *job) {
  cudaMalloc(&device, job->bytes + EXTRA);
#undef EXTRA
#define EXTRA 0
  cudaBindTexture(0, input, device);
}
