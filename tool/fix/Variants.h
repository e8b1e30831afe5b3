// The other sides of a unit's `#if`s. A variant pins some macros, by making the
// project's conditions on them constant. System headers are read as they are.

#pragma once

#include "tool/fix/Relevance.h"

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
  /// Makes `Task` read the variant of the text as `Edited`. `Files` has the
  /// old text.
  void applyTo(Parse &Task, const Revision &Edited, FileStore &Files) const;
};

/// Finds the variants of one source that reach each side of the `#if`s on which
/// an edit may bear.
class VariantFinder {
public:
  VariantFinder(FileStore &Files, const Relevance &Edits)
      : Files(Files), Edits(Edits) {}

  /// Call it for each parse of the source, before `next` for any of them.
  void note(const Meanings &Parsed);
  /// Variants of `From`, of which `Parsed` is the parse, for the sides that it
  /// comes to and that no parse has taken.
  std::vector<Variant> next(const Variant &From, const Meanings &Parsed,
                            const Job &Work);

private:
  FileStore &Files;
  const Relevance &Edits;
  /// The `#` that opens each branch that is dealt with; or the `#endif`, for
  /// the side on which no branch is taken.
  std::set<Place> Taken;
};

} // namespace clang::tidy::cuda::tool
