// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads device memory through the texture cache: TextureRange owns a binding,
// and TextureIterator is the view that kernels take. See docs/loads.md.
#pragma once

#include "detail/iterator/thrust_system.cuh"
#include "detail/iterator/view.cuh"

namespace cufetch {

template <typename T> class TextureRange;

/// A random-access iterator over items that nothing writes while a kernel reads
/// them. Its copies are valid as long as the binding is.
template <typename T, typename Offset = std::ptrdiff_t> class TextureIterator {
public:
  using value_type = typename std::remove_cv<T>::type;
  using difference_type = Offset;
  using reference = value_type;
  using iterator_category = std::random_access_iterator_tag;

  /// Holds the item, which has no address once it is fetched.
  struct pointer {
    value_type item;
    CUFETCH_INLINE const value_type *operator->() const { return &item; }
  };

  CUFETCH_LOCAL TextureIterator() = default;

  /// For code that used CUB's texture iterators: binds `bytes` bytes, and moves
  /// to item `offset`. The binding lasts until UnbindTexture on any one copy.
  template <typename Stored>
  CUFETCH_LOCAL cudaError_t BindTexture(Stored *start, size_t bytes,
                                        size_t offset = 0) {
    // One of CUB's two counted the bytes from `start`, and one from the offset.
    const size_t count = start ? bytes / sizeof(T) : 0;
    const size_t both = count + offset < count ? count : count + offset;
    const cudaError_t error = view_.bind(
        const_cast<const void *>(static_cast<const volatile void *>(start)),
        count ? both : 0, detail::Excess::dropped);
    if (!error)
      view_.advance(static_cast<std::ptrdiff_t>(offset));
    return error;
  }

  /// Does not wait. Kernels that are already launched keep the binding.
  CUFETCH_LOCAL cudaError_t UnbindTexture() {
    view_.unbind();
    return cudaSuccess;
  }

  CUFETCH_INLINE reference operator*() const { return view_.read(); }
  CUFETCH_INLINE pointer operator->() const { return pointer{**this}; }
  CUFETCH_INLINE reference operator[](std::ptrdiff_t distance) const {
    return *(*this + distance);
  }

  CUFETCH_INLINE TextureIterator &operator+=(std::ptrdiff_t distance) {
    view_.advance(distance);
    return *this;
  }
  CUFETCH_INLINE TextureIterator &operator-=(std::ptrdiff_t distance) {
    return *this += -distance;
  }
  CUFETCH_INLINE TextureIterator &operator++() { return *this += 1; }
  CUFETCH_INLINE TextureIterator &operator--() { return *this -= 1; }
  CUFETCH_INLINE TextureIterator operator++(int) { return ++*this - 1; }
  CUFETCH_INLINE TextureIterator operator--(int) { return --*this + 1; }

  friend CUFETCH_INLINE TextureIterator operator+(TextureIterator from,
                                                  std::ptrdiff_t distance) {
    return from += distance;
  }
  friend CUFETCH_INLINE TextureIterator operator+(std::ptrdiff_t distance,
                                                  TextureIterator from) {
    return from += distance;
  }
  friend CUFETCH_INLINE TextureIterator operator-(TextureIterator from,
                                                  std::ptrdiff_t distance) {
    return from -= distance;
  }
  friend CUFETCH_INLINE difference_type
  operator-(const TextureIterator &left, const TextureIterator &right) {
    return static_cast<difference_type>(left.view_.item - right.view_.item);
  }

  friend CUFETCH_INLINE bool operator==(const TextureIterator &left,
                                        const TextureIterator &right) {
    return left.view_.item == right.view_.item;
  }
  friend CUFETCH_INLINE bool operator!=(const TextureIterator &left,
                                        const TextureIterator &right) {
    return !(left == right);
  }
  friend CUFETCH_INLINE bool operator<(const TextureIterator &left,
                                       const TextureIterator &right) {
    return left.view_.item < right.view_.item;
  }
  friend CUFETCH_INLINE bool operator>(const TextureIterator &left,
                                       const TextureIterator &right) {
    return right < left;
  }
  friend CUFETCH_INLINE bool operator<=(const TextureIterator &left,
                                        const TextureIterator &right) {
    return !(right < left);
  }
  friend CUFETCH_INLINE bool operator>=(const TextureIterator &left,
                                        const TextureIterator &right) {
    return !(left < right);
  }

private:
  friend class TextureRange<T>;

  detail::TextureView<value_type> view_;
};

/// Binds `count` items for its own lifetime, and does not own their memory. It
/// may be destroyed as soon as the last kernel that reads it is launched.
template <typename T> class TextureRange {
public:
  CUFETCH_LOCAL TextureRange() = default;
  CUFETCH_LOCAL TextureRange(const T *items, size_t count)
      : status_(view_.bind(items, count, detail::Excess::refused)) {}

  CUFETCH_LOCAL TextureRange(TextureRange &&other) noexcept { swap(other); }
  CUFETCH_LOCAL TextureRange &operator=(TextureRange &&other) noexcept {
    TextureRange(static_cast<TextureRange &&>(other)).swap(*this);
    return *this;
  }
  CUFETCH_LOCAL ~TextureRange() { view_.unbind(); }

  /// After a failure the range is empty, and cudaGetLastError reports one too.
  CUFETCH_LOCAL cudaError_t status() const { return status_; }
  CUFETCH_LOCAL size_t size() const {
    return static_cast<size_t>(view_.end - view_.item);
  }

  CUFETCH_LOCAL TextureIterator<T> begin() const {
    TextureIterator<T> first;
    first.view_ = view_;
    // The binding is not the iterator's to end.
    first.view_.lease.lender = nullptr;
    return first;
  }
  CUFETCH_LOCAL TextureIterator<T> end() const {
    return begin() + static_cast<std::ptrdiff_t>(size());
  }

private:
  CUFETCH_LOCAL void swap(TextureRange &other) noexcept {
    detail::exchange(view_, other.view_);
    detail::exchange(status_, other.status_);
  }

  detail::TextureView<typename std::remove_cv<T>::type> view_;
  cudaError_t status_ = cudaSuccess;
};

} // namespace cufetch
