#include "tool/input/RuntimeCopy.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/Toolkit.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "tool/input/Repository.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/VersionTuple.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string checksumOf(StringRef Text) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(Text)),
                     /*LowerCase=*/true);
}

/// Whether a copy of many files had it, or the runtime's sources have.
bool isEarlierText(StringRef Name, StringRef Text) {
  static const EmbeddedFile Lists[] = {
#include "EarlierRuntimes.inc"
  };
  constexpr size_t ListedDigits = 16;
  // A run that is killed while it removes a file leaves it empty.
  const std::string Row =
      (Text.empty() ? "" : checksumOf(Text).substr(0, ListedDigits)) + " " +
      Name.str() + "\n";
  return Lists[0].Contents.contains(Row) ||
         llvm::any_of(runtimeFiles(), [&](const EmbeddedFile &Source) {
           return Source.Name == Name && Source.Contents == Text;
         });
}

/// cmake/SingleHeader.cmake writes the line.
bool matchesOwnChecksum(StringRef Text) {
  const auto [Heading, Rest] = Text.split("/* Checksum: ");
  const auto [Checksum, Body] = Rest.split(" */\n");
  return Checksum == checksumOf((Heading + Body).str());
}

bool isOfLaterVersion(StringRef Text) {
  llvm::VersionTuple Own, Other;
  return !Own.tryParse(CUDA_TIDY_VERSION) &&
         !Other.tryParse(Text.split(CopiedPartMark).second.split(',').first) &&
         Own < Other;
}

/// An installed runtime, a checkout of its sources, or a link to either.
bool isMaintainedElsewhere(const std::string &Holder, const Workspace &Around) {
  const std::string Folder = Holder + "/cufetch";
  const StringRef Prefix = path::parent_path(Holder);
  return realPath(Folder) != Folder || fs::exists(Folder + "/sim") ||
         repositoryOf(Folder) == Folder || !Around.contains(Folder) ||
         fs::exists(Prefix + "/sim/include/cufetch") ||
         fs::exists(Prefix + "/lib/cmake/cufetch");
}

class CopyReader {
public:
  CopyReader(RuntimeCopy &Copy, const Workspace &Around)
      : Copy(Copy), Around(Around), Folder(Copy.Holder + "/cufetch") {}

  void run() {
    std::set<std::string> Paths;
    std::error_code Error;
    for (fs::recursive_directory_iterator
             Entry(Folder, Error, /*follow_symlinks=*/false),
         End;
         !Error && Entry != End; Entry.increment(Error))
      if (roleOf(Entry->path()) == FileRole::Header)
        Paths.insert(Entry->path());
    if (Error)
      keep(Folder, "it cannot be read: " + Error.message());
    for (const std::string &Path : Paths)
      judge(Path);
    if (!Copy.HasManyFiles || Copy.IsKept)
      return;
    // Only the files' own folders are in sight, so any part may have users.
    if (Around.roots().empty())
      llvm::copy_if(Copy.Headers, std::inserter(Copy.Named, Copy.Named.end()),
                    isPublicPart);
    for (const auto Paths : {Around.files(), Around.buildFiles()})
      for (const std::string &Path : Paths)
        findNamesIn(Path);
    for (const std::string &Path : Around.otherFiles())
      findNamesIn(Path);
  }

private:
  void keep(StringRef File, const Twine &Why) {
    if (!std::exchange(Copy.IsKept, true))
      Copy.WhyKept = {File.str(), Why.str()};
  }

  void judge(const std::string &Path) {
    const std::string Name = relativePath(Path, Copy.Holder);
    const std::string Shown = "'" + displayPath(Folder) + "'";
    FileStore Files;
    const std::optional<StringRef> Saved = Files.tryRead(Path);
    const std::string Text = asWritten(Saved.value_or(""));
    const bool IsEarlier = isEarlierText(Name, Text);
    if (!Saved || realPath(Path) != Path ||
        !(IsEarlier || matchesOwnChecksum(Text)))
      return keep(Path, "this is not as cuda-tidy wrote it, so no file in " +
                            Shown + " is updated; today's headers are in '" +
                            singleHeaders() + "/cufetch'");
    if (isOfLaterVersion(Text))
      return keep(Path, "a later cuda-tidy wrote this, so the files in " +
                            Shown + " stay as they are");
    Copy.Headers.push_back(Name);
    Copy.HasManyFiles |= IsEarlier;
  }

  void findNamesIn(const std::string &Path) {
    FileStore Files;
    const StringRef Text = Files.text(Path);
    if (!Text.contains("cufetch"))
      return;
    // Make stops at a missing file that a list of dependencies names.
    const bool IsDependencyList = path::extension(Path) == ".d";
    const bool IsForBuild =
        IsDependencyList || llvm::binary_search(Around.buildFiles(), Path);
    const bool IsScript = isScript(Path);
    for (const StringRef Written : llvm::split(Text, '\n')) {
      const bool IsInclude = !IsForBuild && Written.contains("include") &&
                             Written.ltrim(" \t\xEF\xBB\xBF").starts_with("#");
      if (!IsInclude && !IsForBuild && !IsScript)
        continue;
      const std::string Line =
          path::convert_to_slash(Written, path::Style::windows);
      for (const std::string &Name : Copy.Headers) {
        if (!StringRef(Line).contains(Name) ||
            (IsDependencyList && Text.contains(Name + ":")))
          continue;
        Copy.Named.insert(Name);
        if (IsInclude && !isPublicPart(Name) && Around.owns(Path))
          keep(Path, "it includes '" + Name +
                         "', which today's runtime lacks, so '" +
                         displayPath(Folder) +
                         "' is not updated; include a public header instead");
      }
    }
  }

  RuntimeCopy &Copy;
  const Workspace &Around;
  const std::string Folder;
};

} // namespace

RuntimeCopy RuntimeCopy::read(std::string Holder, const Workspace &Around) {
  RuntimeCopy Copy{std::move(Holder)};
  if (Copy.Holder.empty() || !fs::is_directory(Copy.Holder + "/cufetch"))
    return Copy;
  Copy.IsKept = isMaintainedElsewhere(Copy.Holder, Around);
  if (!Copy.IsKept)
    CopyReader(Copy, Around).run();
  return Copy;
}

SearchPath RuntimeCopy::searchPath() const {
  SearchPath Folders;
  if (IsKept)
    Folders.emplace_back("-I", Holder);
  // Unlike the runtime's sources, these can share a unit with a copy.
  if (IsKept || !Headers.empty())
    Folders.emplace_back("-isystem", singleHeaders());
  return Folders;
}

std::string asWritten(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return llvm::join(llvm::split(Text, "\r\n"), "\n");
}

} // namespace clang::tidy::cuda::tool
