// The one evaluator of `#if`. It reads a unit's conditions as some other
// compiler would, of which only a few macros are known.

#pragma once

#include "checks/base/source/TokenizedFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

namespace clang::tidy::cuda {

/// The value of a token such as `900`, or `0x10u`.
std::optional<int64_t> integerLiteral(StringRef Text);

/// The project's files in one unit, with their macros and includes.
class UnitText {
public:
  /// `IncludedAt` is false for the main file. A file may be added again.
  void add(const TokenizedFile &File, Cursor IncludedAt = {});

  ArrayRef<const TokenizedFile *> files() const { return Files; }
  /// The name's token in each `#define` of it, active or not.
  SmallVector<Cursor, 1> definitions(StringRef Name) const {
    return Definitions.lookup(Name);
  }
  /// The same for each `#define` and `#undef`.
  SmallVector<Cursor, 1> changesOf(StringRef Name) const;
  /// A false one stands for the command line.
  ArrayRef<Cursor> includesOf(const TokenizedFile &File) const {
    const auto Found = Includes.find(&File);
    return Found == Includes.end() ? ArrayRef<Cursor>() : Found->second;
  }
  /// Whether the configuration chooses among its definitions, or has none.
  bool isChosenMacro(StringRef Name) const;
  /// Whether `Holds` for one of `Tokens`, or for a token in any definition of a
  /// macro that they lead to.
  bool anyToken(TokenRange Tokens,
                llvm::function_ref<bool(Cursor)> Holds) const;

private:
  friend class Conditions;
  std::vector<const TokenizedFile *> Files;
  llvm::DenseMap<const TokenizedFile *, SmallVector<Cursor, 1>> Includes;
  llvm::StringMap<SmallVector<Cursor, 1>> Definitions, Undefined;
};

class Conditions {
public:
  /// Empty where it depends on what is not known.
  using Value = std::optional<int64_t>;
  struct Macro {
    Value IsDefined, Expansion;
  };
  using KnownMacros = std::function<std::optional<Macro>(StringRef)>;

  /// One of the project's macros has a value only if it derives from a known
  /// one: any other is a setting that another build may change.
  Conditions(const UnitText &Text, KnownMacros Known)
      : Text(Text), Known(std::move(Known)) {}

  /// The condition of an `#if`, an `#ifdef`, an `#else` or their kin.
  Value of(const Directive &Line);
  /// Whether `At` is compiled, by its branches and the includes that lead to
  /// it.
  Value compiles(Cursor At);

private:
  Value takes(const Branch &Taken);
  Macro lookUp(Cursor Name);
  Macro derive(Cursor Name);
  Value restOfLine(Cursor At, const Directive &Line);
  Value binary(Cursor &At, const Directive &Line, int Lowest);
  Value operand(Cursor &At, const Directive &Line);

  const UnitText &Text;
  KnownMacros Known;
  /// What is being worked out, so that cycles end.
  llvm::StringSet<> OpenMacros;
  llvm::SmallPtrSet<const TokenizedFile *, 8> OpenFiles;
  unsigned Steps = 0, Nesting = 0, KnownUses = 0;
};

} // namespace clang::tidy::cuda
