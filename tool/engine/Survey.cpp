#include "tool/engine/Survey.h"
#include "checks/base/source/Paths.h"
#include "tool/engine/Analyser.h"
#include "tool/engine/Shard.h"
#include "tool/input/Configuration.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

class Surveyor {
public:
  Surveyor(const Selection &Selected, const Options &Opts, FileStore &Files)
      : Selected(Selected), Opts(Opts), Files(Files),
        Configured(std::make_shared<Configuration>(Opts)) {}

  llvm::Expected<Survey> run() {
    std::vector<Job> Jobs = chooseJobs();
    if (Jobs.empty() && !Selected.Jobs.empty())
      return llvm::createStringError("no cuda-* check is enabled; add them to "
                                     ".clang-tidy, or pass --checks='cuda-*'");
    for (const Failure &One : Selected.Failures)
      addUnparsed(One.File, {{}, One.Message});
    std::optional<Shard> Part;
    if (Opts.ShardCount > 1)
      Part = analyseShard(Jobs, Opts, Files);
    if (llvm::Error Problem = Part ? add(Part->Jobs, std::move(Part->Results))
                                   : add(Jobs, analyseAll(Jobs, Opts)))
      return Problem;

    describeProject();
    Project Whole(std::move(Input), Files, *Selected.Graph);
    Survey Result{decide(Whole), Whole.Includes, std::move(Unparsed)};
    MainFiles.insert(Failed.begin(), Failed.end());
    if (Part)
      keepOnlyShard(*Part, Result);
    Result.FileCount = MainFiles.size();
    return Result;
  }

private:
  std::vector<Job> chooseJobs() {
    std::vector<Job> Jobs;
    std::set<std::vector<std::string>> Commands;
    for (const Job &Work : Selected.Jobs) {
      MainFiles.insert(Work.File);
      const auto Enabled = enabledChecks(Configured->optionsFor(Work.File));
      for (const CheckEntry *Entry : Enabled)
        Input.Jobs[Entry->Name].push_back(&Work);
      if (!Enabled.empty() && Commands.insert(clangArguments(Work)).second)
        Jobs.push_back(Work);
    }
    return Jobs;
  }

  void addUnparsed(const std::string &File, const Note &Error) {
    if (Failed.insert(File).second)
      Unparsed.push_back({File, Error});
  }

  llvm::Error add(ArrayRef<Job> Jobs, std::vector<Analysis> Results) {
    for (const auto &[Work, Done] : llvm::zip(Jobs, Results))
      if (Done.Error)
        addUnparsed(Work.File, *Done.Error);
    // A file that fails in one configuration is not understood in any.
    for (auto [Work, Done] : llvm::zip(Jobs, Results))
      if (!Failed.count(Work.File))
        llvm::move(Done.Units, std::back_inserter(Input.Parsed));

    llvm::StringMap<uint64_t> Hashes;
    for (const UnitRecord &Record : Input.Parsed)
      for (const ParsedFile &File : Record.Files) {
        const std::optional<StringRef> Text = Files.tryRead(File.Path);
        const auto [Entry, IsNew] = Hashes.try_emplace(File.Path);
        if (IsNew && Text)
          Entry->second = llvm::xxh3_64bits(*Text);
        if (Text && Entry->second != File.Hash)
          return llvm::createStringError(
              "'" + displayPath(File.Path) +
              "' changed while it was read; run again");
      }
    return llvm::Error::success();
  }

  void describeProject() {
    const Workspace &Around = Selected.Around;
    Input.FailedFiles.assign(Failed.begin(), Failed.end());
    Input.ListFiles = [&Around] { return Around.files().vec(); };
    Input.IsEditable = [&Around, Configured = Configured, MainFiles = MainFiles,
                        Known =
                            llvm::StringMap<bool>()](StringRef File) mutable {
      const auto [Entry, IsNew] = Known.try_emplace(File);
      if (IsNew)
        Entry->second =
            Around.owns(File) &&
            (MainFiles.count(File.str()) ||
             passesHeaderFilter(Configured->optionsFor(File), File));
      return Entry->second;
    };
    Input.Debug = Opts.PrintsFacts ? &llvm::errs() : nullptr;
  }

  std::vector<Finding> decide(Project &Whole) {
    std::vector<Finding> Findings;
    for (const CheckEntry &Entry : allChecks())
      if (const auto Jobs = Whole.Input.Jobs.lookup(Entry.Name); !Jobs.empty())
        llvm::move(Whole.decide(*Entry.create(
                       Configured->optionsFor(Jobs.front()->File))),
                   std::back_inserter(Findings));
    llvm::erase_if(Findings, [&](const Finding &One) {
      return !Whole.Input.IsEditable(One.Where.File);
    });
    llvm::DenseMap<const Fix *, bool> IsAllowed;
    for (Finding &One : Findings) {
      const auto [Entry, IsNew] = IsAllowed.try_emplace(One.Repair.get());
      if (IsNew && One.Repair)
        Entry->second = llvm::all_of(One.Repair->Edits, [&](const Edit &Part) {
          return Selected.Around.owns(Part.Where.File) &&
                 !Failed.count(Part.Where.File);
        });
      if (!Entry->second)
        One.Repair = nullptr;
    }
    llvm::sort(Findings);
    return Findings;
  }

  /// The first shard also has the sources that never became a job.
  void keepOnlyShard(const Shard &Own, Survey &Result) {
    MainFiles = Own.Sources;
    if (Opts.Shard == 0)
      for (const Failure &One : Selected.Failures)
        MainFiles.insert(One.File);
    llvm::erase_if(Result.Unparsed, [&](const UnparsedFile &One) {
      return !MainFiles.count(One.File);
    });
    llvm::erase_if(Result.Findings, [&](const Finding &One) {
      return !Own.Reported.count(One.Where.File);
    });
  }

  const Selection &Selected;
  const Options &Opts;
  FileStore &Files;
  std::shared_ptr<Configuration> Configured;
  ProjectInput Input;
  std::vector<UnparsedFile> Unparsed;
  NameSet MainFiles, Failed;
};

} // namespace

llvm::Expected<Survey> surveyProject(const Selection &Selected,
                                     const Options &Opts, FileStore &Files) {
  return Surveyor(Selected, Opts, Files).run();
}

} // namespace clang::tidy::cuda::tool
