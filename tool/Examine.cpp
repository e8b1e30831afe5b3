#include "tool/Examine.h"
#include "tool/build/BuildRun.h"
#include "tool/fix/Fixer.h"
#include "tool/fix/Journal.h"
#include "tool/fix/Vendor.h"
#include "tool/fix/Writer.h"
#include "tool/fix/layout/Layout.h"
#include "tool/input/ChangedLines.h"
#include "tool/report/BuildErrors.h"
#include "tool/report/Diff.h"
#include "tool/report/ExportedFixes.h"
#include "tool/report/Formats.h"
#include "tool/report/LineTable.h"
#include "tool/report/TextReport.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::tidy::cuda::tool {
namespace {

/// What a program reads has the standard output to itself.
llvm::raw_ostream &streamForPeople(const Options &Opts) {
  return Opts.Requested == Action::Diff || Opts.Output != Format::Text ||
                 Opts.ExportedFixes == "-"
             ? llvm::errs()
             : llvm::outs();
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

/// A configure step dies on an old target, so the build is shown its files
/// without those.
std::vector<FileChange> trialEdits(const Selection &Selected) {
  const Workspace &Around = Selected.Around;
  const Build Files(Around.buildFiles(), *Selected.Files,
                    Selected.ToolkitVersion);
  std::vector<Finding> Findings;
  for (const CheckEntry &Entry : allChecks())
    llvm::append_range(Findings, Entry.create({})->examineBuild(Files));
  ChangeSet Chosen;
  for (const Finding &One : Findings)
    if (One.Repair && llvm::all_of(One.Repair->Edits, [&](const Edit &Part) {
          return Around.owns(Part.Where.File);
        }))
      Chosen.add(*One.Repair);
  return Chosen.changes(IncludePlacer(*Selected.Files, nullptr));
}

/// Returns how many findings it has dropped.
size_t keepChanged(const ChangedLines &Changed, Survey &Found) {
  LineTable Lines(*Found.Files);
  const auto IsChanged = [&](const Place &Where) {
    return Where.isValid() && Changed.has(Where.File, Lines.find(Where).Line);
  };
  const size_t Before = Found.Findings.size();
  llvm::erase_if(Found.Findings, [&](const Finding &One) {
    return !IsChanged(One.Where) &&
           llvm::none_of(One.Notes, [&](const Note &Other) {
             return IsChanged(Other.Where);
           });
  });
  return Before - Found.Findings.size();
}

class Examination {
public:
  explicit Examination(const Options &Opts) : Opts(Opts) {}

  llvm::Expected<ExitCode> run() {
    if (llvm::Error Problem = Opts.BuildCommand.empty()
                                  ? select(Opts).moveInto(Selected)
                                  : learn())
      return Problem;
    if (Opts.Requested == Action::ExportDatabase)
      return writeDatabase();
    if (!Opts.VendorFolder.empty() &&
        !Selected.Around.contains(realPath(Opts.VendorFolder)))
      return llvm::createStringError("--vendor '" + Opts.VendorFolder +
                                     "' is outside the project");
    ChangedLines Changed;
    if (!Opts.Since.empty())
      if (llvm::Error Problem =
              ChangedLines::since(Opts.Since, Selected.Around.root())
                  .moveInto(Changed))
        return Problem;
    printUnlisted(Selected, llvm::errs());
    printUnreadTargets(Selected.UnreadTargets, Opts.IsVerbose, llvm::errs());
    Surveyor Reader(Selected, Opts);
    llvm::Expected<Survey> Found = Reader.survey();
    if (!Found)
      return Found.takeError();
    if (HasCompiledNothing && Opts.makesFixes() && !isPorted(*Found))
      return llvm::createStringError(NothingCompiled + "; no file was changed");
    if (HasCompiledNothing)
      llvm::errs() << "cuda-tidy: note: " << NothingCompiled << '\n';
    if (Opts.makesFixes())
      return fix(std::move(*Found), Reader);
    Reader.Parser.finish();
    const size_t Older = Opts.Since.empty() ? 0 : keepChanged(Changed, *Found);
    Summary Totals(Opts, *Found);
    Totals.Older = Older;
    return report(*Found, Totals);
  }

private:
  static constexpr llvm::StringLiteral NothingCompiled =
      "the build compiled nothing, so its flags are not known; clean it, as "
      "with 'make clean', and run again";

  static bool isPorted(const Survey &Found) {
    return Found.Unparsed.empty() &&
           llvm::none_of(Found.Findings, [](const Finding &One) {
             return findCheck(One.Check).Group == CheckGroup::Port;
           });
  }

  llvm::Error learn() {
    // The build may be what writes the database.
    Options Blind = Opts;
    Blind.Database.clear();
    llvm::Expected<Selection> Guessed = select(Blind);
    if (!Guessed)
      return Guessed.takeError();
    if (llvm::Error Problem = Configuration(Opts).firstProblem())
      return Problem;
    std::vector<std::string> Project = Guessed->Around.roots().vec();
    Project.push_back(realPath("."));
    llvm::errs() << "Learning the flags from: " << printable(Opts.BuildCommand)
                 << '\n';
    if (llvm::Error Problem =
            learnFromBuild(Opts, trialEdits(*Guessed), Project)
                .moveInto(Learning))
      return Problem;

    const BuildOutcome &Done = Learning.Outcome;
    HasCompiledNothing = Done.Record.Entries.empty();
    if (Opts.IsVerbose)
      llvm::errs() << Done.Output;
    if (!Done.Problem.empty() || (HasCompiledNothing && Done.ExitCode != 0)) {
      printBuildErrors(Done.Output, {}, *Guessed->Files, llvm::errs());
      return llvm::createStringError((Done.Problem.empty()
                                          ? "the build failed with exit code " +
                                                std::to_string(Done.ExitCode) +
                                                " before it compiled anything"
                                          : Done.Problem) +
                                     "; no file was changed");
    }
    return selectSources(Opts, &Done.Record).moveInto(Selected);
  }

  llvm::Expected<ExitCode> writeDatabase() const {
    llvm::Expected<std::string> Path =
        exportDatabase(Selected.Jobs, Opts.ExportedDatabase, Selected.Database);
    if (!Path)
      return Path.takeError();
    llvm::outs().flush();
    for (const Failure &One : Selected.Failures)
      llvm::errs() << displayPath(One.File) << ": error: " << One.Message
                   << '\n';
    if (*Path != "-")
      llvm::outs() << "Wrote " << displayPath(*Path)
                   << "; give its folder to clang-tidy with -p.\n";
    return Selected.Failures.empty() ? Clean : CouldNotRun;
  }

  void printFound(Survey Found) const {
    if (Opts.Ports)
      llvm::erase_if(Found.Findings, [](const Finding &One) {
        return findCheck(One.Check).Group != CheckGroup::Port;
      });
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
    printMissingHeaders(Found.Unparsed, Selected.Around, Opts, llvm::errs());
    printOmissions(Found.Omissions, llvm::errs());
  }

  ExitCode report(const Survey &Found, const Summary &Totals) const {
    printFound(Found);
    Totals.print(streamForPeople(Opts));
    return Totals.exitCode();
  }

  /// A port shows only the fixes that are to be reviewed.
  void printFixed(ArrayRef<Finding> Fixed, FileStore &Files) const {
    if (Opts.Ports && !Opts.IsVerbose)
      printForReview(Fixed, Files, streamForPeople(Opts));
    else if (Opts.Requested == Action::Fix)
      printFindings(Fixed, Files, streamForPeople(Opts));
  }

  /// `First` is the survey of the text on disk.
  llvm::Expected<ExitCode> fix(Survey First, Surveyor &Reader) {
    llvm::Expected<RuntimePlan> Plan =
        planRuntime(Selected, Reader.jobs(), Opts);
    if (!Plan)
      return Plan.takeError();
    llvm::Expected<FixedProject> Done = fixProject(First, Reader, Opts, *Plan);
    if (!Done)
      return Done.takeError();
    if (Opts.IsVerbose)
      printStepsDown(Done->SteppedDown, *First.Files, llvm::errs());
    llvm::Expected<VendoredRuntime> Copy =
        vendorRuntime(Selected, Reader.jobs(), Opts, *Done);
    if (!Copy)
      return Copy.takeError();
    llvm::Expected<std::vector<Edit>> Touches = layOut(*Done, Reader);
    if (!Touches)
      return Touches.takeError();
    llvm::append_range(*Touches, Copy->Includes);
    Done->touchUp(*Touches);
    std::vector<FileChange> Changes = Done->Edited.changes();
    llvm::append_range(Changes, Copy->Changes);
    if (!Opts.ExportedFixes.empty()) {
      // The fixes are only written down, so the findings stay.
      Reader.decide(First);
      if (llvm::Error Problem = exportFixes(First, Changes, Opts.ExportedFixes))
        return Problem;
      return report(First, Summary(Opts, First));
    }

    Survey &Left = Done->Left;
    Summary Totals(Opts, Left, Done->Fixed, Changes, Copy->Folder);
    if (Opts.Requested == Action::Diff) {
      printDiff(Changes, Selected.Around.root(), llvm::outs());
      llvm::outs().flush();
      printFixed(Done->Fixed, *First.Files);
      printWarnings(Copy->Warnings, llvm::errs());
      for (Finding &One : Left.Findings)
        One = Done->onDisk(One);
      for (UnparsedFile &One : Left.Unparsed)
        One.FirstError.Where = Done->Edited.backward(One.FirstError.Where);
      First.Findings = Left.Findings;
      First.Unparsed = Left.Unparsed;
      First.Omissions = Left.Omissions;
      return report(First, Totals);
    }

    // The build's own files are gone before ours are written.
    Learning.Keeper.reset();
    if (llvm::Error Problem = writeChanges(Changes))
      return llvm::createStringError(toString(std::move(Problem)) +
                                     "; no file was changed");
    printFixed(Done->Fixed, *First.Files);
    llvm::outs().flush();
    printWarnings(Copy->Warnings, llvm::errs());
    const bool Builds = !Opts.BuildCommand.empty();
    const BuildOutcome Built = Builds ? build() : BuildOutcome();
    // These formats give the edits of the fixes that are left, which have
    // moved.
    if (!Touches->empty() && !Left.Findings.empty() &&
        Opts.Output != Format::Text)
      if (llvm::Error Problem =
              Reader.survey(Done->Edited.texts(), Left.Whole->Setbacks)
                  .moveInto(Left))
        return Problem;
    printFound(Left);
    if (Builds)
      Totals.HasBuilt = Built.hasPassed();
    Totals.HadNothingToBuild = HasCompiledNothing;
    if (!Built.hasPassed())
      printBuildErrors(Built.Output, Left.Findings, *Left.Files, llvm::errs());
    Totals.print(streamForPeople(Opts));
    return Totals.exitCode();
  }

  BuildOutcome build() const {
    llvm::outs().flush();
    llvm::errs() << "Building with: " << printable(Opts.BuildCommand) << '\n';
    BuildOutcome Done;
    if (llvm::Error Problem = runBuild(Opts).moveInto(Done))
      Done.Problem = toString(std::move(Problem));
    if (Opts.IsVerbose)
      llvm::errs() << Done.Output;
    if (!Done.Problem.empty())
      llvm::errs() << "cuda-tidy: error: " << Done.Problem << '\n';
    return Done;
  }

  const Options &Opts;
  LearningRun Learning;
  bool HasCompiledNothing = false;
  Selection Selected;
};

} // namespace

llvm::Expected<ExitCode> examineProject(const Options &Opts) {
  return Examination(Opts).run();
}

} // namespace clang::tidy::cuda::tool
