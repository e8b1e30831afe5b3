#include "tool/fix/Vendor.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

bool needsRuntime(ArrayRef<FileChange> Changes, ArrayRef<Job> Jobs) {
  const auto IsRuntime = [](StringRef Name) {
    return Name.contains("cufetch/");
  };
  return llvm::any_of(Changes, std::mem_fn(&FileChange::includesRuntime)) ||
         llvm::any_of(Jobs, [&](const Job &Work) {
           return llvm::any_of(Work.LibraryHeaders, IsRuntime) ||
                  llvm::any_of(Work.ProjectHeaders, IsRuntime);
         });
}

llvm::Error vendorRuntime(llvm::StringRef Folder, FileStore &Files,
                          std::vector<FileChange> &Changes) {
  for (FileChange &Change : Changes)
    for (Edit &One : Change.Edits)
      if (const size_t At = One.Text.find("<" + One.Header + ">");
          isRuntimeHeader(One.Header) && At != std::string::npos)
        One.Text.replace(
            At, One.Header.size() + 2,
            '"' +
                relativePath((Folder + "/" + One.Header).str(),
                             llvm::sys::path::parent_path(Change.Path)) +
                '"');

  for (const EmbeddedFile &Header : runtimeFiles()) {
    FileChange Copy{realPath(Folder + "/" + Header.Name), std::nullopt, {}};
    if (llvm::sys::fs::exists(Copy.Path))
      if (llvm::Error Problem = Files.read(Copy.Path).moveInto(Copy.Before))
        return Problem;
    if (Copy.Before == Header.Contents)
      continue;
    // It may hold the user's own changes.
    if (Copy.Before)
      return llvm::createStringError("'" + displayPath(Copy.Path) +
                                     "' differs from this version's; remove '" +
                                     displayPath((Folder + "/cufetch").str()) +
                                     "' to have it replaced");
    Copy.Edits.push_back({{Copy.Path, 0}, 0, Header.Contents.str()});
    Changes.push_back(std::move(Copy));
  }
  return llvm::Error::success();
}

} // namespace clang::tidy::cuda::tool
