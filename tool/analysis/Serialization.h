// JSON for records that list their fields in `members()`.

#ifndef CUDA_TIDY_TOOL_ANALYSIS_SERIALIZATION_H
#define CUDA_TIDY_TOOL_ANALYSIS_SERIALIZATION_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace clang::tidy::cuda::tool {

class JsonWriter {
public:
  explicit JsonWriter(llvm::raw_ostream &Out) : Json(Out) {}

  /// Sources need not be UTF-8, so other text goes as `[hex]`.
  void write(std::string &Text) {
    if (llvm::json::isUTF8(Text))
      Json.value(llvm::StringRef(Text));
    else
      Json.array([&] { Json.value(llvm::toHex(Text)); });
  }
  template <class Item> void write(std::vector<Item> &Items) {
    Json.array([&] {
      for (Item &One : Items)
        write(One);
    });
  }
  template <class Item> void write(std::optional<Item> &Maybe) {
    Maybe ? write(*Maybe) : Json.value(nullptr);
  }
  template <class First, class Second>
  void write(std::pair<First, Second> &Pair) {
    writeAll(std::tie(Pair.first, Pair.second));
  }
  template <class Record> void write(Record &One) {
    if constexpr (std::is_class_v<Record>)
      writeAll(One.members());
    else
      Json.value(static_cast<uint64_t>(One));
  }

private:
  template <class... Fields> void writeAll(std::tuple<Fields &...> All) {
    Json.array(
        [&] { std::apply([&](auto &...Field) { (write(Field), ...); }, All); });
  }

  llvm::json::OStream Json;
};

/// Each `read` returns whether the value had the right shape.
struct JsonReader {
  using Value = llvm::json::Value;

  static bool read(const Value &From, std::string &Text) {
    if (const std::optional<llvm::StringRef> Plain = From.getAsString()) {
      Text = Plain->str();
      return true;
    }
    std::string Hex;
    return readAll(From, std::tie(Hex)) && llvm::tryGetFromHex(Hex, Text);
  }
  template <class Item>
  static bool read(const Value &From, std::vector<Item> &Items) {
    const llvm::json::Array *List = From.getAsArray();
    return List && llvm::all_of(*List, [&](const Value &One) {
             return read(One, Items.emplace_back());
           });
  }
  template <class Item>
  static bool read(const Value &From, std::optional<Item> &Maybe) {
    return From.getAsNull() || read(From, Maybe.emplace());
  }
  template <class First, class Second>
  static bool read(const Value &From, std::pair<First, Second> &Pair) {
    return readAll(From, std::tie(Pair.first, Pair.second));
  }
  template <class Record> static bool read(const Value &From, Record &One) {
    if constexpr (std::is_class_v<Record>) {
      return readAll(From, One.members());
    } else {
      const std::optional<uint64_t> Number = From.getAsUINT64();
      One = static_cast<Record>(Number.value_or(0));
      return Number.has_value();
    }
  }

private:
  template <class... Fields>
  static bool readAll(const Value &From, std::tuple<Fields &...> All) {
    const llvm::json::Array *List = From.getAsArray();
    size_t Index = 0;
    return List && List->size() == sizeof...(Fields) &&
           std::apply(
               [&](auto &...Field) {
                 return (read((*List)[Index++], Field) && ...);
               },
               All);
  }
};

} // namespace clang::tidy::cuda::tool

#endif
