// Finds where the build files name targets, in every spelling.

#pragma once

#include "checks/base/build/Build.h"
#include "checks/port/build-flags/Removal.h"

namespace clang::tidy::cuda::flags {

/// Such as `sm_35`, `compute_$(SM)`, `35-real` or `3.5+PTX`.
struct TargetName {
  /// All of it, and the digits or the card's name alone.
  WordRange Whole, Digits;
  /// 0 if a variable supplies it.
  unsigned Number = 0;
  /// It says what is compiled for, as `arch=` does, and not what is kept.
  bool IsArchitecture = false;
  bool IsVirtual = false;
};

/// What is dropped as one: a flag with its value, or an item of a list.
struct Target {
  enum Spelling {
    /// `-arch`, `-code`, and `-gencode` or clang's `--offload-arch`.
    Architecture,
    Code,
    Pair,
    /// Of `CUDA_ARCHITECTURES`.
    CMakeItem,
    /// Of FindCUDA's `cuda_select_nvcc_arch_flags`, and of PyTorch.
    DottedItem,
    /// Of a variable that a flag reads.
    Item,
  } Form;
  const BuildStatement *In;
  WordRange Range;
  /// Where a flag's value starts.
  unsigned Value = 0;
  SmallVector<TargetName, 2> Names = {};
  bool HasPtx = false;
  /// Its number stands in no one place.
  bool IsComputed = false;
  /// For a flag that reads variables, their items; and the other way round.
  std::vector<const Target *> Linked = {};
};

/// In the order of the files and their text. It leaves out what is not in
/// effect with the toolkit in use.
std::deque<Target> findTargets(const Build &Files);

} // namespace clang::tidy::cuda::flags
