// What the checks need from the preprocessor. An editor compiles the directives
// at the top of a file once, as its preamble, and gives no callbacks for them;
// so the notes on that parse travel in the preamble itself.

#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

struct ParseNotes {
  /// The project's files, each time that one is entered.
  std::vector<FileID> Files;
  /// The inactive branches of all files.
  std::vector<SourceRange> Skipped;
  bool HasErrors = false;
  /// The code that has the errors is out of the AST, and among `Skipped`.
  bool AreErrorsSkipped = false;
};

/// Call it before the parse, which then fills the result.
std::shared_ptr<ParseNotes> takeNotes(Preprocessor &PP);

/// Call these after the parse: of a preamble before it is written, and of a
/// unit, to add the notes of its preamble.
void storeInPreamble(ParseNotes &Notes, Preprocessor &PP);
void completeNotes(ParseNotes &Notes, const Preprocessor &PP);

/// After an edit at the top of a file, clangd first parses with the old
/// preamble and a patch, and then again with a new preamble.
bool hasStalePreamble(const Preprocessor &PP);

/// Where the program first defines a macro for which `Matches` holds, and then
/// each `#include` that leads there.
SmallVector<SourceLocation>
firstDefinition(const Preprocessor &PP,
                llvm::function_ref<bool(StringRef)> Matches);

/// The `#include` that entered `File`; invalid for the main file.
SourceLocation includeLocation(FileID File, const SourceManager &SM);

} // namespace clang::tidy::cuda
