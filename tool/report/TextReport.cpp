#include "tool/report/TextReport.h"
#include "checks/base/source/Paths.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;

constexpr size_t LongestShownLine = 400;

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

std::string printable(StringRef Text) {
  std::string Printable = asUnicode(Text);
  for (char &C : Printable)
    if (static_cast<unsigned char>(C) < ' ' && C != '\t')
      C = '?';
  return Printable;
}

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

void printForReview(llvm::ArrayRef<Finding> Fixed, FileStore &Files,
                    raw_ostream &Out) {
  llvm::MapVector<StringRef, std::vector<const Finding *>> ByJudgement;
  for (const Finding &One : Fixed)
    if (One.Repair->IsUnsafe)
      ByJudgement[(One.Notes.empty() ? One.Message : One.Notes.back().Message)]
          .push_back(&One);
  LineTable Lines(Files);
  for (const auto &[Judgement, Findings] : ByJudgement) {
    Out << "To review: " << printable(Judgement) << " [" << Findings[0]->Check
        << "]\n";
    for (const Finding *One : Findings)
      printMessage(One->Where, "fixed", raw_ostream::GREEN, One->Message, false,
                   Lines, Out);
  }
}

StringRef missingHeaderOf(const UnparsedFile &Failed) {
  const auto [Name, Rest] =
      StringRef(Failed.FirstError.Message).split("' file not found");
  return Name.size() < Failed.FirstError.Message.size() ? Name.drop_front()
                                                        : "";
}

void printUnparsed(llvm::ArrayRef<UnparsedFile> Unparsed, FileStore &Files,
                   raw_ostream &Out) {
  LineTable Lines(Files);
  std::set<StringRef> Missing;
  for (const UnparsedFile &One : Unparsed) {
    const Note &Error = One.FirstError;
    const StringRef Header = missingHeaderOf(One);
    if (Error.Where.isValid() &&
        (Header.empty() || Missing.insert(Header).second))
      printMessage(Error.Where, "error", raw_ostream::RED, Error.Message, true,
                   Lines, Out);
    Out << printable(displayPath(One.File)) << ": ";
    if (One.State == UnparsedFile::Unchecked)
      Out << "does not parse, so it is unchecked, and gets only the edits that "
             "its errors cannot affect\n";
    else if (One.State == UnparsedFile::Unused)
      Out << "does not parse, and is left as it is; the build does not compile "
             "it\n";
    else if (Error.Where.isValid())
      Out << "does not parse, and is left as it is\n";
    else
      Out << "error: " << printable(Error.Message) << '\n';
  }
}

void printUnlisted(const Selection &Selected, raw_ostream &Out) {
  if (!Selected.Database.empty())
    for (const std::string &File : Selected.Unlisted)
      Out << displayPath(File) << ": note: not in "
          << displayPath(Selected.Database) << ", so its flags are guessed\n";
  else if (const size_t Count = Selected.Unlisted.size())
    Out << printable(displayPath(Selected.Unlisted.front()))
        << ": note: the build did not compile it"
        << (Count > 1 ? llvm::formatv(" or {0} more, so their", Count - 1).str()
                      : ", so its")
        << " flags are guessed\n";
}

void printUnreadTargets(ArrayRef<UnreadTarget> Unread, bool IsVerbose,
                        raw_ostream &Out) {
  std::map<std::pair<int, DeviceTarget>, std::set<StringRef>> Groups;
  for (const UnreadTarget &One : Unread)
    if (IsVerbose || One.Why != UnreadTarget::NotAsked)
      Groups[{One.Why, One.Target}].insert(One.File);
  for (const auto &[Key, Files] : Groups) {
    const auto [Why, Target] = Key;
    Out << printable(displayPath(*Files.begin())) << ": note: its code for "
        << Target.name();
    if (Files.size() > 1)
      Out << ", like that of " << Files.size() - 1 << " more,";
    Out << " is not read, as "
        << (Why == UnreadTarget::NotReadable
                ? "that target cannot be parsed with this toolkit"
            : Why == UnreadTarget::NoneAsked
                ? "no flag names a target; pass -arch or -gencode after '--'"
                : "no command compiles it")
        << '\n';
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

void printWarnings(ArrayRef<FileWarning> Warnings, raw_ostream &Out) {
  for (const FileWarning &One : Warnings)
    Out << printable(displayPath(One.File))
        << ": warning: " << printable(One.Message) << '\n';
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
