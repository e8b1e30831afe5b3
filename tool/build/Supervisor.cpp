#include "tool/build/Supervisor.h"
#include "tool/build/SystemCall.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::array FatalSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

pid_t Running = 0, Owner = 0;
std::array<void (*)(int), FatalSignals.size()> EarlierHandlers;
/// In the supervisor: it was told to end.
bool IsDismissed = false;

sigset_t setOf(ArrayRef<int> Signals) {
  sigset_t Set;
  sigemptyset(&Set);
  for (const int Signal : Signals)
    sigaddset(&Set, Signal);
  return Set;
}

void dismiss() {
  // A worker inherits the handler.
  if (getpid() == Owner && kill(Running, SIGTERM) == 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, Running, nullptr, 0);
}

void dismissAndDie(int Signal) {
  dismiss();
  std::signal(Signal, SIG_DFL);
  raise(Signal);
}

/// Orphans become our children, so this comes to each process in turn.
void endAllChildren() {
  // One that has become another user's cannot be ended.
  for (unsigned Tries = 0; Tries < 500; ++Tries, usleep(10000)) {
    pid_t Ended = 0;
    while ((Ended = waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) {
    }
    if (Ended < 0)
      return;
    std::error_code Error;
    for (fs::directory_iterator Entry("/proc", Error), End;
         !Error && Entry != End; Entry.increment(Error))
      if (pid_t Process = 0;
          !llvm::sys::path::filename(Entry->path()).getAsInteger(10, Process) &&
          relativeOf(Process, "PPid") == getpid()) {
        kill(-Process, SIGKILL);
        kill(Process, SIGKILL);
      }
  }
}

/// `Refusal` is a pipe, which is closed with no text if the shell starts.
[[noreturn]] void becomeShell(const ShellCommand &Command, int Refusal) {
  const sigset_t None = setOf({});
  sigprocmask(SIG_SETMASK, &None, nullptr);
  setpgid(0, 0);
  const int Log = open(Command.Log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(Log, STDOUT_FILENO);
  dup2(Log, STDERR_FILENO);
  std::string Why = Command.Prepare ? Command.Prepare() : "";
  if (Why.empty()) {
    execl("/bin/sh", "sh", "-c", "--", Command.Text.c_str(), nullptr);
    Why = "cannot run /bin/sh: " + llvm::sys::StrError();
  }
  _exit(write(Refusal, Why.data(), Why.size()) < 0 ? 126 : 127);
}

std::string readAll(int Pipe) {
  SmallString<256> Text;
  llvm::consumeError(fs::readNativeFileToEOF(Pipe, Text));
  close(Pipe);
  return Text.str().str();
}

Expected<int> waitFor(pid_t Shell, const ShellCommand &Command) {
  const sigset_t Awaited = setOf({SIGCHLD, SIGTERM});
  uint64_t Printed = 0;
  for (auto LastOutput = std::chrono::steady_clock::now(); true;) {
    int Status = 0;
    const pid_t Changed = waitpid(-1, &Status, WNOHANG | __WALL);
    if (Changed == Shell && !WIFSTOPPED(Status))
      return WIFEXITED(Status) ? WEXITSTATUS(Status) : 128 + WTERMSIG(Status);
    if (Changed > 0 && Command.Watch)
      if (llvm::Error Problem = Command.Watch(Changed, Status))
        return Problem;
    const timespec Pause{0, Changed > 0 ? 0 : 200'000'000};
    IsDismissed = sigtimedwait(&Awaited, nullptr, &Pause) == SIGTERM;
    if (IsDismissed)
      return llvm::createStringError("the build was interrupted");
    if (!Command.Patience)
      continue;
    const auto Now = std::chrono::steady_clock::now();
    if (uint64_t Size = 0; !fs::file_size(Command.Log, Size) &&
                           std::exchange(Printed, Size) != Size)
      LastOutput = Now;
    if (Now - LastOutput > std::chrono::seconds(Command.Patience))
      return llvm::createStringError("the build printed nothing for " +
                                     Twine(Command.Patience) +
                                     " s, and was ended; see --timeout");
  }
}

} // namespace

Expected<int> runCommand(const ShellCommand &Command) {
  std::array<int, 2> Refusal{};
  const pid_t Shell = pipe2(Refusal.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (Shell < 0)
    return llvm::createStringError("cannot start the build: " +
                                   llvm::sys::StrError());
  if (Shell == 0)
    becomeShell(Command, Refusal[1]);
  close(Refusal[1]);
  Expected<int> Code = waitFor(Shell, Command);
  endAllChildren();
  if (const std::string Why = readAll(Refusal[0]); !Why.empty() && Code)
    return llvm::createStringError(Why);
  return Code;
}

Expected<std::unique_ptr<Supervisor>> Supervisor::start(Task Work) {
  llvm::outs().flush();
  sigset_t Held = setOf(FatalSignals), Before;
  sigaddset(&Held, SIGCHLD);
  sigprocmask(SIG_BLOCK, &Held, &Before);
  std::array<int, 2> Ends{};
  Owner = getpid();
  Running = pipe2(Ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (Running == 0) {
    // Out of our session, it survives what is sent to all of that.
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    close(Ends[0]);
    if (getppid() == Owner)
      Work([&](StringRef Bytes) {
        llvm::raw_fd_ostream Out(Ends[1], /*shouldClose=*/true);
        if (!IsDismissed)
          Out << Bytes;
        Out.close();
        Out.clear_error();
        const sigset_t Dismissal = setOf({SIGTERM});
        if (!IsDismissed)
          llvm::sys::RetryAfterSignal(-1, sigwaitinfo, &Dismissal, nullptr);
      });
    _exit(0);
  }
  const std::string Why = llvm::sys::StrError();
  if (Running > 0)
    for (auto [Signal, Earlier] : llvm::zip(FatalSignals, EarlierHandlers)) {
      Earlier = std::signal(Signal, dismissAndDie);
      // As under `nohup`.
      if (Earlier == SIG_IGN)
        std::signal(Signal, SIG_IGN);
    }
  sigprocmask(SIG_SETMASK, &Before, nullptr);
  if (Running < 0)
    return llvm::createStringError("cannot start the build: " + Why);
  close(Ends[1]);
  std::unique_ptr<Supervisor> Started(new Supervisor);
  Started->Answer = readAll(Ends[0]);
  return Started;
}

Supervisor::~Supervisor() {
  const sigset_t Held = setOf(FatalSignals);
  sigset_t Before;
  sigprocmask(SIG_BLOCK, &Held, &Before);
  dismiss();
  for (const auto [Signal, Earlier] : llvm::zip(FatalSignals, EarlierHandlers))
    std::signal(Signal, Earlier);
  sigprocmask(SIG_SETMASK, &Before, nullptr);
}

} // namespace clang::tidy::cuda::tool
