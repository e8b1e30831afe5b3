// The one list of checks behind the plugin, the tool and the editor server.

#include "checks/removed/RemovedApiCheck.h"
#include "checks/texture/TextureReferenceCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::tidy::cuda {
namespace {

class CudaTidyModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<RemovedApiCheck>("cuda-removed-api");
    Factories.registerCheck<TextureReferenceCheck>("cuda-texture-reference");
  }
};

const ClangTidyModuleRegistry::Add<CudaTidyModule>
    Registration("cuda-module", "Checks for CUDA.");

} // namespace
} // namespace clang::tidy::cuda
