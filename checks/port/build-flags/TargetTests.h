// What a build does with a target besides passing it on: it may take it out
// again, ask the compiler about it, or choose by it.

#pragma once

#include "checks/port/build-flags/Targets.h"

namespace clang::tidy::cuda::flags {

class TargetTests {
public:
  explicit TargetTests(const Build &Files);

  /// It does not reach this toolkit's nvcc, unless a user asks for it by name.
  bool leaveOut(const Target &One) const;
  /// Why an edit of it might break the build, as a clause; empty if it cannot.
  StringRef doubtAbout(const Target &One) const;
  /// It may reach a command that makes one cubin or one PTX file.
  bool allowOneCode(const Target &One) const;

private:
  bool isOverwritten(const BuildStatement &One) const;
  bool isRemoved(const Target &One) const;
  /// The statements that its value may come to, itself among them.
  std::vector<const BuildStatement *>
  readersOf(const BuildStatement &One) const;

  const Build &Files;
  std::vector<const BuildStatement *> Removals, Errors;
};

} // namespace clang::tidy::cuda::flags
