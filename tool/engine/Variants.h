// The other sides of a unit's `#if`s. A variant pins some macros, by making the
// project's conditions on them constant. System headers are read as they are.

#pragma once

#include "tool/engine/Meanings.h"
#include "tool/engine/Parse.h"
#include <set>

namespace clang::tidy::cuda::tool {

struct Variant {
  /// No value stands for a macro that is not defined.
  std::map<std::string, std::optional<int64_t>> Pins;
  /// The `#` of each condition that becomes constant, in the old text.
  std::map<Place, bool> Outcomes;

  /// No toolkit that lacks references compiles it.
  bool isForOldToolkit() const;
  /// Such as "-DFAST=1 -UDEBUG".
  std::string describe() const;
  /// Makes `Task` read the variant of its text. `Files` has the old text, from
  /// whose places `OffsetNow` leads to the task's.
  void applyTo(Parse &Task, FileStore &Files,
               llvm::function_ref<unsigned(const Place &)> OffsetNow) const;
  /// The same for the `#if`s that an edit has added. `Parsed` has the macros.
  void applyToNewLines(Parse &Task, const Meanings &Parsed,
                       llvm::function_ref<bool(const Place &)> IsNew) const;
};

/// Finds the variants of one source that reach the code which matters.
class VariantFinder {
public:
  /// Whether the tokens from the first up to the second do.
  using Test = std::function<bool(Cursor, Cursor)>;
  /// Which sides of an `#if` that holds such code are wanted.
  enum Reach { OwnSide, AllSides };

  VariantFinder(FileStore &Files, Test Matters, Reach Sides)
      : Files(Files), Matters(std::move(Matters)), Sides(Sides) {}

  /// Each side may cost a parse of the whole source. Past this many, `next`
  /// gives up.
  static constexpr size_t MostSides = 250;
  bool isOverLimit() const { return IsOverLimit; }

  /// Call it for each parse of the source, before `next` for any of them.
  void note(const Meanings &Parsed);
  /// Variants of `From`, of which `Parsed` is the parse, for the sides that it
  /// comes to and that no parse has taken. One may be meant for several sides
  /// and miss some, so ask again until there are none.
  std::vector<Variant> next(const Variant &From, const Meanings &Parsed,
                            const Job &Work);

private:
  FileStore &Files;
  Test Matters;
  Reach Sides;
  /// The `#` that opens each branch that is dealt with; or the `#endif`, for
  /// the side on which no branch is taken.
  std::set<Place> Taken;
  size_t Given = 0;
  bool IsOverLimit = false;
};

} // namespace clang::tidy::cuda::tool
