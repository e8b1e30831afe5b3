#include "tool/input/JobMaker.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda::tool {
namespace {

/// The listed commands, reduced to what a neighbour may borrow: the macros and
/// the search folders.
class Lenders : public tooling::CompilationDatabase {
public:
  explicit Lenders(ArrayRef<DatabaseEntry> Entries) {
    for (const DatabaseEntry &Entry : Entries)
      if (Job Work; roleOf(Entry.File) != FileRole::Other &&
                    !llvm::errorToBool(JobMaker::read(Entry, Work)))
        add(Entry.File, Work.Command);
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
  void add(const std::string &File, const CompilerCommand &Command) {
    std::vector<std::string> Words{"clang++"};
    for (const auto &[Flag, Folder] : Command.Folders)
      Words.insert(Words.end(), {Flag, Folder});
    llvm::copy_if(Command.Flags, std::back_inserter(Words),
                  [](StringRef Flag) { return Flag.starts_with("-D"); });
    Words.push_back(File);
    Commands.try_emplace(File, "/", File, std::move(Words), "");
  }

  llvm::StringMap<tooling::CompileCommand> Commands;
};

} // namespace

llvm::Error JobMaker::read(const DatabaseEntry &Entry, Job &Work) {
  Work.File = Entry.File;
  Work.IsListed = true;
  Work.Folder =
      llvm::sys::fs::is_directory(Entry.Folder) ? Entry.Folder : realPath(".");
  return readCommand(Entry.Arguments, Entry.Folder, Work.Command);
}

llvm::Expected<IncludeClosure> JobMaker::complete(Job &Work) {
  if (Opts.CompilerFlags)
    if (llvm::Error Problem =
            readFlags(*Opts.CompilerFlags, realPath("."), Work.Command))
      return Problem;
  Work.Kind = Work.Command.kindOf(Work.File, SourceKind::Cuda);
  if (Work.IsListed ? Work.Command.isNvcc() : Work.Kind == SourceKind::Cuda)
    if (llvm::Error Problem = readNvccEnvironment(Work.Folder, Work.Command))
      return Problem;
  llvm::append_range(Work.Command.Folders, RuntimeFolders);
  const std::string &Requested =
      Opts.CudaPath.empty() ? Work.Command.CudaPath : Opts.CudaPath;
  const std::pair Key(Requested, Work.Command.Compiler);
  if (const auto Known = Toolkits.find(Key); Known != Toolkits.end())
    Work.Cuda = Known->second;
  else if (llvm::Error Problem =
               findToolkit(Key.first, Key.second).moveInto(Work.Cuda))
    return Problem;
  Toolkits.try_emplace(Key, Work.Cuda);
  return Work.followIncludes(Graph);
}

TargetTests JobMaker::targetTestsOf(const Job &Work) {
  TargetTests All;
  const auto Add = [&](const std::string &File) {
    All.add(TestsByFile.try_emplace(File, File, Graph.Files).first->second);
  };
  if (Work.Kind == SourceKind::Cuda) {
    Add(Work.File);
    for (const std::string &Header : Work.ProjectHeaders)
      if (ownerOf(Header) == Owner::Project)
        Add(Header);
  }
  return All;
}

std::vector<Job> JobMaker::forEachTarget(const Job &Work) {
  const std::set<DeviceTarget> Readable =
      readableTargets(Work.targets(), Work.Cuda);
  const TargetTests Tests =
      Readable.size() > 1 ? targetTestsOf(Work) : TargetTests();
  std::vector<Job> Jobs;
  for (const DeviceTarget One : llvm::reverse(Readable))
    if (llvm::none_of(Jobs, [&](const Job &Other) {
          return Tests.tellApart(One, Other.Target).empty();
        }))
      Jobs.emplace_back(Work).Target = One;
  return Jobs;
}

std::optional<UnreadTarget> JobMaker::findUnreadTarget(const Job &Work) {
  const TargetTests Tests = targetTestsOf(Work);
  const std::set<DeviceTarget> Asked = Work.targets(),
                               Read = readableTargets(Asked, Work.Cuda);
  const auto FileFor = [&](DeviceTarget One) {
    StringRef File;
    for (const DeviceTarget Other : Read)
      if (File = Tests.tellApart(One, Other); File.empty())
        break;
    return File.str();
  };
  for (const DeviceTarget One : llvm::reverse(Asked))
    if (std::string File = FileFor(One); !File.empty())
      return {{File, One, UnreadTarget::NotReadable}};
  for (const DeviceTarget One : plainTargets(Work.Cuda))
    if (std::string File = FileFor(One); !File.empty())
      return {
          {File, One,
           Asked.empty() ? UnreadTarget::NoneAsked : UnreadTarget::NotAsked}};
  return std::nullopt;
}

CompilerCommand JobMaker::borrowCommand(const std::string &File) {
  if (!Neighbours)
    Neighbours = tooling::inferMissingCompileCommands(
        std::make_unique<Lenders>(Entries));
  CompilerCommand Borrowed;
  for (const tooling::CompileCommand &Command :
       Neighbours->getCompileCommands(File))
    llvm::consumeError(
        readCommand(Command.CommandLine, Command.Directory, Borrowed));
  // The file's own name and text decide its language.
  Borrowed.Kind.reset();
  Borrowed.Output = Product::Unknown;
  return Borrowed;
}

llvm::Expected<IncludeClosure> JobMaker::guess(const std::string &File,
                                               Job &Work) {
  Work = {File, realPath("."), SourceKind::Cuda, borrowCommand(File), {}};
  if (Graph.outline(File).HasLaunches)
    Work.Command.Kind = SourceKind::Cuda;
  llvm::Expected<IncludeClosure> Closure = complete(Work);
  if (Closure)
    llvm::append_range(Work.Command.Folders, Closure->GuessedFolders);
  return Closure;
}

std::vector<Job> JobMaker::jobsFor(const std::string &File) {
  std::vector<Job> Jobs;
  for (const DatabaseEntry &Entry : Entries)
    if (Job Work; Entry.File == File && !llvm::errorToBool(read(Entry, Work)) &&
                  !llvm::errorToBool(complete(Work).takeError()))
      llvm::append_range(Jobs, forEachTarget(Work));
  if (Job Work;
      Jobs.empty() && !llvm::errorToBool(guess(File, Work).takeError()))
    Jobs = forEachTarget(Work);
  return Jobs;
}

} // namespace clang::tidy::cuda::tool
