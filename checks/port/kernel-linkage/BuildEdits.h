// What the build files say about libraries, and where a flag of nvcc goes.

#pragma once

#include "checks/base/check/Project.h"

namespace clang::tidy::cuda::linkage {

/// Whether one of the words is the source, its object, or a pattern for it.
bool namesSource(ArrayRef<PlacedWord> Words, StringRef Source);

/// Whether `Definer` is in a shared library that `User` is not in. Both are
/// main files.
bool crossesLibraries(StringRef User, StringRef Definer, Project &Whole,
                      ArrayRef<const Job *> Jobs);

/// Whether the build files turn relocatable device code on.
bool asksForRelocatableCode(const Build &Files);

/// Whether the build files give nvcc the option where it compiles `Source`.
bool isTurnedOffIn(const Build &Files, StringRef Option, StringRef Source);

/// Gives nvcc `Option=false` where it compiles `Source`, if that nvcc has the
/// option. There are no edits if no place is sure.
std::vector<Edit> turnOff(StringRef Option, StringRef Source,
                          const Build &Files);

} // namespace clang::tidy::cuda::linkage
