#include "tool/engine/Survey.h"
#include "checks/base/source/Paths.h"
#include "tool/engine/OtherConfigurations.h"
#include "tool/engine/Shard.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {

/// The first shard also has what never became a job.
static void keepOnlyShard(const Shard &Own, bool IsFirst,
                          const Selection &Selected, Survey &Found) {
  NameSet Sources = Own.Sources;
  if (IsFirst)
    for (const Failure &One : Selected.Failures)
      Sources.insert(One.File);
  else
    Found.Omissions.erase(Found.Omissions.begin(),
                          Found.Omissions.begin() +
                              std::ptrdiff_t(Selected.Omissions.size()));
  Found.FileCount = Sources.size();
  llvm::erase_if(Found.Unparsed, [&](const UnparsedFile &One) {
    return !Sources.count(One.File);
  });
  llvm::erase_if(Found.Findings, [&](const Finding &One) {
    return Found.Whole->build().has(One.Where.File)
               ? !IsFirst
               : !Own.Reported.count(One.Where.File);
  });
}

llvm::Expected<Survey> Surveyor::survey(const Texts &Edited,
                                        const std::vector<Setback> &Setbacks) {
  Survey Found;
  if (!std::exchange(HasBegun, true)) {
    if (llvm::Error Problem = chooseJobs())
      return Problem;
    Found.Files = Selected.Files;
    Found.Graph = Selected.Graph;
  } else {
    Found.Files = std::make_shared<FileStore>();
    for (const auto &[Path, Text] : Edited)
      Found.Files->replace(Path, *Text);
    Found.Graph = std::make_shared<IncludeGraph>(*Found.Files);
    Found.Graph->know(Selected.Around.index());
  }

  ProjectInput Input;
  std::optional<Shard> Part;
  if (Opts.ShardCount > 1)
    Part = analyseShard(Jobs, Opts, Parser, *Found.Files);
  if (llvm::Error Problem =
          Part ? add(Part->Jobs, std::move(Part->Results), Input, Found)
               : add(Jobs, Parser.analyseJobs(Jobs, Edited), Input, Found))
    return Problem;
  describeProject(Input, Found);
  NameSet Sources = MainFiles;
  Sources.insert(Input.FailedFiles.begin(), Input.FailedFiles.end());
  Found.FileCount = Sources.size();
  OtherConfigurations Others(Parser, Part ? Part->Jobs : Jobs, Edited,
                             *Found.Files);
  while (true) {
    Found.Whole =
        std::make_shared<Project>(std::move(Input), *Found.Files, *Found.Graph);
    Found.Whole->Setbacks = Setbacks;
    decide(Found);
    std::vector<UnitRecord> More = Others.readFor(Found.Findings, *Found.Whole);
    if (More.empty())
      break;
    Input = Found.Whole->Input;
    llvm::move(More, std::back_inserter(Input.Parsed));
  }
  if (Part)
    keepOnlyShard(*Part, Opts.Shard == 0, Selected, Found);
  // A header's folder may have a configuration of its own.
  if (llvm::Error Problem = Configured.firstProblem())
    return Problem;
  return Found;
}

llvm::Error Surveyor::chooseJobs() {
  std::set<std::vector<std::string>> Commands;
  for (const Job &Work : Selected.Jobs) {
    MainFiles.insert(Work.File);
    const auto Enabled = enabledChecks(Configured.optionsFor(Work.File));
    for (const CheckEntry *Entry : Enabled)
      JobsByCheck[Entry->Name].push_back(&Work);
    if (!Enabled.empty() && Commands.insert(clangArguments(Work)).second)
      Jobs.push_back(Work);
  }
  if (llvm::Error Problem = Configured.firstProblem())
    return Problem;
  if (Jobs.empty() && !Selected.Jobs.empty())
    return llvm::createStringError("no cuda-* check is enabled; add them to "
                                   ".clang-tidy, or pass --checks='cuda-*'");
  Parser.expect(Jobs);
  return llvm::Error::success();
}

