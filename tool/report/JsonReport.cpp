#include "checks/base/source/Paths.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"

namespace clang::tidy::cuda::tool {
namespace {

class JsonPrinter {
public:
  JsonPrinter(const Survey &Found, FileStore &Files, llvm::raw_ostream &Out)
      : Found(Found), Lines(Files), Json(Out, /*IndentSize=*/2) {}

  void print() {
    Json.object([&] {
      Json.attribute("files", Found.FileCount);
      objects("findings", Found.Findings,
              [&](const Finding &One) { printFinding(One); });
      objects("errors", Found.Unparsed, [&](const UnparsedFile &One) {
        Json.attribute("source", asUnicode(displayPath(One.File)));
        printMessage(placeOf(One), One.FirstError.Message);
      });
      objects("passedOver", Found.Omissions, [&](const Omission &One) {
        Json.attribute("path", asUnicode(displayPath(One.Path)));
        Json.attribute("reason", asUnicode(One.Why));
        Json.attribute("needsPort", One.NeedsPort);
      });
    });
  }

private:
  template <class Range, class Printer>
  void objects(llvm::StringRef Key, const Range &Items, Printer Print) {
    Json.attributeArray(Key, [&] {
      for (const auto &One : Items)
        Json.object([&] { Print(One); });
    });
  }

  void printMessage(const Place &Where, llvm::StringRef Message) {
    const Position At = Lines.find(Where);
    Json.attribute("file", asUnicode(displayPath(Where.File)));
    Json.attribute("line", At.Line);
    Json.attribute("column", At.Column);
    Json.attribute("message", asUnicode(Message));
  }

  void printFinding(const Finding &One) {
    Json.attribute("check", One.Check);
    Json.attribute("kind", One.Kind);
    printMessage(One.Where, One.Message);
    objects("notes", One.Notes, [&](const Note &Detail) {
      printMessage(Detail.Where.isValid() ? Detail.Where : One.Where,
                   Detail.Message);
    });
    std::vector<Edit> Edits;
    for (const FileChange &Change : Fixes.changesFor(One))
      llvm::append_range(Edits, Change.Edits);
    if (Edits.empty() && !Fixes.WasWithheld)
      return Json.attribute("fix", nullptr);
    Json.attributeObject("fix", [&] {
      Json.attribute("safe", !One.Repair->IsUnsafe);
      objects("edits", Edits, [&](const Edit &Part) { printEdit(Part); });
    });
  }

  void printEdit(const Edit &Part) {
    Json.attribute("file", asUnicode(displayPath(Part.Where.File)));
    Json.attribute("offset", Part.Where.Offset);
    Json.attribute("length", Part.Length);
    if (llvm::json::isUTF8(Part.Text))
      Json.attribute("text", Part.Text);
    else
      Json.attribute("base64", llvm::encodeBase64(Part.Text));
  }

  const Survey &Found;
  FixLister Fixes{Found.Whole->Includes};
  LineTable Lines;
  llvm::json::OStream Json;
};

} // namespace

void printJson(const Survey &Found, FileStore &Files, llvm::raw_ostream &Out) {
  JsonPrinter(Found, Files, Out).print();
  Out << '\n';
}

} // namespace clang::tidy::cuda::tool
