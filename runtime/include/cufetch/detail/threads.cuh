// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A lock whose waiters sleep, and a value that is read without it. They use no
// header: <mutex>, <atomic> and <pthread.h> would take names from old programs,
// many of which say `using namespace std`.
#pragma once

#include "linkage.cuh"

#ifdef _WIN32
struct _RTL_SRWLOCK;
#endif

CUFETCH_BEGIN_DETAIL

#ifdef _WIN32
typedef ::_RTL_SRWLOCK SystemMutex;
extern "C" {
__declspec(dllimport) void __stdcall AcquireSRWLockExclusive(SystemMutex *);
__declspec(dllimport) void __stdcall ReleaseSRWLockExclusive(SystemMutex *);
}
inline void takeMutex(SystemMutex *taken) { AcquireSRWLockExclusive(taken); }
inline void leaveMutex(SystemMutex *held) { ReleaseSRWLockExclusive(held); }
#else
typedef void SystemMutex;
extern "C" {
__attribute__((visibility("default"))) int
cufetchTakeMutex(SystemMutex *) __asm__("pthread_mutex_lock");
__attribute__((visibility("default"))) int
cufetchLeaveMutex(SystemMutex *) __asm__("pthread_mutex_unlock");
}
inline void takeMutex(SystemMutex *taken) { cufetchTakeMutex(taken); }
inline void leaveMutex(SystemMutex *held) { cufetchLeaveMutex(held); }
#endif

class Mutex {
  friend class Lock;
  /// Room for the system's mutex, which is all zeros when it is free.
  unsigned long long words_[8] = {};
};

class Lock {
public:
  explicit Lock(Mutex &taken)
      : held_(reinterpret_cast<SystemMutex *>(taken.words_)) {
    takeMutex(held_);
  }
  Lock(const Lock &) = delete;
  ~Lock() { leaveMutex(held_); }

private:
  SystemMutex *held_;
};

// A thread that observes a word sees all that was written before its announce.
#ifdef __GNUC__
template <class Word> Word observe(const Word &shared) {
  return __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
}
template <class Word> void announce(Word &shared, Word value) {
  __atomic_store_n(&shared, value, __ATOMIC_RELEASE);
}
#else
// On x64, MSVC orders volatile accesses so.
template <class Word> Word observe(const Word &shared) {
  return static_cast<const volatile Word &>(shared);
}
template <class Word> void announce(Word &shared, Word value) {
  static_cast<volatile Word &>(shared) = value;
}
#endif

CUFETCH_END_DETAIL
