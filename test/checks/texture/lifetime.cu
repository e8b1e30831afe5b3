// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %source_root/test/checks/Inputs/marks.py cuda-texture-lifetime %s

#include <cstdlib>
#include <memory>
#include <vector>
#define CHECKED(call) do { if ((call) != cudaSuccess) abort(); } while (0)
struct Inputs { float scale; cudaTextureObject_t image; };
__global__ void sample(cudaTextureObject_t image, float *out);
__global__ void sampleAll(Inputs inputs, float *out);
__global__ void other(float *out);
extern const cudaResourceDesc where;
extern const cudaTextureDesc how;
static cudaTextureObject_t make() {
  cudaTextureObject_t made = 0;
  CHECKED(cudaCreateTextureObject(&made, &where, &how, nullptr));
  return made;
}

void neverDestroyed(float *out) {
  sample<<<1, 1>>>(make(), out);
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
} // finds: leak
int leavesEarly(int n) {
  const cudaTextureObject_t image = make();
  if (n == 0)
    return 1; // finds: leak
  cudaDestroyTextureObject(image);
  return 0;
}
void madeEachTime(int n) {
  cudaTextureObject_t image = 0;
  for (int i = 0; i < n; ++i)
    image = make();
  cudaDestroyTextureObject(image);
} // finds: leak
void inFlight(float *out, cudaStream_t work) {
  const Inputs inputs{2, make()};
  sampleAll<<<1, 1, 0, work>>>(inputs, out);
  CHECKED(cudaGetLastError());
  cudaDestroyTextureObject(inputs.image); // finds: in-flight
}
void givenHandle(cudaTextureObject_t image, float *out) {
  sample<<<1, 1>>>(image, out);
  cudaDestroyTextureObject(image); // finds: in-flight
}
template <class Texel> struct Unique {
  Unique() { cudaCreateTextureObject(&handle, &where, &how, nullptr); }
  ~Unique() {
    if (handle != cudaTextureObject_t()) {
      cudaDestroyTextureObject(handle);
      cudaFree(texels);
    }
  }
  cudaTextureObject_t handle = 0;
  Texel *texels = nullptr;
};
template <class Texel> struct Counted {
  Counted() : object(std::make_shared<Unique<Texel>>()) {}
  operator cudaTextureObject_t() const { return object->handle; }
  std::shared_ptr<Unique<Texel>> object;
};
void ownerEnds(float *out, cudaStream_t work) {
  Counted<float> image;
  sample<<<1, 1, 0, work>>>(image, out);
  if (work == 0)
    cudaDeviceSynchronize();
} // finds: in-flight
void takesCopy(Unique<int> copy);
void copies(Unique<int> &first, Unique<int> &second) {
  takesCopy(first); // finds: copied-owner
  first = second;   // finds: copied-owner
}

// All that follows must stay quiet.
void waits(float *out, float *host, cudaStream_t work, int how) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1, 0, work>>>(image, out);
  if (how == 0)
    cudaStreamSynchronize(work);
  else
    cudaMemcpy(host, out, 4, cudaMemcpyDeviceToHost);
  other<<<1, 1>>>(out);
  cudaDestroyTextureObject(image);
}
void finish();
void waitsOutOfSight(float *out) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
  finish();
  cudaDestroyTextureObject(image);
}
void onlyIfWanted(float *out, bool wanted) {
  cudaTextureObject_t image = 0;
  if (wanted) {
    image = make();
    sample<<<1, 1>>>(image, out);
  }
  if (wanted)
    cudaDeviceSynchronize();
  if (image)
    cudaDestroyTextureObject(image);
}
cudaError_t creationFails() {
  cudaTextureObject_t image;
  if (const cudaError_t error = cudaCreateTextureObject(&image, &where, &how, nullptr))
    return error;
  return cudaDestroyTextureObject(image);
}
void eachInTurn(float *out, int n) {
  for (int i = 0; i < n; ++i) {
    const cudaTextureObject_t image = make();
    sample<<<1, 1>>>(image, out);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(image);
  }
}
void several() {
  cudaTextureObject_t images[40];
  for (int i = 0; i < 40; ++i)
    cudaCreateTextureObject(&images[i], &where, &how, nullptr);
  for (const cudaTextureObject_t image : images)
    cudaDestroyTextureObject(image);
}
cudaTextureObject_t kept;
__device__ cudaTextureObject_t onDevice;
void keep(cudaTextureObject_t image);
Inputs escapes(cudaTextureObject_t &result, std::vector<cudaTextureObject_t> &all) {
  const cudaTextureObject_t a = make(), b = make(), c = make(), d = make(), e = make();
  kept = a;
  result = b;
  keep(c);
  all.push_back(d);
  cudaMemcpyToSymbol(onDevice, &e, sizeof e);
  Inputs inputs{1, make()};
  return inputs;
}
void cleansUpAtALabel(int n) {
  const cudaTextureObject_t image = make();
  if (n == 0)
    goto done;
  finish();
done:
  cudaDestroyTextureObject(image);
}
int main() { const cudaTextureObject_t image = make(); }
void ownerWaits(float *out) {
  Counted<float> image, copy = image;
  Unique<float> alone;
  sample<<<1, 1>>>(image, out);
  sample<<<1, 1>>>(alone.handle, out);
  cudaDeviceSynchronize();
}
Unique<int> returned() {
  Unique<int> made;
  return made;
}
struct Borrower {
  Borrower(const Borrower &other) : handle(other.handle), owns(false) {}
  ~Borrower() {
    if (owns)
      cudaDestroyTextureObject(handle);
  }
  cudaTextureObject_t handle;
  bool owns;
};
Borrower borrows(const Borrower &owner) { return owner; }
struct Buffer { ~Buffer() { cudaFree(cells); } float *cells; };
void anotherDestructorWaits() {
  Unique<float> image;
  Buffer out;
  sample<<<1, 1>>>(image.handle, out.cells);
}
void handleNotPassed() {
  Unique<float> image;
  other<<<1, 1>>>(image.texels);
}
template <class Work> struct Deferred { ~Deferred() { work(); } Work work; };
void guarded() {
  const cudaTextureObject_t image = make();
  const auto destroy = [&] { cudaDestroyTextureObject(image); };
  Deferred<decltype(destroy)> atExit{destroy};
}
void waitsForEach(float *out, cudaStream_t *streams, int n) {
  const cudaTextureObject_t image = make();
  for (int i = 0; i < n; ++i)
    sample<<<1, 1, 0, streams[i]>>>(image, out);
  for (int i = 0; i < n; ++i)
    cudaStreamSynchronize(streams[i]);
  cudaDestroyTextureObject(image);
}
struct Movable {
  Movable(Movable &&from) : handle(from.handle) { from.handle = 0; }
  ~Movable() { cudaDestroyTextureObject(handle); }
  cudaTextureObject_t handle;
};
struct Holder { Movable part; };
void moves(Holder &from) { Holder to = std::move(from); }

