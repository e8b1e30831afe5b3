#include "tool/clangd/Commands.h"
#include "checks/base/cuda/Job.h"
#include "checks/base/source/IncludeGraph.h"
#include "checks/base/source/Paths.h"
#include "tool/clangd/Workspaces.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::editor {

using namespace tool;

namespace {

/// Fills in all but the toolkit and what the file's text tells.
llvm::Error readJob(const tooling::CompileCommand &Command, Job &Work) {
  Work.File = Command.Filename;
  Work.Folder = Command.Directory;
  llvm::Error Problem =
      readCommand(Command.CommandLine, Command.Directory, Work.Command);
  Work.Kind = Work.Command.kindOf(Work.File, SourceKind::Cxx);
  return Problem;
}

llvm::Error chooseToolkit(Job &Work) {
  return findToolkit(Work.Command.CudaPath, Work.Command.Compiler)
      .moveInto(Work.Cuda);
}

class TranslatedDatabase : public tooling::CompilationDatabase {
public:
  explicit TranslatedDatabase(std::unique_ptr<CompilationDatabase> Listed)
      : Listed(std::move(Listed)) {}

  std::vector<std::string> getAllFiles() const override {
    return Listed->getAllFiles();
  }

  std::vector<tooling::CompileCommand>
  getCompileCommands(StringRef File) const override {
    std::vector<tooling::CompileCommand> Commands =
        Listed->getCompileCommands(File);
    // A command that fails here stays, and `adaptCommand` reports why.
    for (tooling::CompileCommand &Command : Commands)
      if (Job Work; !llvm::errorToBool(readJob(Command, Work)) &&
                    Work.Command.isNvcc() &&
                    !llvm::errorToBool(chooseToolkit(Work)))
        Command.CommandLine = clangArguments(Work);
    return Commands;
  }

private:
  std::unique_ptr<CompilationDatabase> Listed;
};

/// `-Werror` is left out: clang's warnings are not those of the real compiler.
bool choosesWarning(StringRef Flag) {
  return Flag.starts_with("-W") && !Flag.starts_with("-Werror") &&
         !Flag.contains(',');
}

class CommandAdapter {
public:
  CommandAdapter(tooling::CompileCommand &Command, StringRef File)
      : Command(Command), File(realPath(File)), Role(roleOf(File)),
        IsListed(Command.Heuristic.empty()),
        IsBorrowed(StringRef(Command.Heuristic).starts_with("inferred")) {}

  void run(llvm::function_ref<void(tooling::CompileCommand &)> Configure) {
    llvm::Error Problem = readJob(Command, Work);
    if (looksLikeCuda())
      Work.Kind = SourceKind::Cuda;
    if (!Problem && !needsToolkit())
      return addFlags({"-idirafter", runtimeHeaders()});

    // A `--cuda-path` in `.clangd` chooses the toolkit too.
    tooling::CompileCommand Configured = Command;
    Configure(Configured);
    if (Job Probe; !llvm::errorToBool(readJob(Configured, Probe)))
      Work.Command.CudaPath = Probe.Command.CudaPath;
    if (!Problem && Work.Kind == SourceKind::Cuda)
      Problem = readNvccEnvironment(Work.Folder, Work.Command);
    if (!Problem)
      Problem = chooseToolkit(Work);
    if (!Problem)
      return respell();

    const std::string Why = toString(std::move(Problem));
    if (Work.Kind == SourceKind::Cuda)
      Command.CommandLine = {"clang++", "-xc++",
                             ("-D" + ProblemMacro + "=" + Why).str(),
                             Command.Filename};
  }

private:
  bool looksLikeCuda() {
    if (Role != FileRole::Header)
      return !IsListed &&
             (Role == FileRole::CudaSource || Graph.outline(File).HasLaunches);
    const StringRef Text = Files.text(File);
    return isCudaHeader(File) || Text.contains("__global__") ||
           Text.contains("__device__") ||
           Graph.outline(File).MentionsReferences;
  }

  /// Host code keeps a command that was written for it.
  bool needsToolkit() {
    return Work.Kind == SourceKind::Cuda || Work.Command.isNvcc() ||
           !Work.Command.CudaPath.empty() ||
           (!IsListed && !IsBorrowed && Role != FileRole::Other &&
            Graph.closure(File, Work.Command.Folders).MentionsCuda);
  }

  void respell() {
    if (const auto Around = IsListed ? nullptr : workspaceOf(File))
      Graph.know(Around->index());
    // The command may name its file from its own folder.
    Work.File = File;
    llvm::append_range(Work.Command.Folders,
                       Work.followIncludes(Graph).GuessedFolders);
    Work.File = Command.Filename;

    std::vector<std::string> Added;
    if (!Work.Command.isNvcc())
      llvm::copy_if(Command.CommandLine, std::back_inserter(Added),
                    choosesWarning);
    Added.emplace_back("-Wno-unknown-warning-option");
    if (Work.Kind == SourceKind::Cuda)
      Added.emplace_back("--cuda-device-only");
    Command.CommandLine = clangArguments(Work);
    addFlags(Added);
  }

  void addFlags(ArrayRef<std::string> Flags) {
    std::vector<std::string> &Line = Command.CommandLine;
    Line.insert(llvm::find(Line, "--"), Flags.begin(), Flags.end());
  }

  tooling::CompileCommand &Command;
  const std::string File;
  const FileRole Role;
  const bool IsListed, IsBorrowed;
  Job Work;
  FileStore Files;
  IncludeGraph Graph{Files};
};

} // namespace

std::unique_ptr<tooling::CompilationDatabase>
translateNvcc(std::unique_ptr<tooling::CompilationDatabase> Listed) {
  return std::make_unique<TranslatedDatabase>(std::move(Listed));
}

void adaptCommand(
    tooling::CompileCommand &Command, StringRef File,
    llvm::function_ref<void(tooling::CompileCommand &)> Configure) {
  CommandAdapter(Command, File).run(Configure);
  Configure(Command);
}

} // namespace clang::tidy::cuda::editor