llvm::Error Surveyor::add(MutableArrayRef<Job> Analysed,
                          std::vector<Analysis> Results, ProjectInput &Input,
                          Survey &Found) {
  NameSet Failed;
  for (const Failure &One : Selected.Failures)
    if (Failed.insert(One.File).second)
      Found.Unparsed.push_back({One.File, {{}, One.Message}});
  const auto IsUnused = [&](const Job &Work) {
    const auto NeedsPort = [&](const std::string &File) {
      return usesRemovedName(TokenizedFile(Found.Files->text(File)));
    };
    return !Opts.BuildCommand.empty() && Opts.Ports && !Work.IsListed &&
           !NeedsPort(Work.File) &&
           llvm::none_of(Work.ProjectHeaders, NeedsPort);
  };
  for (const auto &[Work, Done] : llvm::zip(Analysed, Results))
    if (Done.Error && Done.Units.empty() && Failed.insert(Work.File).second)
      Found.Unparsed.push_back(
          {Work.File, *Done.Error,
           IsUnused(Work) ? UnparsedFile::Unused : UnparsedFile::LeftAlone});
  NameSet Named = Failed;
  for (const auto &[Work, Done] : llvm::zip(Analysed, Results))
    if (Done.Error && Named.insert(Work.File).second)
      Found.Unparsed.push_back(
          {Work.File, *Done.Error, UnparsedFile::Unchecked});
  Input.FailedFiles.assign(Failed.begin(), Failed.end());

  llvm::StringMap<uint64_t> Hashes;
  std::vector<UnitRecord> &Rest = Found.PartlyParsed;
  for (auto [Work, Done] : llvm::zip(Analysed, Results)) {
    // A file that fails in one configuration is not understood in any.
    if (Failed.count(Work.File) && Done.Rest.empty())
      Done.Rest = std::exchange(Done.Units, {});
    llvm::move(Done.Rest, std::back_inserter(Rest));
    if (Failed.count(Work.File))
      continue;
    for (const UnitRecord &Record : Done.Units)
      for (const ParsedFile &File : Record.Files) {
        // The parse may have found what the text does not show.
        if (File.Path != Work.File)
          Work.ProjectHeaders.insert(File.Path);
        const std::optional<StringRef> Text = Found.Files->tryRead(File.Path);
        const auto [Entry, IsNew] = Hashes.try_emplace(File.Path);
        if (IsNew && Text)
          Entry->second = llvm::xxh3_64bits(*Text);
        if (Text && Entry->second != File.Hash)
          return llvm::createStringError(
              "'" + displayPath(File.Path) +
              "' changed while it was read; run again");
      }
    llvm::move(Done.Units, std::back_inserter(Input.Parsed));
  }
  return llvm::Error::success();
}

void Surveyor::describeProject(ProjectInput &Input, const Survey &Found) {
  Input.ListFiles = [this] { return Selected.Around.index(); };
  for (const Omission &One : Selected.Omissions)
    llvm::append_range(Input.Outsiders, One.Users);
  Input.IsEditable = [this, &Files = *Found.Files,
                      Known = llvm::StringMap<bool>()](StringRef File) mutable {
    const auto [Entry, IsNew] = Known.try_emplace(File);
    if (IsNew)
      Entry->second = Selected.Around.owns(File) && !Files.isUtf16(File) &&
                      (MainFiles.count(File.str()) ||
                       passesHeaderFilter(Configured.optionsFor(File), File));
    return Entry->second;
  };
  Input.Debug = Opts.PrintsFacts ? &llvm::errs() : nullptr;
  Input.SkipsProofs = Opts.SkipsProofs;
  Input.Jobs = JobsByCheck;
  Input.BuildFiles = Selected.BuildFiles;
  Input.Scripts = Selected.Around.scripts();
  Input.Binaries = Selected.Binaries;
  Input.ToolkitVersion = Selected.ToolkitVersion;
}

