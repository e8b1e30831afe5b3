// Works out a build file's conditions on the toolkit's version.

#pragma once

#include "checks/base/build/BuildFile.h"

namespace clang::tidy::cuda {

/// Whether a condition holds, or a statement is in effect.
enum class Certainty {
  Never,
  /// It depends on the toolkit, in a way that is not understood.
  ByToolkit,
  /// It depends on something else, such as an option.
  Sometimes,
  Always,
};

/// Gives the text of a variable's value if it has one only, and else nothing.
using VariableText = llvm::function_ref<StringRef(StringRef Name)>;

/// Whether one of the branch's conditions is about the toolkit.
bool testsToolkit(const BuildBranch *Branch, VariableText TextOf);

/// `Version` is as `CUDART_VERSION`.
Certainty certaintyOf(const BuildBranch *Branch, unsigned Version,
                      VariableText TextOf);

} // namespace clang::tidy::cuda
