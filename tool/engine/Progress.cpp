#include "tool/engine/Progress.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <sys/ioctl.h>
#include <unistd.h>

namespace clang::tidy::cuda::tool {

using llvm::StringRef;
using llvm::sys::Process;

static size_t terminalWidth() {
  winsize Size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &Size) == 0 && Size.ws_col
             ? Size.ws_col
             : 80;
}

Progress::Progress()
    : IsShown(Process::StandardErrIsDisplayed() &&
              Process::GetEnv("TERM") != "dumb") {}

void Progress::expect(size_t Count) {
  Total += Count;
  if (Count > 0)
    show("");
}

void Progress::advance(StringRef File) {
  ++Done;
  show(displayPath(File));
}

void Progress::clear() const {
  if (IsShown)
    llvm::errs() << "\r\x1b[K";
}

void Progress::show(StringRef Text) const {
  if (!IsShown)
    return;
  std::string Line =
      "[" + std::to_string(Done) + "/" + std::to_string(Total) + "] ";
  // A line that wraps cannot be rewritten, so each byte takes one column.
  const size_t Width = terminalWidth();
  for (const char C : Text.take_back(Width - std::min(Width, Line.size() + 1)))
    Line += llvm::isPrint(C) ? C : '?';
  llvm::errs() << "\r\x1b[K" + Line;
}

} // namespace clang::tidy::cuda::tool
