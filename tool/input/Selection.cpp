#include "tool/input/Selection.h"
#include "checks/base/source/IncludeGraph.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Database.h"
#include "clang/Tooling/CompilationDatabase.h"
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

/// The listed commands, reduced to what a neighbour may borrow: the macros and
/// the search folders.
class Lenders : public tooling::CompilationDatabase {
public:
  void add(const std::string &File, const CompilerCommand &Command) {
    std::vector<std::string> Words{"clang++"};
    for (const auto &[Flag, Folder] : Command.Folders)
      Words.insert(Words.end(), {Flag, Folder});
    llvm::copy_if(Command.Flags, std::back_inserter(Words),
                  [](StringRef Flag) { return Flag.starts_with("-D"); });
    Words.push_back(File);
    Commands.try_emplace(File, "/", File, std::move(Words), "");
  }

  std::vector<std::string> getAllFiles() const override {
    return {Commands.keys().begin(), Commands.keys().end()};
  }
  std::vector<tooling::CompileCommand>
  getCompileCommands(StringRef File) const override {
    return Commands.contains(File) ? std::vector{Commands.lookup(File)}
                                   : std::vector<tooling::CompileCommand>();
  }

private:
  llvm::StringMap<tooling::CompileCommand> Commands;
};

class Selector {
public:
  Selector(const Options &Opts, FileStore &Files) : Opts(Opts), Files(Files) {}

  llvm::Expected<Selection> run() {
    if (llvm::Error Problem = readInputs())
      return Problem;
    if (llvm::Error Problem =
            Workspace::open(Opts, Folders, Named).moveInto(Result.Around))
      return Problem;
    Result.Graph = std::make_unique<IncludeGraph>(Files);
    Result.Around.describeTo(*Result.Graph);
    if (llvm::Error Problem = addListed())
      return Problem;
    if (llvm::Error Problem = addUnlisted())
      return Problem;
    llvm::sort(Result.Jobs, [](const Job &A, const Job &B) {
      return A.File != B.File ? A.File < B.File
                              : clangArguments(A) < clangArguments(B);
    });
    if (Result.Jobs.empty() && Result.Failures.empty() && Named.empty())
      return llvm::createStringError("found no CUDA source in '" +
                                     displayPath(Folders.front()) + "'");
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
      if (llvm::Error Problem = Files.read(Named.back()).takeError())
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
    if (!Opts.Inputs.empty())
      return llvm::Error::success();
    if (Entries.empty())
      return llvm::createStringError("name files or a folder, or a build "
                                     "folder with -p; see 'cuda-tidy --help'");
    Folders.push_back(Opts.Root.empty() ? sourceFolder(Entries, Result.Database)
                                        : realPath(Opts.Root));
    return llvm::Error::success();
  }

  bool isNamed(const std::string &File) const {
    return llvm::is_contained(Named, File);
  }

  bool isWanted(const std::string &File) const {
    return !Result.Around.isExcluded(File) &&
           (isNamed(File) ||
            (Opts.Inputs.empty()
                 ? Result.Around.owns(File)
                 : llvm::any_of(Folders, [&](const std::string &Folder) {
                     return isWithin(File, Folder);
                   })));
  }

  /// Completes `Work`, and returns what it includes.
  llvm::Expected<IncludeClosure> prepare(Job &Work) {
    if (Opts.CompilerFlags)
      if (llvm::Error Problem =
              readFlags(*Opts.CompilerFlags, realPath("."), Work.Command))
        return Problem;
    const std::string &Requested =
        Opts.CudaPath.empty() ? Work.Command.CudaPath : Opts.CudaPath;
    const auto [Known, IsNew] =
        Toolkits.try_emplace({Requested, Work.Command.Compiler});
    if (IsNew)
      if (llvm::Error Problem = findToolkit(Requested, Work.Command.Compiler)
                                    .moveInto(Known->second))
        return Problem;
    Work.Cuda = Known->second;
    Work.Kind = Work.Command.kindOf(Work.File, SourceKind::Cuda);
    return Work.followIncludes(*Result.Graph);
  }

