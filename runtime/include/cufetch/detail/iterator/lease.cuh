// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lends iterators the context's texture objects. Iterators are copied freely
// and any copy may unbind, so a loan is known by a ticket that works once.
#pragma once

#include "../texture/context.cuh"

CUFETCH_BEGIN_EXPOSED

struct Lease {
  cudaTextureObject_t object;
  /// The LeaseRegistry of the library that lent it, or null if nothing may end
  /// the loan.
  void *lender;
  unsigned long long ticket;
};

CUFETCH_END_EXPOSED

CUFETCH_BEGIN_DETAIL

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
    if (const cudaError_t error =
            context.objects.obtain(context.handle, recipe, false, object))
      return error;
    if (vacant_.size() == 0 && loans_.size() == capacity) {
      object->holders |= 1U << 31;
      lease = Lease{object->handle, nullptr, 0};
      return cudaSuccess;
    }
    Loan &loan = vacantLoan();
    loan.context = &context;
    hold(loan.object, object);
    lease = Lease{object->handle, this, loan.ticket};
    return cudaSuccess;
  }

  /// The pool keeps the object until the kernels launched so far have ended.
  /// Virtual, so that it runs in the library that lent the object.
  virtual void release(unsigned long long ticket) {
    const Lock lock(mutex_);
    Loan &loan = loans_[ticket % capacity];
    if (loan.ticket != ticket)
      return;
    const Lock contextLock(loan.context->mutex);
    if (!loan.context->isGone)
      hold(loan.object, nullptr);
    loan = Loan{ticket + capacity, nullptr, nullptr};
    vacant_.add(ticket % capacity);
  }

protected:
  ~LeaseRegistry() = default;

private:
  struct Loan {
    /// The loan's index, plus `capacity` for each earlier use of it.
    unsigned long long ticket;
    Context *context;
    Object *object;
  };

  Loan &vacantLoan() {
    if (vacant_.size() == 0)
      return loans_.add(Loan{loans_.size(), nullptr, nullptr});
    const size_t index = vacant_[0];
    vacant_.removeAt(0);
    return loans_[index];
  }

  Mutex mutex_;
  List<Loan> loans_;
  List<size_t> vacant_;
};

CUFETCH_END_DETAIL
