// What the stand-ins for CUB and Thrust promise of their types. The check's
// tests compare their values with those of CUDA 11.8.
//
// DEFINE: %{kit} = -isystem %cuda_path/include -isystem %cuda_path/include/cccl
// DEFINE: %{check} = g++ -Wall -Wextra -Werror -fsyntax-only -x c++ %{kit}
// RUN: %{check} -std=c++17 -I%runtime %s
// RUN: %{check} -std=c++11 %runtime/cufetch/cccl.cuh

#include <cufetch/cccl.cuh>
#include <cufetch/cccl_iterators.cuh>

using namespace cufetch::cccl;

template <class Functor, class Argument, class Result>
constexpr bool returns =
    std::is_same<decltype(Functor()(std::declval<Argument>())), Result>::value;

// A converted value would not outlive a reference to it.
static_assert(returns<identity<int>, short &, int>);
static_assert(returns<identity<int>, int &, int &>);
static_assert(returns<identity<int>, const int &, const int &>);
static_assert(returns<identity<>, float, float>);

// Over a plain pointer, Thrust's own iterator belongs to the host.
using Converted = TransformInputIterator<int, identity<int>, const float *>;
static_assert(std::is_same<thrust::iterator_system<Converted>::type,
                           thrust::any_system_tag>::value);
static_assert(
    std::is_void<
        std::iterator_traits<DiscardOutputIterator<>>::value_type>::value);
static_assert(DivideAndRoundUp(0xffffffffU, 2) == 0x80000000U);
