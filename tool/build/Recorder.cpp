#include "tool/build/Recorder.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// A call that names files. Its numbers are those of arguments.
struct FileCall {
  long Number;
  /// `Makes` and `Removes` act on a link itself, and `Alters` on its target.
  enum { Opens, Alters, Makes, Removes, Moves, Links } Effect;
  unsigned Path;
  /// The argument before each path is the folder that it starts from.
  bool HasFolders = false;
  /// For `Moves` and `Links`, the old path.
  unsigned Source = 0;
};

constexpr FileCall FileCalls[] = {
    {SYS_openat, FileCall::Opens, 1, true},
    {SYS_openat2, FileCall::Opens, 1, true},
    {SYS_truncate, FileCall::Alters, 0},
    {SYS_fchmodat, FileCall::Alters, 1, true},
    {SYS_utimensat, FileCall::Alters, 1, true},
    {SYS_mkdirat, FileCall::Makes, 1, true},
    {SYS_mknodat, FileCall::Makes, 1, true},
    {SYS_symlinkat, FileCall::Makes, 2, true},
    {SYS_unlinkat, FileCall::Removes, 1, true},
    {SYS_renameat, FileCall::Moves, 3, true, 1},
    {SYS_renameat2, FileCall::Moves, 3, true, 1},
    {SYS_linkat, FileCall::Links, 3, true, 1},
#ifdef SYS_open
    {SYS_open, FileCall::Opens, 0},
    {SYS_creat, FileCall::Alters, 0},
    {SYS_chmod, FileCall::Alters, 0},
    {SYS_utime, FileCall::Alters, 0},
    {SYS_utimes, FileCall::Alters, 0},
    {SYS_mkdir, FileCall::Makes, 0},
    {SYS_symlink, FileCall::Makes, 1},
    {SYS_unlink, FileCall::Removes, 0},
    {SYS_rmdir, FileCall::Removes, 0},
    {SYS_rename, FileCall::Moves, 1, false, 0},
    {SYS_link, FileCall::Links, 1, false, 0},
#endif
};

/// Empty for what is no file of a disk.
std::string pathOf(const SystemCall &Call, unsigned Argument, bool HasFolder,
                   bool FollowsLink) {
  const std::string Text = Call.textAt(Call.Arguments[Argument]);
  const auto IsSpecial = [](StringRef Path) {
    return Path.empty() || isWithin(Path, "/proc") || isWithin(Path, "/sys") ||
           (isWithin(Path, "/dev") && !isWithin(Path, "/dev/shm"));
  };
  if (IsSpecial(Text))
    return "";
  const std::string Whole =
      path::is_absolute(Text)
          ? Text
          : Call.folder(HasFolder ? int(Call.Arguments[Argument - 1])
                                  : AT_FDCWD) +
                "/" + Text;
  const StringRef Trimmed = StringRef(Whole).rtrim('/'),
                  Name = path::filename(Trimmed);
  const std::string Path =
      FollowsLink || Name == "." || Name == ".." || Name.empty()
          ? realPath(Whole)
          : (StringRef(realPath(path::parent_path(Trimmed))).rtrim('/') + "/" +
             Name)
                .str();
  return IsSpecial(Path) ? "" : Path;
}

bool isOurOutput(const std::string &Path) {
  return fs::equivalent(Path, "/proc/self/fd/1") ||
         fs::equivalent(Path, "/proc/self/fd/2");
}

bool hasInterpreter(const std::string &Program) {
  const auto Start = llvm::MemoryBuffer::getFileSlice(Program, 2, 0);
  return Start && (*Start)->getBuffer() == "#!";
}

} // namespace

Recorder::Recorder(UndoLog &Changes, std::vector<std::string> Project,
                   std::string Scratch)
    : Changes(Changes), OwnFolders(std::move(Project)),
      Scratch(std::move(Scratch)) {}

std::vector<long> Recorder::systemCalls() {
  std::vector<long> Numbers{SYS_execve, SYS_exit_group};
  for (const FileCall &Row : FileCalls)
    Numbers.push_back(Row.Number);
  return Numbers;
}

std::shared_ptr<Recorder::Process> Recorder::processOf(pid_t Thread) {
  if (const auto Known = Processes.find(Thread); Known != Processes.end())
    return Known->second;
  const pid_t Leader = relativeOf(Thread, "Tgid");
  if (Leader && Leader != Thread)
    return Processes[Thread] = processOf(Leader);
  const pid_t Parent = relativeOf(Thread, "PPid");
  RecordedCall *Within =
      Parent > 1 && Parent != getpid() ? processOf(Parent)->Within : nullptr;
  return Processes[Thread] = std::make_shared<Process>(Process{Thread, Within});
}

