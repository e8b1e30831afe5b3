// A project's edited text, and the way between its places and the old ones.

#pragma once

#include "checks/base/edit/ChangeSet.h"
#include "tool/engine/Parse.h"

namespace clang::tidy::cuda::tool {

class Revision {
public:
  Revision() = default;
  explicit Revision(std::vector<FileChange> Changes);

  /// Adds the edits of `Later`, whose old text is this one's new text.
  void append(const Revision &Later);

  std::vector<FileChange> changes() const;
  /// The new text of each edited file.
  const Texts &texts() const { return After; }
  ArrayRef<Edit> editsOf(const std::string &File) const;

  /// Where an old place is now, after all that is inserted there.
  Place forward(Place Old) const;
  /// Where a new place was; for new text, where its edit is.
  Place backward(Place New) const;
  bool isNewText(const Place &New) const;

private:
  struct EditedFile {
    FileChange Change;
    /// Where each edit's text starts in the new text.
    std::vector<unsigned> Starts;
  };

  void set(FileChange Change);
  /// The last edit that starts at or before `New`, and where it starts.
  std::pair<const Edit *, unsigned> editBefore(const Place &New) const;

  std::map<std::string, EditedFile> Files;
  Texts After;
};

} // namespace clang::tidy::cuda::tool
