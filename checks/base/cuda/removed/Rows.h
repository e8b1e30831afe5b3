// The parts of the table of removed APIs, and how a row is written.

#pragma once

#include "checks/base/cuda/RemovedApis.h"
#include "llvm/ADT/Twine.h"

namespace clang::tidy::cuda {

/// Keeps the text until the process ends.
StringRef lasting(const Twine &Text);

struct Row : RemovedApi {
  using RemovedApi::RemovedApi;
  Row becomes(const Twine &Text) { return Replacement = lasting(Text), *this; }
  Row advise(const Twine &Text) { return Advice = lasting(Text), *this; }
  Row confirm(StringRef Text) { return Judgement = Text, *this; }
  Row in(StringRef Namespace) { return Scope = Namespace, common(); }
  Row from(StringRef File) { return Header = File, *this; }
  Row orUnsigned(StringRef Text) { return UnsignedReplacement = Text, *this; }
  Row taking(unsigned Count) { return Arguments = Count, *this; }
  Row common() { return IsCommonWord = true, *this; }
  Row onlyInC() { return IsOnlyGoneInC = true, *this; }
  Row keptUnder(StringRef Macro) { return KeptUnder = Macro, onlyInC(); }
  Row with(bool RemovedApi::*Flag) { return this->*Flag = true, *this; }
};

using Rows = std::vector<RemovedApi>;

Rows runtimeRows();
Rows callRows();
Rows ccclRows();
/// Those of `lists/`. A row of the others outranks one of these.
Rows listedRows();

/// The lines of `lists/NAME.txt`, each as its words.
std::vector<SmallVector<StringRef, 6>> listedLines(StringRef Name);

inline Row header(StringRef Name, const Twine &Text, unsigned RemovedIn = 13) {
  return {ApiKind::Header, RemovedIn, Name, {AsHeader, Text.str()}};
}

/// A function that takes any arguments.
inline Declaration anyFunction(StringRef Part, StringRef Result) {
  return {Part, ("__ANY_FUNCTION(" + Result + ", $)").str()};
}

/// A name of CUB or Thrust that is declared only where a unit spells it.
/// `Header` is what `Text` needs.
Row onDemand(StringRef Scope, StringRef Name, const Twine &Text,
             StringRef Header = {}, unsigned RemovedIn = 13);

} // namespace clang::tidy::cuda
