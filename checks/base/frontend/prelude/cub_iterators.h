/* The iterators that CUB 3 dropped. */
#pragma once
#pragma clang system_header

#include <cub/util_type.cuh>

#if CUB_VERSION >= 300000 && defined(__CUDA__) &&                              \
    !defined(CUB_WRAPPED_NAMESPACE)
#include <cub/iterator/tex_obj_input_iterator.cuh>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace __cuda_tidy_cub {
#include "rows/iterators.inc"
} // namespace __cuda_tidy_cub
#endif
