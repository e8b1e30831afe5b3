// cuda-tidy: reads the options, and does what they ask.
#include "tool/Examine.h"
#include "tool/report/CheckPages.h"
#include "llvm/ADT/ScopeExit.h"
#include <csignal>

using namespace clang::tidy::cuda;
using namespace tool;

namespace {

llvm::Expected<ExitCode> listChecks(const Options &Opts) {
  Configuration Configured(Opts);
  std::string File = Opts.Inputs.empty() ? "." : Opts.Inputs.front();
  if (llvm::sys::fs::is_directory(File))
    File += "/any.cu";
  const auto Enabled = enabledChecks(Configured.optionsFor(realPath(File)));
  if (llvm::Error Problem = Configured.firstProblem())
    return Problem;
  for (const CheckEntry *Check : Enabled)
    llvm::outs() << Check->Name << '\n';
  return Clean;
}

llvm::Expected<ExitCode> run(int Count, const char **Arguments) {
  llvm::Expected<Options> Opts = parseOptions(Count, Arguments);
  if (!Opts)
    return Opts.takeError();
  if (Opts->Requested == Action::None)
    return Clean;
  if (Opts->Requested == Action::ListChecks)
    return listChecks(*Opts);
  if (Opts->Requested == Action::Explain) {
    llvm::Expected<llvm::StringRef> Page = checkPage(Opts->ExplainedCheck);
    if (!Page)
      return Page.takeError();
    llvm::outs() << *Page;
    return Clean;
  }
  return examineProject(*Opts);
}

} // namespace

int main(int Count, const char **Arguments) {
  // Such a write should fail, and not kill. Unlike SIG_IGN, a handler does not
  // pass to the programs that we start.
  for (const int Signal : {SIGXFSZ, SIGPIPE})
    std::signal(Signal, [](int) {});
  const llvm::scope_exit Forgive([] {
    llvm::outs().clear_error();
    llvm::errs().clear_error();
  });
  llvm::Expected<ExitCode> Code = run(Count, Arguments);
  llvm::outs().flush();
  if (Code && !llvm::outs().has_error())
    return *Code;
  // A reader such as `head` has had enough.
  if (Code && llvm::outs().error() == std::errc::broken_pipe)
    return CouldNotRun;
  llvm::errs() << "cuda-tidy: error: "
               << (Code ? "cannot write the report: " +
                              llvm::outs().error().message()
                        : toString(Code.takeError()))
               << '\n';
  return CouldNotRun;
}
