// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The small helpers that CUB and Thrust dropped, under their old names in
// `cufetch::cccl`. They need neither library, and behave the same on CUDA 11.8,
// 12 and 13.

#ifndef CUFETCH_CCCL_CUH
#define CUFETCH_CCCL_CUH

#include "detail/cccl/ptx.cuh"

// Macros, so that their operands' types and the number of times that they are
// evaluated stay as they were.
#define CUFETCH_MIN(left, right) ((right) < (left) ? (right) : (left))
#define CUFETCH_MAX(left, right) ((right) > (left) ? (right) : (left))
#define CUFETCH_QUOTIENT_FLOOR(value, step) ((value) / (step))
#define CUFETCH_QUOTIENT_CEILING(value, step) (((value) + (step) - 1) / (step))
// A sum as the step gives what it gave in CUB, which had no parentheses either.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CUFETCH_ROUND_DOWN_NEAREST(value, step)                                \
  (CUFETCH_QUOTIENT_FLOOR(value, step) * step)
#define CUFETCH_ROUND_UP_NEAREST(value, step)                                  \
  (CUFETCH_QUOTIENT_CEILING(value, step) * step)
// NOLINTEND(bugprone-macro-parentheses)

namespace cufetch {
namespace cccl {

template <int number> struct Int2Type {
  enum { VALUE = number };
};

template <bool condition, class Then, class Else> struct If {
  using Type = typename std::conditional<condition, Then, Else>::type;
};

template <class Left, class Right> struct Equals {
  enum { VALUE = std::is_same<Left, Right>::value ? 1 : 0, NEGATE = 1 - VALUE };
};

/// It cannot overflow.
template <class Value, class Step>
CUFETCH_INLINE constexpr Value DivideAndRoundUp(Value value, Step step) {
  return static_cast<Value>(value / step + (value % step == 0 ? 0 : 1));
}

CUFETCH_EITHER_SIDE
template <class Value> CUFETCH_INLINE void Swap(Value &left, Value &right) {
  Value kept = left;
  left = right;
  right = kept;
}

// The parentheses keep a program's `min` and `max` macros away.
template <class Left, class Right>
CUFETCH_INLINE constexpr auto(min)(Left &&left, Right &&right)
    -> decltype(true ? std::declval<Left>() : std::declval<Right>()) {
  return left < right ? static_cast<Left &&>(left)
                      : static_cast<Right &&>(right);
}
template <class Left, class Right>
CUFETCH_INLINE constexpr auto(max)(Left &&left, Right &&right)
    -> decltype(true ? std::declval<Left>() : std::declval<Right>()) {
  return left < right ? static_cast<Right &&>(right)
                      : static_cast<Left &&>(left);
}

/// Calls an operator with its operands exchanged.
template <class Operator> struct BinaryFlip {
  Operator binary_op;

  CUFETCH_INLINE explicit BinaryFlip(Operator flipped) : binary_op(flipped) {}

  CUFETCH_EITHER_SIDE
  template <class Left, class Right>
  CUFETCH_INLINE auto operator()(Left &&left, Right &&right)
      -> decltype(binary_op(std::declval<Right>(), std::declval<Left>())) {
    return binary_op(static_cast<Right &&>(right), static_cast<Left &&>(left));
  }
};

template <class Operator>
CUFETCH_INLINE BinaryFlip<Operator> MakeBinaryFlip(Operator flipped) {
  return BinaryFlip<Operator>(flipped);
}

/// Converts to `Value`. A temporary comes back by value: Thrust 3 no longer
/// reads `result_type`, and would keep a reference to it.
template <class Value = void> struct identity {
  using argument_type = Value;
  using result_type = Value;

  CUFETCH_INLINE constexpr const Value &operator()(const Value &value) const {
    return value; // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  CUFETCH_EITHER_SIDE
  CUFETCH_INLINE constexpr Value
  operator()(typename std::decay<Value>::type &&value) const {
    return static_cast<Value &&>(value);
  }
  template <class Same, class = typename std::enable_if<
                            std::is_same<Same, Value>::value>::type>
  CUFETCH_INLINE constexpr Same &operator()(Same &value) const {
    return value;
  }
};

template <> struct identity<void> {
  using is_transparent = void;

  CUFETCH_EITHER_SIDE
  template <class Value>
  CUFETCH_INLINE constexpr Value operator()(Value &&value) const {
    return static_cast<Value &&>(value);
  }
};

} // namespace cccl
} // namespace cufetch

#endif
