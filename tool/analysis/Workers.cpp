#include "tool/analysis/Workers.h"
#include "tool/analysis/Serialization.h"
#include "llvm/Support/Errno.h"
#include <array>
#include <cstring>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace clang::tidy::cuda::tool {
namespace {

struct Worker {
  size_t Index;
  pid_t Process;
  int Pipe;
  std::string Output;
};

Analysis failure(const llvm::Twine &Why) {
  return {Note{{}, Why.str()}, {}, {}, {}};
}

std::optional<Worker> start(size_t Index, const Job &Work,
                            const Options &Given) {
  std::array<int, 2> Ends{};
  if (pipe(Ends.data()) != 0)
    return std::nullopt;
  const pid_t Process = fork();
  if (Process == 0) {
    close(Ends[0]);
    Analysis Result = analyse(Work, Given);
    llvm::raw_fd_ostream Out(Ends[1], /*shouldClose=*/false);
    JsonWriter(Out).write(Result);
    Out.flush();
    _exit(0);
  }
  close(Ends[1]);
  if (Process > 0)
    return Worker{Index, Process, Ends[0], {}};
  close(Ends[0]);
  return std::nullopt;
}

/// Returns false once the worker has closed its end.
bool receive(Worker &From) {
  std::array<char, 65536> Buffer;
  const ssize_t Count = llvm::sys::RetryAfterSignal(
      -1, read, From.Pipe, Buffer.data(), Buffer.size());
  if (Count > 0)
    From.Output.append(Buffer.data(), Count);
  return Count > 0;
}

Analysis finish(const Worker &Done) {
  close(Done.Pipe);
  int Status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, Done.Process, &Status, 0);
  if (WIFSIGNALED(Status))
    return failure(llvm::Twine("its analysis stopped: ") +
                   strsignal(WTERMSIG(Status)));
  Analysis Result;
  const auto Json = llvm::expectedToOptional(llvm::json::parse(Done.Output));
  return Json && JsonReader::read(*Json, Result)
             ? Result
             : failure("its analysis gave no result");
}

} // namespace

std::vector<Analysis> analyseAll(llvm::ArrayRef<Job> Jobs,
                                 const Options &Given) {
  std::vector<Analysis> Results(Jobs.size());
  std::vector<Worker> Running;
  llvm::outs().flush();
  for (size_t Next = 0; Next < Jobs.size() || !Running.empty();) {
    if (Next < Jobs.size() && Running.size() < Given.Jobs) {
      if (std::optional<Worker> Started = start(Next, Jobs[Next], Given))
        Running.push_back(std::move(*Started));
      else
        Results[Next] =
            failure("cannot start a worker: " + llvm::sys::StrError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    Pipes.reserve(Running.size());
    for (const Worker &One : Running)
      Pipes.push_back({One.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), -1);
    for (size_t I = Pipes.size(); I-- > 0;)
      if (Pipes[I].revents && !receive(Running[I])) {
        Results[Running[I].Index] = finish(Running[I]);
        Running.erase(Running.begin() + std::ptrdiff_t(I));
      }
  }
  return Results;
}

} // namespace clang::tidy::cuda::tool
