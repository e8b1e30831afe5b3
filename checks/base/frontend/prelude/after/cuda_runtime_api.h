/* A CUDA file gets the prelude later, after the whole of clang's wrapper. */
#if defined(CUDART_VERSION) && !defined(__CUDA_TIDY_IN_WRAPPER)
#include "../prelude.h"
#endif
