// A reference as a static member of a class template, read through an iterator.
#include "../case.h"
#include <cufetch/texture.cuh>

namespace {
template <class T> struct PerType {
  template <int Id> struct PerId {
    typedef cufetch::TextureSlot<T> Reference;
    static cufetch::MemberSlot<Reference, PerId> reference;
    static cudaError_t attach(const void *data, size_t &shift) {
      reference.channelDesc = cudaCreateChannelDesc<T>();
      return cufetch::bind(&shift, reference, data);
    }
    static __device__ T read(int i) { return tex1Dfetch(decltype(reference)::slot(), i); }
  };
};
template <class T>
template <int Id>
cufetch::MemberSlot<typename PerType<T>::template PerId<Id>::Reference, typename PerType<T>::template PerId<Id>> PerType<T>::PerId<Id>::reference = 0;
} // namespace

template <class T, int Id> struct Reader {
  typedef typename PerType<T>::template PerId<Id> Source;
  int skip;
  explicit Reader(const T *data) {
    size_t shift;
    CHECK(Source::attach(data, shift));
    skip = shift / sizeof(T);
  }
  __device__ T operator[](int i) const { return Source::read(skip + i); }
};

template <class In, class T> __global__ void copy(In in, T *out) {
  out[threadIdx.x] = in[threadIdx.x];
}

int main() {
  int *pool = upload(ramp(512, 0)), *out = zeros<int>(3);
  float *reals = zeros<float>(3);
  Reader<int, 0> first(pool + 7);
  Reader<int, 1> second(pool + 300);
  Reader<float, 0> third(upload(ramp(3, 0.25f)));
  copy<<<1, 3>>>(first, out);
  show("first", out, 3);
  copy<<<1, 3>>>(second, out);
  show("second", out, 3);
  copy<<<1, 3>>>(third, reals);
  show("third", reals, 3);
}