std::vector<Finding> Surveyor::decideAll(Project &Whole) {
  std::vector<Finding> All;
  for (const CheckEntry &Entry : allChecks())
    // Build files may be all that was named.
    if (const auto Own = JobsByCheck.lookup(Entry.Name);
        !Own.empty() || (Selected.Jobs.empty() && !Selected.BuildFiles.empty()))
      llvm::move(
          Whole.decide(*Entry.create(Configured.optionsFor(
              Own.empty() ? Selected.BuildFiles.front() : Own.front()->File))),
          std::back_inserter(All));
  return All;
}

void Surveyor::decide(Survey &Found) {
  Found.Findings = decideAll(*Found.Whole);
  addUnfixable(Found);
  dropUnwanted(Found);
  dropUneditable(Found);
  llvm::sort(Found.Findings);
}

/// They are decided apart, so that a file with errors proves nothing about the
/// fixes of the others.
void Surveyor::addUnfixable(Survey &Found) {
  if (Found.PartlyParsed.empty())
    return;
  ProjectInput Input = Found.Whole->Input;
  Input.Parsed = Found.PartlyParsed;
  Input.Jobs.clear();
  Input.BuildFiles.clear();
  Input.Binaries = {};
  Input.Debug = nullptr;
  Project Part(std::move(Input), *Found.Files, *Found.Graph);
  std::set<std::pair<Place, std::string>> Known;
  for (const Finding &One : Found.Findings)
    Known.emplace(One.Where, One.Check);
  for (Finding &One : decideAll(Part)) {
    // These notes are about the fix.
    if (findCheck(One.Check).Group == CheckGroup::Port)
      One.Notes.clear();
    One.Repair = nullptr;
    One.Unread.clear();
    if (!Known.count({One.Where, One.Check}))
      Found.Findings.push_back(std::move(One));
  }
}

void Surveyor::dropUnwanted(Survey &Found) {
  llvm::erase_if(Found.Findings, [&](const Finding &One) {
    if (!Found.Whole->build().has(One.Where.File))
      return false;
    Explained.insert(One.Causes.begin(), One.Causes.end());
    return Found.Whole->Comments.silence(One.Check, One.Where) ||
           !llvm::is_contained(
               enabledChecks(Configured.optionsFor(One.Where.File)),
               &findCheck(One.Check));
  });
  llvm::erase_if(Found.Findings, [&](const Finding &One) {
    return !One.Symptom.empty() &&
           (Selected.IsDatabaseStale || Explained.count(One.Symptom));
  });
}

void Surveyor::dropUneditable(Survey &Found) const {
  const ProjectInput &Input = Found.Whole->Input;
  std::map<std::string, bool> NeedsPort;
  llvm::erase_if(Found.Findings, [&](const Finding &One) {
    if (Found.Whole->build().has(One.Where.File)
            ? Selected.Around.owns(One.Where.File)
            : Input.IsEditable(One.Where.File))
      return false;
    NeedsPort[One.Where.File] |= findCheck(One.Check).Group == CheckGroup::Port;
    return true;
  });
  Found.Omissions = Selected.Omissions;
  for (const auto &[File, IsLeft] : NeedsPort)
    if (std::optional<Omission> Own = omissionOf(File, Selected.Around)) {
      Own->NeedsPort = IsLeft;
      Found.Omissions.push_back(std::move(*Own));
    }

  llvm::DenseMap<const Fix *, bool> IsAllowed;
  for (Finding &One : Found.Findings) {
    const auto [Entry, IsNew] = IsAllowed.try_emplace(One.Repair.get());
    if (IsNew && One.Repair)
      Entry->second = llvm::all_of(One.Repair->Edits, [&](const Edit &Part) {
        return Selected.Around.owns(Part.Where.File) &&
               !llvm::binary_search(Input.FailedFiles, Part.Where.File);
      });
    if (!Entry->second)
      One.Repair = nullptr;
  }
}

} // namespace clang::tidy::cuda::tool
