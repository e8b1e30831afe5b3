#include "tool/report/ExportedFixes.h"
#include "tool/input/Paths.h"
#include "tool/report/Formats.h"
#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

static tooling::DiagnosticMessage toMessage(const Place &Where,
                                            StringRef Text) {
  tooling::DiagnosticMessage Message(asUnicode(Text));
  Message.FilePath = asUnicode(Where.File);
  Message.FileOffset = Where.Offset;
  return Message;
}

/// Two insertions at one place would be a conflict, so edits that touch become
/// one.
static Replacement takeTouching(ArrayRef<Replacement> &Edits) {
  Replacement Joined = Edits.consume_front();
  while (!Edits.empty() &&
         Edits.front().Where.Offset == Joined.Where.Offset + Joined.Length) {
    Joined.Length += Edits.front().Length;
    Joined.Text += Edits.consume_front().Text;
  }
  return Joined;
}

llvm::Error exportFixes(const Survey &Found, ArrayRef<FileChange> Changes,
                        StringRef Path) {
  tooling::TranslationUnitDiagnostics All;
  std::map<Replacement, size_t> Owners;
  for (const Finding &One : Found.Findings) {
    for (const Replacement &Edit : Found.editsOf(One))
      Owners.emplace(Edit, All.Diagnostics.size());
    tooling::Diagnostic &Added = All.Diagnostics.emplace_back(
        One.Check, tooling::Diagnostic::Warning, "");
    Added.Message = toMessage(One.Where, One.Message);
    for (const Note &Detail : One.Notes)
      Added.Notes.push_back(toMessage(Detail.Where, Detail.Message));
  }

  for (const FileChange &Change : Changes)
    for (ArrayRef<Replacement> Rest = Change.Edits; !Rest.empty();) {
      // The rewrite may place an `#include` for several textures at once.
      const auto Owner = Owners.find(Rest.front());
      tooling::Diagnostic &Carrier =
          All.Diagnostics[Owner == Owners.end() ? 0 : Owner->second];
      const Replacement Edit = takeTouching(Rest);
      if (asUnicode(Change.Path + Edit.Text) != Change.Path + Edit.Text)
        return llvm::createStringError(
            "a fix of '" + asUnicode(displayPath(Change.Path)) +
            "' is not UTF-8, so YAML cannot hold it; use --fix or --diff");
      if (llvm::Error Problem = Carrier.Message.Fix[Change.Path].add(
              {Change.Path, Edit.Where.Offset, Edit.Length, Edit.Text}))
        return Problem;
    }

  if (const StringRef Folder = llvm::sys::path::parent_path(Path);
      !Folder.empty())
    if (const std::error_code Error = llvm::sys::fs::create_directories(Folder))
      return llvm::createFileError(Folder, Error);
  return llvm::writeToOutput(Path, [&](raw_ostream &Out) {
    llvm::yaml::Output Yaml(Out);
    Yaml << All;
    return llvm::Error::success();
  });
}

} // namespace clang::tidy::cuda::tool
