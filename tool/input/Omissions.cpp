#include "tool/input/Omissions.h"
#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;

/// A link may lead to a data set, or to a whole disk.
constexpr unsigned MaxEntries = 50000;

/// The sources and headers in a folder, or the file itself.
std::vector<std::string> codeAt(StringRef Path) {
  if (!fs::is_directory(Path))
    return {realPath(Path)};
  std::vector<std::string> Found;
  std::error_code Error;
  unsigned Count = 0;
  for (fs::recursive_directory_iterator
           Entry(realPath(Path), Error, /*follow_symlinks=*/false),
       End;
       Entry != End && ++Count < MaxEntries; Entry.increment(Error))
    if (Entry->type() == fs::file_type::directory_file) {
      if (isToolFolder(Entry->path()))
        Entry.no_push();
    } else if (roleOf(Entry->path()) != FileRole::Other) {
      Found.push_back(Entry->path());
    }
  llvm::sort(Found);
  return Found;
}

} // namespace

bool usesRemovedName(const TokenizedFile &File) {
  UnitText Text;
  Text.add(File);
  for (Cursor At = File.begin(); At; ++At) {
    const RemovedApi *Api = findRemovedApi(At->Text);
    const bool IsRemoved =
        At.namesReference() ||
        (Api && Api->Name.starts_with("cuda") && Api->Kind == ApiKind::Name &&
         !Api->IsOnlyGoneInC && At.isCode());
    if (IsRemoved && !At.isDead() &&
        !looksGuarded(At, Api ? Api->removal() : Removal{ReferencesRemovedIn},
                      Text))
      return true;
  }
  return false;
}

std::optional<Omission> omissionOf(const std::string &File,
                                   const Workspace &Around) {
  if (ownerOf(File) != Owner::Project || Around.isExcluded(File))
    return std::nullopt;
  const std::string Why = Around.whyNotOwned(File);
  if (Why.empty())
    return std::nullopt;
  if (const StringRef Template = Around.templateOf(File); !Template.empty())
    return Omission{File,
                    "it is generated from '" + displayPath(Template) + "'"};
  return Omission{File, Why};
}

std::vector<Omission> findOmissions(const Workspace &Around,
                                    ArrayRef<std::string> Folders,
                                    const std::set<std::string> &Built,
                                    IncludeGraph &Graph, FileStore &Files) {
  const auto NeedsPort = [&](const std::string &File) {
    return usesRemovedName(TokenizedFile(Files.text(File)));
  };
  const auto IsCuda = [&](const std::string &File) {
    return roleOf(File) == FileRole::CudaSource ||
           Graph.outline(File).HasLaunches || Graph.outline(File).MentionsCuda;
  };
  std::vector<Omission> Found;
  for (const std::string &File : Built)
    if (std::optional<Omission> Own = omissionOf(File, Around);
        Own && IsCuda(File))
      Found.push_back({File, Own->Why, NeedsPort(File), {File}});

  for (const Workspace::Gap &One : Around.gaps()) {
    if (Around.isExcluded(One.Path) || Built.count(One.Path) ||
        llvm::none_of(Folders, [&](const std::string &Folder) {
          return isWithin(One.Path, Folder);
        }))
      continue;
    Omission Own{One.Path, One.Why};
    std::vector<std::string> Code = codeAt(One.Path);
    bool IsTold = One.Kind == Workspace::Gap::Unreadable;
    if (One.Kind == Workspace::Gap::Code) {
      IsTold = llvm::any_of(Code, IsCuda);
      Own.NeedsPort = llvm::any_of(Code, NeedsPort);
      Own.Users = std::move(Code);
    } else {
      IsTold |= llvm::any_of(Code, [&](const std::string &File) {
        return roleOf(File) == FileRole::CudaSource && !Built.count(File);
      });
    }
    if (IsTold)
      Found.push_back(std::move(Own));
  }
  return Found;
}

} // namespace clang::tidy::cuda::tool
