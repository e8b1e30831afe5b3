#pragma once

#include "llvm/Support/Error.h"
#include <deque>
#include <functional>
#include <sys/types.h>

namespace clang::tidy::cuda::tool {

/// Runs each task in a process of its own, so that a crash costs one task.
class Workers {
public:
  struct Task {
    /// Called in the worker.
    std::function<std::string()> Run;
    /// Called here, with what `Run` returned. It may add tasks.
    std::function<void(llvm::Expected<std::string>)> Receive;
  };

  explicit Workers(unsigned Count) : Count(Count) {}

  void add(Task Added) { Waiting.push_back(std::move(Added)); }
  /// For a task that others wait for.
  void addFirst(Task Added) { Waiting.push_front(std::move(Added)); }
  /// Returns when no task is left.
  void finish();

private:
  struct Worker {
    Task Work;
    pid_t Process;
    int Pipe;
    std::string Output;
  };

  void start(Task Next);
  void collect(Worker Done);

  unsigned Count;
  std::deque<Task> Waiting;
  std::vector<Worker> Running;
};

} // namespace clang::tidy::cuda::tool
