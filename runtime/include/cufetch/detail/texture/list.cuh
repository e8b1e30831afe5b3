// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <vector> would break old programs that say `using namespace std` and have a
// `vector` of their own.
#pragma once

#include "system.cuh"

CUFETCH_BEGIN_DETAIL

template <class Item> class List {
public:
  List() = default;
  List(List &&other) noexcept { *this = static_cast<List &&>(other); }
  List &operator=(List &&other) noexcept {
    delete[] items_;
    items_ = other.items_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
    return *this;
  }
  ~List() { delete[] items_; }

  size_t size() const { return size_; }
  Item *begin() const { return items_; }
  Item *end() const { return items_ + size_; }
  Item &operator[](size_t index) const { return items_[index]; }

  Item &add(Item added) {
    if (size_ == capacity_) {
      Item *const larger = new Item[2 * size_ + 4]();
      for (size_t i = 0; i < size_; ++i)
        larger[i] = items_[i];
      delete[] items_;
      items_ = larger;
      capacity_ = 2 * size_ + 4;
    }
    return items_[size_++] = added;
  }

  /// The last item takes its place.
  void removeAt(size_t index) { items_[index] = items_[--size_]; }

private:
  Item *items_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

CUFETCH_END_DETAIL