void throwsPast(float *out) {
  const cudaTextureObject_t image = make();
  if (!out)
    throw 1; // finds: leak
  cudaDestroyTextureObject(image);
}
void catchesItself(float *out) {
  const cudaTextureObject_t image = make();
  try {
    if (!out)
      throw 1;
  } catch (int) {
  }
  cudaDestroyTextureObject(image);
}
void throwsOnError() {
  const cudaTextureObject_t image = make();
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess)
    throw error;
  cudaDestroyTextureObject(image);
}

// After an error of CUDA's, nothing runs, or nothing was created.
cudaError_t waitsUnlessFailed(float *out) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess)
    error = cudaDeviceSynchronize();
  cudaDestroyTextureObject(image);
  return error;
}
void endsIfCreated(float *out) {
  cudaTextureObject_t image;
  if (cudaCreateTextureObject(&image, &where, &how, nullptr) == cudaSuccess) {
    sample<<<1, 1>>>(image, out);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(image);
  }
}
bool endsIfSet(float *out) {
  cudaTextureObject_t image = 0;
  bool isGood = cudaCreateTextureObject(&image, &where, &how, nullptr) == cudaSuccess;
  if (isGood)
    sample<<<1, 1>>>(image, out);
  isGood = isGood && !cudaStreamSynchronize(0);
  if (image)
    cudaDestroyTextureObject(image);
  return isGood;
}
void leavesUnlessGood(float *out) {
  const cudaTextureObject_t image = make();
  if (const cudaError_t error = cudaGetLastError()) {
    if (error != cudaErrorNotReady && out)
      return;
  }
  cudaDestroyTextureObject(image);
}
bool endsOnlyOnError(float *out) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
  if (cudaDeviceSynchronize() != cudaSuccess) {
    cudaDestroyTextureObject(image);
    return false;
  }
  return true; // finds: leak
}
bool returnsOnSuccess(float *out) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
  if (cudaDeviceSynchronize() == cudaSuccess)
    return true; // finds: leak
  cudaDestroyTextureObject(image);
  return false;
}
bool hasFailed(cudaError_t error);
void judgedOutOfSight(float *out) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1>>>(image, out);
  if (!hasFailed(cudaGetLastError()))
    cudaDeviceSynchronize();
  if (hasFailed(cudaGetLastError()))
    return;
  cudaDestroyTextureObject(image);
}
void polls(float *out, cudaStream_t work) {
  const cudaTextureObject_t image = make();
  sample<<<1, 1, 0, work>>>(image, out);
  while (cudaStreamQuery(work) == cudaErrorNotReady) {
  }
  cudaDestroyTextureObject(image);
}

struct Stored {
  cudaTextureObject_t image = 0;
  ~Stored() { cudaDestroyTextureObject(image); }
};
void keep(std::vector<Stored> &copies, std::vector<const Stored *> &addresses, const Stored &one) {
  copies.push_back(one); // finds: copied-owner
  addresses.push_back(&one);
}
void makeRoom(std::vector<Stored> &all) { all.push_back(Stored()); }
