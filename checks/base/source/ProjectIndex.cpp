#include "checks/base/source/ProjectIndex.h"
#include "checks/base/source/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

namespace clang::tidy::cuda {

/// Windows has backslashes, and no letter case.
static std::string keyOf(StringRef Path) {
  return Path.substr(Path.find_last_of("/\\") + 1).lower();
}

/// A `FileStore` makes three times the system calls, which are most of the
/// cost.
static FileSketch sketchFile(StringRef Path) {
  SmallString<16384> Bytes;
  if (const auto File = llvm::expectedToOptional(
          llvm::sys::fs::openNativeFileForRead(Path))) {
    llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(*File, Bytes));
    close(*File);
  }
  return FileSketch(llvm::hasUTF16ByteOrderMark(Bytes) ? FileStore().text(Path)
                                                       : Bytes.str());
}

bool isCudaWord(StringRef Word) {
  if (!Word.starts_with("cu") && !Word.starts_with("CU") &&
      !Word.starts_with("th"))
    return false;
  for (const StringRef Library :
       {"cuda", "cufft", "CUFFT", "cublas", "cusparse", "thrust"})
    if (Word.consume_front(Library))
      return Word.empty() || Word[0] == '_' || llvm::isUpper(Word[0]);
  return Word.size() > 2 && Word.starts_with("cu") && llvm::isUpper(Word[2]);
}

FileSketch::FileSketch(StringRef Text)
    : Bits(llvm::NextPowerOf2(Text.size() / 128 + 3)) {
  const auto IsInWord = [](char C) {
    return isAsciiIdentifierContinue(C, /*AllowDollar=*/true) || !isASCII(C);
  };
  Text.consume_front("\xEF\xBB\xBF");
  for (const char *At = Text.begin(), *End = Text.end(); At != End;) {
    if (!IsInWord(*At)) {
      const StringRef Rest(At, End - At);
      MayUseCuda |= *At == '<' && Rest.starts_with("<<") &&
                    Rest.drop_front(2).ltrim().starts_with("<");
      ++At;
      continue;
    }
    const char *Start = At;
    At = std::find_if_not(At, End, IsInWord);
    const StringRef Word(Start, At - Start), Rest(At, End - At);
    add(Word);
    if (Word == "include" || Word == "include_next") {
      const StringRef Name =
          Rest.ltrim(" \t\\\r\n")
              .take_until([](char C) { return C == '\n'; })
              .drop_until([](char C) { return C == '"' || C == '<'; });
      if (!Name.empty())
        IncludedNames.emplace_back(Name.slice(1, Name.find_first_of("\">", 1)));
    } else if (Word.starts_with("_Z")) {
      for (const StringRef Name : namesInSymbol(Word))
        add(Name);
    } else if (Word.size() > 2) {
      MayUseCuda |= isCudaWord(Word) || Word.starts_with("texture") ||
                    Word.starts_with("surface");
    }
  }
}

uint64_t FileSketch::hashOf(StringRef Word) {
  // FNV-1a: most words are too short to repay a call.
  uint64_t Hash = 0xcbf29ce484222325;
  for (const unsigned char C : Word)
    Hash = (Hash ^ C) * 0x100000001b3;
  return Hash ^ (Hash >> 29);
}

/// Three bits in one word, so that a test reads memory once.
static uint64_t maskOf(uint64_t Hash) {
  return uint64_t(1) << (Hash >> 58) | uint64_t(1) << (Hash >> 52 & 63) |
         uint64_t(1) << (Hash >> 46 & 63);
}

void FileSketch::add(StringRef Word) {
  const uint64_t Hash = hashOf(Word);
  Bits[Hash & (Bits.size() - 1)] |= maskOf(Hash);
}

bool FileSketch::maySpell(uint64_t Hash) const {
  return (~Bits[Hash & (Bits.size() - 1)] & maskOf(Hash)) == 0;
}

