// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The operators that CUB's iterators have in common.
#pragma once

#include "system.cuh"

CUFETCH_BEGIN_EXPOSED

/// A random-access iterator that stands at a `Position`, which is a number or
/// another iterator. `Derived` adds `operator*`.
template <class Derived, class Position, class Value, class Offset>
class PositionIterator {
public:
  using self_type = Derived;
  using difference_type = Offset;
  using value_type = Value;
  using pointer = Value *;
  using reference = Value;
  using iterator_category = std::random_access_iterator_tag;

  CUFETCH_EITHER_SIDE
  template <class Distance> CUFETCH_INLINE Derived &operator+=(Distance step) {
    position += step;
    return static_cast<Derived &>(*this);
  }
  CUFETCH_EITHER_SIDE
  template <class Distance> CUFETCH_INLINE Derived &operator-=(Distance step) {
    position -= step;
    return static_cast<Derived &>(*this);
  }
  template <class Distance>
  CUFETCH_INLINE Derived operator+(Distance step) const {
    return Derived(static_cast<const Derived &>(*this)) += step;
  }
  template <class Distance>
  CUFETCH_INLINE Derived operator-(Distance step) const {
    return Derived(static_cast<const Derived &>(*this)) -= step;
  }
  CUFETCH_INLINE Derived &operator++() { return *this += 1; }
  CUFETCH_INLINE Derived &operator--() { return *this -= 1; }
  CUFETCH_INLINE Derived operator++(int) {
    const Derived before = static_cast<Derived &>(*this);
    *this += 1;
    return before;
  }
  CUFETCH_INLINE Derived operator--(int) {
    const Derived before = static_cast<Derived &>(*this);
    *this -= 1;
    return before;
  }

  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE Offset operator-(Derived other) const {
    return static_cast<Offset>(position - other.position);
  }
  CUFETCH_INLINE bool operator==(const PositionIterator &other) const {
    return *this - static_cast<const Derived &>(other) == 0;
  }
  CUFETCH_INLINE bool operator!=(const PositionIterator &other) const {
    return !(*this == other);
  }
  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE bool operator<(const PositionIterator &other) const {
    return position < other.position;
  }

private:
  friend Derived;

  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE explicit PositionIterator(Position start) : position(start) {}

  Position position;
};

CUFETCH_END_EXPOSED
