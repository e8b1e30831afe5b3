#include "tool/analysis/Survey.h"
#include "checks/texture/Edit.h"
#include "tool/analysis/Analyser.h"
#include "tool/analysis/Configuration.h"
#include "tool/analysis/ObsoleteFlags.h"
#include "tool/analysis/Shard.h"
#include "tool/input/Paths.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {
namespace {

auto identity(const Finding &Found) {
  return std::tie(Found.Where, Found.Check, Found.Message);
}

class Surveyor {
public:
  Surveyor(const Selection &Selected, const Options &Given, FileStore &Files)
      : Selected(Selected), Given(Given), Files(Files), Configured(Given) {}

  llvm::Expected<Survey> run() {
    std::vector<Job> Jobs, ForFlags;
    std::set<std::vector<std::string>> Commands;
    for (const Job &Work : Selected.Jobs) {
      const std::vector<std::string> Checks =
          Configured.enabledChecks(Work.File);
      MainFiles.insert(Work.File);
      if (llvm::is_contained(Checks, "cuda-removed-api"))
        ForFlags.push_back(Work);
      if (!Checks.empty() && Commands.insert(clangArguments(Work)).second)
        Jobs.push_back(Work);
    }
    if (Jobs.empty() && !Selected.Jobs.empty())
      return llvm::createStringError("no cuda-* check is enabled; add them to "
                                     ".clang-tidy, or pass --checks='cuda-*'");

    for (const Failure &One : Selected.Failures)
      addUnparsed(One.File, {{}, One.Message});
    if (Given.ShardCount > 1)
      Part = analyseShard(Jobs, Given, Files);
    std::vector<Analysis> Results =
        Part ? std::move(Part->Results) : analyseAll(Jobs, Given);
    if (Part)
      Jobs = std::move(Part->Jobs);
    for (const auto &[Work, Done] : llvm::zip(Jobs, Results))
      if (Done.Error)
        addUnparsed(Work.File, *Done.Error);
    // A file that fails in one configuration is not understood in any.
    for (auto [Work, Done] : llvm::zip(Jobs, Results))
      if (!Failed.count(Work.File))
        if (llvm::Error Problem = add(Done))
          return Problem;

    planTextures();
    MainFiles.insert(Failed.begin(), Failed.end());
    if (Part)
      keepOnlyShard(*Part);
    if (Given.Shard == 0)
      llvm::append_range(Result.Findings, findObsoleteFlags(ForFlags));
    mergeFindings();
    Result.FileCount = MainFiles.size();
    return std::move(Result);
  }

private:
  void addUnparsed(const std::string &File, const Note &Error) {
    if (Failed.insert(File).second)
      Result.Unparsed.push_back({File, Error});
  }

  /// The first shard also has the sources that never became a job.
  void keepOnlyShard(const Shard &Own) {
    MainFiles = Own.Sources;
    if (Given.Shard == 0)
      for (const Failure &One : Selected.Failures)
        MainFiles.insert(One.File);
    llvm::erase_if(Result.Unparsed, [&](const UnparsedFile &One) {
      return !MainFiles.count(One.File);
    });
    llvm::erase_if(Result.Findings, [&](const Finding &One) {
      return !Own.Reported.count(One.Where.File);
    });
  }

  bool isReported(const std::string &File) {
    const auto [Entry, IsNew] = Reported.try_emplace(File);
    if (IsNew)
      Entry->second =
          Selected.Project.owns(File) &&
          (MainFiles.count(File) || Configured.passesHeaderFilter(File));
    return Entry->second;
  }

  llvm::Error add(Analysis &Done) {
    for (const auto &[File, Hash] : Done.Files) {
      const std::optional<StringRef> Text = Files.tryRead(File);
      const auto [Entry, IsNew] = Hashes.try_emplace(File);
      if (IsNew && Text)
        Entry->second = llvm::xxh3_64bits(*Text);
      if (Text && Entry->second != Hash)
        return llvm::createStringError(
            "'" + displayPath(File) + "' changed while it was read; run again");
    }
    for (Finding &Found : Done.Findings) {
      if (!isReported(Found.Where.File))
        continue;
      if (llvm::any_of(Found.Edits, [&](const Replacement &One) {
            return !Selected.Project.owns(One.Where.File) ||
                   Failed.count(One.Where.File);
          }))
        Found.Edits.clear();
      Result.Findings.push_back(std::move(Found));
    }
    llvm::move(Done.Units, std::back_inserter(Input.Units));
    return llvm::Error::success();
  }

