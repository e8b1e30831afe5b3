#include "tool/fix/Vendor.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Paths.h"
#include "tool/fix/PublicHeaders.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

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

static bool usesCopy(const Selection &Selected, ArrayRef<Job> Jobs,
                     const Options &Opts) {
  return Opts.ExportedFixes.empty() &&
         (!Selected.Runtime.Holder.empty() ||
          (Opts.Ports && !isSupplied(Selected, Jobs)));
}

/// The top of what is ported, or its folder for others' code if it has one.
static std::string chooseHolder(const Selection &Selected,
                                ArrayRef<std::string> Includers) {
  if (!Selected.Runtime.Holder.empty())
    return Selected.Runtime.Holder;
  std::vector<StringRef> Folders(Selected.Folders.begin(),
                                 Selected.Folders.end());
  for (const std::string &File : Includers)
    Folders.push_back(path::parent_path(File));
  if (Folders.empty())
    return "";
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

static bool isPart(StringRef Name) {
  return isPublicPart(Name) &&
         llvm::is_contained(
             llvm::map_range(runtimeFiles(), std::mem_fn(&EmbeddedFile::Name)),
             Name);
}

static llvm::Expected<StringRef> singleHeader(StringRef Part,
                                              FileStore &Files) {
  llvm::Expected<StringRef> Text =
      Files.read((singleHeaders() + "/" + Part).str());
  if (!Text)
    return llvm::createStringError(
        toString(Text.takeError()) +
        "; cuda-tidy is not completely installed, and no file was changed");
  return Text;
}

llvm::Expected<RuntimePlan> planRuntime(const Selection &Selected,
                                        ArrayRef<Job> Jobs,
                                        const Options &Opts) {
  RuntimePlan Plan;
  if (!usesCopy(Selected, Jobs, Opts))
    return Plan;
  std::vector<std::string> Sources;
  if (Selected.Folders.empty())
    for (const Job &Work : Jobs)
      Sources.push_back(Work.File);
  Plan.Holder = chooseHolder(Selected, Sources);

  const RuntimeCopy &Copy = Selected.Runtime;
  for (const std::string &Name : Copy.Headers) {
    if (Copy.IsKept || !isPart(Name))
      continue;
    llvm::Expected<StringRef> Text = singleHeader(Name, *Selected.Files);
    if (!Text)
      return Text.takeError();
    const std::string Path = Copy.Holder + "/" + Name;
    if (asWritten(Selected.Files->text(Path)) != *Text)
      Plan.Updated[Path] = std::make_shared<const std::string>(*Text);
  }
  return Plan;
}

/// Those that the fixes wrote and, in a port, those that an earlier fix did.
/// Each edit has its header, and no text yet.
static std::vector<Edit> findIncludes(const Selection &Selected,
                                      ArrayRef<Job> Jobs, const Options &Opts,
                                      const FixedProject &Done) {
  std::set<std::string> Paths;
  for (const auto &[Path, Text] : Done.Edited.texts())
    Paths.insert(Path);
  for (const Job &Work : Opts.Ports ? Jobs : ArrayRef<Job>()) {
    Paths.insert(Work.File);
    Paths.insert(Work.ProjectHeaders.begin(), Work.ProjectHeaders.end());
  }
  std::vector<Edit> Found;
  FileStore &Files = *Done.Left.Files;
  for (const std::string &Path : Paths)
    for (const Include &Line : Done.Left.Graph->outline(Path).Includes) {
      if (!Line.IsAngled || !isPart(Line.Name))
        continue;
      const Place Where{
          Path, unsigned(Files.text(Path).find(Line.Spelling, Line.Offset))};
      if (Done.Edited.isNewText(Where) ||
          (Opts.Ports && Selected.Around.owns(Path) && !Files.isUtf16(Path)))
        Found.push_back({Where, unsigned(Line.Spelling.size()), "", Line.Name});
    }
  return Found;
}

/// The parts that the sources include already, whether or not they are there.
static std::set<std::string> partsInUse(ArrayRef<Job> Jobs) {
  std::set<std::string> Parts;
  const auto Add = [&](StringRef Header) {
    if (const StringRef Name = Header.substr(Header.rfind("cufetch/"));
        isPart(Name))
      Parts.insert(Name.str());
  };
  for (const Job &Work : Jobs) {
    llvm::for_each(Work.LibraryHeaders, Add);
    llvm::for_each(Work.ProjectHeaders, Add);
  }
  return Parts;
}

/// Leaves the copy with `Parts`, and without what it need not have.
static llvm::Expected<std::vector<FileChange>>
changeCopy(const RuntimeCopy &Copy, std::set<std::string> Parts,
           FileStore &Files) {
  for (const std::string &Name : Copy.Headers)
    if (isPart(Name) && (!Copy.HasManyFiles || Copy.Named.count(Name)))
      Parts.insert(Name);
  if (Parts.count(LegacyHeader.str()))
    Parts.insert(TextureHeader.str());

  std::vector<FileChange> Changes;
  for (const std::string &Name : Parts) {
    FileChange Change{realPath(Copy.Holder + "/" + Name), std::nullopt, {}};
    if (fs::exists(Change.Path)) {
      if (Copy.IsKept)
        continue;
      if (!llvm::is_contained(Copy.Headers, Name))
        return llvm::createStringError(
            "'" + displayPath(Change.Path) +
            "' is in the way of the runtime; choose a place with --vendor");
      Change.Before = Files.text(Change.Path);
    }
    llvm::Expected<StringRef> Text = singleHeader(Name, Files);
    if (!Text)
      return Text.takeError();
    const StringRef Old = Change.Before.value_or("");
    if (asWritten(Old) == *Text)
      continue;
    Change.Edits.push_back({{Change.Path, 0},
                            unsigned(Old.size()),
                            llvm::join(llvm::split(*Text, '\n'),
                                       Old.contains("\r\n") ? "\r\n" : "\n")});
    Changes.push_back(std::move(Change));
  }

  for (const std::string &Name : Copy.Headers)
    if (Copy.HasManyFiles && !Copy.IsKept && !Parts.count(Name) &&
        !Copy.Named.count(Name)) {
      const std::string Path = Copy.Holder + "/" + Name;
      const StringRef Old = Files.text(Path);
      Changes.push_back({Path,
                         Old,
                         {{{Path, 0}, unsigned(Old.size()), ""}},
                         /*IsRemoval=*/true});
    }
  return Changes;
}

llvm::Expected<VendoredRuntime> vendorRuntime(const Selection &Selected,
                                              ArrayRef<Job> Jobs,
                                              const Options &Opts,
                                              const FixedProject &Done) {
  VendoredRuntime Result;
  if (!usesCopy(Selected, Jobs, Opts))
    return Result;
  Result.Includes = findIncludes(Selected, Jobs, Opts, Done);
  std::set<std::string> Parts;
  if (!Selected.Runtime.Holder.empty())
    Parts = partsInUse(Jobs);
  std::vector<std::string> Includers;
  for (const Edit &Line : Result.Includes) {
    Parts.insert(Line.Header);
    Includers.push_back(Line.Where.File);
  }
  if (Parts.empty())
    return Result;

  const std::string Holder = chooseHolder(Selected, Includers);
  Result.Folder = Holder + "/cufetch";
  for (Edit &Line : Result.Includes)
    Line.Text = spellingOfCopy(Holder, Line.Header, Line.Where.File);
  // The edits may lead to another part of a repository, with its own copy.
  const RuntimeCopy Copy = Selected.Runtime.Holder.empty()
                               ? RuntimeCopy::read(Holder, Selected.Around)
                               : Selected.Runtime;
  if (Copy.IsKept && Selected.Runtime.Holder.empty())
    return llvm::createStringError(
        "'" + displayPath(Result.Folder) +
        "' is not as cuda-tidy wrote it; give '--vendor " +
        displayPath(Holder) + "' to use it as it is; no file was changed");
  if (llvm::Error Problem =
          changeCopy(Copy, Parts, *Selected.Files).moveInto(Result.Changes))
    return Problem;

  if (Copy.WhyKept)
    Result.Warnings.push_back(*Copy.WhyKept);
  llvm::append_range(Result.Warnings,
                     warnOfPublicHeaders(Result.Includes, Result.Folder,
                                         Selected, Done.Left.Whole->build()));
  return Result;
}

} // namespace clang::tidy::cuda::tool
