#include "tool/analysis/Shard.h"
#include "checks/support/TokenizedFile.h"
#include "tool/analysis/Analyser.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace clang::tidy::cuda::tool {
namespace {

using Names = std::set<std::string>;

/// A main file, in all of its configurations.
struct Source {
  llvm::ArrayRef<Job> Jobs;
  bool IsOwn = false;
  /// Empty until it is analysed.
  std::vector<Analysis> Results;
  /// The files in which it may cause a finding.
  Names Touched;

  const std::string &path() const { return Jobs.front().File; }
  bool includes(const std::string &File) const {
    return File == path() || llvm::any_of(Jobs, [&](const Job &Work) {
             return Work.ProjectHeaders.count(File);
           });
  }
};

/// The names through which another unit can affect this one's textures.
void addTextureNames(const texture::UnitFacts &Facts, Names &Into) {
  for (const texture::Texture &One : Facts.Parts.Textures)
    Into.insert({One.Name, "cuModuleGetTexRef", "cuModuleGetSurfRef",
                 "cudaGetTextureReference", "cudaGetSurfaceReference"});
  for (const texture::Alias &One : Facts.Parts.Aliases)
    Into.insert(One.Name);
  for (const texture::TextureTaker &One : Facts.TextureTakers)
    Into.insert(One.Name);

  std::set<texture::NodeId> Readers;
  for (bool HasGrown = true; std::exchange(HasGrown, false);) {
    for (const texture::Function &One : Facts.Functions)
      if (!One.Reads.empty() || Readers.count(One.Id) || Into.count(One.Name)) {
        HasGrown |= Readers.insert(One.Id).second;
        Into.insert(One.Name);
      }
    for (const texture::Call &One : Facts.Calls)
      if (Readers.count(One.Callee))
        HasGrown |= Readers.insert(One.Caller).second;
  }
}

class ShardAnalyser {
public:
  ShardAnalyser(llvm::ArrayRef<Job> Jobs, const Options &Given,
                FileStore &Files)
      : Given(Given), Files(Files) {
    while (!Jobs.empty()) {
      Source Next;
      Next.Jobs = Jobs.take_while(
          [&](const Job &Work) { return Work.File == Jobs.front().File; });
      Next.IsOwn = Sources.size() % Given.ShardCount == Given.Shard;
      Jobs = Jobs.drop_front(Next.Jobs.size());
      Sources.push_back(std::move(Next));
    }
  }

  Shard run() {
    analyseIf([](const Source &One) { return One.IsOwn; });
    for (const Source &One : Sources)
      Result.Reported.insert(One.Touched.begin(), One.Touched.end());

    // A header's first includer mostly settles whose it is.
    std::set<const Source *> Firsts;
    for (const std::string &File : Result.Reported)
      for (const Source &One : Sources)
        if (One.includes(File)) {
          Firsts.insert(&One);
          break;
        }
    analyseIf([&](const Source &One) { return Firsts.count(&One); });
    cedeFiles();
    analyseIf([&](const Source &One) { return includesReported(One); });
    cedeFiles();
    consultTextureUsers();

    for (Source &One : Sources) {
      if (One.IsOwn)
        Result.Sources.insert(One.path());
      if (!One.Results.empty())
        llvm::append_range(Result.Jobs, One.Jobs);
      llvm::move(One.Results, std::back_inserter(Result.Results));
    }
    return std::move(Result);
  }

private:
  void analyseIf(llvm::function_ref<bool(const Source &)> IsWanted) {
    std::vector<Source *> Chosen;
    std::vector<Job> Jobs;
    for (Source &One : Sources)
      if (One.Results.empty() && IsWanted(One)) {
        Chosen.push_back(&One);
        llvm::append_range(Jobs, One.Jobs);
      }
    if (Jobs.empty())
      return;
    std::vector<Analysis> Results = analyseAll(Jobs, Given);
    auto Next = Results.begin();
    for (Source *One : Chosen) {
      while (One->Results.size() < One->Jobs.size())
        One->Results.push_back(std::move(*Next++));
      if (llvm::none_of(One->Results,
                        [](const Analysis &Done) { return Done.Error; }))
        for (const Analysis &Done : One->Results)
          addTouched(Done, One->Touched);
    }
  }

