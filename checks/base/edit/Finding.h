// What a check says, as plain data. These types are the same in the checks, the
// cache, the reports and the editor.

#pragma once

#include "checks/base/edit/Record.h"
#include "checks/base/source/TokenizedFile.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::tidy::cuda {

/// A byte in a file, which is named by its real path.
struct Place {
  std::string File;
  unsigned Offset = 0;

  static Place of(Cursor Token) { return {Token.file().path(), Token->Offset}; }
  bool isValid() const { return !File.empty(); }
  std::string key() const { return File + ":" + std::to_string(Offset); }

  CUDA_TIDY_FIELDS(File, Offset)
  friend bool operator<(const Place &A, const Place &B) {
    return std::tie(A.File, A.Offset) < std::tie(B.File, B.Offset);
  }
  friend bool operator==(const Place &A, const Place &B) {
    return A.Offset == B.Offset && A.File == B.File;
  }
};

/// Replaces `Length` bytes with `Text`.
struct Edit {
  Place Where;
  unsigned Length = 0;
  std::string Text;
  /// The header that the new text includes, if it does.
  std::string Header = {};
  /// It is an include of another kind than the line above, so those of that
  /// kind go first.
  bool StartsBlock = false;

  /// From the start of `First` to the end of `Last`.
  static Edit replace(Cursor First, Cursor Last, const Twine &Text) {
    return {Place::of(First), Last->end() - First->Offset, Text.str()};
  }
  static Edit insert(const TokenizedFile &File, unsigned Offset,
                     const Twine &Text) {
    return {{File.path(), Offset}, 0, Text.str()};
  }
  unsigned end() const { return Where.Offset + Length; }

  CUDA_TIDY_FIELDS(Where, Length, Text, Header, StartsBlock)
  /// Of insertions at one place an `#include` is first, as it must start a
  /// line.
  friend bool operator<(const Edit &A, const Edit &B) {
    const bool IsCodeA = A.Header.empty(), IsCodeB = B.Header.empty();
    return std::tie(A.Where, A.Length, IsCodeA, A.StartsBlock, A.Header,
                    A.Text) < std::tie(B.Where, B.Length, IsCodeB,
                                       B.StartsBlock, B.Header, B.Text);
  }
  friend bool operator==(const Edit &A, const Edit &B) {
    return !(A < B) && !(B < A);
  }
};

/// A header that must be visible at `Use`. Its line is placed once it is known
/// which fixes are made, so that they can share it.
struct IncludeNeed {
  std::string Header;
  Place Use;
  /// None of the program's macros can break it, so it may stand below them.
  bool ToleratesMacros = false;

  CUDA_TIDY_FIELDS(Header, Use, ToleratesMacros)
};

/// A name whose declaration a fix changes, and that other files can see.
struct ChangedName {
  std::string Name;
  /// A file can use it without including its header.
  bool IsLinked = false;

  CUDA_TIDY_FIELDS(Name, IsLinked)
};

/// What must be in sight for a fix to be right. The plugin and the editor see
/// one unit.
enum class FixBasis {
  /// It is right for every unit that reads the text.
  Text,
  /// In a header, another includer may disagree.
  Unit,
  /// One source file holds all of it, and a part alone would break the build.
  WholeSource,
  WholeProject,
};

/// Applied whole or not at all.
struct Fix {
  std::vector<Edit> Edits;
  std::vector<IncludeNeed> Includes = {};
  /// It needs a person's judgement, which the finding's last note explains.
  bool IsUnsafe = false;
  FixBasis Basis = FixBasis::Unit;
  std::vector<ChangedName> Changes = {};

  /// Functions whose calls are meant to select another overload afterwards.
  std::vector<std::string> Reselected = {};
  /// After a `Setback`, the check has a plainer fix to offer.
  bool HasFallback = false;
  /// The code builds without it, so `--port` leaves it if it is unsafe.
  bool IsOptional = false;

  CUDA_TIDY_FIELDS(Edits, Includes, IsUnsafe, Basis, Changes, Reselected,
                   HasFallback, IsOptional)
};

struct Note {
  Place Where;
  std::string Message;

  CUDA_TIDY_FIELDS(Where, Message)
};

/// One kind of fault. The check's page lists it under its name.
struct Violation {
  llvm::StringLiteral Name;
  /// The whole message, with `{0}` and so on for names and numbers.
  const char *Sentence;
};

struct Finding {
  Finding() = default;
  template <class... Values>
  Finding(const Violation &Fault, Place Where, const Values &...Arguments)
      : Kind(Fault.Name), Where(std::move(Where)),
        Message(
            llvm::formatv(/*Validate=*/false, Fault.Sentence, Arguments...)) {}

  /// The driver fills in the check's name.
  std::string Check, Kind;
  Place Where;
  std::string Message;
  std::vector<Note> Notes;
  /// Null if there is none. Findings that share one are fixed together.
  std::shared_ptr<Fix> Repair;
  /// If not empty: where an editor may show it, when `Where` is in a header.
  std::vector<Place> Concerns;
  /// Its fix is the check's second choice.
  bool HasFallenBack = false;
  /// A sentence for the summary, on what its fix costs.
  std::string Remark;
  /// Code that was not compiled, and that stands in the way of a better fix.
  /// The command then parses configurations that compile it, and asks again.
  std::vector<Place> Unread;
  bool IsFixed = false;
  /// A flag's value, such as `sm_35`, may be found both in a command and in the
  /// build file that causes it. Then only the second finding is kept.
  std::string Symptom;
  std::vector<std::string> Causes;

  CUDA_TIDY_FIELDS(Check, Kind, Where, Message, Notes, Repair, Concerns,
                   HasFallenBack)
  auto identity() const { return std::tie(Where, Check, Message); }
  friend bool operator<(const Finding &A, const Finding &B) {
    return A.identity() != B.identity()
               ? A.identity() < B.identity()
               : B.Repair && (!A.Repair || A.Repair->Edits < B.Repair->Edits);
  }
};

} // namespace clang::tidy::cuda
