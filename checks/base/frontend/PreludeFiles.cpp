// The prelude's files: those of `prelude/`, and those made from the table.

#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/frontend/Prelude.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda {

/// The other parts are included only under a library that lacks their rows.
static std::string conditionFor(const RemovedApi &Api) {
  const StringRef Part = Api.Parsed.Part;
  std::string Condition = "1";
  if (llvm::is_contained({"runtime", "signatures", "intrinsics", "driver"},
                         Part))
    Condition = (Part == "driver" ? "CUDA_VERSION >= " : "CUDART_VERSION >= ") +
                std::to_string(Api.RemovedIn * 1000);
  if (Api.IsOnlyGoneInC)
    Condition += " && !defined(__cplusplus)";
  // The name of a function that is still there may be a macro for its newest
  // form.
  if (Api.Kind != ApiKind::Signature)
    Condition += " && !defined(" + Api.Name.str() + ")";
  return Condition;
}

const std::map<std::string, std::string> &preludeFiles() {
  static const auto Files = [] {
    static const EmbeddedFile Written[] = {
#include "PreludeFiles.inc"
    };
    std::map<std::string, std::string> All;
    for (const EmbeddedFile &File : Written)
      All[File.Name.str()] = File.Contents;
    for (const RemovedApi &Api : removedApis()) {
      const auto &[Part, Text] = Api.Parsed;
      if (Part == AsHeader)
        All["missing/" + Api.Name.str()] = "#pragma once\n" + Text + "\n";
      else if (Part != StillDeclared && Part != AsField)
        All["rows/" + Part.str() + ".inc"] +=
            "#if " + conditionFor(Api) + "\n" +
            llvm::join(llvm::split(Text, '$'), Api.Name) + "\n#endif\n";
    }
    return All;
  }();
  return Files;
}

std::unique_ptr<llvm::vfs::FileSystem>
withPrelude(IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const auto &[Name, Text] : preludeFiles())
    Memory->addFile(PreludeFolder + "/" + Name, 0,
                    llvm::MemoryBuffer::getMemBuffer(Text));
  auto Overlay =
      std::make_unique<llvm::vfs::OverlayFileSystem>(std::move(Base));
  Overlay->pushOverlay(Memory);
  return Overlay;
}

} // namespace clang::tidy::cuda
