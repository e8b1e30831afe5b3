// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Queued work runs as late as it may and, where the order is free, newest
// first. A missing dependency then shows on every run.
#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

namespace cufetch::sim {

struct Work;
using WorkPointer = std::shared_ptr<Work>;

struct Work {
  std::function<void()> action;
  std::vector<WorkPointer> predecessors;
  unsigned long long serial = 0;
  bool isDone = false, wasPolled = false;
  std::chrono::steady_clock::time_point end;
};

/// Runs `work`, which may be null, and only what must precede it.
void complete(const WorkPointer &work);

/// Whether `work` is done. The first poll says no and the second runs it, so
/// that a loop which polls comes to an end.
bool poll(const WorkPointer &work);

struct Stream {
  int device = 0;
  unsigned flags = 0;
  bool isDestroyed = false;
  WorkPointer last;
};

/// The streams of one device.
class Queue {
public:
  explicit Queue(int device) { legacy_.device = device; }

  Stream &legacyStream() { return legacy_; }
  Stream &addStream(unsigned flags);
  /// The live stream at `address`, or null.
  Stream *findStream(const void *address);

  WorkPointer push(Stream &stream, std::function<void()> action,
                   const WorkPointer &after = nullptr);
  /// Work that follows everything queued so far.
  WorkPointer fence();
  /// Makes everything queued from now on follow `work`.
  void precedeLaterWork(const WorkPointer &work);
  void drain() { complete(fence()); }

private:
  WorkPointer add(std::function<void()> action,
                  std::vector<WorkPointer> predecessors);

  Stream legacy_;
  std::list<Stream> streams_;
  WorkPointer barrier_;
  std::deque<WorkPointer> backlog_;
};

} // namespace cufetch::sim
