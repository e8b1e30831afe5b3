texture<float> first;
texture<float> second;
texture<float> third;
texture<float> fourth;
__device__ float halved(int i) { return tex1Dfetch(first, i) / 2; }
__device__ float twice(int i) { return tex1Dfetch(second, i) * 2; }
__device__ float negated(int i) { return -tex1Dfetch(fourth, i); }
__global__ void helpers(float *out) {
  out[0] = halved(0);
  out[1] = twice(0);
  out[3] = negated(0);
}
__global__ void copy(float *out) { *out = tex1Dfetch(third, 0); }
void viaReferences(float *in, float *out) {
  cudaBindTexture(0, first, in, 4);
  cudaBindTexture(0, second, in, 4);
  cudaBindTexture(0, third, in, 4);
  cudaBindTexture(0, fourth, in, 4);
  helpers<<<1, 1>>>(out);
  copy<<<1, 1>>>(out + 2);
}
