#ifndef CUDA_TIDY_TOOL_SIM_INSTALLATION_H
#define CUDA_TIDY_TOOL_SIM_INSTALLATION_H

#include "tool/sim/Options.h"

namespace clang::tidy::cuda::sim {

/// The files that cufetch-sim needs, in a build folder or an installed tree.
struct Installation {
  std::string Clang;
  std::string Toolkit;
  std::string RuntimeHeaders;
  /// Headers that take the place of some of clang's and the toolkit's.
  std::string Overlay;
  std::string Library;
  /// The major version of CUDA that `Library` was built for.
  int ToolkitMajor = 0;
};

llvm::Expected<Installation> findInstallation(const char *Program,
                                              const Options &Options);

} // namespace clang::tidy::cuda::sim

#endif
