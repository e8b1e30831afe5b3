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
template <class __T, class = ptrdiff_t>
using ConstantInputIterator = thrust::constant_iterator<__T>;
template <class __T, class = ptrdiff_t>
using CountingInputIterator = thrust::counting_iterator<__T>;
template <class = ptrdiff_t>
using DiscardOutputIterator = thrust::discard_iterator<>;
template <class __T, class __Function, class __Input, class = ptrdiff_t>
using TransformInputIterator =
    thrust::transform_iterator<__Function, __Input, __T, __T>;

template <class __T, int, class __Offset = ptrdiff_t>
using TexRefInputIterator = cub::TexObjInputIterator<__T, __Offset>;
} // namespace __cuda_tidy_cub
#endif
