// cuda-tidy: select the sources, survey them, then fix or report.

#include "tool/analysis/Configuration.h"
#include "tool/fix/Vendor.h"
#include "tool/fix/Writer.h"
#include "tool/input/Database.h"
#include "tool/input/Paths.h"
#include "tool/report/CheckPages.h"
#include "tool/report/Diff.h"
#include "tool/report/ExportedFixes.h"
#include "tool/report/Formats.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

using namespace clang::tidy::cuda::tool;

namespace {

/// Fixes that overlap are made one after another, each on a fresh analysis.
constexpr unsigned MaxPasses = 4;

/// Marks the findings that it takes. Returns whether one had to wait.
bool chooseFixes(Survey &Found, const Options &Given, ChangeSet &Chosen) {
  Chosen.add(Found.Rewrite);
  bool HasDeferred = false;
  for (Finding &One : Found.Findings)
    if (One.hasFix() && (!One.IsUnsafe || Given.UnsafeFixes)) {
      One.IsFixed = Chosen.add(One.Edits);
      HasDeferred |= !One.IsFixed;
    }
  return HasDeferred;
}

/// The fixes are only written down, so the findings stay as they are.
llvm::Error writeFixes(Survey Found, const Options &Given, FileStore &Files) {
  ChangeSet Chosen;
  chooseFixes(Found, Given, Chosen);
  llvm::Expected<std::vector<FileChange>> Changes = Chosen.changes(Files);
  return Changes ? exportFixes(Found, *Changes, Given.ExportedFixes)
                 : Changes.takeError();
}

void printReport(const Survey &Found, Format Output, FileStore &Files,
                 llvm::raw_ostream &Text) {
  switch (Output) {
  case Format::Text:
    return printFindings(Found.Findings, Files, Text);
  case Format::Json:
    return printJson(Found, Files, llvm::outs());
  case Format::Sarif:
    return printSarif(Found, Files, llvm::outs());
  case Format::GitHub:
    return printAnnotations(Found, Files, llvm::outs());
  }
}

/// Returns whether another pass could fix more.
llvm::Expected<bool> runPass(const Options &Given, unsigned Pass,
                             Summary &Totals, llvm::raw_ostream &Out) {
  FileStore Files;
  llvm::Expected<Selection> Selected = selectSources(Given, Files);
  if (!Selected)
    return Selected.takeError();
  const std::string VendorFolder = realPath(Given.VendorFolder);
  if (!Given.VendorFolder.empty() && !Selected->Project.contains(VendorFolder))
    return llvm::createStringError("--vendor '" + Given.VendorFolder +
                                   "' is outside the project");
  if (Pass == 1)
    for (const std::string &File : Selected->Unlisted)
      llvm::errs() << displayPath(File) << ": note: not in "
                   << displayPath(Selected->Database)
                   << ", so its flags are guessed\n";
  llvm::Expected<Survey> Found = surveyProject(*Selected, Given, Files);
  if (!Found)
    return Found.takeError();
  if (!Given.ExportedFixes.empty())
    if (llvm::Error Problem = writeFixes(*Found, Given, Files))
      return Problem;

  ChangeSet Chosen;
  const bool HasDeferred =
      Given.Requested != Action::Report && chooseFixes(*Found, Given, Chosen);
  llvm::Expected<std::vector<FileChange>> Changes = Chosen.changes(Files);
  if (!Changes)
    return Changes.takeError();
  if (!Given.VendorFolder.empty())
    if (llvm::Error Problem = vendorRuntime(VendorFolder, Files, *Changes))
      return Problem;

  if (Given.Requested == Action::Diff)
    for (const FileChange &Change : *Changes)
      printDiff(Change, llvm::outs());
  else if (llvm::Error Problem = writeChanges(*Changes))
    return llvm::createStringError(toString(std::move(Problem)) +
                                   "; no file was changed" +
                                   (Pass > 1 ? " in this pass" : ""));
  llvm::outs().flush();

  const bool Continues =
      HasDeferred && Given.Requested == Action::Fix && Pass < MaxPasses;
  Totals.add(*Found, *Changes);
  llvm::erase_if(Found->Findings, [&](const Finding &One) {
    return One.IsFixed ? Given.Requested == Action::Diff : Continues;
  });
  printReport(*Found, Given.Output, Files, Out);
  llvm::outs().flush();
  if (!Continues)
    printUnparsed(Found->Unparsed, Files, llvm::errs());
  return Continues;
}

llvm::Expected<ExitCode> runPasses(const Options &Given,
                                   llvm::raw_ostream &Out) {
  Summary Totals(Given);
  bool Continues = true;
  for (unsigned Pass = 1; Continues; ++Pass)
    if (llvm::Error Problem =
            runPass(Given, Pass, Totals, Out).moveInto(Continues))
      return Problem;
  Totals.print(Out);
  return Totals.exitCode();
}

llvm::Expected<ExitCode> writeDatabase(const Options &Given) {
  FileStore Files;
  llvm::Expected<Selection> Selected = selectSources(Given, Files);
  if (!Selected)
    return Selected.takeError();
  llvm::Expected<std::string> Path = exportDatabase(
      Selected->Jobs, Given.ExportedDatabase, Selected->Database);
  if (!Path)
    return Path.takeError();
  llvm::outs().flush();
  for (const Failure &One : Selected->Failures)
    llvm::errs() << displayPath(One.File) << ": error: " << One.Message << '\n';
  if (*Path != "-")
    llvm::outs() << "Wrote " << displayPath(*Path)
                 << "; give its folder to clang-tidy with -p.\n";
  return Selected->Failures.empty() ? Clean : CouldNotRun;
}

llvm::Expected<ExitCode> run(int Count, const char **Arguments) {
  llvm::Expected<Options> Given = parseOptions(Count, Arguments);
  if (!Given)
    return Given.takeError();
  if (Given->Requested == Action::ExportDatabase)
    return writeDatabase(*Given);
  if (Given->Requested == Action::ListChecks) {
    const std::string File =
        Given->Inputs.empty() ? "any.cu" : Given->Inputs.front();
    for (const std::string &Check :
         Configuration(*Given).enabledChecks(realPath(File)))
      llvm::outs() << Check << '\n';
    return Clean;
  }

  if (Given->Requested == Action::Explain) {
    llvm::Expected<llvm::StringRef> Page = checkPage(Given->ExplainedCheck);
    if (!Page)
      return Page.takeError();
    llvm::outs() << *Page;
    return Clean;
  }

  // Fixes move the text, so what is left is found again, at its new place.
  if (Given->Requested == Action::Fix && Given->Output != Format::Text) {
    Options Fixing = *Given;
    Fixing.Output = Format::Text;
    if (llvm::Error Problem = runPasses(Fixing, llvm::errs()).takeError())
      return Problem;
    Given->Requested = Action::Report;
    Given->VendorFolder.clear();
    return runPasses(*Given, llvm::nulls());
  }
  // What a program reads has the standard output to itself.
  const bool IsForProgram = Given->Requested == Action::Diff ||
                            Given->Output != Format::Text ||
                            Given->ExportedFixes == "-";
  return runPasses(*Given, IsForProgram ? llvm::errs() : llvm::outs());
}

} // namespace

int main(int Count, const char **Arguments) {
  llvm::Expected<ExitCode> Code = run(Count, Arguments);
  if (Code)
    return *Code;
  llvm::errs() << "cuda-tidy: error: " << toString(Code.takeError()) << '\n';
  return CouldNotRun;
}
