// The one list of checks behind the plugin, the tool and the editor server.

#include "checks/load/ConstUnsafeLoadCheck.h"
#include "checks/load/NonDeducibleTemplateParameterCheck.h"
#include "checks/load/UnvectorizedLoadCheck.h"
#include "checks/removed/RemovedApiCheck.h"
#include "checks/texture/TextureReferenceCheck.h"
#include "checks/texture/bind/BindTextureSizeCheck.h"
#include "checks/texture/bind/TextureOffsetCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::tidy::cuda {
namespace {

class CudaTidyModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<BindTextureSizeCheck>("cuda-bind-texture-size");
    Factories.registerCheck<ConstUnsafeLoadCheck>("cuda-const-unsafe-load");
    Factories.registerCheck<NonDeducibleTemplateParameterCheck>(
        "cuda-non-deducible-template-parameter");
    Factories.registerCheck<RemovedApiCheck>("cuda-removed-api");
    Factories.registerCheck<TextureOffsetCheck>("cuda-texture-offset");
    Factories.registerCheck<TextureReferenceCheck>("cuda-texture-reference");
    Factories.registerCheck<UnvectorizedLoadCheck>("cuda-unvectorized-load");
  }
};

const ClangTidyModuleRegistry::Add<CudaTidyModule>
    Registration("cuda-module", "Checks for CUDA.");

} // namespace
} // namespace clang::tidy::cuda
