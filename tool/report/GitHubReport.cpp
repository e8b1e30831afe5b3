#include "checks/base/source/Paths.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

using llvm::StringRef;

/// A line end would start another command, and `Separators` another property.
static std::string escape(StringRef Text, StringRef Separators = "") {
  std::string Escaped;
  for (const char C : asUnicode(Text))
    if (StringRef("%\r\n").contains(C) || Separators.contains(C))
      Escaped += "%" + llvm::toHex(StringRef(&C, 1));
    else
      Escaped += static_cast<unsigned char>(C) < ' ' && C != '\t' ? '?' : C;
  return Escaped;
}

void printAnnotations(const Survey &Found, FileStore &Files,
                      llvm::raw_ostream &Out) {
  LineTable Lines(Files);
  const std::string Root = checkoutFolder();
  const auto Name = [&](const std::string &File) {
    return isWithin(File, Root) ? relativePath(File, Root) : File;
  };
  // The log shows the message alone, so the place is there too.
  const auto Describe = [&](const Place &Where, const std::string &Message) {
    const Position At = Lines.find(Where);
    return Name(Where.File) + ":" + std::to_string(At.Line) + ":" +
           std::to_string(At.Column) + ": " + Message;
  };
  const auto Annotate = [&](StringRef Level, StringRef Title,
                            const Place &Where, const std::string &Message) {
    const Position At = Lines.find(Where);
    Out << "::" << Level << " file=" << escape(Name(Where.File), ":,")
        << ",line=" << At.Line << ",col=" << At.character()
        << ",title=" << Title << "::" << escape(Describe(Where, Message))
        << '\n';
  };

  for (const Finding &One : Found.Findings) {
    std::string Message = One.Message;
    for (const Note &Detail : One.Notes)
      Message +=
          "\n" + Describe(Detail.Where.isValid() ? Detail.Where : One.Where,
                          "note: " + Detail.Message);
    Annotate("warning", One.Check, One.Where, Message);
  }
  for (const UnparsedFile &One : Found.Unparsed)
    Annotate("error", "cuda-tidy", placeOf(One),
             One.FirstError.Message + "\n" + Name(One.File) +
                 " was not analysed");
}

} // namespace clang::tidy::cuda::tool
