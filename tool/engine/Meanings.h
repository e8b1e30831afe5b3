// What the project's text means in one parse, as plain data. The second look
// compares these from before and after a fix.

#pragma once

#include "checks/base/edit/Finding.h"

namespace clang::tidy::cuda {
class Unit;
} // namespace clang::tidy::cuda

namespace clang::tidy::cuda::tool {

/// One name. In a template or a macro, a token may have several.
struct NameMeaning {
  unsigned Offset = 0;
  /// The declaration: an index into `Meanings::Files`, from 1, and an offset.
  /// Both are 0 if it is not the project's.
  unsigned File = 0, Declared = 0;
  /// It means a part of an API that CUDA removed, or has or refers to such a
  /// type.
  bool IsRemoved = false;
  /// It means something of the project's that hides a name of CUDA's.
  bool HidesCuda = false;

  CUDA_TIDY_FIELDS(Offset, File, Declared, IsRemoved, HidesCuda)
};

/// The head of a declaration that is not local, less any body.
struct DeclarationHead {
  unsigned Begin = 0, End = 0;
  std::string Name;

  CUDA_TIDY_FIELDS(Begin, End, Name)
};

struct FileMeanings {
  std::string Path;
  std::vector<NameMeaning> Names = {};
  /// By offset: the value of a `sizeof` or a trait, the types that a call
  /// yields and passes through `...`, or how a static variable comes to be.
  std::vector<std::pair<unsigned, std::string>> Values = {};
  std::vector<DeclarationHead> Heads = {};
  /// From where to where it was not compiled.
  std::vector<std::pair<unsigned, unsigned>> Skipped = {};

  CUDA_TIDY_FIELDS(Path, Names, Values, Heads, Skipped)

  bool skips(unsigned Offset) const {
    return llvm::any_of(Skipped, [&](const auto &Range) {
      return Range.first < Offset && Offset < Range.second;
    });
  }
};

/// A function or variable that the unit defines for others, or needs from them.
struct Symbol {
  Place Where;
  std::string Name, Type;
  bool IsDefined = false;

  CUDA_TIDY_FIELDS(Where, Name, Type, IsDefined)
};

/// A macro that an `#if` of the project tests, as the parse left it.
struct TestedMacro {
  std::string Name;
  bool IsDefined = false;
  std::optional<int64_t> Value = {};

  CUDA_TIDY_FIELDS(Name, IsDefined, Value)
};

struct ParseError {
  std::string Message;
  /// The project's places in it and in its notes, the most telling first.
  std::vector<Place> Places = {};

  CUDA_TIDY_FIELDS(Message, Places)
};

struct Meanings {
  std::vector<FileMeanings> Files;
  std::vector<Symbol> Symbols;
  std::vector<TestedMacro> Macros;
  std::vector<ParseError> Errors;
  /// Device code that calls the host's. nvcc refuses it where it is used.
  std::vector<ParseError> HostCalls;
  /// It includes a header of the toolkit.
  bool UsesToolkit = false;

  CUDA_TIDY_FIELDS(Files, Symbols, Macros, Errors, HostCalls, UsesToolkit)

  const FileMeanings *find(StringRef Path) const {
    const auto Found = llvm::find_if(
        Files, [&](const FileMeanings &One) { return One.Path == Path; });
    return Found == Files.end() ? nullptr : &*Found;
  }
};

/// All but the errors.
Meanings recordMeanings(Unit &Code);

} // namespace clang::tidy::cuda::tool
