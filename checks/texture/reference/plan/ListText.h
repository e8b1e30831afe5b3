// The text that adds items to a list, in the layout that the list has.

#pragma once

#include "checks/base/edit/Finding.h"

namespace clang::tidy::cuda::texture {

struct ListItem {
  std::string Text;
  /// An `#if` line; empty for an item that is always there.
  std::string Condition;

  friend bool operator==(const ListItem &A, const ListItem &B) {
    return A.Text == B.Text && A.Condition == B.Condition;
  }
};

/// Whether no item follows this `(` or `,`.
bool isEmptyList(Cursor Mark);
/// Puts them first in the list. If that is empty, the last must be there
/// whenever another is.
Edit prependItems(Cursor Mark, ArrayRef<ListItem> Items);
/// With the blanks on one side of it.
Edit removeWord(Cursor Word);
/// Puts them last in the class that `Brace` closes.
Edit appendMembers(Cursor Brace, ArrayRef<ListItem> Items);

} // namespace clang::tidy::cuda::texture
