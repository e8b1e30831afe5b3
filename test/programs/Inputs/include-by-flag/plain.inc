o[threadIdx.x] = at(threadIdx.x);
