#include "tool/report/ExportedFixes.h"
#include "checks/base/source/Paths.h"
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
static Edit takeTouching(ArrayRef<Edit> &Edits) {
  Edit Joined = Edits.consume_front();
  while (!Edits.empty() && Edits.front().Where.Offset == Joined.end()) {
    Joined.Length += Edits.front().Length;
    Joined.Text += Edits.consume_front().Text;
  }
  return Joined;
}

/// An `#include` or a change of layout is no one fix's, and goes with the
/// nearest.
static size_t carrierOf(const Edit &Part,
                        const std::map<Place, size_t> &Owners) {
  size_t Owner = 0;
  unsigned Least = ~0U;
  const auto Next = Owners.lower_bound(Part.Where);
  for (const auto At : {Next, Next == Owners.begin() ? Next : std::prev(Next)})
    if (At != Owners.end() && At->first.File == Part.Where.File) {
      const unsigned Distance =
          llvm::AbsoluteDifference(At->first.Offset, Part.Where.Offset);
      if (Distance < Least)
        std::tie(Owner, Least) = std::pair(At->second, Distance);
    }
  return Owner;
}

llvm::Error exportFixes(const Survey &Found, ArrayRef<FileChange> Changes,
                        StringRef Path) {
  tooling::TranslationUnitDiagnostics All;
  std::map<Place, size_t> Owners;
  std::set<const Fix *> Fixes;
  for (const Finding &One : Found.Findings) {
    if (One.Repair && Fixes.insert(One.Repair.get()).second)
      for (const Edit &Part : One.Repair->Edits)
        Owners.emplace(Part.Where, All.Diagnostics.size());
    tooling::Diagnostic &Added = All.Diagnostics.emplace_back(
        One.Check, tooling::Diagnostic::Warning, "");
    Added.Message = toMessage(One.Where, One.Message);
    for (const Note &Detail : One.Notes)
      Added.Notes.push_back(toMessage(Detail.Where, Detail.Message));
  }

  for (const FileChange &Change : Changes)
    for (ArrayRef<Edit> Rest = Change.Edits; !Rest.empty();) {
      const Edit Part = takeTouching(Rest);
      tooling::Diagnostic &Carrier = All.Diagnostics[carrierOf(Part, Owners)];
      if (asUnicode(Change.Path + Part.Text) != Change.Path + Part.Text)
        return llvm::createStringError(
            "a fix of '" + asUnicode(displayPath(Change.Path)) +
            "' is not UTF-8, so YAML cannot hold it; use --fix or --diff");
      if (llvm::Error Problem = Carrier.Message.Fix[Change.Path].add(
              {Change.Path, Part.Where.Offset, Part.Length, Part.Text}))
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
