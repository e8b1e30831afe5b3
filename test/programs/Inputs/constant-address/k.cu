texture<float> tex;
__global__ void copy(float *out) { out[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
extern const textureReference *const inputTexture = &tex;
void run(float *out) { copy<<<1, 4>>>(out); }
