#include "tool/build/BuildRun.h"
#include "tool/build/Recorder.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include <sys/wait.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;

/// Of a longer log, the start is kept, as it has the first errors.
constexpr uint64_t MaxOutputBytes = uint64_t(64) << 20;

Expected<std::string> makeScratchFolder() {
  SmallString<128> Folder;
  std::error_code Error = fs::createUniqueDirectory("cuda-tidy-build", Folder);
  if (!Error)
    llvm::raw_fd_ostream((Folder + "/log").str(), Error).flush();
  if (Error)
    return llvm::createStringError("cannot make a temporary folder: " +
                                   Error.message());
  return realPath(Folder);
}

BuildOutcome run(const ShellCommand &Command) {
  BuildOutcome Done;
  if (llvm::Error Problem = runCommand(Command).moveInto(Done.ExitCode))
    Done.Problem = toString(std::move(Problem));
  if (uint64_t Size = 0; !fs::file_size(Command.Log, Size))
    if (const auto Log = llvm::MemoryBuffer::getFileSlice(
            Command.Log, std::min(Size, MaxOutputBytes), 0))
      Done.Output = (*Log)->getBuffer();
  return Done;
}

llvm::Error writeTrial(ArrayRef<FileChange> Trial, UndoLog &Changes) {
  for (const FileChange &Change : Trial) {
    if (llvm::Error Problem = Changes.note(Change.Path))
      return Problem;
    std::error_code Error;
    llvm::raw_fd_ostream Out(Change.Path, Error);
    if (!Error) {
      Out << Change.after();
      Out.close();
      Error = Out.error();
      Out.clear_error();
    }
    if (Error)
      return llvm::createStringError("cannot write '" +
                                     displayPath(Change.Path) +
                                     "': " + Error.message());
    Changes.seal(Change.Path);
  }
  return llvm::Error::success();
}

std::string prepareForRecording() {
  // A cache would hide calls, and keep stand-ins.
  setenv("CCACHE_DISABLE", "1", /*replace=*/1);
  // A step that runs a stand-in may fail, and the others still tell something.
  setenv("GNUMAKEFLAGS", "-k", /*replace=*/0);
  if (submitToTracing(Recorder::systemCalls()))
    return "";
  return "cannot watch the build, as this system forbids ptrace or seccomp (" +
         llvm::sys::StrError() +
         "); leave out --build, and give the flags with "
         "-p or after '--'";
}

BuildOutcome record(const Options &Opts, const std::string &Scratch,
                    const std::vector<std::string> &Project,
                    ArrayRef<FileChange> Trial, UndoLog &Changes) {
  if (llvm::Error Problem = writeTrial(Trial, Changes))
    return {0, toString(std::move(Problem)), "", {}};
  Recorder Calls(Changes, Project, Scratch);
  const auto Watch = [&](pid_t Thread, int Status) -> llvm::Error {
    if (WIFSTOPPED(Status))
      return SystemCall::resume(
          Thread, Status, [&](SystemCall &Call) { return Calls.visit(Call); });
    Calls.forget(Thread);
    return llvm::Error::success();
  };
  BuildOutcome Done = run({Opts.BuildCommand, Scratch + "/log",
                           Opts.BuildPatience, prepareForRecording, Watch});
  Changes.sealAll();
  // What fails here is tried again at the end.
  for (const FileChange &Change : Trial)
    std::ignore = Changes.restore(Change.Path);
  Changes.restoreRemoved();
  Done.Record = Calls.finish();
  return Done;
}

Expected<LearningRun> supervise(
    llvm::function_ref<void(const std::string &Scratch,
                            llvm::function_ref<void(BuildOutcome)> Answer)>
        Work) {
  LearningRun Run;
  const auto Task = [&](llvm::function_ref<void(StringRef)> Send) {
    const auto Answer = [&](BuildOutcome Done) { Send(serialize(Done)); };
    if (Expected<std::string> Scratch = makeScratchFolder())
      Work(*Scratch, Answer);
    else
      Answer({0, toString(Scratch.takeError()), "", {}});
  };
  if (llvm::Error Problem = Supervisor::start(Task).moveInto(Run.Keeper))
    return Problem;
  if (!RecordReader(Run.Keeper->Answer).read(Run.Outcome))
    return llvm::createStringError(
        "the process that watched the build was killed");
  return Run;
}

} // namespace

Expected<LearningRun> learnFromBuild(const Options &Opts,
                                     ArrayRef<FileChange> Trial,
                                     const std::vector<std::string> &Project) {
  return supervise([&](const std::string &Scratch, auto Answer) {
    UndoLog Changes(Scratch);
    Answer(record(Opts, Scratch, Project, Trial, Changes));
    const std::vector<std::string> Failures = Changes.undo();
    for (const std::string &Line : Failures)
      llvm::errs() << "cuda-tidy: warning: " << Line << '\n';
    if (Failures.empty())
      std::ignore = fs::remove_directories(Scratch);
  });
}

Expected<BuildOutcome> runBuild(const Options &Opts) {
  Expected<LearningRun> Run =
      supervise([&](const std::string &Scratch, auto Answer) {
        Answer(run({Opts.BuildCommand, Scratch + "/log", Opts.BuildPatience}));
        std::ignore = fs::remove_directories(Scratch);
      });
  if (!Run)
    return Run.takeError();
  return std::move(Run->Outcome);
}

} // namespace clang::tidy::cuda::tool
