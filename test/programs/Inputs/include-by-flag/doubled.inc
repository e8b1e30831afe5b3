o[threadIdx.x] = 2 * at(threadIdx.x);
