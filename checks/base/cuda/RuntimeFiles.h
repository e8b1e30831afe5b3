#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace clang::tidy::cuda {

inline constexpr llvm::StringLiteral
    TextureHeader = "cufetch/texture.cuh",
    /// It includes `TextureHeader`, and keeps the old functions' names.
    LegacyHeader = "cufetch/legacy.cuh", DeviceHeader = "cufetch/device.cuh",
    LoadHeader = "cufetch/load.cuh", StoreHeader = "cufetch/store.cuh",
    IteratorHeader = "cufetch/texture_iterator.cuh",
    ModuleHeader = "cufetch/module.cuh", CcclHeader = "cufetch/cccl.cuh",
    CcclIteratorsHeader = "cufetch/cccl_iterators.cuh",
    /// These two serve C as well.
    RuntimeCallsHeader = "cufetch/runtime_calls.h",
    DriverCallsHeader = "cufetch/driver_calls.h";

/// `ModuleHeader` defines it, on every toolkit.
inline constexpr llvm::StringLiteral NamedFormMacro = "CUFETCH_NAMED";

inline bool isRuntimeHeader(llvm::StringRef Name) {
  return Name.starts_with("cufetch/");
}

struct EmbeddedFile {
  llvm::StringRef Name, Contents;
};

/// The runtime's headers, with names such as `cufetch/texture.cuh`.
llvm::ArrayRef<EmbeddedFile> runtimeFiles();

/// Whether one of them has `Name` as an identifier.
bool runtimeUsesName(llvm::StringRef Name);

} // namespace clang::tidy::cuda
