// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The iterators that CUB dropped, under their old names in `cufetch::cccl`.
// Thrust's own differ: over a plain pointer its transform iterator sends an
// algorithm to the host, and its discard iterator has a value type.

#ifndef CUFETCH_CCCL_ITERATORS_CUH
#define CUFETCH_CCCL_ITERATORS_CUH

#include "detail/cccl/iterator_base.cuh"

#include "detail/suspend_min_max.cuh"

#include <thrust/iterator/iterator_traits.h>

#include "detail/resume_min_max.cuh"

namespace cufetch {
namespace cccl {

template <class Value, class Operator, class Input,
          class Offset = std::ptrdiff_t>
class TransformInputIterator
    : public detail::PositionIterator<
          TransformInputIterator<Value, Operator, Input, Offset>, Input, Value,
          Offset> {
public:
  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE TransformInputIterator(Input input, Operator conversion)
      : TransformInputIterator::PositionIterator(input), convert(conversion) {}

  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE Value operator*() const { return convert(*this->position); }
  CUFETCH_EITHER_SIDE
  template <class Distance>
  CUFETCH_INLINE Value operator[](Distance step) const {
    return convert(this->position[step]);
  }

private:
  Operator convert;
};

template <class Value, class Offset = std::ptrdiff_t>
class CountingInputIterator
    : public detail::PositionIterator<CountingInputIterator<Value, Offset>,
                                      Value, Value, Offset> {
public:
  CUFETCH_INLINE CountingInputIterator(const Value &first)
      : CountingInputIterator::PositionIterator(first) {}

  CUFETCH_INLINE Value operator*() const { return this->position; }
  CUFETCH_INLINE Value *operator->() { return &this->position; }
  template <class Distance>
  CUFETCH_INLINE Value operator[](Distance step) const {
    return this->position + static_cast<Value>(step);
  }
};

template <class Value, class Offset = std::ptrdiff_t>
class ConstantInputIterator
    : public detail::PositionIterator<ConstantInputIterator<Value, Offset>,
                                      Offset, Value, Offset> {
public:
  CUFETCH_INLINE ConstantInputIterator(Value constant, Offset start = 0)
      : ConstantInputIterator::PositionIterator(start), value(constant) {}

  CUFETCH_INLINE Value operator*() const { return value; }
  CUFETCH_INLINE Value *operator->() { return &value; }
  template <class Distance> CUFETCH_INLINE Value operator[](Distance) const {
    return value;
  }

private:
  Value value;
};

/// With no value type, CUB computes in that of the input.
template <class Offset = std::ptrdiff_t>
class DiscardOutputIterator
    : public detail::PositionIterator<DiscardOutputIterator<Offset>, Offset,
                                      void, Offset> {
public:
  CUFETCH_INLINE DiscardOutputIterator(Offset start = 0)
      : DiscardOutputIterator::PositionIterator(start) {}

  CUFETCH_INLINE DiscardOutputIterator &operator*() { return *this; }
  template <class Distance>
  CUFETCH_INLINE DiscardOutputIterator &operator[](Distance) {
    return *this;
  }
  template <class Value> CUFETCH_INLINE void operator=(const Value &) {}
  CUFETCH_INLINE operator void *() const { return nullptr; }
};

} // namespace cccl
} // namespace cufetch

// As CUB's did, they follow an algorithm's other iterators, or else go to the
// device.
THRUST_NAMESPACE_BEGIN
#define CUFETCH_ON_ANY_SYSTEM(Iterator)                                        \
  template <class... Arguments>                                                \
  struct iterator_system<::cufetch::cccl::Iterator<Arguments...>> {            \
    using type = any_system_tag;                                               \
  };
CUFETCH_ON_ANY_SYSTEM(TransformInputIterator)
CUFETCH_ON_ANY_SYSTEM(CountingInputIterator)
CUFETCH_ON_ANY_SYSTEM(ConstantInputIterator)
CUFETCH_ON_ANY_SYSTEM(DiscardOutputIterator)
#undef CUFETCH_ON_ANY_SYSTEM
THRUST_NAMESPACE_END

#endif
