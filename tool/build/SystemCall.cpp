#include "tool/build/SystemCall.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <elf.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>

namespace clang::tidy::cuda::tool {

#ifdef __aarch64__
constexpr uint32_t OwnArchitecture = AUDIT_ARCH_AARCH64;
static auto &argumentOf(user_regs_struct &Registers, unsigned Index) {
  return Registers.regs[Index];
}
#else
constexpr uint32_t OwnArchitecture = AUDIT_ARCH_X86_64;
static auto &argumentOf(user_regs_struct &Registers, unsigned Index) {
  return *std::array{&Registers.rdi, &Registers.rsi, &Registers.rdx,
                     &Registers.r10, &Registers.r8,  &Registers.r9}[Index];
}
#endif

bool submitToTracing(ArrayRef<long> Calls) {
  std::vector<sock_filter> Steps = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OwnArchitecture, 0,
               uint8_t(Calls.size() + 1)),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const auto &[Index, Call] : llvm::enumerate(Calls))
    Steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, uint32_t(Call),
                             uint8_t(Calls.size() - Index), 0));
  Steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  Steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  const sock_fprog Filter{uint16_t(Steps.size()), Steps.data()};
  // The parent sets its options at the first stop.
  return ptrace(PTRACE_TRACEME, 0, 0, 0) == 0 && raise(SIGSTOP) == 0 &&
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0;
}

llvm::Error
SystemCall::resume(pid_t Thread, int Status,
                   llvm::function_ref<llvm::Error(SystemCall &)> Visit) {
  const int Event = Status >> 16, Signal = WSTOPSIG(Status);
  __ptrace_syscall_info Info{};
  if (Event == PTRACE_EVENT_SECCOMP &&
      ptrace(PTRACE_GET_SYSCALL_INFO, Thread, sizeof Info, &Info) > 0) {
    SystemCall Call(Thread);
    Call.Number = long(Info.seccomp.nr);
    Call.StackPointer = Info.stack_pointer;
    llvm::copy(Info.seccomp.args, Call.Arguments.begin());
    if (llvm::Error Problem = Visit(Call))
      return Problem;
  } else if (Signal == SIGSTOP) {
    ptrace(PTRACE_SETOPTIONS, Thread, 0,
           long(PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK |
                PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                PTRACE_O_EXITKILL));
  }
  ptrace(PTRACE_CONT, Thread, 0, long(Event || Signal == SIGSTOP ? 0 : Signal));
  return llvm::Error::success();
}

uint64_t SystemCall::wordAt(uint64_t Address) const {
  errno = 0;
  const long Word = ptrace(PTRACE_PEEKDATA, Thread, Address, 0);
  return errno ? 0 : Word;
}

std::string SystemCall::textAt(uint64_t Address) const {
  std::string Text;
  // An aligned word does not reach into the next page.
  for (size_t Skipped = Address % 8; true;
       Address += 8 - std::exchange(Skipped, 0)) {
    const uint64_t Word = wordAt(Address - Skipped);
    const StringRef Bytes =
        StringRef(reinterpret_cast<const char *>(&Word), 8).drop_front(Skipped);
    Text += Bytes.split('\0').first;
    if (Bytes.contains('\0'))
      return Text;
  }
}

std::vector<std::string> SystemCall::textsAt(uint64_t Address) const {
  std::vector<std::string> Texts;
  for (; wordAt(Address) != 0; Address += 8)
    Texts.push_back(textAt(wordAt(Address)));
  return Texts;
}

std::string SystemCall::folder(int Descriptor) const {
  return realPath(
      "/proc/" + Twine(Thread) +
      (Descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(Descriptor)));
}

void SystemCall::setArgument(unsigned Index, uint64_t Value) const {
  user_regs_struct Registers{};
  iovec Buffer{&Registers, sizeof Registers};
  if (ptrace(PTRACE_GETREGSET, Thread, long(NT_PRSTATUS), &Buffer) != 0)
    return;
  argumentOf(Registers, Index) = Value;
  ptrace(PTRACE_SETREGSET, Thread, long(NT_PRSTATUS), &Buffer);
}

void SystemCall::setText(unsigned Index, StringRef Text) const {
  // Below the stack pointer, past what a leaf function may keep there.
  const uint64_t Start = (StackPointer - 256 - Text.size()) / 8 * 8;
  for (size_t Done = 0; Done <= Text.size(); Done += 8) {
    uint64_t Word = 0;
    llvm::copy(Text.substr(Done, 8), reinterpret_cast<char *>(&Word));
    ptrace(PTRACE_POKEDATA, Thread, Start + Done, Word);
  }
  setArgument(Index, Start);
}

pid_t relativeOf(pid_t Process, StringRef Field) {
  const auto Status = llvm::MemoryBuffer::getFileAsStream(
      "/proc/" + Twine(Process) + "/status");
  StringRef Value =
      Status ? (*Status)->getBuffer().split(("\n" + Field + ":\t").str()).second
             : "";
  pid_t Relative = 0;
  return Value.consumeInteger(10, Relative) ? 0 : Relative;
}

} // namespace clang::tidy::cuda::tool
