#include "tool/engine/Shard.h"
#include "checks/Checks.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace clang::tidy::cuda::tool {
namespace {

/// A main file, in all of its configurations.
struct Source {
  llvm::ArrayRef<Job> Jobs;
  bool IsOwn = false;
  /// Empty until it is analysed.
  std::vector<Analysis> Results;
  /// The files in which it may cause a finding.
  NameSet Touched;

  const std::string &path() const { return Jobs.front().File; }
  bool includes(const std::string &File) const {
    return llvm::any_of(Jobs,
                        [&](const Job &Work) { return Work.mayRead(File); });
  }
};

class ShardAnalyser {
public:
  ShardAnalyser(llvm::ArrayRef<Job> Jobs, const Options &Opts, Analyser &Parser,
                FileStore &Files)
      : Parser(Parser), Files(Files) {
    while (!Jobs.empty()) {
      Source Next;
      Next.Jobs = Jobs.take_while(
          [&](const Job &Work) { return Work.File == Jobs.front().File; });
      Next.IsOwn = Sources.size() % Opts.ShardCount == Opts.Shard;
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
    consultRelated();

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
    std::vector<Analysis> Results = Parser.analyseJobs(Jobs, {});
    auto Next = Results.begin();
    for (Source *One : Chosen) {
      while (One->Results.size() < One->Jobs.size())
        One->Results.push_back(std::move(*Next++));
      NameSet Words;
      One->Touched = {One->path()};
      if (llvm::none_of(One->Results,
                        [](const Analysis &Done) { return Done.Error; }))
        addReach(*One, One->Touched, Words);
    }
  }

  void addReach(const Source &One, NameSet &Touched, NameSet &Words) {
    for (const Analysis &Done : One.Results)
      for (const UnitRecord &Record : Done.Units)
        for (const auto &[Name, Bytes] : Record.Facts)
          findCheck(Name).create({})->addReachOfBytes(Bytes, Files, Touched,
                                                      Words);
  }

  /// A file belongs to the shard of the first source that touches it.
  void cedeFiles() {
    NameSet Claimed;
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

  /// Analyses each source that spells a word on which a finding here depends.
  void consultRelated() {
    NameSet Known, Touched;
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
          addReach(One, Touched, Known);
    }
  }

  bool spellsAny(const std::string &File, const NameSet &Words) {
    if (Words.empty())
      return false;
    const auto [Entry, IsNew] = Identifiers.try_emplace(File);
    llvm::StringSet<> &Spelled = Entry->second;
    // Programs also look names up by a string.
    if (IsNew)
      for (const RawToken &Token : TokenizedFile(Files.text(File)))
        Spelled.insert(Token.Text.trim('"'));
    return llvm::any_of(
        Words, [&](const std::string &Word) { return Spelled.contains(Word); });
  }

  Analyser &Parser;
  FileStore &Files;
  std::vector<Source> Sources;
  std::map<std::string, llvm::StringSet<>> Identifiers;
  Shard Result;
};

} // namespace

Shard analyseShard(llvm::ArrayRef<Job> Jobs, const Options &Opts,
                   Analyser &Parser, FileStore &Files) {
  return ShardAnalyser(Jobs, Opts, Parser, Files).run();
}

} // namespace clang::tidy::cuda::tool
