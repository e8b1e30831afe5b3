// A build file as statements and words, the same in every build language.
// Nothing is run, so a statement says what may happen and not what does.

#pragma once

#include "checks/base/edit/Finding.h"
#include <deque>

namespace clang::tidy::cuda {

enum class BuildLanguage {
  CMake,
  Make,
  Shell,
  Autoconf,
  /// Meson, `setup.py` and CMake's presets, of which only the strings are read.
  Script,
};

/// By the file's name alone.
std::optional<BuildLanguage> buildLanguageOf(StringRef Path);

/// Stands for each word that Make's `patsubst` or `addprefix` puts in a target.
inline constexpr StringRef PatternVariable = "%";

/// What a command would get as one flag or name, without its quotes.
struct BuildWord {
  StringRef Text;
  unsigned Offset = 0;
  /// It is a variable's bare name, and stands for its value.
  bool IsVariableName = false;

  unsigned end() const { return Offset + Text.size(); }
  /// The variables that it mentions.
  SmallVector<StringRef, 2> variables() const;
  /// It is one variable's value and no more.
  bool isVariable() const;
};

/// The code under one side of a condition.
struct BuildBranch {
  const BuildBranch *Outer = nullptr;
  /// Empty for an `else`.
  StringRef Condition;
  /// The side that is tried before this one.
  const BuildBranch *Earlier = nullptr;
};

/// Null stands for the whole file.
bool encloses(const BuildBranch *Outer, const BuildBranch *Inner);

class BuildFile;

struct BuildStatement {
  enum Role {
    /// These four give `Words` to the variable `Name`, or take them from it. A
    /// removal with no words may take any. One with no name tests the compiler.
    Assignment,
    Addition,
    Loop,
    Removal,
    /// A value for `Name` in one place only: a target's property, a command's
    /// `NAME=value`, or a function's argument.
    Setting,
    /// In CMake, `Name` is the command. Elsewhere that is the first word.
    Command,
    /// Its words are the prerequisites, and `Name` is the targets.
    Rule,
    Include,
  } Kind;
  StringRef Name;
  unsigned Begin = 0, End = 0;
  std::vector<BuildWord> Words = {};
  const BuildFile *File = nullptr;
  const BuildBranch *Branch = nullptr;
  /// For a recipe's command.
  const BuildStatement *OfRule = nullptr;
  /// The variable keeps a value that it has, as with `?=`.
  bool IsDefault = false;
  /// It is in a loop, a function or a macro, or is part of another statement.
  bool IsNested = false;

  bool setsVariable() const { return Kind <= Loop || Kind == Setting; }
};

class BuildFile {
public:
  /// It refers to `Text`.
  BuildFile(std::string Path, StringRef Text, BuildLanguage Language);
  BuildFile(const BuildFile &) = delete;

  const std::string Path;
  const StringRef Text;
  const BuildLanguage Language;
  /// In the order of the text. There are none if there is a `Problem`.
  std::deque<BuildStatement> Statements;
  std::deque<BuildBranch> Branches;
  /// Why it is not understood, as a clause.
  std::optional<Note> Problem;
  /// It says so itself, and no template is in sight.
  bool IsGenerated = false;

  Place place(unsigned Offset) const { return {Path, Offset}; }
  unsigned lineStart(unsigned Offset) const;
  /// After the line's end.
  unsigned nextLine(unsigned Offset) const;
  StringRef lineEnding() const { return Text.detectEOL(); }
  /// The spaces that start the line.
  StringRef indentation(unsigned Offset) const;
};

} // namespace clang::tidy::cuda
