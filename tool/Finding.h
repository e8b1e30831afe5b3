// A finding of any check, as the tool reports and fixes it.

#ifndef CUDA_TIDY_TOOL_FINDING_H
#define CUDA_TIDY_TOOL_FINDING_H

#include "checks/texture/Facts.h"

namespace clang::tidy::cuda::tool {

using texture::Place;

struct Replacement {
  Place Where;
  unsigned Length = 0;
  std::string Text;

  auto members() { return std::tie(Where, Length, Text); }
  friend bool operator<(const Replacement &A, const Replacement &B) {
    return std::tie(A.Where, A.Length, A.Text) <
           std::tie(B.Where, B.Length, B.Text);
  }
  friend bool operator==(const Replacement &A, const Replacement &B) {
    return !(A < B) && !(B < A);
  }
};

/// Applied whole or not at all.
using Fix = std::vector<Replacement>;

struct Note {
  Place Where;
  std::string Message;
  auto members() { return std::tie(Where, Message); }
};

struct Finding {
  std::string Check;
  Place Where;
  std::string Message;
  std::vector<Note> Notes;
  Fix Edits;
  /// The fix hung on a note: it needs a person's judgement.
  bool IsUnsafe = false;
  /// Its fix is part of the project's texture rewrite, not in `Edits`.
  bool IsInRewrite = false;
  bool IsFixed = false;
  /// If it is in the rewrite: its key in `Survey::RewriteParts`.
  unsigned RewritePart = 0;

  bool hasFix() const { return IsInRewrite || !Edits.empty(); }
  auto members() {
    return std::tie(Check, Where, Message, Notes, Edits, IsUnsafe);
  }
};

} // namespace clang::tidy::cuda::tool

#endif
