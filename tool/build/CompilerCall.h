// What one call of a compiler reads and writes.

#pragma once

#include "clang/Basic/LLVM.h"
#include <optional>
#include <string>
#include <vector>

namespace clang::tidy::cuda::tool {

struct CompilerCall {
  /// Nothing if `Program`, an absolute path, is no compiler.
  static std::optional<CompilerCall> read(const std::string &Program,
                                          std::vector<std::string> Arguments,
                                          const std::string &Folder);

  /// From the compiler on, with response files read in.
  std::vector<std::string> Arguments;
  std::string Folder;
  enum { Preprocesses, Compiles, Links } Stage = Links;
  /// These are real paths. `Objects` has the archives that `-l` names too.
  std::vector<std::string> Sources = {}, Objects = {}, Outputs = {};
  /// Where it lists the headers for Make, if anywhere.
  std::string DependencyFile = {};

  /// Adds the flags and the search folders that the compiler takes from there.
  void readEnvironment(ArrayRef<std::string> Variables);

  bool has(ArrayRef<StringRef> Flags) const;
  bool isNvcc() const;
  bool isCCompiler() const;
  /// A configure step tries the compiler out, and needs the true answer.
  bool isProbe() const;
};

} // namespace clang::tidy::cuda::tool
