// The one table of what CUDA removed, from a comparison of the headers of 11.8,
// 12 and 13. Texture references have a check of their own.

#ifndef CUDA_TIDY_CHECKS_REMOVED_REMOVEDAPIS_H
#define CUDA_TIDY_CHECKS_REMOVED_REMOVEDAPIS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang::tidy::cuda {

inline constexpr llvm::StringLiteral DeviceHeader = "cufetch/device.cuh";

enum class ApiKind {
  /// A function, type or macro.
  Name,
  /// An enumerator, replaced by its value.
  Constant,
  /// A field of `cudaDeviceProp`, replaced by a device attribute.
  DeviceProperty,
  /// A shuffle or a vote that takes no mask.
  WarpFunction,
  /// The same in inline PTX.
  WarpInstruction,
  /// A function that is still there, with other parameters.
  Signature,
  /// A base class that only held typedefs.
  FunctorBase,
  /// A template whose second argument, an identifier for a texture, must go.
  TextureIterator,
  /// A function that took a symbol's name as a string.
  SymbolByString,
  Header,
};

struct RemovedApi {
  ApiKind Kind = ApiKind::Name;
  /// The first major version of CUDA without it.
  unsigned RemovedIn = 0;
  llvm::StringRef Name;
  /// What the fix writes. It builds on 11.8 too. Empty if there is no fix.
  llvm::StringRef Replacement;
  /// What to do, where that is not just to use `Replacement`.
  llvm::StringRef Advice;
  /// What a person must confirm. Such a fix hangs on a note.
  llvm::StringRef Judgement;
  /// Its namespace.
  llvm::StringRef Scope;
  /// The header that `Replacement` needs.
  llvm::StringRef Header;
  /// Stands for `Replacement` where the result is unsigned.
  llvm::StringRef UnsignedReplacement;
  /// `Signature`: how many parameters the old form has. `SymbolByString`: the
  /// symbol's position, from 1. `Name`: the arguments that `Replacement` takes.
  unsigned Arguments = 0;
  /// Programs use this name for things of their own.
  bool IsCommonWord = false;
  /// C++ still has it.
  bool IsOnlyGoneInC = false;
};

llvm::ArrayRef<RemovedApi> removedApis();

/// Null if `Name` is not in the table.
const RemovedApi *findRemovedApi(llvm::StringRef Name);

} // namespace clang::tidy::cuda

#endif
