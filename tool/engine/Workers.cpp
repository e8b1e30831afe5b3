#include "tool/engine/Workers.h"
#include "llvm/Support/Errno.h"
#include <array>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::tidy::cuda::tool {

/// Returns false once the worker has closed its end.
static bool receive(int Pipe, std::string &Output) {
  std::array<char, 65536> Buffer;
  const ssize_t Count =
      llvm::sys::RetryAfterSignal(-1, read, Pipe, Buffer.data(), Buffer.size());
  if (Count > 0)
    Output.append(Buffer.data(), Count);
  return Count > 0;
}

void Workers::start(Task Next) {
  llvm::outs().flush();
  std::array<int, 2> Ends{-1, -1};
  const pid_t Parent = getpid();
  const pid_t Process = pipe(Ends.data()) == 0 ? fork() : -1;
  if (Process == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != Parent)
      _exit(1);
    close(Ends[0]);
    llvm::raw_fd_ostream Out(Ends[1], /*shouldClose=*/false);
    Out << Next.Run();
    Out.flush();
    _exit(Out.has_error());
  }
  if (Process > 0) {
    close(Ends[1]);
    Running.push_back({std::move(Next), Process, Ends[0], {}});
    return;
  }
  const std::string Why = llvm::sys::StrError();
  for (const int End : Ends)
    if (End >= 0)
      close(End);
  Next.Receive(llvm::createStringError("cannot start a worker: " + Why));
}

void Workers::watch(Worker &One) const {
  const auto Age = std::chrono::steady_clock::now() - One.Start;
  if (Age > std::chrono::minutes(1) && !std::exchange(One.IsNamed, true))
    llvm::errs() << "cuda-tidy: note: still parsing " << One.Work.Subject
                 << " after a minute\n";
  if (Timeout.count() && Age > Timeout && !std::exchange(One.IsStopped, true))
    kill(One.Process, SIGKILL);
}

void Workers::collect(Worker Done) {
  close(Done.Pipe);
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, Done.Process, &Status, 0);
  if (WIFSIGNALED(Status) && Done.IsStopped)
    Done.Work.Receive(llvm::make_error<TimedOut>(
        "its analysis took more than " + llvm::Twine(Timeout.count()) +
            " s; see --timeout",
        llvm::inconvertibleErrorCode()));
  else if (WIFSIGNALED(Status))
    Done.Work.Receive(llvm::createStringError(
        llvm::Twine("its analysis stopped: ") + strsignal(WTERMSIG(Status))));
  else if (WEXITSTATUS(Status) != 0)
    Done.Work.Receive(llvm::createStringError("its analysis gave no result"));
  else
    Done.Work.Receive(std::move(Done.Output));
}

void Workers::finish() {
  while (!Waiting.empty() || !Running.empty()) {
    if (!Waiting.empty() && Running.size() < Count) {
      Task Next = std::move(Waiting.front());
      Waiting.pop_front();
      start(std::move(Next));
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (Worker &One : Running) {
      watch(One);
      Pipes.push_back({One.Pipe, POLLIN, 0});
    }
    poll(Pipes.data(), Pipes.size(), /*timeout=*/500);
    for (size_t I = Pipes.size(); I-- > 0;)
      if (Pipes[I].revents && !receive(Running[I].Pipe, Running[I].Output)) {
        Worker Done = std::move(Running[I]);
        Running.erase(Running.begin() + std::ptrdiff_t(I));
        collect(std::move(Done));
      }
  }
}

} // namespace clang::tidy::cuda::tool
