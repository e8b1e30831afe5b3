__global__ void k(float *o) { o[threadIdx.x] = tex1Dfetch(tex, threadIdx.x); }
void run(float *o) { k<<<1, 4>>>(o); }