SmallVector<StringRef> namesInSymbol(StringRef Mangled) {
  SmallVector<StringRef> Names;
  size_t Length = 0;
  while (!(Mangled = Mangled.drop_until(isDigit)).consumeInteger(10, Length)) {
    Names.push_back(Mangled.take_front(Length));
    Mangled = Mangled.substr(Length);
  }
  return Names;
}

ProjectIndex::ProjectIndex(ProjectFiles Listed, Sketches Earlier)
    : Files(std::move(Listed)),
      ByFileName(Files.Code.size() + Files.Others.size()),
      Made(std::move(Earlier)) {
  for (const std::string &Path :
       llvm::concat<const std::string>(Files.Code, Files.Others))
    ByFileName[keyOf(Path)].push_back(Path);
  for (const auto &[Link, Target] : Files.Links)
    LinkNames[Target].push_back(keyOf(Link));
}

ArrayRef<StringRef> ProjectIndex::named(StringRef FileName) const {
  const auto Found = ByFileName.find(keyOf(FileName));
  return Found == ByFileName.end() ? ArrayRef<StringRef>() : Found->second;
}

void ProjectIndex::read(StringRef Path,
                        std::vector<std::string> &Pending) const {
  auto &[Name, Sketch] = *Made.try_emplace(Path).first;
  if (!Sketch)
    Sketch = std::make_shared<FileSketch>(sketchFile(Path));
  Sketched.emplace_back(Name, Sketch.get());
  for (const std::string &Included : Sketch->IncludedNames) {
    std::vector<StringRef> &Known = Includers[keyOf(Included)];
    if (Known.empty())
      for (const StringRef Meant : named(Included))
        Pending.emplace_back(Meant);
    Known.push_back(Name);
    // It may lead out of the project.
    if (StringRef(Included).starts_with("../") && named(Included).empty())
      if (std::string Outside =
              realPath(Included, llvm::sys::path::parent_path(Path));
          llvm::sys::fs::is_regular_file(Outside))
        Pending.push_back(std::move(Outside));
  }
}

void ProjectIndex::read() const {
  const std::scoped_lock Lock(Guard);
  if (std::exchange(IsRead, true))
    return;
  std::vector<std::string> Pending;
  for (const std::string &Path : Files.Code)
    read(Path, Pending);
  // Of the other files, only those that are included are code.
  for (llvm::StringSet<> Seen; !Pending.empty();) {
    const std::string Path = std::move(Pending.back());
    Pending.pop_back();
    if (!llvm::binary_search(Files.Code, Path) && Seen.insert(Path).second)
      read(Path, Pending);
  }
}

std::vector<StringRef> ProjectIndex::maySpell(StringRef Word) const {
  read();
  const uint64_t Hash = FileSketch::hashOf(Word);
  std::vector<StringRef> Found;
  for (const auto &[Path, Sketch] : Sketched)
    if (Sketch->maySpell(Hash))
      Found.push_back(Path);
  return Found;
}

std::vector<StringRef> ProjectIndex::mayUseCuda() const {
  read();
  std::vector<StringRef> Found;
  for (const auto &[Path, Sketch] : Sketched)
    if (Sketch->MayUseCuda)
      Found.push_back(Path);
  return Found;
}

std::set<StringRef>
ProjectIndex::withIncluders(std::vector<StringRef> Paths) const {
  read();
  std::set<StringRef> All;
  for (llvm::StringSet<> Followed; !Paths.empty();) {
    const StringRef Path = Paths.back();
    Paths.pop_back();
    if (!All.insert(Path).second)
      continue;
    SmallVector<std::string> Names{keyOf(Path)};
    llvm::append_range(Names, LinkNames.lookup(Path));
    for (const std::string &Name : Names)
      if (const auto Found = Includers.find(Name);
          Found != Includers.end() && Followed.insert(Name).second)
        llvm::append_range(Paths, Found->second);
  }
  return All;
}

bool ProjectIndex::hasSketch(StringRef Path) const {
  const std::scoped_lock Lock(Guard);
  return Made.contains(Path);
}

ProjectIndex::Sketches ProjectIndex::sketches() const {
  const std::scoped_lock Lock(Guard);
  return Made;
}

} // namespace clang::tidy::cuda
