// One thread's loads and stores, on the host. The sanitizers catch an access
// that is misaligned or out of range.
// RUN: %sanitized_cxx %s -o %t
// RUN: %t

#include <cufetch/load.cuh>
#include <cufetch/store.cuh>

#include "fenced_bytes.h"

#include <algorithm>
#include <deque>
#include <string>

namespace {

using namespace cufetch;

constexpr int threads = 3;

template <typename T> T filledWith(int byte) {
  T item;
  memset(static_cast<void *>(&item), byte, sizeof item);
  return item;
}

bool isFilledWith(const void *item, size_t size, char byte) {
  const char *bytes = static_cast<const char *>(item);
  return std::all_of(bytes, bytes + size, [=](char b) { return b == byte; });
}

template <typename T, int Items> void copyTile(size_t offset, int valid) {
  const size_t bytes = valid * sizeof(T);
  FencedBytes source(bytes, offset), target(bytes, offset);
  const T *from = reinterpret_cast<const T *>(source.data());
  T *to = reinterpret_cast<T *>(target.data());
  for (int thread = 0; thread < threads; ++thread) {
    T kept[Items], defaulted[Items];
    std::fill_n(kept, Items, filledWith<T>(1));
    loadBlocked(thread, from, defaulted, valid, filledWith<T>(2));
    if (valid == threads * Items) {
      loadBlocked(thread, from, kept);
      storeBlocked(thread, to, kept);
    } else {
      loadBlocked(thread, from, kept, valid);
      storeBlocked(thread, to, kept, valid);
    }
    for (int i = 0, index = thread * Items; i < Items; ++i, ++index)
      if (index < valid) {
        const char *expected = source.data() + index * sizeof(T);
        EXPECT(hasBytes(kept[i], expected) && hasBytes(defaulted[i], expected));
      } else {
        EXPECT(isFilledWith(&kept[i], sizeof(T), 1));
        EXPECT(isFilledWith(&defaulted[i], sizeof(T), 2));
      }
  }
  EXPECT(memcmp(target.data(), source.data(), bytes) == 0);
  EXPECT(target.isFenceIntact());
}

template <typename T, int Items> void checkShape() {
  for (size_t offset = 0; offset < 32; offset += alignof(T))
    for (int valid = 0; valid <= threads * Items; ++valid)
      copyTile<T, Items>(offset, valid);
}

struct Recorder {
  std::string &sizes;
  template <int Size> void piece(int) const {
    sizes += std::to_string(Size) + " ";
  }
};

template <int Bytes> std::string piecesAt(int skew) {
  std::string sizes;
  if (skew == 0)
    detail::visitAligned<Bytes, 1>(Recorder{sizes});
  else
    detail::visitSkewed<Bytes, 1>(skew, Recorder{sizes});
  return sizes;
}

void usesTheWidestPieces() {
  EXPECT(piecesAt<32>(0) == "16 16 ");
  EXPECT(piecesAt<32>(1) == "1 2 4 8 16 1 ");
  EXPECT(piecesAt<32>(8) == "8 16 8 ");
  EXPECT(piecesAt<32>(15) == "1 16 8 4 2 1 ");
  EXPECT(piecesAt<16>(6) == "2 8 4 2 ");
  EXPECT(piecesAt<24>(4) == "4 8 8 4 ");
}

struct Sample {
  Sample() = delete;
  short values[8];
};

template <CacheLoadModifier Load, CacheStoreModifier Store> void copyOneItem() {
  for (size_t offset = 0; offset < 16; offset += alignof(Sample)) {
    FencedBytes source(sizeof(Sample), offset), target(sizeof(Sample), offset);
    Sample *from = reinterpret_cast<Sample *>(source.data());
    EXPECT(hasBytes(threadLoad<Load>(static_cast<const Sample *>(from)),
                    source.data()));
    threadStore<Store>(reinterpret_cast<Sample *>(target.data()),
                       threadLoad<Load>(from));
    EXPECT(hasBytes(*from, target.data()) && target.isFenceIntact());
  }
}

void takesIteratorsAndOtherTypes() {
  std::deque<int> numbers = {1, 2, 3, 4, 5};
  double items[3];
  loadBlocked(1, numbers.begin(), items, 5, -1);
  EXPECT(items[0] == 4 && items[1] == 5 && items[2] == -1);
  storeBlocked(0, numbers.begin(), items, 2);
  threadStore<STORE_DEFAULT>(numbers.begin() + 4,
                             threadLoad<LOAD_DEFAULT>(numbers.begin() + 2));
  EXPECT((numbers == std::deque<int>{4, 5, 3, 4, 3}));

  // The same size is not the same type.
  const int integers[4] = {1, 2, 3, 4};
  float reals[4];
  loadBlocked(0, integers, reals);
  EXPECT(reals[0] == 1 && reals[3] == 4);

  const std::string words[2] = {std::string(40, 'a'), "b"};
  std::string copies[2];
  loadBlocked(0, words, copies);
  EXPECT(copies[0] == words[0] && copies[0].data() != words[0].data());
}

/// Shaped like cuda::aligned_size_t.
template <size_t Alignment> struct AlignedSize {
  static constexpr size_t align = Alignment;
  size_t value;
};

void takesAPromiseOfAlignment() {
  alignas(16) int data[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  int items[4];
  loadBlocked(1, assumeAligned<16>(data), items);
  EXPECT(items[0] == 5 && items[3] == 8);
  // A promise of less than the widest access leaves the rest to be tested.
  loadBlocked(0, assumeAligned<8>(data + 2), items);
  EXPECT(items[0] == 3 && items[3] == 6);
  loadBlocked(1, data, items, AlignedSize<8>{6 * sizeof(int)}, 0);
  EXPECT(items[1] == 6 && items[2] == 0);
  storeBlocked(0, data, items, AlignedSize<8>{2 * sizeof(int)});
  EXPECT(data[1] == 6 && data[2] == 3);
}

} // namespace

int main() {
  checkShape<char, 2>();
  checkShape<char, 3>();
  checkShape<char, 8>();
  checkShape<char, 16>();
  checkShape<char, 32>();
  checkShape<short, 4>();
  checkShape<short, 8>();
  checkShape<float, 6>();
  checkShape<float, 12>();
  checkShape<double, 4>();
  checkShape<uchar3, 4>();
  checkShape<float3, 4>();
  checkShape<uint4, 2>();
  usesTheWidestPieces();
  copyOneItem<LOAD_DEFAULT, STORE_DEFAULT>();
  copyOneItem<LOAD_LDG, STORE_WT>();
  takesIteratorsAndOtherTypes();
  takesAPromiseOfAlignment();
}
