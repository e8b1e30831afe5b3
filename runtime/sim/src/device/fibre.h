// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <ucontext.h>

namespace cufetch::sim {

/// A call stack that can be left and entered again.
class Fibre {
public:
  /// `body` must never return.
  explicit Fibre(void (*body)());
  ~Fibre();
  Fibre(const Fibre &) = delete;
  Fibre &operator=(const Fibre &) = delete;

  /// Runs the fibre until it calls `suspend`.
  void resume();
  static void suspend();

private:
  struct Place {
    ucontext_t context = {};
    const void *stack = nullptr;
    size_t stackBytes = 0;
    void *sanitizerState = nullptr;
  };

  static void enter();
  static void jump(Place &from, Place &to);
  static void arrive(const Place &at);

  static inline Fibre *running = nullptr;
  static inline Place *departed = nullptr;
  void (*body_)();
  void *stack_;
  Place own_, caller_;
};

} // namespace cufetch::sim