  /// Reading the rest of the project is wasted if no reference is in sight.
  bool mayHaveReferences() {
    return llvm::any_of(Input.Units,
                        [](const texture::UnitFacts &Facts) {
                          return !Facts.Parts.Edits.empty();
                        }) ||
           llvm::any_of(Hashes.keys(), [&](StringRef File) {
             const StringRef Text = Files.tryRead(File).value_or("");
             return Text.contains("texture") || Text.contains("surface");
           });
  }

  void planTextures() {
    Input.FailedFiles.assign(Failed.begin(), Failed.end());
    if (mayHaveReferences())
      Input.OtherFiles = Selected.Project.files();
    Input.SeesAllCallers = true;
    Input.Read = [&](const std::string &File) { return Files.tryRead(File); };
    Input.IsEditable = [&](const std::string &File) {
      return isReported(File);
    };
    const texture::Project Sources(Input);
    const texture::Plan Planned = texture::makePlan(Sources);

    std::set<unsigned> Keys;
    for (const texture::Finding &One : Planned.Findings) {
      if (Part && !Part->Reported.count(One.Where.File))
        continue;
      Finding Found{texture::CheckName.str(), One.Where, One.Message, {}, {}};
      for (const texture::Reason &Why : One.Notes)
        Found.Notes.push_back({Why.Where, Why.Text});
      Found.IsInRewrite = One.Result != texture::Outcome::Left;
      Found.RewritePart = One.Fix;
      if (Found.IsInRewrite)
        Keys.insert(One.Fix);
      Result.ParameterTextures += One.Result == texture::Outcome::Parameter;
      Result.SlotTextures += One.Result == texture::Outcome::Slot;
      Result.Findings.push_back(std::move(Found));
    }
    std::vector<const texture::Group *> Groups;
    Groups.reserve(Keys.size());
    const auto FixOf = [&](ArrayRef<const texture::Group *> Chosen) {
      Fix Edits;
      for (texture::Edit &One : texture::replacementsFor(Sources, Chosen))
        Edits.push_back({One.Where, One.Length, std::move(One.Text)});
      return Edits;
    };
    for (const unsigned Key : Keys) {
      Groups.push_back(&Planned.Groups.at(Key));
      Result.RewriteParts[Key] = FixOf(Groups.back());
    }
    Result.Rewrite = FixOf(Groups);
  }

  void mergeFindings() {
    llvm::sort(Result.Findings, [](const Finding &A, const Finding &B) {
      return std::tuple(identity(A), std::tie(A.Edits)) <
             std::tuple(identity(B), std::tie(B.Edits));
    });
    std::vector<Finding> Merged;
    for (Finding &Found : Result.Findings) {
      if (Merged.empty() || identity(Merged.back()) != identity(Found) ||
          Found.IsInRewrite)
        Merged.push_back(std::move(Found));
      // A header's fix is only as good as its worst includer says.
      else if (Found.Edits.empty())
        Merged.back().Edits.clear();
      else
        Merged.back().IsUnsafe |=
            Found.IsUnsafe ||
            !isSameButForIncludes(Found.Edits, Merged.back().Edits);
    }
    Result.Findings = std::move(Merged);
  }

  static bool isSameButForIncludes(Fix A, Fix B) {
    for (Fix *Edits : {&A, &B})
      llvm::erase_if(*Edits, [](const Replacement &One) {
        return StringRef(One.Text).starts_with("#include");
      });
    return A == B;
  }

  const Selection &Selected;
  const Options &Given;
  FileStore &Files;
  Configuration Configured;
  Survey Result;
  std::optional<Shard> Part;
  texture::ProjectInput Input;
  std::set<std::string> MainFiles, Failed;
  llvm::StringMap<bool> Reported;
  llvm::StringMap<uint64_t> Hashes;
};

} // namespace

llvm::Expected<Survey> surveyProject(const Selection &Selected,
                                     const Options &Given, FileStore &Files) {
  return Surveyor(Selected, Given, Files).run();
}

} // namespace clang::tidy::cuda::tool