llvm::Error Recorder::visit(SystemCall &Call) {
  Process &Caller = *processOf(Call.Thread);
  if (Call.Number == SYS_execve)
    return execute(Call, Caller);
  if (Call.Number == SYS_exit_group) {
    const RecordedCall *Ended = Caller.Within;
    if (!Ended || Ended->Process != Caller.Id || int(Call.Arguments[0]) == 0 ||
        !isForgiven(*Ended))
      return llvm::Error::success();
    Call.setArgument(0, 0);
    return leaveStandIns(*Ended);
  }

  const FileCall &Row = *llvm::find_if(FileCalls, [&](const FileCall &One) {
    return One.Number == Call.Number;
  });
  bool OnlyReads = false;
  if (Row.Effect == FileCall::Opens) {
    const uint64_t Flags = Call.Arguments[Row.Path + 1];
    OnlyReads = !((Call.Number == SYS_openat2 ? Call.wordAt(Flags) : Flags) &
                  (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC));
  }
  // Most of all calls are a compiler's search for its headers.
  if (OnlyReads && Caller.Within)
    return llvm::Error::success();
  const std::string Path =
      pathOf(Call, Row.Path, Row.HasFolders, Row.Effect <= FileCall::Alters);
  if (Path.empty())
    return llvm::Error::success();
  if (OnlyReads) {
    if (buildLanguageOf(Path) && fs::exists(Path))
      ReadBuildFiles.insert(Path);
    if (const auto Own = Origins.find(Path); Own != Origins.end()) {
      Caller.Read.Sources.insert(Own->second.Sources.begin(),
                                 Own->second.Sources.end());
      Caller.Read.IsStandIn |= Own->second.IsStandIn;
    }
    return llvm::Error::success();
  }
  // As with `> port.patch`, where a `clean` rule would take the file from us.
  if (Row.Effect == FileCall::Removes && isOurOutput(Path)) {
    const std::string Decoy = Scratch + "/decoy";
    Call.setText(Row.Path, Decoy);
    return llvm::writeToOutput(
        Decoy, [](raw_ostream &) { return llvm::Error::success(); });
  }
  if (Row.Effect == FileCall::Opens)
    return write(Call, Row.Path, Path, Caller.Read);
  if (Row.Effect < FileCall::Moves)
    return Row.Effect == FileCall::Makes && fs::exists(Path)
               ? llvm::Error::success()
               : Changes.note(Path);

  const std::string Old =
      pathOf(Call, Row.Source, Row.HasFolders, /*FollowsLink=*/false);
  if (Old.empty())
    return Changes.note(Path);
  // A write through the new name would change the old one's file too.
  if (llvm::Error Problem = Changes.noteMove(Old, Path))
    return Problem;
  return write(Call, Row.Path, Path,
               Origins.count(Old) ? Origins[Old] : Origin());
}

llvm::Error Recorder::write(SystemCall &Call, unsigned Argument,
                            const std::string &Path, const Origin &From) {
  if (From.IsStandIn &&
      (Changes.existed(Path) ||
       llvm::none_of(OwnFolders, [&](const std::string &Folder) {
         return isWithin(Path, Folder);
       }))) {
    Call.setText(Argument, Scratch + "/diverted" + std::to_string(++Diverted));
    return llvm::Error::success();
  }
  if (From.IsStandIn || !From.Sources.empty())
    Origins[Path] = From;
  return Changes.note(Path);
}

llvm::Error Recorder::execute(SystemCall &Call, Process &Caller) {
  Caller.Read = {};
  if (Caller.Within && !Caller.Within->IsScript)
    return llvm::Error::success();
  // The link's own name tells the language, as with `clang++`.
  const std::string Program = pathOf(Call, 0, false, /*FollowsLink=*/false);
  if (!fs::can_execute(Program))
    return llvm::Error::success();
  std::optional<CompilerCall> Read = CompilerCall::read(
      Program, Call.textsAt(Call.Arguments[1]), Call.folder(AT_FDCWD));
  if (!Read)
    return llvm::Error::success();
  Read->readEnvironment(Call.textsAt(Call.Arguments[2]));
  if (Caller.Within && Read->Stage == Caller.Within->Stage &&
      Read->Sources == Caller.Within->Sources)
    Caller.Within->IsSuperseded = true;
  RecordedCall &Added = Calls.emplace_back(
      RecordedCall{std::move(*Read), Caller.Id, hasInterpreter(Program)});
  Caller.Within = &Added;
  if (Added.isProbe())
    return llvm::Error::success();
  if (!llvm::is_contained(OwnFolders, Added.Folder))
    OwnFolders.push_back(Added.Folder);
  noteOutputs(Added);
  static const llvm::ErrorOr<std::string> DoNothing =
      llvm::sys::findProgramByName("true");
  if (Added.IsScript || !DoNothing || !isSkipped(Added))
    return llvm::Error::success();
  Call.setText(0, *DoNothing);
  return leaveStandIns(Added);
}

