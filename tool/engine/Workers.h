#pragma once

#include "llvm/Support/Error.h"
#include <chrono>
#include <deque>
#include <functional>
#include <sys/types.h>

namespace clang::tidy::cuda::tool {

/// What a task's receiver gets if the task took too long.
class TimedOut : public llvm::ErrorInfo<TimedOut, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;
  static inline char ID;
};

/// Runs each task in a process of its own, so that a crash costs one task.
class Workers {
public:
  struct Task {
    /// Called in the worker.
    std::function<std::string()> Run;
    /// Called here, with what `Run` returned. It may add tasks.
    std::function<void(llvm::Expected<std::string>)> Receive;
    /// What it parses, for a message.
    std::string Subject;
  };

  /// A task is stopped after `Timeout` seconds, unless that is 0.
  Workers(unsigned Count, unsigned Timeout) : Count(Count), Timeout(Timeout) {}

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
    std::chrono::steady_clock::time_point Start =
        std::chrono::steady_clock::now();
    bool IsNamed = false, IsStopped = false;
  };

  void start(Task Next);
  void watch(Worker &One) const;
  void collect(Worker Done);

  unsigned Count;
  std::chrono::seconds Timeout;
  std::deque<Task> Waiting;
  std::vector<Worker> Running;
};

} // namespace clang::tidy::cuda::tool
