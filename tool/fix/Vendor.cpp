#include "tool/fix/Vendor.h"
#include "checks/support/RuntimeFiles.h"
#include "tool/input/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

llvm::Error vendorRuntime(llvm::StringRef Folder, FileStore &Files,
                          std::vector<FileChange> &Changes) {
  const llvm::StringRef Opening = "#include <cufetch/";
  for (FileChange &Change : Changes)
    for (Replacement &One : Change.Edits)
      for (size_t At = 0;
           (At = One.Text.find(Opening, At)) != std::string::npos;) {
        const size_t Name = One.Text.find('<', At) + 1,
                     End = One.Text.find('>', At);
        const std::string Header =
            (Folder + "/" + One.Text.substr(Name, End - Name)).str();
        One.Text.replace(Name - 1, End - Name + 2,
                         '"' +
                             relativePath(Header, llvm::sys::path::parent_path(
                                                      Change.Path)) +
                             '"');
      }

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