void Recorder::noteOutputs(const CompilerCall &Call) {
  Origin Whole{{Call.Sources.begin(), Call.Sources.end()}};
  for (const std::string &Object : Call.Objects)
    if (const auto Own = Origins.find(Object);
        Own != Origins.end() && !StringRef(Object).contains(".so"))
      Whole.Sources.insert(Own->second.Sources.begin(),
                           Own->second.Sources.end());
  for (const auto &[Index, Output] : llvm::enumerate(Call.Outputs))
    Origins[Output] =
        Call.Outputs.size() > 1 ? Origin{{Call.Sources[Index]}} : Whole;
  if (Call.Stage != CompilerCall::Links || Call.has({"-dlink", "-lib", "-r"}))
    return;
  const auto Mentions = [&](StringRef Library) {
    return llvm::any_of(Call.Arguments,
                        [&](StringRef Word) { return Word.contains(Library); });
  };
  Binaries.push_back({Call.Outputs.front(),
                      Call.has({"-shared", "--shared"}),
                      Call.isCCompiler() && !Mentions("stdc++"),
                      {Whole.Sources.begin(), Whole.Sources.end()}});
}

/// Host code is really compiled, since the build may run it to make a header.
bool Recorder::isSkipped(const CompilerCall &Call) const {
  if (Call.Stage == CompilerCall::Links)
    return llvm::any_of(Call.Objects, [&](const std::string &Object) {
      return Origins.count(Object) && Origins.at(Object).IsStandIn;
    });
  return Call.isNvcc() && Call.has({"-c", "--compile", "-dc", "--device-c"}) &&
         Call.Stage == CompilerCall::Compiles && !Call.Sources.empty() &&
         llvm::all_of(Call.Sources, [&](const std::string &Source) {
           return roleOf(Source) == FileRole::CudaSource &&
                  Changes.existed(Source);
         });
}

/// Until a stand-in is made, a call on files that the build wrote may be a test
/// of the compiler.
bool Recorder::isForgiven(const CompilerCall &Call) const {
  return !Call.isProbe() &&
         (HasStandIns ||
          llvm::any_of(Call.Sources, [&](const std::string &Source) {
            return Changes.existed(Source);
          }));
}

llvm::Error Recorder::leaveStandIns(const CompilerCall &Call) {
  HasStandIns = true;
  const auto Leave = [&](const std::string &Path,
                         StringRef Text) -> llvm::Error {
    // A file that was there serves as well, but the compiler may have removed
    // it.
    if (Changes.existed(Path))
      return llvm::errorCodeToError(Changes.restore(Path));
    if (llvm::Error Problem = Changes.note(Path))
      return Problem;
    // If its folder is missing, the build will say so.
    std::error_code Error;
    llvm::raw_fd_ostream Out(Path, Error);
    if (!Error)
      Out << Text;
    Out.flush();
    Out.clear_error();
    std::ignore = fs::setPermissions(Path, fs::owner_all);
    return llvm::Error::success();
  };
  for (const std::string &Output : Call.Outputs) {
    Origins[Output].IsStandIn = !Changes.existed(Output);
    if (llvm::Error Problem =
            Leave(Output, "#!/bin/sh\n# cuda-tidy's stand-in\n"))
      return Problem;
  }
  if (Call.DependencyFile.empty())
    return llvm::Error::success();
  return Leave(Call.DependencyFile, "");
}

BuildRecord Recorder::finish() {
  BuildRecord Record{{},
                     Binaries,
                     Changes.madeFiles(),
                     {ReadBuildFiles.begin(), ReadBuildFiles.end()}};
  for (const RecordedCall &Call : Calls)
    if (!Call.IsSuperseded && !Call.isProbe() &&
        Call.Stage != CompilerCall::Preprocesses)
      for (const std::string &Source : Call.Sources)
        if (fs::exists(Source))
          Record.Entries.push_back({Source, Call.Folder, Call.Arguments});
  return Record;
}

} // namespace clang::tidy::cuda::tool
