// Templates return, pass and keep references to a texture's format.
#include "../case.h"
texture<float> values;
texture<unsigned> counts;
template <class Tex> const cudaChannelFormatDesc &formatOf(const Tex &t) { return t.channelDesc; }
template <class Format> void makeSigned(Format &&format) { format.f = cudaChannelFormatKindSigned; }
template <class Tex> void setUp(Tex &t) {
  makeSigned(t.channelDesc);
  auto &format = t.channelDesc;
  format.x = 16;
}
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(values, threadIdx.x); }
int main() {
  float *in = upload(ramp<float>(4, 1)), *out = zeros<float>(4);
  status("bind", cudaBindTexture(0, values, in, formatOf(values), 16));
  copy<<<1, 4>>>(out);
  show("out", out, 4);
  setUp(counts);
  cudaChannelFormatDesc copied{counts.channelDesc};
  decltype(counts.filterMode) filter = counts.filterMode;
  printf("%d %d %d\n", copied.x, int(copied.f), int(filter));
}
