#include "checks/base/frontend/SearchPaths.h"
#include "checks/base/frontend/Prelude.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

StringRef toolkitIncludeFolder(const Preprocessor &PP) {
  for (const DirectoryLookup &Folder :
       PP.getHeaderSearchInfo().search_dir_range())
    if (PP.getFileManager().getOptionalFileRef(
            (Folder.getName() + "/cuda_runtime_api.h").str()) &&
        ownerOfFolder(Folder.getName()) != Owner::Project)
      return Folder.getName();
  return {};
}

bool hasCcclFolder(const Preprocessor &PP) {
  return PP.getFileManager()
      .getOptionalDirectoryRef((toolkitIncludeFolder(PP) + "/cccl").str())
      .has_value();
}

SearchPath searchPathOf(const Preprocessor &PP) {
  const HeaderSearch &Search = PP.getHeaderSearchInfo();
  SearchPath Folders;
  StringRef Flag = "-iquote";
  for (auto At = Search.search_dir_begin(); At != Search.search_dir_end();
       ++At) {
    if (At == Search.angled_dir_begin())
      Flag = "-I";
    if (const OptionalDirectoryEntryRef Folder = At->getDirRef())
      Folders.emplace_back(At->isSystemHeaderDirectory() ? "-isystem" : Flag,
                           PP.getFileManager().getCanonicalName(*Folder));
  }
  return Folders;
}

void extendSearchPaths(Preprocessor &PP) {
  const StringRef Toolkit = toolkitIncludeFolder(PP);
  if (Toolkit.empty())
    return;
  const HeaderSearch &Search = PP.getHeaderSearchInfo();
  std::vector<DirectoryLookup> Folders(Search.search_dir_begin(),
                                       Search.search_dir_end());
  const size_t Angled =
      std::distance(Search.search_dir_begin(), Search.angled_dir_begin());
  const size_t System =
      std::distance(Search.search_dir_begin(), Search.system_dir_begin());
  const auto Insert = [&](size_t Position, const Twine &Path) {
    if (const OptionalDirectoryEntryRef Folder =
            PP.getFileManager().getOptionalDirectoryRef(Path.str()))
      Folders.insert(Folders.begin() + std::ptrdiff_t(Position),
                     DirectoryLookup(*Folder, SrcMgr::C_System, false));
  };

  // No flag puts a folder last without making its headers the system's.
  for (DirectoryLookup &Folder : Folders)
    if (StringRef Name = Folder.getName(); Name.consume_back(GuessedMark))
      if (const auto Own = PP.getFileManager().getOptionalDirectoryRef(Name))
        Folder = DirectoryLookup(*Own, SrcMgr::C_User, false);

  // The user's `-isystem` outranks the toolkit; a Thrust in /usr does not.
  size_t Builtin = System;
  while (Builtin < Folders.size() &&
         !Folders[Builtin].getName().starts_with(
             Search.getHeaderSearchOpts().ResourceDir) &&
         Folders[Builtin].getName() != "/usr/include")
    ++Builtin;
  Insert(Folders.size(), PreludeFolder + "/missing");
  Insert(Builtin, Toolkit + "/cccl");
  Insert(Angled, PreludeFolder + "/wrappers");
  PP.getHeaderSearchInfo().SetSearchPaths(std::move(Folders), Angled,
                                          System + 1,
                                          llvm::DenseMap<unsigned, unsigned>());
}

} // namespace clang::tidy::cuda
