// RUN: rm -rf %t && mkdir %t && cd %t && grep -v '^ *//' %s > main.cu
// RUN: %tidy --checks=-*,cuda-dropped-stream %s -- %cuda_flags | FileCheck %s --implicit-check-not='{{cu:[0-9:]+}} warning:'
// RUN: cp main.cu before.cu && not cuda-tidy --root=. --fix main.cu -- && cmp main.cu before.cu
// RUN: not cuda-tidy --root=. --fix --unsafe-fixes main.cu --
// RUN: FileCheck %s --check-prefix=FIXED < main.cu
// RUN: %nvcc -c main.cu

__global__ void scale(float *cells);
template <class Cell> __global__ void clear(Cell *cells) { *cells = 0; }
extern cudaStream_t background;
void upload(float *cells, cudaStream_t stream = nullptr);
void archive(float *cells, cudaStream_t stream = background);
void flush(cudaStream_t stream = 0);
void tuned(float *cells, int level = 1, cudaStream_t stream = 0);

void drops(float *cells, cudaStream_t work) {
  // CHECK: :[[@LINE+2]]:3: warning: this launch runs on the default stream, and so in no order with the work on 'work'
  // FIXED: scale<<<1, 32, 0, work>>>(cells);
  scale<<<1, 32>>>(cells);
  // CHECK: :[[@LINE+2]]:3: warning: this launch
  // FIXED: scale<<<1, 32, 64, work>>>(cells);
  scale<<<1, 32, 64>>>(cells);
  // CHECK: :[[@LINE+2]]:3: warning: 'cudaMemsetAsync' is given no stream
  // FIXED: cudaMemsetAsync(cells, 0, 4, work);
  cudaMemsetAsync(cells, 0, 4);
  // CHECK: :[[@LINE+2]]:3: warning: 'upload' is given no stream
  // FIXED: upload(cells, work);
  upload(cells);
  // CHECK: :[[@LINE+2]]:3: warning: 'flush' is given no stream
  // FIXED: flush(work);
  flush();
  // CHECK: :[[@LINE+2]]:3: warning: 'tuned' is given no stream
  // FIXED: tuned(cells);
  tuned(cells);
}

template <class Cell> void inTemplate(Cell *cells, const cudaStream_t &work) {
  // CHECK: :[[@LINE+2]]:3: warning: this launch
  // FIXED: clear<<<1, 1, 0, work>>>(cells);
  clear<<<1, 1>>>(cells);
}
template void inTemplate(int *, const cudaStream_t &);
template void inTemplate(float *, const cudaStream_t &);

void unclear(float *cells, cudaStream_t first, cudaStream_t second) {
  // CHECK: :[[@LINE+2]]:3: warning: 'upload' is given no stream
  // FIXED: upload(cells);
  upload(cells);
}

void inLambda(float *cells, cudaStream_t work) {
  // CHECK: :[[@LINE+2]]:13: warning: 'upload' is given no stream
  // FIXED: [cells] { upload(cells); }();
  [cells] { upload(cells); }();
}

void passes(float *cells, cudaStream_t work) {
  scale<<<1, 32, 0, work>>>(cells);
  scale<<<1, 32, 0, 0>>>(cells);
  cudaMemsetAsync(cells, 0, 4, work);
  cudaMemsetAsync(cells, 0, 4, 0);
  upload(cells, nullptr);
  archive(cells);
  cudaMemset(cells, 0, 4);
  upload(cells); // NOLINT(cuda-dropped-stream)
}
void hasNone(float *cells) { scale<<<1, 32>>>(cells); }
void ignoresIt(float *cells, cudaStream_t) { scale<<<1, 32>>>(cells); }
void createsIt(float *cells, cudaStream_t &made) { upload(cells), cudaStreamCreate(&made); }
void testsIt(float *cells, cudaStream_t work) {
  if (work)
    upload(cells, work);
  else
    upload(cells);
}
void comparesIt(float *cells, cudaStream_t work) {
  if (work == 0)
    scale<<<1, 32>>>(cells);
}
void ordersByHand(float *cells, cudaEvent_t done, cudaStream_t work) {
  upload(cells);
  cudaEventRecord(done);
  cudaStreamWaitEvent(work, done);
}
void waitsOnBothSides(float *cells, cudaStream_t work) {
  upload(cells, work);
  cudaStreamSynchronize(work);
  scale<<<1, 32>>>(cells);
  cudaDeviceSynchronize();
}
void waitsOnlyBefore(float *cells, cudaStream_t work) {
  cudaStreamSynchronize(work);
  // CHECK: :[[@LINE+1]]:3: warning: this launch
  scale<<<1, 32>>>(cells);
}
void launchesInLambda(float *cells, cudaStream_t work) {
  // CHECK: :[[@LINE+1]]:9: warning: this launch
  [&] { scale<<<1, 32>>>(cells); }();
  [&] { scale<<<1, 32, 0, work>>>(cells), scale<<<1, 32, 0, 0>>>(cells); }();
}
void waitsForDevice(float *cells, float *copy, cudaStream_t work) {
  cudaDeviceSynchronize();
  scale<<<1, 32>>>(cells);
  cudaMemcpy(copy, cells, 4, cudaMemcpyDeviceToHost);
  upload(cells, work);
}
void fillsNewBuffer(float *cells, cudaStream_t work) {
  float *table;
  cudaMalloc(&table, 128);
  scale<<<1, 32>>>(table);
  // CHECK: :[[@LINE+1]]:3: warning: this launch
  scale<<<1, 32>>>(cells);
  cudaDeviceSynchronize();
}
void endsIt(float *cells, cudaStream_t work) {
  cudaStreamDestroy(work);
  scale<<<1, 32>>>(cells);
}
struct Engine {
  cudaStream_t own;
  void step(float *cells, cudaStream_t work = nullptr) { upload(cells, work ? work : own); }
  void run(float *cells, cudaStream_t work) { own = work, step(cells); }
};
void sortItems(void *storage, size_t &bytes, float *cells, cudaStream_t work = nullptr);
void asksForRoom(float *cells, cudaStream_t work) {
  void *storage = nullptr;
  size_t bytes = 0;
  sortItems(nullptr, bytes, cells);
  sortItems(storage, bytes, cells);
  cudaMalloc(&storage, bytes);
  // CHECK: :[[@LINE+1]]:3: warning: 'sortItems' is given no stream
  sortItems(storage, bytes, cells);
}
void complete(cudaLaunchConfig_t *config);
void configures(float *cells, cudaStream_t work) {
  cudaLaunchConfig_t without = {}, assigned = {}, listed = {1, 32, 0, work}, completed = {};
  without.gridDim = assigned.gridDim = 1;
  assigned.stream = work;
  complete(&completed);
  // CHECK: :[[@LINE+1]]:3: warning: 'cudaLaunchKernelEx' is given no stream
  cudaLaunchKernelEx(&without, scale, cells);
  cudaLaunchKernelEx(&assigned, scale, cells);
  cudaLaunchKernelEx(&listed, scale, cells);
  cudaLaunchKernelEx(&completed, scale, cells);
}
