// Makes a project's fixes in memory, until no more can be made. Each round
// passes a second look, and the checks then read its result.

#pragma once

#include "tool/engine/Survey.h"
#include "tool/fix/Revision.h"

namespace clang::tidy::cuda::tool {

/// What the fixes must know of the runtime's copy, if there is to be one.
struct RuntimePlan {
  /// The folder that will most likely hold it.
  std::string Holder;
  /// The new text of the headers that it has now.
  Texts Updated;
};

struct FixedProject {
  /// From the text on disk.
  Revision Edited;
  /// These two have their places in the text on disk. The second are the fixes
  /// that failed a second look, each with why as its only note.
  std::vector<Finding> Fixed, SteppedDown;
  /// Of the edited text.
  Survey Left;
  /// The edits refer to the text of each file that they first changed.
  std::vector<std::shared_ptr<FileStore>> EarlierTexts = {};

  /// A finding of the edited text, with its places but not its edits moved.
  Finding onDisk(Finding One) const;
  /// Makes edits that change no meaning, and so need no second look. The places
  /// in `Left` move with the text, but its fixes' edits do not.
  void touchUp(std::vector<Edit> Edits);
};

/// `First` is the survey of the text on disk.
llvm::Expected<FixedProject> fixProject(Survey First, Surveyor &Reader,
                                        const Options &Opts,
                                        const RuntimePlan &Runtime);

} // namespace clang::tidy::cuda::tool
