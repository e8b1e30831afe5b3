#include "tool/report/TextReport.h"
#include "checks/base/source/Paths.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

constexpr size_t LongestShownLine = 400;

/// A file's bytes must neither garble a terminal nor break a log's encoding.
std::string printable(StringRef Text) {
  std::string Printable = asUnicode(Text);
  for (char &C : Printable)
    if (static_cast<unsigned char>(C) < ' ' && C != '\t')
      C = '?';
  return Printable;
}

void printMessage(const Place &Where, StringRef Level,
                  raw_ostream::Colors Color, const llvm::Twine &Message,
                  bool ShowLine, LineTable &Lines, raw_ostream &Out) {
  const Position At = Lines.find(Where);
  Out << printable(displayPath(Where.File)) << ':' << At.Line << ':'
      << At.Column << ": ";
  llvm::WithColor(Out, Color, /*Bold=*/true) << Level << ": ";
  Out << printable(Message.str()) << '\n';
  if (!ShowLine || Where.Offset == 0 || At.LineText.size() > LongestShownLine)
    return;
  Out << llvm::format("%5u | ", At.Line) << printable(At.LineText)
      << "\n      | ";
  for (const char C : printable(At.LineText.take_front(At.Column - 1)))
    if ((C & 0xC0) != 0x80)
      Out << (C == '\t' ? '\t' : ' ');
  Out << "^\n";
}

} // namespace

void printFindings(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                   raw_ostream &Out) {
  LineTable Lines(Files);
  for (const Finding &Found : Findings) {
    const bool IsFixed = Found.IsFixed;
    printMessage(Found.Where, IsFixed ? "fixed" : "warning",
                 IsFixed ? raw_ostream::GREEN : raw_ostream::MAGENTA,
                 Found.Message + " [" + Found.Check + "]", !IsFixed, Lines,
                 Out);
    for (const Note &One : Found.Notes)
      printMessage(One.Where.isValid() ? One.Where : Found.Where, "note",
                   raw_ostream::CYAN, One.Message, !IsFixed, Lines, Out);
  }
}

void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   raw_ostream &Out) {
  LineTable Lines(Files);
  for (const auto &[File, Error] : Unparsed) {
    if (Error.Where.isValid())
      printMessage(Error.Where, "error", raw_ostream::RED, Error.Message, true,
                   Lines, Out);
    Out << printable(displayPath(File)) << ": ";
    if (Error.Where.isValid())
      Out << "does not parse, and is left as it is\n";
    else
      Out << "error: " << printable(Error.Message) << '\n';
  }
}

void printOmissions(llvm::ArrayRef<Omission> Omissions, raw_ostream &Out) {
  for (const Omission &One : Omissions)
    Out << printable(displayPath(One.Path))
        << (One.NeedsPort
                ? ": warning: uses what CUDA removed, and is passed over, as "
                : ": note: passed over, as ")
        << printable(One.Why) << '\n';
}

void printStepsDown(llvm::ArrayRef<Finding> Findings, FileStore &Files,
                    raw_ostream &Out) {
  LineTable Lines(Files);
  for (const Finding &One : Findings) {
    printMessage(One.Where, "note", raw_ostream::CYAN,
                 "a fix failed the second look, and stepped down [" +
                     One.Check + "]",
                 false, Lines, Out);
    for (const Note &Why : One.Notes)
      printMessage(Why.Where, "note", raw_ostream::CYAN, Why.Message, true,
                   Lines, Out);
  }
}

} // namespace clang::tidy::cuda::tool
