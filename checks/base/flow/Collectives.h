// CUB's classes whose threads work together through a `TempStorage`.

#pragma once

#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda {

struct Collective {
  /// Such as "BlockScan".
  StringRef Name;
  bool IsForBlock;
  /// For a warp's, the first is its width.
  std::array<unsigned, 3> Shape = {1, 1, 1};
  int64_t StorageBytes = 0;
  /// Its threads wait only for their own warp.
  bool KeepsToWarps = false;
  /// Its warps take turns at one warp's storage.
  bool TakesTurns = false;

  unsigned threads() const { return Shape[0] * Shape[1] * Shape[2]; }
  bool usesStorage(const CXXMethodDecl &Method) const;
  /// Whether each warp touches only its own part of the storage.
  bool partsStorageByWarp(const CXXMethodDecl &Method) const;
  /// Whether the result is undefined in all threads but the first.
  bool givesFirstThreadAlone(const CXXMethodDecl &Method) const;
};

std::optional<Collective> collectiveOf(const CXXRecordDecl &Class);

} // namespace clang::tidy::cuda
