// cuda-tidy: select the sources, survey them, then fix or report.
#include "checks/base/source/Paths.h"
#include "tool/fix/Fixer.h"
#include "tool/fix/Journal.h"
#include "tool/fix/Vendor.h"
#include "tool/fix/Writer.h"
#include "tool/report/CheckPages.h"
#include "tool/report/Diff.h"
#include "tool/report/ExportedFixes.h"
#include "tool/report/Formats.h"
#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <csignal>

using namespace clang::tidy::cuda;
using namespace tool;

namespace {

/// What a program reads has the standard output to itself.
llvm::raw_ostream &streamForPeople(const Options &Opts) {
  return Opts.Requested == Action::Diff || Opts.Output != Format::Text ||
                 Opts.ExportedFixes == "-"
             ? llvm::errs()
             : llvm::outs();
}

ExitCode report(const Survey &Found, const Summary &Totals,
                const Options &Opts) {
  switch (Opts.Output) {
  case Format::Text:
    printFindings(Found.Findings, *Found.Files, streamForPeople(Opts));
    break;
  case Format::Json:
    printJson(Found, *Found.Files, llvm::outs());
    break;
  case Format::Sarif:
    printSarif(Found, *Found.Files, llvm::outs());
    break;
  case Format::GitHub:
    printAnnotations(Found, *Found.Files, llvm::outs());
    break;
  }
  llvm::outs().flush();
  printUnparsed(Found.Unparsed, *Found.Files, llvm::errs());
  printOmissions(Found.Omissions, llvm::errs());
  Totals.print(streamForPeople(Opts));
  return Totals.exitCode();
}

/// `First` is the survey of the text on disk.
llvm::Expected<ExitCode> fix(Survey First, Surveyor &Reader,
                             const Options &Opts) {
  llvm::Expected<FixedProject> Done = fixProject(First, Reader, Opts);
  if (!Done)
    return Done.takeError();
  if (Opts.IsVerbose)
    printStepsDown(Done->SteppedDown, *First.Files, llvm::errs());
  std::vector<FileChange> Changes = Done->Edited.changes();
  if (!Opts.ExportedFixes.empty()) {
    // The fixes are only written down, so the findings stay.
    Reader.decide(First);
    if (llvm::Error Problem = exportFixes(First, Changes, Opts.ExportedFixes))
      return Problem;
    return report(First, Summary(Opts, First), Opts);
  }

  const bool Vendors =
      !Opts.VendorFolder.empty() && needsRuntime(Changes, Reader.jobs());
  if (Vendors)
    if (llvm::Error Problem =
            vendorRuntime(realPath(Opts.VendorFolder), *First.Files, Changes))
      return Problem;
  Survey &Left = Done->Left;
  const Summary Totals(Opts, Left, Done->Fixed, Changes, Vendors);
  if (Opts.Requested == Action::Diff) {
    printDiff(Changes, Reader.Selected.Around.root(), llvm::outs());
    llvm::outs().flush();
    for (Finding &One : Left.Findings)
      One = Done->onDisk(One);
    for (UnparsedFile &One : Left.Unparsed)
      One.FirstError.Where = Done->Edited.backward(One.FirstError.Where);
    First.Findings = Left.Findings;
    First.Unparsed = Left.Unparsed;
    First.Omissions = Left.Omissions;
    return report(First, Totals, Opts);
  }

  if (llvm::Error Problem = writeChanges(Changes))
    return llvm::createStringError(toString(std::move(Problem)) +
                                   "; no file was changed");
  printFindings(Done->Fixed, *First.Files, streamForPeople(Opts));
  // Other includes have moved the offsets that these formats give.
  if (Vendors && Opts.Output != Format::Text)
    if (llvm::Error Problem =
            Reader.survey(Revision(Changes).texts()).moveInto(Left))
      return Problem;
  return report(Left, Totals, Opts);
}

/// First deals with what a run that was killed has left.
llvm::Expected<Selection> select(const Options &Opts) {
  llvm::Expected<Selection> Selected = selectSources(Opts);
  if (!Selected)
    return Selected;
  const auto IsOwn = [&](llvm::StringRef File) {
    return Selected->Around.whyNotOwned(File).empty();
  };
  // A build folder may hold another project, with a journal of its own.
  const auto Journals = llvm::filter_to_vector(
      Selected->Around.journals(), [&](const std::string &Path) {
        return IsOwn(Path) || llvm::any_of(Journal::filesOf(Path), IsOwn);
      });
  if (Journals.empty())
    return Selected;
  for (const std::string &Path : Journals) {
    llvm::Expected<bool> IsFinished = Journal::recover(Path);
    if (!IsFinished)
      return IsFinished.takeError();
    llvm::errs() << "cuda-tidy: note: an earlier run was killed while it "
                    "wrote; its change is now "
                 << (*IsFinished ? "complete\n" : "undone\n");
  }
  return selectSources(Opts);
}

llvm::Expected<ExitCode> examine(const Selection &Selected,
                                 const Options &Opts) {
  if (!Opts.VendorFolder.empty() &&
      !Selected.Around.contains(realPath(Opts.VendorFolder)))
    return llvm::createStringError("--vendor '" + Opts.VendorFolder +
                                   "' is outside the project");
  for (const std::string &File : Selected.Unlisted)
    llvm::errs() << displayPath(File) << ": note: not in "
                 << displayPath(Selected.Database)
                 << ", so its flags are guessed\n";
  Surveyor Reader(Selected, Opts);
  llvm::Expected<Survey> Found = Reader.survey();
  if (!Found)
    return Found.takeError();
  if (Opts.makesFixes())
    return fix(std::move(*Found), Reader, Opts);
  Reader.Parser.finish();
  return report(*Found, Summary(Opts, *Found), Opts);
}

llvm::Expected<ExitCode> writeDatabase(const Selection &Selected,
                                       const Options &Opts) {
  llvm::Expected<std::string> Path =
      exportDatabase(Selected.Jobs, Opts.ExportedDatabase, Selected.Database);
  if (!Path)
    return Path.takeError();
  llvm::outs().flush();
  for (const Failure &One : Selected.Failures)
    llvm::errs() << displayPath(One.File) << ": error: " << One.Message << '\n';
  if (*Path != "-")
    llvm::outs() << "Wrote " << displayPath(*Path)
                 << "; give its folder to clang-tidy with -p.\n";
  return Selected.Failures.empty() ? Clean : CouldNotRun;
}

llvm::Expected<ExitCode> listChecks(const Options &Opts) {
  Configuration Configured(Opts);
  const auto Enabled = enabledChecks(Configured.optionsFor(
      realPath(Opts.Inputs.empty() ? "any.cu" : Opts.Inputs.front())));
  if (llvm::Error Problem = Configured.firstProblem())
    return Problem;
  for (const CheckEntry *Check : Enabled)
    llvm::outs() << Check->Name << '\n';
  return Clean;
}

llvm::Expected<ExitCode> run(int Count, const char **Arguments) {
  llvm::Expected<Options> Opts = parseOptions(Count, Arguments);
  if (!Opts)
    return Opts.takeError();
  if (Opts->Requested == Action::ListChecks)
    return listChecks(*Opts);
  if (Opts->Requested == Action::Explain) {
    llvm::Expected<llvm::StringRef> Page = checkPage(Opts->ExplainedCheck);
    if (!Page)
      return Page.takeError();
    llvm::outs() << *Page;
    return Clean;
  }
  llvm::Expected<Selection> Selected = select(*Opts);
  if (!Selected)
    return Selected.takeError();
  return Opts->Requested == Action::ExportDatabase
             ? writeDatabase(*Selected, *Opts)
             : examine(*Selected, *Opts);
}

} // namespace

int main(int Count, const char **Arguments) {
  // Such a write should fail, and not kill. Unlike SIG_IGN, a handler does not
  // pass to the programs that we start.
  for (const int Signal : {SIGXFSZ, SIGPIPE})
    std::signal(Signal, [](int) {});
  const llvm::scope_exit Forgive([] {
    llvm::outs().clear_error();
    llvm::errs().clear_error();
  });
  llvm::Expected<ExitCode> Code = run(Count, Arguments);
  llvm::outs().flush();
  if (Code && !llvm::outs().has_error())
    return *Code;
  // A reader such as `head` has had enough.
  if (Code && llvm::outs().error() == std::errc::broken_pipe)
    return CouldNotRun;
  llvm::errs() << "cuda-tidy: error: "
               << (Code ? "cannot write the report: " +
                              llvm::outs().error().message()
                        : toString(Code.takeError()))
               << '\n';
  return CouldNotRun;
}
