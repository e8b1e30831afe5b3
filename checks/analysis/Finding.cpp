#include "checks/analysis/Finding.h"
#include "clang/Basic/SourceManager.h"

namespace clang::tidy::cuda::analysis {
namespace {

bool isSameEdit(const FixItHint &A, const FixItHint &B) {
  return A.RemoveRange.getAsRange() == B.RemoveRange.getAsRange() &&
         A.CodeToInsert == B.CodeToInsert;
}

} // namespace

void Fix::replace(CharSourceRange Characters, const Twine &Text) {
  const SourceManager &SM = Context->getSourceManager();
  if (Characters.isInvalid() || !Characters.getBegin().isFileID() ||
      !SM.isWrittenInSameFile(Characters.getBegin(), Characters.getEnd()) ||
      Characters.getEnd() < Characters.getBegin() ||
      SM.isInSystemHeader(Characters.getBegin())) {
    abandon();
    return;
  }
  const FixItHint Edit = FixItHint::CreateReplacement(Characters, Text.str());
  if (llvm::none_of(Edits, [&](const FixItHint &Earlier) {
        return isSameEdit(Earlier, Edit);
      }))
    Edits.push_back(Edit);
}

void Fix::replace(SourceRange Tokens, const Twine &Text) {
  replace(writtenRange(Tokens, *Context), Text);
}

void Fix::insertBefore(SourceRange Tokens, const Twine &Text) {
  const SourceLocation At = writtenRange(Tokens, *Context).getBegin();
  replace(CharSourceRange::getCharRange(At, At), Text);
}

void Fix::insertAfter(SourceRange Tokens, const Twine &Text) {
  const SourceLocation At = writtenRange(Tokens, *Context).getEnd();
  replace(CharSourceRange::getCharRange(At, At), Text);
}

void Fix::removeUpTo(SourceRange From, SourceRange Until) {
  replace(
      CharSourceRange::getCharRange(writtenRange(From, *Context).getBegin(),
                                    writtenRange(Until, *Context).getBegin()),
      "");
}

void Fix::removeAfter(SourceRange Kept, SourceRange Last) {
  replace(CharSourceRange::getCharRange(writtenRange(Kept, *Context).getEnd(),
                                        writtenRange(Last, *Context).getEnd()),
          "");
}

void Fix::append(const Fix &Other) {
  for (const FixItHint &Edit : Other.Edits)
    replace(Edit.RemoveRange, Edit.CodeToInsert);
  llvm::append_range(Includes, Other.Includes);
  IsAbandoned |= Other.IsAbandoned;
}

bool Fix::hasSameEdits(const Fix &Other) const {
  return IsAbandoned == Other.IsAbandoned &&
         llvm::equal(Edits, Other.Edits, isSameEdit);
}

} // namespace clang::tidy::cuda::analysis
