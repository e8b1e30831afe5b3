#include "tool/input/Selection.h"
#include "checks/base/source/IncludeGraph.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// The folder that a database describes: the working folder if its sources lie
/// there, or else the one that holds them all.
std::string sourceFolder(llvm::ArrayRef<DatabaseEntry> Entries,
                         StringRef Database) {
  std::string Here = realPath(".");
  const StringRef Build = path::parent_path(Database);
  const auto IsSource = [&](const DatabaseEntry &Entry) {
    return !isWithin(Entry.File, Build) || Build == Here;
  };
  if (llvm::any_of(Entries,
                   [&](const DatabaseEntry &Entry) {
                     return IsSource(Entry) && isWithin(Entry.File, Here);
                   }) &&
      isWithin(Build, Here) && path::parent_path(Build).size() <= Here.size())
    return Here;

  FileStore Files;
  const StringRef Cache = Files.text((Build + "/CMakeCache.txt").str());
  const StringRef Home = Cache.split("\nCMAKE_HOME_DIRECTORY:INTERNAL=")
                             .second.split('\n')
                             .first.rtrim();
  if (!Home.empty() && fs::is_directory(Home))
    return realPath(Home);

  StringRef Common = path::parent_path(Entries.front().File);
  for (const DatabaseEntry &Entry : Entries)
    while (!isWithin(Entry.File, Common))
      Common = path::parent_path(Common);
  // `src` and `include` are commonly beside `build`.
  const StringRef Beside = path::parent_path(Build);
  return (isWithin(Common, Beside) && Beside == path::parent_path(Common) &&
                  isWithin(Beside, Here)
              ? Beside
              : Common)
      .str();
}

std::string describeFirst(ArrayRef<Omission> All) {
  return All.empty() ? ""
                     : "; '" + displayPath(All.front().Path) +
                           "' is passed over, as " + All.front().Why;
}

class Selector {
public:
  Selector(const Options &Opts, const BuildRecord *Learned)
      : Opts(Opts), Learned(Learned) {}

  llvm::Expected<Selection> run() {
    if (llvm::Error Problem = readInputs())
      return Problem;
    if (llvm::Error Problem =
            Workspace::open(Opts, Folders, Named,
                            Learned ? ArrayRef(Learned->MadeFiles)
                                    : ArrayRef<std::string>())
                .moveInto(Result.Around))
      return Problem;
    Result.Commands = std::make_unique<JobMaker>(Opts, Entries, *Result.Graph);
    if (!Opts.VendorFolder.empty() || Opts.Ports)
      Result.Runtime = RuntimeCopy::read(Opts.VendorFolder.empty()
                                             ? findRuntimeCopy()
                                             : realPath(Opts.VendorFolder),
                                         Result.Around);
    Result.Commands->RuntimeFolders = Result.Runtime.searchPath();
    Result.Graph->know(Result.Around.index());
    if (llvm::Error Problem = addListed())
      return Problem;
    if (llvm::Error Problem = addUnlisted())
      return Problem;
    llvm::sort(Result.Jobs, [](const Job &A, const Job &B) {
      return A.File != B.File ? A.File < B.File
                              : clangArguments(A) < clangArguments(B);
    });
    Result.Omissions = findOmissions(Result.Around, Folders, BuiltElsewhere,
                                     *Result.Graph, *Result.Files);
    if (Result.Jobs.empty() && Result.Failures.empty() && Named.empty() &&
        llvm::none_of(Result.Omissions, std::mem_fn(&Omission::NeedsPort)))
      return llvm::createStringError("found no CUDA source in '" +
                                     displayPath(Folders.front()) + "'" +
                                     describeFirst(Result.Omissions));
    if (llvm::Error Problem = addBuild())
      return Problem;
    Result.Folders = Folders;
    return std::move(Result);
  }

private:
  llvm::Error readInputs() {
    for (const std::string &Input : Opts.Inputs) {
      if (fs::is_directory(Input)) {
        Folders.push_back(realPath(Input));
        continue;
      }
      Named.push_back(realPath(Input));
      if (llvm::Error Problem = Result.Files->read(Named.back()).takeError())
        return Problem;
    }
    for (const auto *Paths : {&Folders, &Named})
      for (const std::string &Path : *Paths)
        if (!Opts.Root.empty() && fs::is_directory(Opts.Root) &&
            !isWithin(Path, realPath(Opts.Root)))
          return llvm::createStringError("'" + displayPath(Path) +
                                         "' is outside --root");

    if (llvm::Error Problem = findDatabase(Opts).moveInto(Result.Database))
      return Problem;
    if (!Result.Database.empty())
      if (llvm::Error Problem = readDatabase(Result.Database).moveInto(Entries))
        return Problem;
    if (Learned) {
      std::set<std::string> Compiled;
      for (const DatabaseEntry &Entry : Learned->Entries)
        Compiled.insert(Entry.File);
      llvm::erase_if(Entries, [&](const DatabaseEntry &Entry) {
        return Compiled.count(Entry.File);
      });
      llvm::append_range(Entries, Learned->Entries);
      // A run in the build's own folder is about all that the build compiles.
      if (isInFolders(realPath(".")))
        CompiledHere = std::move(Compiled);
    }
    if (!Opts.Inputs.empty())
      return llvm::Error::success();
    Folders.push_back(Opts.Root.empty() ? sourceFolder(Entries, Result.Database)
                                        : realPath(Opts.Root));
    return llvm::Error::success();
  }

