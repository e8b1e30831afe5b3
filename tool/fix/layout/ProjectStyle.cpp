#include "tool/fix/layout/ProjectStyle.h"
#include "checks/base/source/FileStore.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Repository.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// What lies above a checkout or a build folder is some other project's.
std::string findAbove(StringRef File, ArrayRef<StringRef> Names) {
  const StringRef Top = repositoryOf(File);
  for (StringRef Folder = path::parent_path(File); !Folder.empty();
       Folder = path::parent_path(Folder)) {
    for (const StringRef Name : Names)
      if (fs::is_regular_file(Folder + "/" + Name))
        return (Folder + "/" + Name).str();
    if (Folder == Top || (fs::exists(Folder + "/CMakeCache.txt") &&
                          !fs::exists(Folder + "/CMakeLists.txt")))
      break;
  }
  return "";
}

/// As in a shell, with `**` for any number of folders.
bool matches(StringRef Pattern, StringRef Path) {
  const auto [Head, Tail] = Pattern.split('/');
  const auto [Name, Below] = Path.split('/');
  if (Head == "**")
    return Tail.empty() || matches(Tail, Path) ||
           (!Below.empty() && matches(Pattern, Below));
  return !fnmatch(Head.str().c_str(), Name.str().c_str(), 0) &&
         (Tail.empty() || Below.empty() ? Tail == Below : matches(Tail, Below));
}

bool isIgnored(StringRef File) {
  const std::string List = findAbove(File, {".clang-format-ignore"});
  if (List.empty())
    return false;
  FileStore Files;
  StringRef Text = Files.text(List);
  Text.consume_front("\xEF\xBB\xBF");
  const std::string Relative = relativePath(File, path::parent_path(List));
  return llvm::any_of(llvm::split(Text, '\n'), [&](StringRef Pattern) {
    Pattern = Pattern.trim();
    const bool IsNegated = Pattern.consume_front("!");
    Pattern = path::remove_leading_dotslash(Pattern.ltrim());
    return !Pattern.empty() && (IsNegated || !Pattern.starts_with("#")) &&
           matches(Pattern, Pattern.starts_with("/") ? File : Relative) !=
               IsNegated;
  });
}

/// libFormat's handler gets no pointer of ours.
std::vector<llvm::SMDiagnostic> &complaints() {
  static std::vector<llvm::SMDiagnostic> All;
  return All;
}

std::string describe(const llvm::SMDiagnostic &Fault) {
  if (!path::is_absolute(Fault.getFilename()) &&
      !fs::exists(Fault.getFilename()))
    return ("FormatStyle: " + Fault.getMessage()).str();
  return (displayPath(Fault.getFilename()) + ":" + Twine(Fault.getLineNo()) +
          ": " + Fault.getMessage())
      .str();
}

} // namespace

llvm::Expected<std::optional<format::FormatStyle>>
StyleFinder::find(StringRef Path) {
  if (isIgnored(Path))
    return format::getNoStyle();
  const std::string Name =
      Configured.optionsFor(Path).FormatStyle.value_or("file");
  const bool IsFromFile = StringRef(Name).equals_insensitive("file");
  const std::string Nearest =
      findAbove(Path, {".clang-format", "_clang-format"});
  if (Name.empty() || StringRef(Name).equals_insensitive("none") ||
      (IsFromFile && Nearest.empty()))
    return std::nullopt;

  // It would take the language from the extension, and knows few of CUDA's.
  const StringRef Language = roleOf(Path) == FileRole::CSource ? ".c" : ".cpp";
  complaints().clear();
  llvm::Expected<format::FormatStyle> Style =
      format::getStyle(Name, (Path + Language).str(), "llvm", "", nullptr,
                       /*AllowUnknownOptions=*/true,
                       [](const llvm::SMDiagnostic &Fault, void *) {
                         complaints().push_back(Fault);
                       });
  std::string Why = Style ? "" : toString(Style.takeError());
  if (StringRef(Why).contains("not support"))
    return std::nullopt;
  if (!Why.empty())
    Why = (IsFromFile ? displayPath(Nearest) : "FormatStyle '" + Name + "'") +
          ": " + StringRef(Why).trim().str();
  for (const llvm::SMDiagnostic &Fault : llvm::reverse(complaints()))
    if (Fault.getKind() == llvm::SourceMgr::DK_Error)
      Why = describe(Fault);
  if (!Why.empty())
    return llvm::createStringError(
        Why + "; mend the style, or put 'FormatStyle: none' in .clang-tidy; no "
              "file was changed");

  // A later clang-format may know the option.
  for (const llvm::SMDiagnostic &Fault : complaints())
    if (const auto [Text, IsNew] = Warnings.insert(describe(Fault)); IsNew)
      llvm::errs() << "cuda-tidy: warning: " << *Text << ", which is ignored\n";
  return std::move(*Style);
}

} // namespace clang::tidy::cuda::tool
