// What an edit has broken, from the meanings of the text before and after it.

#pragma once

#include "tool/engine/Meanings.h"
#include "tool/fix/Revision.h"

namespace clang::tidy::cuda::tool {

/// All its places are in the old text.
struct Fault {
  /// A clause, such as "'width' would mean something else".
  Note Why;
  /// Others that have a part in it.
  std::vector<Place> Related = {};
  /// An error that nothing ties to an edit. Others may have hidden it before.
  bool MayBeOld = false;
};

class Comparison {
public:
  /// `Files` has the old text, of which `Fixes` make `Edited`. `Ported` are the
  /// places at which they claim to replace something that CUDA removed.
  Comparison(FileStore &Files, const Revision &Edited,
             ArrayRef<const Fix *> Fixes, const std::set<Place> &Ported);

  /// Of one parse.
  std::vector<Fault> faultsIn(const Meanings &Before, const Meanings &After);
  /// Of the link, given each unit before and after.
  std::vector<Fault>
  faultsAcross(ArrayRef<std::pair<const Meanings *, const Meanings *>> Units);

  /// The start of its line in the old text.
  Place lineOf(Place Old);

private:
  void compareErrors(ArrayRef<ParseError> Before, ArrayRef<ParseError> After);
  void compareNames(const Meanings &Before, const Meanings &After,
                    const FileMeanings &Old, const FileMeanings &New);
  void compareValues(const FileMeanings &Old, const FileMeanings &New);
  StringRef wordAt(const Place &New) const;

  FileStore &Files;
  const Revision &Edited;
  const std::set<Place> &Ported;
  /// What a person has been asked to review: functions whose calls may select
  /// another overload, and lines on which a type may change.
  std::set<StringRef> Reselected;
  std::set<Place> ReviewedLines;
  std::vector<Fault> Faults;
};

} // namespace clang::tidy::cuda::tool