  void addTouched(const Analysis &Done, Names &Touched) {
    for (const Finding &Found : Done.Findings)
      Touched.insert(Found.Where.File);
    for (const texture::UnitFacts &Facts : Done.Units) {
      Names Aliases;
      for (const texture::Alias &One : Facts.Parts.Aliases)
        Aliases.insert(One.Name);
      for (const texture::Texture &One : Facts.Parts.Textures)
        Touched.insert(One.Where.File);
      for (const texture::Edit &One : Facts.Parts.Edits)
        Touched.insert(One.Where.File);
      for (const texture::LegacyCall &One : Facts.Parts.LegacyCalls)
        Touched.insert(One.Where.File);
      for (const texture::Mention &One : Facts.DriverCalls)
        Touched.insert(One.Where.File);
      // The plan also finds references in code that was not compiled.
      Aliases.insert(
          {"texture", "surface", "textureReference", "surfaceReference"});
      if (!Facts.Parts.Edits.empty())
        Aliases.insert(std::string(BindWord));
      for (const texture::SourceFile &File : Facts.Files)
        if (spellsAny(File.Path, Aliases))
          Touched.insert(File.Path);
    }
  }

  /// A file belongs to the shard of the first source that touches it.
  void cedeFiles() {
    Names Claimed;
    for (const Source &One : Sources)
      for (const std::string &File : One.Touched)
        if (Claimed.insert(File).second && !One.IsOwn)
          Result.Reported.erase(File);
  }

  bool includesReported(const Source &One) const {
    return llvm::any_of(Result.Reported, [&](const std::string &File) {
      return One.includes(File) || One.Touched.count(File);
    });
  }

  /// A texture's form depends on every unit that names it or its readers.
  void consultTextureUsers() {
    Names Known;
    const auto IsRelated = [&](const Source &One) {
      return includesReported(One) || spellsAny(One.path(), Known) ||
             llvm::any_of(One.Jobs, [&](const Job &Work) {
               return llvm::any_of(Work.ProjectHeaders, [&](const auto &File) {
                 return spellsAny(File, Known);
               });
             });
    };
    for (size_t Count = ~size_t(0); Count != Known.size();) {
      Count = Known.size();
      analyseIf(IsRelated);
      for (const Source &One : Sources)
        if (IsRelated(One))
          for (const Analysis &Done : One.Results)
            for (const texture::UnitFacts &Facts : Done.Units)
              addTextureNames(Facts, Known);
    }
  }

  bool spellsAny(const std::string &File, const Names &Words) {
    if (Words.empty())
      return false;
    const auto [Entry, IsNew] = Identifiers.try_emplace(File);
    llvm::StringSet<> &Spelled = Entry->second;
    if (IsNew) {
      const TokenizedFile Tokenized(Files.tryRead(File).value_or(""));
      for (const RawToken &Token : Tokenized.tokens()) {
        // Programs also look textures and kernels up by a string.
        Spelled.insert(Token.Text.trim('"'));
        if (Token.isIdentifier() &&
            (Token.Text.contains("Texture") || Token.Text.contains("Surface")))
          Spelled.insert(BindWord);
      }
    }
    return llvm::any_of(
        Words, [&](const std::string &Word) { return Spelled.contains(Word); });
  }

  /// Stands for `cudaBindTexture` and its kin, also where a macro pastes them.
  static constexpr llvm::StringLiteral BindWord = "*Texture*";

  const Options &Given;
  FileStore &Files;
  std::vector<Source> Sources;
  std::map<std::string, llvm::StringSet<>> Identifiers;
  Shard Result;
};

} // namespace

Shard analyseShard(llvm::ArrayRef<Job> Jobs, const Options &Given,
                   FileStore &Files) {
  return ShardAnalyser(Jobs, Given, Files).run();
}

} // namespace clang::tidy::cuda::tool