  /// The folder that holds one. That of another part of a repository would tie
  /// the two parts together.
  std::string findRuntimeCopy() const {
    for (const std::string &Copy : Result.Around.runtimeCopies()) {
      const StringRef Holder = path::parent_path(Copy);
      const auto IsNear = [&](const std::string &Input) {
        return isWithin(Copy, Input) || isWithin(Input, Holder);
      };
      if (llvm::any_of(Folders, IsNear) || !Named.empty())
        return Holder.str();
    }
    return "";
  }

  bool isNamed(const std::string &File) const {
    return llvm::is_contained(Named, File);
  }

  bool isInFolders(const std::string &Path) const {
    return llvm::any_of(Folders, [&](const std::string &Folder) {
      return isWithin(Path, Folder);
    });
  }

  bool isAskedFor(const std::string &File) const {
    return isNamed(File) || Opts.Inputs.empty() || isInFolders(File) ||
           CompiledHere.count(File);
  }

  llvm::Error addBuild() {
    for (const std::string &File : Result.Around.buildFiles())
      if (!Result.Around.isExcluded(File) &&
          (isNamed(File) || isInFolders(File) ||
           (Learned && llvm::binary_search(Learned->ReadBuildFiles, File))))
        Result.BuildFiles.push_back(File);
    if (Learned)
      Result.Binaries = Learned->Binaries;

    const auto ChangeTime = [](const std::string &Path) {
      fs::file_status Status;
      std::ignore = fs::status(Path, Status);
      return Status.getLastModificationTime();
    };
    Result.IsDatabaseStale =
        !Result.Database.empty() && !Learned && !Opts.CompilerFlags &&
        llvm::any_of(Result.BuildFiles, [&](const std::string &File) {
          return ChangeTime(File) > ChangeTime(Result.Database);
        });

    // The command of a listed source names the build's own nvcc.
    const auto Best =
        llvm::max_element(Result.Jobs, [](const Job &A, const Job &B) {
          return A.Command.isNvcc() < B.Command.isNvcc();
        });
    Toolkit Cuda;
    if (Best != Result.Jobs.end())
      Cuda = Best->Cuda;
    else if (!Result.BuildFiles.empty())
      if (llvm::Error Problem = findToolkit(Opts.CudaPath).moveInto(Cuda))
        return Problem;
    Result.ToolkitVersion = Cuda.Version;
    return llvm::Error::success();
  }

  bool isWanted(const std::string &File) const {
    return isNamed(File) ? !Result.Around.isExcluded(File)
                         : isAskedFor(File) && Result.Around.owns(File);
  }

  /// A quick test, which spares most of a large project the lexer.
  bool mayUseCuda(const std::string &File) {
    const ProjectIndex &Index = *Result.Around.index();
    if (isNamed(File) || roleOf(File) == FileRole::CudaSource ||
        !llvm::binary_search(Index.Files.Code, File))
      return true;
    if (!CudaUsers) {
      std::vector<StringRef> Users = Index.mayUseCuda();
      for (const std::string &Path : Index.Files.Code)
        if (roleOf(Path) == FileRole::CudaSource)
          Users.push_back(Path);
      CudaUsers = Index.withIncluders(std::move(Users));
    }
    return CudaUsers->count(File);
  }

