#include "tool/input/IncludeGraph.h"
#include "checks/support/TokenizedFile.h"
#include "tool/input/Paths.h"
#include "tool/input/Toolkit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool isCudaWord(StringRef Word) {
  for (const StringRef Library :
       {"cuda", "cufft", "CUFFT", "cublas", "cusparse", "thrust"})
    if (Word.consume_front(Library))
      return Word.empty() || Word[0] == '_' || llvm::isUpper(Word[0]);
  return Word.size() > 2 && Word.starts_with("cu") && llvm::isUpper(Word[2]);
}

FileOutline readOutline(StringRef Text) {
  FileOutline Outline;
  const TokenizedFile File(Text);
  for (const RawDirective &Directive : File.directives())
    if (const StringRef Name = File.includedName(Directive);
        !Name.empty() &&
        !File.branches()[File[Directive.FirstToken].Branch].IsDead) {
      Outline.Includes.push_back(
          {path::convert_to_slash(Name, path::Style::windows),
           File[Directive.FirstToken + 2].Kind == tok::less});
      Outline.MentionsCuda |= isCudaWord(path::stem(Name));
    }

  for (size_t I = 0; I < File.tokens().size(); ++I) {
    const StringRef Word = File[I].Text;
    if (File.branches()[File[I].Branch].IsDead)
      continue;
    Outline.HasKernels |= Word == "<<" && File[I + 1].Kind == tok::less &&
                          File[I - 1].Text != "operator";
    Outline.MentionsReferences |= ((Word == "texture" || Word == "surface") &&
                                   File[I + 1].Kind == tok::less) ||
                                  Word == "textureReference" ||
                                  Word.starts_with("cudaBindTexture");
    Outline.MentionsCuda |= File[I].isIdentifier() && isCudaWord(Word);
  }
  Outline.MentionsCuda |= Outline.MentionsReferences;
  return Outline;
}

bool isSystemHeader(StringRef Name, StringRef ToolkitHeaders) {
  return !path::has_extension(Name) ||
         llvm::any_of(
             std::array<std::string, 4>{ToolkitHeaders.str(), "/usr/include",
                                        "/usr/include/x86_64-linux-gnu",
                                        clangResources() + "/include"},
             [&](const std::string &Folder) {
               return fs::exists(Folder + "/" + Name);
             });
}

size_t sharedFolders(StringRef A, StringRef B) {
  const size_t Same =
      std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first - A.begin();
  return A.take_front(Same).count('/');
}

} // namespace

IncludeGraph::IncludeGraph(const Workspace &Project, FileStore &Files)
    : Files(Files) {
  for (const std::string &Path : Project.files())
    ByFileName[path::filename(Path)].push_back(Path);
}

const FileOutline &IncludeGraph::outline(const std::string &Path) {
  const auto [Entry, IsNew] = Outlines.try_emplace(Path);
  if (IsNew)
    Entry->second = readOutline(Files.tryRead(Path).value_or(""));
  return Entry->second;
}

/// Of several headers with one name, the nearest to the source wins, and then
/// the shallowest.
std::string IncludeGraph::findFolderFor(StringRef Name,
                                        StringRef Source) const {
  const auto Candidates = ByFileName.find(path::filename(Name));
  if (Candidates == ByFileName.end())
    return {};
  const auto Nearness = [&](StringRef Path) {
    return std::pair(sharedFolders(Path, Source), -int(Path.count('/')));
  };
  StringRef Best;
  for (const StringRef Path : Candidates->second)
    if (Path.ends_with(("/" + Name).str()) &&
        (Best.empty() || Nearness(Path) > Nearness(Best)))
      Best = Path;
  return Best.empty() ? "" : Best.drop_back(Name.size() + 1).str();
}

IncludeClosure IncludeGraph::closure(const std::string &Source,
                                     const CompilerCommand &Command,
                                     StringRef ToolkitHeaders) {
  IncludeClosure Found;
  const auto Resolve = [&](const FileOutline::Include &One,
                           StringRef Includer) -> std::string {
    const auto In = [&](StringRef Folder) {
      const std::string Path = (Folder + "/" + One.Name).str();
      return fs::is_regular_file(Path) ? realPath(Path) : "";
    };
    if (std::string Path = One.IsAngled ? "" : In(path::parent_path(Includer));
        !Path.empty())
      return Path;
    for (const auto *Folders :
         {&Command.Folders, &std::as_const(Found.MissingFolders)})
      for (const auto &[Flag, Folder] : *Folders)
        if (std::string Path = In(Folder);
            !Path.empty() && (Flag != "-iquote" || !One.IsAngled))
          return Flag == "-isystem" || isWithin(Path, ToolkitHeaders) ? ""
                                                                      : Path;

    const std::string Folder = findFolderFor(One.Name, Source);
    if (Folder.empty() || isSystemHeader(One.Name, ToolkitHeaders))
      return {};
    // A folder for quoted names cannot hide a system header.
    Found.MissingFolders.emplace_back(One.IsAngled ? "-I" : "-iquote", Folder);
    return In(Folder);
  };

  for (std::vector<std::string> Pending{Source}; !Pending.empty();) {
    const std::string File = std::move(Pending.back());
    Pending.pop_back();
    const FileOutline &Outline = outline(File);
    Found.MentionsCuda |= Outline.MentionsCuda;
    for (const FileOutline::Include &One : Outline.Includes) {
      const std::string Path = Resolve(One, File);
      const StringRef Library = StringRef(One.Name).split('/').first;
      Found.UsesThrustOrCub |=
          Path.empty() && (Library == "thrust" || Library == "cub");
      if (Path.empty() && !llvm::is_contained(Found.Libraries, One.Name))
        Found.Libraries.push_back(One.Name);
      if (!Path.empty() && Path != Source && Found.Included.insert(Path).second)
        Pending.push_back(Path);
    }
  }
  return Found;
}

} // namespace clang::tidy::cuda::tool
