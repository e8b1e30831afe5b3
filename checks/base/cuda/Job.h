// One source in one configuration, ready for clang.

#pragma once

#include "checks/base/cuda/CompilerCommand.h"
#include "checks/base/cuda/Toolkit.h"
#include "checks/base/source/Paths.h"

namespace clang::tidy::cuda {

struct Job {
  std::string File, Folder;
  SourceKind Kind = SourceKind::Cuda;
  CompilerCommand Command;
  Toolkit Cuda;
  bool UsesThrustOrCub = false;
  /// What it includes under any condition, judged from the text: the project's
  /// files by path, and the others by name, in the order they are met.
  std::set<std::string> ProjectHeaders = {};
  std::vector<std::string> LibraryHeaders = {};

  /// A macro or a flag names a header, so the text does not show them all.
  bool HasHiddenIncludes = false;
  std::map<std::string, std::string> Respellings = {};
  /// The command is the build's own, and no guess.
  bool IsListed = false;
  /// Which of the command's targets it is for; by default, the newest.
  DeviceTarget Target = {};

  bool mayRead(const std::string &Path) const {
    return Path == File || ProjectHeaders.count(Path) ||
           (HasHiddenIncludes && !isSource(Path));
  }
  /// All that the command asks for, whether or not they can be read.
  std::set<DeviceTarget> targets() const;
  /// Fills in what the text tells, once the rest is set.
  IncludeClosure followIncludes(IncludeGraph &Graph);
};

/// The year of a `-std` value such as `gnu++0x`; 0 if it is no C++ standard.
unsigned standardYear(llvm::StringRef Standard);

/// The oldest C++ standard under which the migrated source builds.
unsigned neededStandardYear(const Job &Work);

/// A clang command for the job, from `clang++` to the file. It names no side.
std::vector<std::string> clangArguments(const Job &Work, DeviceTarget Target);
inline std::vector<std::string> clangArguments(const Job &Work) {
  return clangArguments(Work, Work.Target);
}

} // namespace clang::tidy::cuda
