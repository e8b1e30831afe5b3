#include "tool/fix/PublicHeaders.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace path = llvm::sys::path;

/// The words that name what the statement installs.
ArrayRef<BuildWord> installedBy(const BuildStatement &One, const Build &Files) {
  const ArrayRef<BuildWord> Words = One.Words;
  const auto From = [&](StringRef Keyword) {
    return Words.drop_until(
        [&](const BuildWord &Word) { return Word.Text == Keyword; });
  };
  if (One.File->Language != BuildLanguage::CMake) {
    if (One.setsVariable())
      return One.Name.ends_with("_HEADERS") && One.Name.contains("include")
                 ? Words
                 : ArrayRef<BuildWord>();
    const bool Copies =
        One.OfRule && One.OfRule->Name.contains("install") && !Words.empty() &&
        (Words.front().Text.contains("INSTALL") ||
         llvm::any_of(Files.programsOf(One), [](StringRef Program) {
           return Program == "cp" || Program == "install" || Program == "rsync";
         }));
    return Copies && Words.size() > 2 ? Words.drop_front().drop_back()
                                      : ArrayRef<BuildWord>();
  }
  if (One.Kind == BuildStatement::Setting && One.Name == "PUBLIC_HEADER")
    return Words;
  if (One.Name.equals_insensitive("target_sources") &&
      !From("FILE_SET").empty() && From("PRIVATE").empty())
    return From("FILES");
  if (!One.Name.equals_insensitive("install"))
    return {};
  return (From("FILES").empty() ? From("DIRECTORY") : From("FILES"))
      .take_until([](const BuildWord &Word) {
        return Word.Text == "DESTINATION" || Word.Text == "TYPE";
      });
}

/// The files, folders and patterns that the build installs.
class Installation {
public:
  Installation(const Build &Files, const Workspace &Around) : Around(Around) {
    for (const BuildStatement *One : Files.statements())
      for (const PlacedWord &Each :
           Files.expand(*One, installedBy(*One, Files))) {
        add(*Each.In->File, Each.Word->Text);
        for (const StringRef Variable : Each.Word->variables())
          addGlobs(*Each.In->File, Variable);
      }
  }

  /// The outermost file or folder that is installed with `Path` in it.
  StringRef partWith(StringRef Path) const {
    StringRef Found;
    for (; Path.size() > 1; Path = path::parent_path(Path))
      if (llvm::any_of(Patterns, [&](const std::string &Pattern) {
            return Pattern == Path ||
                   !fnmatch(Pattern.c_str(), Path.str().c_str(), FNM_PATHNAME);
          }))
        Found = Path;
    return Found;
  }

private:
  /// A variable before a path stands for this file's folder, or one above.
  void add(const BuildFile &In, StringRef Word) {
    const size_t Variable = Word.find_last_of(")}");
    const bool IsAnchored = Variable == StringRef::npos;
    Word = Word.substr(Variable + 1);
    if ((!IsAnchored && !Word.consume_front("/")) || Word.empty())
      return;
    StringRef Folder = path::parent_path(In.Path);
    do {
      Patterns.push_back(realPath(Word, Folder));
      Folder = path::parent_path(Folder);
    } while (!IsAnchored && Folder.size() > 1 && Around.contains(Folder));
  }

  /// `file(GLOB Variable patterns...)`.
  void addGlobs(const BuildFile &In, StringRef Variable) {
    for (const BuildStatement &One : In.Statements)
      if (One.Name.equals_insensitive("file") && One.Words.size() > 2 &&
          One.Words[0].Text.starts_with("GLOB") &&
          One.Words[1].Text == Variable)
        for (const BuildWord &Word : llvm::drop_begin(One.Words, 2))
          add(In, Word.Text);
  }

  const Workspace &Around;
  std::vector<std::string> Patterns;
};

/// The project's folder such as `include` that holds the header, if one does.
StringRef publicFolderOf(StringRef Header, const Workspace &Around) {
  for (StringRef Folder = path::parent_path(Header);
       Folder.size() > 1 && Around.contains(Folder);
       Folder = path::parent_path(Folder))
    if (llvm::is_contained({"include", "includes", "public"},
                           path::filename(Folder).lower()))
      return Folder;
  return {};
}

} // namespace

std::vector<FileWarning> warnOfPublicHeaders(ArrayRef<Edit> Includes,
                                             StringRef Copy,
                                             const Selection &Selected,
                                             const Build &Files) {
  const Installation Installed(Files, Selected.Around);
  std::vector<FileWarning> Warnings;
  for (const Edit &Line : Includes) {
    const std::string &Header = Line.Where.File;
    if (isSource(Header) ||
        (!Warnings.empty() && Warnings.back().File == Header))
      continue;
    StringRef Public = Installed.partWith(Header);
    if (Public.empty())
      Public = publicFolderOf(Header, Selected.Around);
    if (Public.empty() || isWithin(Copy, Public))
      continue;

    const StringRef Beside = path::parent_path(Header);
    std::string Cure =
        "install '" + displayPath(Copy) + "' too, where that path leads";
    if (!isWithin(Copy, Beside))
      Cure += ", or undo this run and give '--vendor " + displayPath(Beside) +
              "', so that the copy is installed with it";
    Warnings.push_back({Header, "this header seems to be public, and once it "
                                "is installed it will not find " +
                                    Line.Text + "; " + Cure});
  }
  return Warnings;
}

} // namespace clang::tidy::cuda::tool
