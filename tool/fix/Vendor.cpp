#include "tool/fix/Vendor.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static bool needsRuntime(ArrayRef<FileChange> Changes, ArrayRef<Job> Jobs) {
  const auto IsRuntime = [](StringRef Name) {
    return Name.contains("cufetch/");
  };
  return llvm::any_of(Changes, std::mem_fn(&FileChange::includesRuntime)) ||
         llvm::any_of(Jobs, [&](const Job &Work) {
           return llvm::any_of(Work.LibraryHeaders, IsRuntime) ||
                  llvm::any_of(Work.ProjectHeaders, IsRuntime);
         });
}

static llvm::Error copyRuntime(llvm::StringRef Folder, FileStore &Files,
                               std::vector<FileChange> &Changes) {
  for (FileChange &Change : Changes)
    for (Edit &One : Change.Edits)
      if (const size_t At = One.Text.find("<" + One.Header + ">");
          isRuntimeHeader(One.Header) && At != std::string::npos)
        One.Text.replace(At, One.Header.size() + 2,
                         '"' +
                             relativePath((Folder + "/" + One.Header).str(),
                                          path::parent_path(Change.Path)) +
                             '"');

  for (const EmbeddedFile &Header : runtimeFiles()) {
    FileChange Copy{realPath(Folder + "/" + Header.Name), std::nullopt, {}};
    if (fs::exists(Copy.Path))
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

/// Whether the build is seen to find an installed runtime.
static bool isSupplied(const Selection &Selected, ArrayRef<Job> Jobs) {
  const auto Holds = [](const std::string &Folder) {
    return fs::exists(Folder + "/" + TextureHeader);
  };
  const auto Finds = [&](const Job &Work) {
    return Work.IsListed && Work.Kind == SourceKind::Cuda &&
           llvm::any_of(llvm::make_second_range(Work.Command.Folders), Holds);
  };
  const auto Names = [&](const std::string &File) {
    const StringRef Text = Selected.Files->text(File);
    return Text.contains("cufetch::") || Text.contains(runtimeHeaders());
  };
  return Holds("/usr/include") || Holds("/usr/local/include") ||
         llvm::any_of(Selected.BuildFiles, Names) || llvm::any_of(Jobs, Finds);
}

/// Takes the includes that an earlier fix wrote for new ones.
static void adoptIncludes(const Selection &Selected, ArrayRef<Job> Jobs,
                          std::vector<FileChange> &Changes) {
  std::set<std::string> Paths;
  for (const Job &Work : Jobs) {
    Paths.insert(Work.File);
    Paths.insert(Work.ProjectHeaders.begin(), Work.ProjectHeaders.end());
  }
  for (const std::string &Path : Paths)
    for (const Include &Line : Selected.Graph->outline(Path).Includes) {
      if (!Line.IsAngled || !isRuntimeHeader(Line.Name) ||
          !Selected.Around.owns(Path))
        continue;
      auto Own = llvm::find_if(
          Changes, [&](const FileChange &One) { return One.Path == Path; });
      const StringRef Text = Selected.Files->text(Path);
      if (Own == Changes.end())
        Own = Changes.insert(Own, {Path, Text, {}});
      Own->Edits.push_back(
          {{Path, unsigned(Text.find(Line.Spelling, Line.Offset))},
           unsigned(Line.Spelling.size()),
           Line.Spelling,
           Line.Name});
      llvm::sort(Own->Edits);
    }
}

/// The top of what is ported, or its folder for others' code if it has one.
static std::string choosePlace(const Selection &Selected,
                               ArrayRef<FileChange> Changes) {
  std::vector<StringRef> Folders(Selected.Folders.begin(),
                                 Selected.Folders.end());
  for (const FileChange &Change : Changes)
    if (Change.includesRuntime())
      Folders.push_back(path::parent_path(Change.Path));
  StringRef Top = Folders.front();
  for (const StringRef Folder : Folders)
    while (!isWithin(Folder, Top) &&
           Selected.Around.contains(path::parent_path(Top)))
      Top = path::parent_path(Top);
  for (const StringRef Name : {"third_party", "third-party", "thirdparty",
                               "3rdparty", "external", "extern", "vendor"})
    if (const std::string Folder = (Top + "/" + Name).str();
        fs::is_directory(Folder) && realPath(Folder) == Folder &&
        !fs::exists(Folder + "/.git") &&
        Selected.Around.whyNotOwned(Folder).empty())
      return Folder;
  return Top.str();
}

llvm::Expected<std::string> vendorRuntime(const Selection &Selected,
                                          ArrayRef<Job> Jobs,
                                          const Options &Opts,
                                          std::vector<FileChange> &Changes) {
  std::string Folder = Selected.VendorFolder;
  if (Folder.empty() && (!Opts.Ports || isSupplied(Selected, Jobs)))
    return "";
  if (Opts.Ports)
    adoptIncludes(Selected, Jobs, Changes);
  if (Opts.VendorFolder.empty()
          ? llvm::none_of(Changes, std::mem_fn(&FileChange::includesRuntime))
          : !needsRuntime(Changes, Jobs))
    return "";
  if (Folder.empty())
    Folder = choosePlace(Selected, Changes);
  if (llvm::Error Problem = copyRuntime(Folder, *Selected.Files, Changes))
    return Problem;
  return Folder + "/cufetch";
}

} // namespace clang::tidy::cuda::tool
