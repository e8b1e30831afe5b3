// The targets that device code is compiled for, and which of them a source
// tells apart.

#pragma once

#include "checks/base/cuda/Toolkit.h"
#include "checks/base/source/FileStore.h"
#include <set>

namespace clang::tidy::cuda {

struct DeviceTarget {
  /// 90 for `sm_90a`; 0 for no target.
  unsigned Number = 0;
  /// `a` for one card's own features, `f` for its family's, or 0.
  char Suffix = 0;

  std::string name() const;
  /// Whether the toolkit has it, and clang can parse that toolkit for it.
  bool isReadable(const Toolkit &Cuda) const;
  /// Clang's flags for it, with the macros that only nvcc defines.
  std::vector<std::string> arguments() const;

  bool operator<(DeviceTarget Other) const {
    return std::tie(Number, Suffix) < std::tie(Other.Number, Other.Suffix);
  }
};

/// Those with no suffix that can be read, from the oldest.
std::vector<DeviceTarget> plainTargets(const Toolkit &Cuda);

/// The targets of `Asked` that can be read, or else one that stands in.
std::set<DeviceTarget> readableTargets(const std::set<DeviceTarget> &Asked,
                                       const Toolkit &Cuda);

/// What some files' text asks about the target.
class TargetTests {
public:
  TargetTests() = default;
  TargetTests(StringRef Path, FileStore &Files);
  void add(const TargetTests &Other);

  /// The path of a file that may select other code for `A` than for `B`; empty
  /// if they read the same.
  StringRef tellApart(DeviceTarget A, DeviceTarget B) const;

private:
  void read(const TokenizedFile &File);

  /// Each holds a file that has such a test. `__CUDA_ARCH__` is compared so as
  /// to part this value from those below.
  std::map<int64_t, std::string> Steps;
  /// A test of a suffix's features, and a use that may mean anything.
  std::string OfSuffix, Unknown;
};

} // namespace clang::tidy::cuda
