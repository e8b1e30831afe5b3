// The extent of the user's project: what is in it, and what may be edited.
#pragma once

#include "checks/base/source/IncludeGraph.h"
#include "tool/input/Options.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"

namespace clang::tidy::cuda::tool {

/// How the file starts and ends that a run keeps while it writes.
inline constexpr llvm::StringLiteral JournalPrefix = ".cuda-tidy-",
                                     JournalSuffix = ".journal";

/// A copy of the runtime or a toolkit, or what a tool keeps for itself.
bool isToolFolder(StringRef Folder);

class Workspace {
public:
  static constexpr size_t MaxFiles = 200000;

  /// Something in the project's folders that is not among its files.
  struct Gap {
    /// `Code` is the project's by the look of it; `Foreign` is not.
    enum { Code, Foreign, Unreadable } Kind;
    std::string Path, Why;

    bool operator<(const Gap &Other) const { return Path < Other.Path; }
    bool operator==(const Gap &Other) const { return Path == Other.Path; }
  };

  /// `Folders` and `Files` are what the run starts from, as real paths. The
  /// result refers to `Opts`.
  static llvm::Expected<Workspace> open(const Options &Opts,
                                        ArrayRef<std::string> Folders,
                                        ArrayRef<std::string> Files,
                                        ArrayRef<std::string> MadeByBuild = {});

  /// Its sources and headers and their templates, in order, whether they are
  /// excluded or not.
  ArrayRef<std::string> files() const { return Index->Files.Code; }
  /// In order, with those that git ignores: a user's own settings are there.
  ArrayRef<std::string> buildFiles() const { return BuildFiles; }
  ArrayRef<std::string> scripts() const { return Scripts; }
  /// All else that has an extension, whoever's it is.
  ArrayRef<std::string> otherFiles() const { return Index->Files.Others; }
  /// The project's own folders, at their top.
  ArrayRef<std::string> roots() const { return Roots; }
  /// The folders that are copies of the runtime.
  ArrayRef<std::string> runtimeCopies() const { return RuntimeCopies; }
  ArrayRef<Gap> gaps() const { return Gaps; }
  /// Left by runs that were killed while they wrote.
  ArrayRef<std::string> journals() const { return Journals; }
  /// `--root` or the checkout; empty if there is none, or several.
  StringRef root() const { return Root; }
  const std::shared_ptr<const ProjectIndex> &index() const { return Index; }
  /// Lets the index start from sketches that still hold.
  void reuse(ProjectIndex::Sketches Earlier) {
    Index = std::make_shared<ProjectIndex>(Index->Files, std::move(Earlier));
  }
  /// All that were listed.
  ArrayRef<std::string> folders() const { return Walked; }

  bool isExcluded(StringRef Path) const;
  bool contains(StringRef Path) const;
  /// A clause, if the file is outside the project, or is neither its source
  /// nor named by the user.
  std::string whyNotOwned(StringRef Path) const;
  /// Whether the file may be edited.
  bool owns(StringRef Path) const;
  /// A file such as `k.cu.in`, from which `Path` seems to be generated.
  StringRef templateOf(StringRef Path) const;

private:
  void askGit(StringRef Top);
  StringRef whyForeign(StringRef Path) const;
  llvm::Error list(StringRef Folder, bool Recurse, bool IsOwn);
  void listFile(const std::string &Path, bool IsLink, bool IsOwn);

  /// Empty if the files are in no repository: then any header may be edited.
  std::vector<std::string> Roots;
  std::string Root;
  llvm::StringSet<> Named, Ignored, Made, Checkouts;
  /// `Listed` moves into `Index` when it is complete.
  ProjectFiles Listed;
  std::shared_ptr<const ProjectIndex> Index;
  std::vector<std::string> Walked, Templates, Journals, BuildFiles, Scripts,
      RuntimeCopies;
  std::vector<Gap> Gaps;
  std::vector<llvm::GlobPattern> Excludes;
};

} // namespace clang::tidy::cuda::tool
