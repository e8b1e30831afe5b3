#include "checks/Checks.h"
#include "checks/base/check/TidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"

namespace clang::tidy::cuda {

CheckFactory createBindTextureSize, createBuildFlags, createByteCount,
    createConstUnsafeLoad, createCubCollective, createDivergentSync,
    createDroppedStream, createIndexOverflow, createKernelLinkage,
    createMisalignedAccess, createNonDeducible, createRemovedApi,
    createSharedRace, createTextureDescriptor, createTextureLifetime,
    createTextureOffset, createTextureReference, createUnvectorizedLoad;

ArrayRef<CheckEntry> allChecks() {
  constexpr CheckGroup Port = CheckGroup::Port, Bugs = CheckGroup::Bugs;
  static constexpr CheckEntry List[] = {
      {"cuda-bind-texture-size", Bugs, createBindTextureSize},
      {"cuda-build-flags", Port, createBuildFlags},
      {"cuda-byte-count", Bugs, createByteCount},
      {"cuda-const-unsafe-load", Bugs, createConstUnsafeLoad},
      {"cuda-cub-collective", Bugs, createCubCollective},
      {"cuda-divergent-sync", Bugs, createDivergentSync},
      {"cuda-dropped-stream", Bugs, createDroppedStream},
      {"cuda-index-overflow", Bugs, createIndexOverflow},
      {"cuda-kernel-linkage", Port, createKernelLinkage},
      {"cuda-misaligned-access", Bugs, createMisalignedAccess},
      {"cuda-non-deducible-template-parameter", Bugs, createNonDeducible},
      {"cuda-removed-api", Port, createRemovedApi},
      {"cuda-shared-race", Bugs, createSharedRace},
      {"cuda-texture-descriptor", Bugs, createTextureDescriptor},
      {"cuda-texture-lifetime", Bugs, createTextureLifetime},
      {"cuda-texture-offset", Bugs, createTextureOffset},
      {"cuda-texture-reference", Port, createTextureReference},
      {"cuda-unvectorized-load", Bugs, createUnvectorizedLoad},
  };
  return List;
}

const CheckEntry &findCheck(StringRef Name) {
  const CheckEntry *Found = llvm::find_if(
      allChecks(), [&](const CheckEntry &Entry) { return Entry.Name == Name; });
  CUDA_TIDY_ASSERT(Found != allChecks().end(), Name + " is a check");
  return *Found;
}

namespace {

class CudaTidyModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    for (const CheckEntry &Entry : allChecks())
      Factories.registerCheckFactory(
          Entry.Name, [&Entry](StringRef, ClangTidyContext *Context) {
            return createTidyCheck(Entry, *Context);
          });
  }
};

const ClangTidyModuleRegistry::Add<CudaTidyModule>
    Registration("cuda-module", "Checks for CUDA.");

} // namespace
} // namespace clang::tidy::cuda