  /// A host file that never mentions CUDA has nothing to find.
  void add(const Job &Work, const IncludeClosure &Closure) {
    if (Work.Kind != SourceKind::Cuda && !Closure.MentionsCuda &&
        !isNamed(Work.File))
      return;
    if (llvm::Error Problem = Result.Files->read(Work.File).takeError())
      return Result.Failures.push_back(
          {Work.File, toString(std::move(Problem))});
    llvm::append_range(Result.Jobs, Result.Commands->forEachTarget(Work));
    if (const auto Unread = Result.Commands->findUnreadTarget(Work))
      Result.UnreadTargets.push_back(*Unread);
  }

  llvm::Error addListed() {
    for (const DatabaseEntry &Entry : Entries) {
      if (!isWanted(Entry.File)) {
        if (isAskedFor(Entry.File))
          BuiltElsewhere.insert(Entry.File);
        continue;
      }
      Job Work;
      llvm::Error Problem = JobMaker::read(Entry, Work);
      if (roleOf(Entry.File) == FileRole::Other && !Work.Command.Kind) {
        llvm::consumeError(std::move(Problem));
        continue;
      }
      Covered.insert(Entry.File);
      if (Problem) {
        Result.Failures.push_back({Entry.File, toString(std::move(Problem))});
        continue;
      }
      if (Work.Command.Kind != SourceKind::Cuda && !mayUseCuda(Entry.File))
        continue;
      llvm::Expected<IncludeClosure> Closure = Result.Commands->complete(Work);
      if (!Closure)
        return Closure.takeError();
      Covered.insert(Closure->Included.begin(), Closure->Included.end());
      add(Work, *Closure);
    }
    return llvm::Error::success();
  }

  /// A header is read by itself only if it would otherwise hide a reference.
  bool isCandidate(const std::string &File) {
    if (Covered.count(File) || !mayUseCuda(File) || !isWanted(File) ||
        llvm::binary_search(Result.Around.buildFiles(), File))
      return false;
    if (isNamed(File) || roleOf(File) == FileRole::CudaSource)
      return true;
    const FileOutline &Outline = Result.Graph->outline(File);
    return Outline.MentionsReferences ||
           (roleOf(File) != FileRole::Header && Entries.empty());
  }

  llvm::Error addUnlisted() {
    std::vector<std::string> Paths = Named;
    if (!Folders.empty())
      llvm::append_range(Paths, Result.Around.files());
    if (!Named.empty())
      sortAndUnique(Paths);

    std::vector<std::pair<Job, IncludeClosure>> Candidates;
    std::map<std::string, std::vector<size_t>> Includers;
    for (const std::string &File : Paths) {
      if (!isCandidate(File))
        continue;
      Job Work;
      llvm::Expected<IncludeClosure> Closure =
          Result.Commands->guess(File, Work);
      if (!Closure)
        return Closure.takeError();
      for (const std::string &Included : Closure->Included)
        // A host file may include a `.cu` for its declarations alone.
        if (Work.Kind == SourceKind::Cuda ||
            roleOf(Included) != FileRole::CudaSource)
          Includers[Included].push_back(Candidates.size());
      Candidates.emplace_back(std::move(Work), std::move(*Closure));
    }

    for (auto &Candidate : Candidates) {
      const std::string File = Candidate.first.File;
      // Of files that include each other, a source is read before a header.
      const bool IsIncluded = llvm::any_of(Includers[File], [&](size_t Index) {
        const std::string &Other = Candidates[Index].first.File;
        const auto Rank = [](const std::string &Path) {
          return std::pair(roleOf(Path), Path);
        };
        return !Candidate.second.Included.count(Other) ||
               Rank(Other) < Rank(File);
      });
      if (IsIncluded)
        continue;
      const size_t Before = Result.Jobs.size();
      add(Candidate.first, Candidate.second);
      if (!Entries.empty() && Result.Jobs.size() > Before)
        Result.Unlisted.push_back(File);
    }
    return llvm::Error::success();
  }

  const Options &Opts;
  const BuildRecord *const Learned;
  Selection Result;
  std::set<std::string> CompiledHere;
  std::optional<std::set<StringRef>> CudaUsers;
  std::vector<std::string> Folders, Named;
  std::vector<DatabaseEntry> Entries;
  /// Listed sources that are not the project's to edit.
  std::set<std::string> BuiltElsewhere;
  /// Files that a listed source is, or includes.
  std::set<std::string> Covered;
};

} // namespace

llvm::Expected<Selection> selectSources(const Options &Opts,
                                        const BuildRecord *Learned) {
  return Selector(Opts, Learned).run();
}

} // namespace clang::tidy::cuda::tool
