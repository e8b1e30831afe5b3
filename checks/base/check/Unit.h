// One parse, as the checks see it and report on it.

#pragma once

#include "checks/base/edit/FixBuilder.h"
#include "checks/base/edit/IncludePlacer.h"
#include "checks/base/edit/NoLint.h"
#include "checks/base/flow/Program.h"
#include "checks/base/source/IncludeGraph.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/MapVector.h"

namespace clang::tidy::cuda {

class Check;

/// All that is kept of a parse.
struct UnitRecord {
  std::string MainFile;
  std::vector<ParsedFile> Files;
  SearchPath Folders;
  /// Each check's name, and its facts as bytes.
  std::vector<std::pair<std::string, std::string>> Facts;

  CUDA_TIDY_FIELDS(MainFile, Files, Folders, Facts)
};

/// A finding while a check writes it, in the AST's locations.
struct Draft {
  template <class... Values>
  Draft(Program &Code, const Violation &Fault, SourceLocation Loc,
        const Values &...Arguments)
      : Loc(Loc), Found(Fault, Code.Places.reported(Loc), Arguments...),
        Repair(Code.Places), Places(&Code.Places) {}

  void note(SourceLocation At, const Twine &Text) {
    Found.Notes.push_back({Places->reported(At), Text.str()});
  }
  /// Hangs the fix on a note, as it needs a person's judgement.
  void suggest(SourceLocation At, const Twine &Text) {
    Suggestion = Note{Places->reported(At), Text.str()};
  }
  Finding finish() const;

  SourceLocation Loc;
  Finding Found;
  FixBuilder Repair;
  std::optional<Note> Suggestion;
  /// Found in a template's own text, and so true of every instantiation.
  bool IsInTemplate = false;

private:
  Locator *Places;
};

class Unit : public Program {
public:
  /// Call it when the parse has ended.
  Unit(ASTContext &Context, const Preprocessor &PP, ParseNotes Taken,
       const ClangTidyOptions &Options, bool IsInEditor = false);

  const bool IsInEditor;
  /// The unit's files, and the facts of the checks that have run.
  UnitRecord Record;
  /// Adds the check's facts to `Record`, if it supports the language.
  void run(Check &Runner);

  /// Each place is reported once, however often it is instantiated. A
  /// template's own finding stands for its instantiations. Where only they find
  /// something, the fix is kept if they agree on it.
  void report(Draft Found);
  /// What the running check has reported, less what NOLINT hides.
  std::vector<Finding> takeFindings();

  /// Whether NOLINT hides the running check there, or in a macro on the way.
  bool isSilenced(SourceLocation Loc);
  /// Whether the fix of a finding there is made whenever this run's others are:
  /// no filter hides it, and no editor picks one alone.
  bool isFixedWithOthers(const Place &Where) const;

private:
  void describeFiles();

  const ClangTidyOptions &Options;
  StringRef Running;
  NoLintComments Comments;
  llvm::MapVector<std::pair<SourceLocation, SourceLocation>, Draft> Drafts;
};

bool passesHeaderFilter(const ClangTidyOptions &Options, StringRef Header);

} // namespace clang::tidy::cuda
