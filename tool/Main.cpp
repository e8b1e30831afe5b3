// cuda-tidy: select the sources, survey them, then fix or report.

#include "checks/base/source/Paths.h"
#include "tool/fix/Vendor.h"
#include "tool/fix/Writer.h"
#include "tool/input/Configuration.h"
#include "tool/input/Database.h"
#include "tool/report/CheckPages.h"
#include "tool/report/Diff.h"
#include "tool/report/ExportedFixes.h"
#include "tool/report/Formats.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

using namespace clang::tidy::cuda;
using namespace tool;

namespace {

/// Fixes that overlap are made one after another, each on a fresh analysis.
constexpr unsigned MaxPasses = 4;

/// Marks the findings that it takes. Returns whether one had to wait.
bool chooseFixes(Survey &Found, const Options &Opts, ChangeSet &Chosen) {
  bool HasDeferred = false;
  // The large fixes go first, as the small ones are easier to make later.
  for (const bool IsLarge : {true, false})
    for (Finding &One : Found.Findings)
      if (One.Repair && (!One.Repair->IsUnsafe || Opts.UnsafeFixes) &&
          IsLarge == (One.Repair->Basis >= FixBasis::WholeSource)) {
        One.IsFixed = Chosen.add(*One.Repair);
        HasDeferred |= !One.IsFixed;
      }
  return HasDeferred;
}

/// The fixes are only written down, so the findings stay as they are.
llvm::Error writeFixes(Survey Found, const Options &Opts) {
  ChangeSet Chosen;
  chooseFixes(Found, Opts, Chosen);
  return exportFixes(Found, Chosen.changes(Found.Includes), Opts.ExportedFixes);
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
llvm::Expected<bool> runPass(const Options &Opts, unsigned Pass,
                             Summary &Totals, llvm::raw_ostream &Out) {
  FileStore Files;
  llvm::Expected<Selection> Selected = selectSources(Opts, Files);
  if (!Selected)
    return Selected.takeError();
  const std::string VendorFolder = realPath(Opts.VendorFolder);
  if (!Opts.VendorFolder.empty() && !Selected->Around.contains(VendorFolder))
    return llvm::createStringError("--vendor '" + Opts.VendorFolder +
                                   "' is outside the project");
  if (Pass == 1)
    for (const std::string &File : Selected->Unlisted)
      llvm::errs() << displayPath(File) << ": note: not in "
                   << displayPath(Selected->Database)
                   << ", so its flags are guessed\n";
  llvm::Expected<Survey> Found = surveyProject(*Selected, Opts, Files);
  if (!Found)
    return Found.takeError();
  if (!Opts.ExportedFixes.empty())
    if (llvm::Error Problem = writeFixes(*Found, Opts))
      return Problem;

  ChangeSet Chosen;
  const bool HasDeferred =
      Opts.Requested != Action::Report && chooseFixes(*Found, Opts, Chosen);
  std::vector<FileChange> Changes = Chosen.changes(Found->Includes);
  if (!Opts.VendorFolder.empty())
    if (llvm::Error Problem = vendorRuntime(VendorFolder, Files, Changes))
      return Problem;

  if (Opts.Requested == Action::Diff)
    for (const FileChange &Change : Changes)
      printDiff(Change, llvm::outs());
  else if (llvm::Error Problem = writeChanges(Changes))
    return llvm::createStringError(toString(std::move(Problem)) +
                                   "; no file was changed" +
                                   (Pass > 1 ? " in this pass" : ""));
  llvm::outs().flush();

  const bool Continues =
      HasDeferred && Opts.Requested == Action::Fix && Pass < MaxPasses;
  Totals.add(*Found, Changes);
  llvm::erase_if(Found->Findings, [&](const Finding &One) {
    return One.IsFixed ? Opts.Requested == Action::Diff : Continues;
  });
  printReport(*Found, Opts.Output, Files, Out);
  llvm::outs().flush();
  if (!Continues)
    printUnparsed(Found->Unparsed, Files, llvm::errs());
  return Continues;
}

llvm::Expected<ExitCode> runPasses(const Options &Opts,
                                   llvm::raw_ostream &Out) {
  Summary Totals(Opts);
  bool Continues = true;
  for (unsigned Pass = 1; Continues; ++Pass)
    if (llvm::Error Problem =
            runPass(Opts, Pass, Totals, Out).moveInto(Continues))
      return Problem;
  Totals.print(Out);
  return Totals.exitCode();
}

llvm::Expected<ExitCode> writeDatabase(const Options &Opts) {
  FileStore Files;
  llvm::Expected<Selection> Selected = selectSources(Opts, Files);
  if (!Selected)
    return Selected.takeError();
  llvm::Expected<std::string> Path =
      exportDatabase(Selected->Jobs, Opts.ExportedDatabase, Selected->Database);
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
  llvm::Expected<Options> Opts = parseOptions(Count, Arguments);
  if (!Opts)
    return Opts.takeError();
  if (Opts->Requested == Action::ExportDatabase)
    return writeDatabase(*Opts);
  if (Opts->Requested == Action::ListChecks) {
    const std::string File =
        Opts->Inputs.empty() ? "any.cu" : Opts->Inputs.front();
    for (const CheckEntry *Check :
         enabledChecks(Configuration(*Opts).optionsFor(realPath(File))))
      llvm::outs() << Check->Name << '\n';
    return Clean;
  }

  if (Opts->Requested == Action::Explain) {
    llvm::Expected<llvm::StringRef> Page = checkPage(Opts->ExplainedCheck);
    if (!Page)
      return Page.takeError();
    llvm::outs() << *Page;
    return Clean;
  }

  // Fixes move the text, so what is left is found again, at its new place.
  if (Opts->Requested == Action::Fix && Opts->Output != Format::Text) {
    Options Fixing = *Opts;
    Fixing.Output = Format::Text;
    if (llvm::Error Problem = runPasses(Fixing, llvm::errs()).takeError())
      return Problem;
    Opts->Requested = Action::Report;
    Opts->VendorFolder.clear();
    return runPasses(*Opts, llvm::nulls());
  }
  // What a program reads has the standard output to itself.
  const bool IsForProgram = Opts->Requested == Action::Diff ||
                            Opts->Output != Format::Text ||
                            Opts->ExportedFixes == "-";
  return runPasses(*Opts, IsForProgram ? llvm::errs() : llvm::outs());
}

} // namespace

int main(int Count, const char **Arguments) {
  llvm::Expected<ExitCode> Code = run(Count, Arguments);
  if (Code)
    return *Code;
  llvm::errs() << "cuda-tidy: error: " << toString(Code.takeError()) << '\n';
  return CouldNotRun;
}
