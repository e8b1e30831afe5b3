#include "tool/engine/preamble/Recipe.h"
#include "tool/engine/cache/Cache.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;

/// Empty unless `Flag` is a `-D` or a `-U`.
StringRef macroOf(StringRef Flag) {
  if (!Flag.consume_front("-D") && !Flag.consume_front("-U"))
    return {};
  return Flag.take_until([](char C) { return C == '=' || C == '('; });
}

/// A guess that saves a second build; `missingMacros` has the last word.
bool looksLikeLibrarySwitch(StringRef Macro) {
  return Macro.starts_with("_") || Macro == "NDEBUG" ||
         Macro.starts_with("CUDA_API_") || Macro.starts_with("THRUST_") ||
         Macro.starts_with("CUB_") || Macro.starts_with("CCCL_");
}

bool isProjectFolder(const std::pair<std::string, std::string> &Searched) {
  return Searched.first == "-I" || Searched.first == "-iquote" ||
         Searched.first == GuessedFlag;
}

bool isWorthSharing(StringRef Header, const Job &Work,
                    const std::set<std::string> &ProjectFolders) {
  if (Header.empty() || Header.contains("..") || Header.contains('>') ||
      Header.starts_with("/"))
    return false;
  // A project with a `GL/` of its own hides what the system's would include.
  if (llvm::any_of(ProjectFolders, [&](const std::string &Folder) {
        return Header.contains('/') &&
               llvm::sys::fs::exists(Folder + "/" + Header.split('/').first);
      }))
    return false;
  // The prelude enters a host file with the toolkit, and only then.
  return Work.Kind == SourceKind::Cuda ||
         llvm::none_of(std::array{"/", "/cccl/"}, [&](const char *Folder) {
           return llvm::sys::fs::exists(Work.Cuda.Headers + Folder + Header);
         });
}

} // namespace

std::string Recipe::key() const {
  std::vector<std::string> Parts = Shared.arguments();
  // Only the configuration's arguments can hold a relative path.
  if (!Shared.Before.empty() || !Shared.After.empty())
    Parts.push_back(Shared.Work.Folder);
  llvm::append_range(Parts, Headers);
  return cacheKey(Parts);
}

Recipe recipeFor(const Parse &Unit, const std::set<std::string> &Needed) {
  Recipe Result{Unit, {}, projectFolders(Unit.Work)};
  Result.Shared.Work.File = PreambleSourcePath;
  Result.Shared.IsThorough = false;
  Result.Shared.Replaced.clear();
  CompilerCommand &Command = Result.Shared.Work.Command;
  llvm::erase_if(Command.Folders, isProjectFolder);
  Command.Flags.clear();
  for (llvm::ArrayRef<std::string> Rest = Unit.Work.Command.Flags;
       !Rest.empty();) {
    const std::string &Flag = Rest.consume_front();
    const StringRef Macro = macroOf(Flag);
    if (Flag == "-include")
      Rest = Rest.drop_front();
    else if (Macro.empty() || looksLikeLibrarySwitch(Macro) ||
             Needed.count(Macro.str()))
      Command.Flags.push_back(Flag);
  }
  return Result;
}

std::set<std::string> missingMacros(const Parse &Unit, const Contents &Built) {
  std::set<std::string> Missing;
  for (const StringRef Flag : Unit.Work.Command.Flags)
    if (const StringRef Macro = macroOf(Flag);
        !Macro.empty() && Built.mentions(Macro) &&
        !llvm::is_contained(Built.Macros, Flag.drop_front(2)))
      Missing.insert(Macro.str());
  return Missing;
}

bool isShadowed(const Footprint &Basis, StringRef Folder, Observer &Disk) {
  return llvm::any_of(Basis.SoughtNames, [&](StringRef Name) {
    const std::string Path = (Folder + "/" + Name).str();
    return Disk.exists((Folder + "/" + Name.split('/').first).str()) &&
           llvm::sys::fs::is_regular_file(Path);
  });
}

std::vector<std::string> projectFolders(const Job &Work) {
  std::vector<std::string> Folders;
  const std::vector<std::string> Arguments = clangArguments(Work);
  for (size_t I = 1; I < Arguments.size(); ++I)
    // Clang ignores an `-I` that names a system folder.
    if (isProjectFolder({Arguments[I - 1], Arguments[I]}) &&
        Arguments[I] != "/usr/include" && Arguments[I] != "/usr/local/include")
      Folders.push_back(Arguments[I]);
  return Folders;
}

CommonHeaders::CommonHeaders(llvm::ArrayRef<Parse> Units) {
  std::map<std::pair<std::string, bool>, std::vector<const Job *>> Groups;
  for (const Parse &Unit : Units)
    Groups[{recipeFor(Unit, {}).key(), Unit.Work.UsesThrustOrCub}].push_back(
        &Unit.Work);
  for (const auto &[Group, Members] : Groups) {
    llvm::MapVector<StringRef, size_t> Users;
    std::set<std::string> Folders;
    for (const Job *Work : Members) {
      for (const std::string &Header : Work->LibraryHeaders)
        ++Users[Header];
      for (std::string &Folder : projectFolders(*Work))
        Folders.insert(std::move(Folder));
    }
    for (const auto &[Header, Count] : Users)
      if (Count >= std::max<size_t>(2, Members.size() / 32) &&
          isWorthSharing(Header, *Members.front(), Folders))
        Lists[Group].push_back(Header.str());
  }
}

std::vector<std::vector<std::string>>
CommonHeaders::choicesFor(const Parse &Unit) const {
  const std::string Key = recipeFor(Unit, {}).key();
  std::vector<std::vector<std::string>> Choices;
  auto Found = Lists.find({Key, Unit.Work.UsesThrustOrCub});
  if (Found == Lists.end())
    Found = Lists.find({Key, false});
  if (Found != Lists.end())
    Choices.push_back(Found->second);
  // Clang's CUDA wrapper alone is most of a small file's parse.
  if (Unit.Work.Kind == SourceKind::Cuda)
    Choices.emplace_back();
  return Choices;
}

} // namespace clang::tidy::cuda::tool
