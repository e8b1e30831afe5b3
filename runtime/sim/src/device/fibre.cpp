// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "fibre.h"
#include "../stop.h"

#include <sys/mman.h>

// AddressSanitizer defines these if it is linked in.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **, const void *,
                                                  size_t);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *, const void **,
                                                   size_t *);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *, size_t);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace cufetch::sim {
namespace {

/// A GPU's thread has at most 512 KiB.
constexpr size_t stackBytes = 1 << 20;
constexpr size_t guardBytes = 1 << 16;

} // namespace

Fibre::Fibre(void (*body)())
    : body_(body),
      stack_(mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (stack_ == MAP_FAILED)
    stop("out of memory for the stack of a thread");
  mprotect(stack_, guardBytes, PROT_NONE);
  getcontext(&own_.context);
  own_.stack = own_.context.uc_stack.ss_sp = stack_;
  own_.stackBytes = own_.context.uc_stack.ss_size = stackBytes;
  makecontext(&own_.context, enter, 0);
}

Fibre::~Fibre() {
  if (__asan_unpoison_memory_region)
    __asan_unpoison_memory_region(stack_, stackBytes);
  munmap(stack_, stackBytes);
}

void Fibre::resume() {
  running = this;
  jump(caller_, own_);
}

void Fibre::suspend() { jump(running->own_, running->caller_); }

void Fibre::enter() {
  arrive(running->own_);
  running->body_();
}

// Not swapcontext, about which AddressSanitizer prints a warning.
void Fibre::jump(Place &from, Place &to) {
  volatile bool hasLeft = false;
  getcontext(&from.context);
  if (hasLeft)
    return arrive(from);
  hasLeft = true;
  departed = &from;
  if (__sanitizer_start_switch_fiber)
    __sanitizer_start_switch_fiber(&from.sanitizerState, to.stack,
                                   to.stackBytes);
  setcontext(&to.context);
}

void Fibre::arrive(const Place &at) {
  if (__sanitizer_finish_switch_fiber)
    __sanitizer_finish_switch_fiber(at.sanitizerState, &departed->stack,
                                    &departed->stackBytes);
}

} // namespace cufetch::sim
