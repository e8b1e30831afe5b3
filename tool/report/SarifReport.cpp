#include "checks/Checks.h"
#include "checks/base/source/Paths.h"
#include "tool/report/CheckPages.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

constexpr const char *Schema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
    "sarif-schema-2.1.0.json";

std::string uriPath(StringRef Path) {
  std::string Encoded;
  for (const char C : Path)
    Encoded += llvm::isAlnum(C) || StringRef("/-._~").contains(C)
                   ? std::string(1, C)
                   : "%" + llvm::toHex(StringRef(&C, 1));
  return Encoded;
}

/// In SARIF `{0}` is a placeholder, and `[a](b)` a link.
Object message(StringRef Text) {
  std::string Escaped;
  for (const char C : asUnicode(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    else if ((C == '[' || C == ']') && Text.contains("]("))
      Escaped += '\\';
    Escaped += C;
  }
  return Object{{"text", std::move(Escaped)}};
}

Object rule(const CheckEntry &Check) {
  Object Rule{
      {"id", Check.Name},
      {"properties",
       Object{
           {"tags", Array{Check.Group == CheckGroup::Port ? "port" : "bugs"}}}},
      {"defaultConfiguration", Object{{"level", "warning"}}}};
  if (const auto Page = llvm::expectedToOptional(checkPage(Check.Name))) {
    const std::string Summary = firstParagraph(*Page);
    const StringRef Sentence = StringRef(Summary).split(". ").first;
    Rule["shortDescription"] = message(Sentence.rtrim('.').str() + ".");
    Rule["fullDescription"] = message(Summary);
    Rule["help"] = Object{{"text", *Page}, {"markdown", *Page}};
  }
  return Rule;
}

class SarifBuilder {
public:
  SarifBuilder(const Survey &Found, FileStore &Files)
      : Found(Found), Lines(Files) {}

  /// One result at a time, as a tree of them all would be large.
  void print(llvm::json::OStream &Json) {
    Json.object([&] {
      const Object Heading = heading();
      for (const auto *Entry : llvm::json::sortedElements(Heading))
        if (Entry->first != "tool")
          Json.attribute(Entry->first, Entry->second);
      Json.attributeArray("results", [&] {
        for (const Finding &One : Found.Findings)
          Json.value(result(One));
      });
      Json.attribute("tool", *Heading.get("tool"));
    });
  }

private:
  Object heading() {
    Array Rules, Failures;
    for (const CheckEntry &Check : allChecks())
      Rules.push_back(rule(Check));
    for (const UnparsedFile &One : Found.Unparsed)
      Failures.push_back(Object{
          {"level", "error"},
          {"message", message(displayPath(One.File) +
                              " was not analysed: " + One.FirstError.Message)},
          {"locations", Array{location(placeOf(One))}}});
    const std::string RootUri =
        "file://" + uriPath(StringRef(Root).rtrim('/')) + "/";
    return Object{
        {"tool", Object{{"driver", Object{{"name", "cuda-tidy"},
                                          {"version", CUDA_TIDY_VERSION},
                                          {"rules", std::move(Rules)}}}}},
        {"originalUriBaseIds", Object{{"SRCROOT", Object{{"uri", RootUri}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations",
         Array{Object{{"executionSuccessful", Found.Unparsed.empty()},
                      {"toolExecutionNotifications", std::move(Failures)}}}}};
  }

  Object artifact(StringRef File) const {
    if (!isWithin(File, Root))
      return Object{{"uri", "file://" + uriPath(File)}};
    return Object{{"uri", uriPath(relativePath(File, Root))},
                  {"uriBaseId", "SRCROOT"}};
  }

  Object region(const Place &Start) {
    const Position At = Lines.find(Start);
    return Object{{"startLine", At.Line}, {"startColumn", At.character()}};
  }

  Object location(const Place &Where) {
    return Object{
        {"physicalLocation", Object{{"artifactLocation", artifact(Where.File)},
                                    {"region", region(Where)}}}};
  }

  /// Characters cannot be counted in a file of unknown encoding.
  Object replacement(const Edit &One, bool IsUnicode) {
    if (!IsUnicode || !llvm::json::isUTF8(One.Text))
      return Object{{"deletedRegion", Object{{"byteOffset", One.Where.Offset},
                                             {"byteLength", One.Length}}},
                    {"insertedContent",
                     Object{{"binary", llvm::encodeBase64(One.Text)}}}};
    const Position End =
        Lines.find({One.Where.File, One.Where.Offset + One.Length});
    Object Deleted = region(One.Where);
    Deleted["endLine"] = End.Line;
    Deleted["endColumn"] = End.character();
    return Object{{"deletedRegion", std::move(Deleted)},
                  {"insertedContent", Object{{"text", One.Text}}}};
  }

  Object result(const Finding &One) {
    Object Result{{"ruleId", One.Check},
                  {"ruleIndex", &findCheck(One.Check) - allChecks().begin()},
                  {"level", "warning"},
                  {"message", message(One.Message)},
                  {"locations", Array{location(One.Where)}}};
    Array Related;
    for (const Note &Detail : One.Notes) {
      Object Noted =
          location(Detail.Where.isValid() ? Detail.Where : One.Where);
      Noted["id"] = Related.size();
      Noted["message"] = message(Detail.Message);
      Related.push_back(std::move(Noted));
    }
    if (!Related.empty())
      Result["relatedLocations"] = std::move(Related);

    Array Changes;
    for (const FileChange &Change : Fixes.changesFor(One)) {
      const bool IsUnicode = llvm::json::isUTF8(Change.Before.value_or(""));
      Array Replacements;
      for (const Edit &Part : Change.Edits)
        Replacements.push_back(replacement(Part, IsUnicode));
      Changes.push_back(Object{{"artifactLocation", artifact(Change.Path)},
                               {"replacements", std::move(Replacements)}});
    }
    if (!Changes.empty())
      Result["fixes"] = Array{
          Object{{"description",
                  message(One.Repair->IsUnsafe
                              ? "Needs review: cuda-tidy --fix --unsafe-fixes"
                              : "Keeps behaviour: cuda-tidy --fix")},
                 {"properties", Object{{"safe", !One.Repair->IsUnsafe}}},
                 {"artifactChanges", std::move(Changes)}}};
    return Result;
  }

  const Survey &Found;
  FixLister Fixes{Found.Whole->Includes};
  LineTable Lines;
  const std::string Root = checkoutFolder();
};

} // namespace

void printSarif(const Survey &Found, FileStore &Files, llvm::raw_ostream &Out) {
  llvm::json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("$schema", Schema);
    Json.attributeArray("runs",
                        [&] { SarifBuilder(Found, Files).print(Json); });
    Json.attribute("version", "2.1.0");
  });
  Out << '\n';
}

} // namespace clang::tidy::cuda::tool
