// Finds the CUDA toolkit, and the files that are installed with this program.

#pragma once

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clang::tidy::cuda {

struct Toolkit {
  /// What clang's `--cuda-path` wants.
  std::string Root;
  std::string Headers;
  /// As `CUDART_VERSION`.
  unsigned Version = 0;

  /// The oldest `sm_` number that its nvcc accepts.
  unsigned oldestArchitecture() const {
    return Version >= 13000 ? 75 : Version >= 12000 ? 50 : 35;
  }
};

/// The toolkit at `Prefix`, laid out as NVIDIA, Debian or conda-forge does it.
std::optional<Toolkit> toolkitAt(llvm::StringRef Prefix);

/// The first of: `Requested`; the toolkit of `Compiler`, if that is an nvcc
/// that exists; `CUDA_PATH` or `CUDA_HOME`; nvcc on the `PATH`; the usual
/// places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Requested,
                                    llvm::StringRef Compiler = {});

/// The folder that holds `cufetch/`.
const std::string &runtimeHeaders();
/// The same for the runtime as it is copied, with each part in one file.
const std::string &singleHeaders();
/// The folder that holds clang's own `include/`.
const std::string &clangResources();
/// On a machine with no C++ library of its own, what finds conda's.
const std::vector<std::string> &hostHeaderFlags();

} // namespace clang::tidy::cuda
