// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lends iterators the context's texture objects. Iterators are copied freely
// and any copy may unbind, so a loan is known by a ticket that works once.
#pragma once

#include "../texture/context.cuh"

#include "../suspend_min_max.cuh"

#include <unordered_map>

#include "../resume_min_max.cuh"

namespace cufetch {
namespace detail {

/// A ticket of 0 ends no loan.
struct Lease {
  cudaTextureObject_t object;
  unsigned long long ticket;
};

class LeaseRegistry {
public:
  /// Code written for texture references binds again and again without
  /// unbinding. Past this many loans, new ones are for ever and need no record.
  enum : size_t { capacity = 65536 };

  static LeaseRegistry &instance() {
    static LeaseRegistry *const registry = new LeaseRegistry();
    return *registry;
  }

  cudaError_t acquire(Context &context, const Recipe &recipe, Lease &lease) {
    const Lock lock(mutex_);

    const Lock contextLock(context.mutex);
    Object *object = nullptr;
    cudaError_t error =
        context.objects.sweepAfter(ObjectPool::sweepInterval, context.handle);
    if (!error)
      error = context.objects.obtain(recipe, false, object);
    if (error)
      return error;
    if (loans_.size() >= capacity) {
      object->holders |= 1U << 31;
      lease = Lease{object->handle, 0};
      return cudaSuccess;
    }
    lease = Lease{object->handle, ++lastTicket_};
    Loan &loan = loans_[lease.ticket];
    loan.context = &context;
    hold(loan.object, object);
    return cudaSuccess;
  }

  /// The pool keeps the object until the kernels launched so far have ended.
  void release(unsigned long long ticket) {
    const Lock lock(mutex_);
    const auto found = loans_.find(ticket);
    if (found == loans_.end())
      return;
    Context &context = *found->second.context;
    const Lock contextLock(context.mutex);
    if (!context.isGone)
      hold(found->second.object, nullptr);
    loans_.erase(found);
  }

private:
  struct Loan {
    Context *context;
    Object *object;
  };

  Mutex mutex_;
  std::unordered_map<unsigned long long, Loan> loans_;
  /// Each shared library may have a registry, and their tickets must differ.
  unsigned long long lastTicket_ =
      reinterpret_cast<size_t>(this) * 0x9e3779b97f4a7c15ULL >> 1;
};

} // namespace detail
} // namespace cufetch
