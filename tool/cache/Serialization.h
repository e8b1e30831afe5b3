// Bytes for records that list their fields in `members()`. Only the program
// that wrote them reads them.

#ifndef CUDA_TIDY_TOOL_CACHE_SERIALIZATION_H
#define CUDA_TIDY_TOOL_CACHE_SERIALIZATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <tuple>
#include <vector>

namespace clang::tidy::cuda::tool {

class RecordWriter {
public:
  explicit RecordWriter(llvm::raw_ostream &Out) : Out(Out) {}

  void write(std::string &Text) {
    llvm::encodeULEB128(Text.size(), Out);
    Out << Text;
  }
  template <class Item> void write(std::vector<Item> &Items) {
    llvm::encodeULEB128(Items.size(), Out);
    for (Item &One : Items)
      write(One);
  }
  template <class Item> void write(std::optional<Item> &Maybe) {
    llvm::encodeULEB128(Maybe.has_value(), Out);
    if (Maybe)
      write(*Maybe);
  }
  template <class First, class Second>
  void write(std::pair<First, Second> &Pair) {
    write(Pair.first);
    write(Pair.second);
  }
  template <class Record> void write(Record &One) {
    if constexpr (std::is_class_v<Record>)
      std::apply([&](auto &...Field) { (write(Field), ...); }, One.members());
    else
      llvm::encodeULEB128(static_cast<uint64_t>(One), Out);
  }

private:
  llvm::raw_ostream &Out;
};

/// Each `read` returns whether the bytes held a whole value.
class RecordReader {
public:
  explicit RecordReader(llvm::StringRef Bytes) : Rest(Bytes) {}

  bool isAtEnd() const { return Rest.empty(); }

  bool read(std::string &Text) {
    size_t Size = 0;
    if (!read(Size) || Size > Rest.size())
      return false;
    Text = Rest.take_front(Size).str();
    Rest = Rest.drop_front(Size);
    return true;
  }
  template <class Item> bool read(std::vector<Item> &Items) {
    size_t Count = 0;
    if (!read(Count))
      return false;
    for (; Count > 0; --Count)
      if (!read(Items.emplace_back()))
        return false;
    return true;
  }
  template <class Item> bool read(std::optional<Item> &Maybe) {
    bool IsSet = false;
    return read(IsSet) && (!IsSet || read(Maybe.emplace()));
  }
  template <class First, class Second>
  bool read(std::pair<First, Second> &Pair) {
    return read(Pair.first) && read(Pair.second);
  }
  template <class Record> bool read(Record &One) {
    if constexpr (std::is_class_v<Record>) {
      return std::apply([&](auto &...Field) { return (read(Field) && ...); },
                        One.members());
    } else {
      unsigned Length = 0;
      const char *Problem = nullptr;
      One = static_cast<Record>(llvm::decodeULEB128(
          Rest.bytes_begin(), &Length, Rest.bytes_end(), &Problem));
      Rest = Rest.substr(Length);
      return !Problem;
    }
  }

private:
  llvm::StringRef Rest;
};

template <class Record> std::string serialize(Record &One) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  RecordWriter(Out).write(One);
  return Bytes;
}

template <class Record>
std::optional<Record> deserialize(llvm::StringRef Bytes) {
  RecordReader Reader(Bytes);
  Record One;
  if (!Reader.read(One) || !Reader.isAtEnd())
    return std::nullopt;
  return One;
}

} // namespace clang::tidy::cuda::tool

#endif
