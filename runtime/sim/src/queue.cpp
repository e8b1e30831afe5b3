// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "queue.h"

#include <algorithm>
#include <utility>

namespace cufetch::sim {
namespace {

/// Bounds the memory of a program that never waits.
constexpr size_t longestBacklog = 1 << 14;

bool isOver(const WorkPointer &work) { return !work || work->isDone; }

} // namespace

void complete(const WorkPointer &work) {
  std::vector<WorkPointer> path = {work};
  while (!path.empty()) {
    const WorkPointer next = path.back();
    if (isOver(next)) {
      path.pop_back();
    } else if (!next->predecessors.empty()) {
      path.push_back(std::move(next->predecessors.back()));
      next->predecessors.pop_back();
    } else {
      if (const auto action = std::exchange(next->action, nullptr))
        action();
      next->isDone = true;
      next->end = std::chrono::steady_clock::now();
    }
  }
}

bool poll(const WorkPointer &work) {
  if (!isOver(work) && std::exchange(work->wasPolled, true))
    complete(work);
  return isOver(work);
}

Stream &Queue::addStream(unsigned flags) {
  streams_.remove_if([](const Stream &stream) {
    return stream.isDestroyed && isOver(stream.last);
  });
  return streams_.emplace_back(Stream{legacy_.device, flags, false, nullptr});
}

Stream *Queue::findStream(const void *address) {
  for (Stream &stream : streams_)
    if (&stream == address && !stream.isDestroyed)
      return &stream;
  return nullptr;
}

WorkPointer Queue::push(Stream &stream, std::function<void()> action,
                        const WorkPointer &after) {
  std::vector<WorkPointer> predecessors = {stream.last, barrier_, after};
  if (!(stream.flags & cudaStreamNonBlocking))
    predecessors.push_back(legacy_.last);
  if (&stream == &legacy_)
    for (const Stream &other : streams_)
      if (!(other.flags & cudaStreamNonBlocking))
        predecessors.push_back(other.last);
  return stream.last = add(std::move(action), std::move(predecessors));
}

WorkPointer Queue::fence() {
  std::vector<WorkPointer> predecessors = {legacy_.last, barrier_};
  for (const Stream &stream : streams_)
    predecessors.push_back(stream.last);
  return add(nullptr, std::move(predecessors));
}

void Queue::precedeLaterWork(const WorkPointer &work) {
  barrier_ = add(nullptr, {barrier_, work});
}

WorkPointer Queue::add(std::function<void()> action,
                       std::vector<WorkPointer> predecessors) {
  static unsigned long long serial = 0;
  predecessors.erase(
      std::remove_if(predecessors.begin(), predecessors.end(), isOver),
      predecessors.end());
  std::sort(predecessors.begin(), predecessors.end(),
            [](const WorkPointer &left, const WorkPointer &right) {
              return left->serial < right->serial;
            });
  auto work = std::make_shared<Work>();
  work->action = std::move(action);
  work->predecessors = std::move(predecessors);
  work->serial = ++serial;

  while (!backlog_.empty() &&
         (backlog_.size() >= longestBacklog || backlog_.front()->isDone)) {
    complete(backlog_.front());
    backlog_.pop_front();
  }
  backlog_.push_back(work);
  return work;
}

} // namespace cufetch::sim
