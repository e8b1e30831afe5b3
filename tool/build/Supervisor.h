// Runs a build from a process of its own, which outlives us if we are killed:
// it then ends the build, children included, and cleans up.

#pragma once

#include "clang/Basic/LLVM.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <sys/types.h>

namespace clang::tidy::cuda::tool {

/// There is one at a time.
class Supervisor {
public:
  /// `Work` runs in the new process. It calls `Answer` once, which returns when
  /// the supervisor is no longer needed, and may then clean up.
  using Task =
      llvm::function_ref<void(llvm::function_ref<void(StringRef)> Answer)>;
  static Expected<std::unique_ptr<Supervisor>> start(Task Work);

  Supervisor(const Supervisor &) = delete;
  /// Waits until it has cleaned up. So does a signal that ends us.
  ~Supervisor();

  std::string Answer;

private:
  Supervisor() = default;
};

struct ShellCommand {
  std::string Text;
  /// The file that takes its output.
  std::string Log;
  /// It is ended once it prints nothing for this many seconds, unless that is
  /// 0.
  unsigned Patience = 0;
  /// Runs in its process first, and returns why it must not start, if so.
  llvm::function_ref<std::string()> Prepare = nullptr;
  /// Is told of each change that `waitpid` reports. An error ends the command.
  llvm::function_ref<llvm::Error(pid_t, int Status)> Watch = nullptr;
};

/// For a supervisor's task. Returns the exit code, once no process is left.
Expected<int> runCommand(const ShellCommand &Command);

} // namespace clang::tidy::cuda::tool
