// Plain data that passes between processes and through the cache. Only the
// program that wrote the bytes reads them.

#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
/// Makes a struct a record, by listing its fields.
#define CUDA_TIDY_FIELDS(...)                                                  \
  static constexpr const char *FieldNames = #__VA_ARGS__;                      \
  auto members() { return std::tie(__VA_ARGS__); }

namespace clang::tidy::cuda {

template <class Type, template <class...> class Template>
inline constexpr bool IsA = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool IsA<Template<Arguments...>, Template> = true;
template <class Type>
inline constexpr bool IsOptional =
    IsA<Type, std::optional> || IsA<Type, std::shared_ptr>;

template <class Record> auto fieldsOf(Record &One) {
  if constexpr (IsA<Record, std::pair>)
    return std::tie(One.first, One.second);
  else
    return One.members();
}

template <class Value> void writeRecord(Value &One, llvm::raw_ostream &Out) {
  if constexpr (std::is_same_v<Value, std::string>) {
    llvm::encodeULEB128(One.size(), Out);
    Out << One;
  } else if constexpr (IsA<Value, std::vector>) {
    llvm::encodeULEB128(One.size(), Out);
    for (auto &Item : One)
      writeRecord(Item, Out);
  } else if constexpr (IsOptional<Value>) {
    llvm::encodeULEB128(bool(One), Out);
    if (One)
      writeRecord(*One, Out);
  } else if constexpr (std::is_class_v<Value>) {
    std::apply([&](auto &...Field) { (writeRecord(Field, Out), ...); },
               fieldsOf(One));
  } else {
    llvm::encodeULEB128(static_cast<uint64_t>(One), Out);
  }
}

/// For debugging.
template <class Value> llvm::json::Value recordAsJson(Value &One) {
  if constexpr (std::is_same_v<Value, std::string>) {
    return llvm::json::isUTF8(One) ? One : llvm::json::fixUTF8(One);
  } else if constexpr (IsA<Value, std::vector>) {
    return llvm::json::Array(
        llvm::map_range(One, recordAsJson<typename Value::value_type>));
  } else if constexpr (IsOptional<Value>) {
    return One ? recordAsJson(*One) : nullptr;
  } else if constexpr (IsA<Value, std::pair>) {
    return {recordAsJson(One.first), recordAsJson(One.second)};
  } else if constexpr (std::is_class_v<Value>) {
    llvm::json::Object Fields;
    auto Name = llvm::split(Value::FieldNames, ", ").begin();
    std::apply(
        [&](auto &...Field) {
          ((Fields[*Name] = recordAsJson(Field), ++Name), ...);
        },
        One.members());
    return Fields;
  } else {
    return static_cast<uint64_t>(One);
  }
}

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
  template <class Item> bool read(std::shared_ptr<Item> &Maybe) {
    bool IsSet = false;
    return read(IsSet) && (!IsSet || read(*(Maybe = std::make_shared<Item>())));
  }
  template <class Record> bool read(Record &One) {
    if constexpr (std::is_class_v<Record>) {
      return std::apply([&](auto &...Field) { return (read(Field) && ...); },
                        fieldsOf(One));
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

/// Records keep their sets as sorted lists.
template <class Item> void sortAndUnique(std::vector<Item> &Items) {
  llvm::sort(Items);
  Items.erase(llvm::unique(Items), Items.end());
}

template <class Record> std::string serialize(Record &One) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  writeRecord(One, Out);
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

} // namespace clang::tidy::cuda