  /// A host file that never mentions CUDA has nothing to find.
  void add(Job Work, const IncludeClosure &Closure) {
    if (Work.Kind != SourceKind::Cuda && !Closure.MentionsCuda &&
        !isNamed(Work.File))
      return;
    if (llvm::Error Problem = Files.read(Work.File).takeError())
      Result.Failures.push_back({Work.File, toString(std::move(Problem))});
    else
      Result.Jobs.push_back(std::move(Work));
  }

  llvm::Error addListed() {
    for (const DatabaseEntry &Entry : Entries) {
      Job Work;
      Work.File = Entry.File;
      Work.Folder =
          fs::is_directory(Entry.Folder) ? Entry.Folder : realPath(".");
      llvm::Error Problem =
          readCommand(Entry.Arguments, Entry.Folder, Work.Command);
      const FileRole Role = roleOf(Entry.File);
      if (!Problem && Role != FileRole::Other)
        Listed->add(Entry.File, Work.Command);
      if (!isWanted(Entry.File) ||
          (Role == FileRole::Other && !Work.Command.Kind)) {
        llvm::consumeError(std::move(Problem));
        continue;
      }
      Covered.insert(Entry.File);
      if (Problem) {
        Result.Failures.push_back({Entry.File, toString(std::move(Problem))});
        continue;
      }
      llvm::Expected<IncludeClosure> Closure = prepare(Work);
      if (!Closure)
        return Closure.takeError();
      Covered.insert(Closure->Included.begin(), Closure->Included.end());
      add(std::move(Work), *Closure);
    }
    return llvm::Error::success();
  }

  /// A source that the database lacks takes its neighbour's macros and folders.
  CompilerCommand borrowCommand(const std::string &File) {
    if (Listed)
      Neighbours = tooling::inferMissingCompileCommands(std::move(Listed));
    CompilerCommand Borrowed;
    for (const tooling::CompileCommand &Command :
         Neighbours->getCompileCommands(File))
      llvm::consumeError(
          readCommand(Command.CommandLine, Command.Directory, Borrowed));
    // The file's own name and text decide its language.
    Borrowed.Kind.reset();
    return Borrowed;
  }

  /// A header is read by itself only if it would otherwise hide a reference.
  bool isCandidate(const std::string &File) {
    if (Covered.count(File) || !isWanted(File))
      return false;
    if (isNamed(File) || roleOf(File) == FileRole::CudaSource)
      return true;
    const FileOutline &Outline = Result.Graph->outline(File);
    return Outline.MentionsReferences ||
           (roleOf(File) != FileRole::Header && Entries.empty());
  }

  llvm::Error addUnlisted() {
    std::set<std::string> Paths(Named.begin(), Named.end());
    if (!Folders.empty())
      Paths.insert(Result.Around.files().begin(), Result.Around.files().end());

    std::vector<std::pair<Job, IncludeClosure>> Candidates;
    std::map<std::string, std::vector<size_t>> Includers;
    for (const std::string &File : Paths) {
      if (!isCandidate(File))
        continue;
      Job Work{File, realPath("."), SourceKind::Cuda, borrowCommand(File), {}};
      if (Result.Graph->outline(File).HasLaunches)
        Work.Command.Kind = SourceKind::Cuda;
      llvm::Expected<IncludeClosure> Closure = prepare(Work);
      if (!Closure)
        return Closure.takeError();
      llvm::append_range(Work.Command.Folders, Closure->GuessedFolders);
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
  FileStore &Files;
  Selection Result;
  std::vector<std::string> Folders, Named;
  std::vector<DatabaseEntry> Entries;
  std::map<std::pair<std::string, std::string>, Toolkit> Toolkits;
  std::unique_ptr<Lenders> Listed = std::make_unique<Lenders>();
  std::unique_ptr<tooling::CompilationDatabase> Neighbours;
  /// Files that a listed source is, or includes.
  std::set<std::string> Covered;
};

} // namespace

llvm::Expected<Selection> selectSources(const Options &Opts, FileStore &Files) {
  return Selector(Opts, Files).run();
}

} // namespace clang::tidy::cuda::tool
