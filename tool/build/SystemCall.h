// A build's processes, stopped at the system calls that we ask about. Unlike a
// wrapper on the PATH, this sees a compiler however the build names it.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <array>
#include <string>
#include <sys/types.h>
#include <vector>

namespace clang::tidy::cuda::tool {

/// Makes this process, and all that it starts, stop for its parent before each
/// of these calls. Returns false, with `errno`, if the system forbids that.
bool submitToTracing(ArrayRef<long> Calls);

/// One that a stopped thread is about to make.
class SystemCall {
public:
  /// Deals with a stop that `waitpid` has told of, and lets the thread go on
  /// unless `Visit` fails.
  static llvm::Error
  resume(pid_t Thread, int Status,
         llvm::function_ref<llvm::Error(SystemCall &)> Visit);

  const pid_t Thread;
  long Number = -1;
  std::array<uint64_t, 6> Arguments{};

  uint64_t wordAt(uint64_t Address) const;
  std::string textAt(uint64_t Address) const;
  /// A list such as `argv`.
  std::vector<std::string> textsAt(uint64_t Address) const;
  /// The folder that a descriptor, or `AT_FDCWD`, stands for.
  std::string folder(int Descriptor) const;

  void setArgument(unsigned Index, uint64_t Value) const;
  void setText(unsigned Index, StringRef Text) const;

private:
  explicit SystemCall(pid_t Thread) : Thread(Thread) {}

  uint64_t StackPointer = 0;
};

/// A field of `/proc/PID/status`, such as `PPid`; 0 if the process is gone.
pid_t relativeOf(pid_t Process, StringRef Field);

} // namespace clang::tidy::cuda::tool
