#include "checks/base/build/Reader.h"
#include "checks/base/source/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

namespace path = llvm::sys::path;

std::optional<BuildLanguage> buildLanguageOf(StringRef Path) {
  const std::string Lower = path::filename(Path).lower();
  StringRef Name = Lower;
  if (Name == "configure.in" || Name == "configure.ac" || Name.ends_with(".m4"))
    return BuildLanguage::Autoconf;
  Name.consume_back(".in");
  const StringRef Extension = path::extension(Name);
  if (Name == "cmakelists.txt" || Extension == ".cmake")
    return roleOf(path::stem(Name)) == FileRole::Other
               ? std::optional(BuildLanguage::CMake)
               : std::nullopt;
  if (llvm::is_contained({".sh", ".bash"}, Extension))
    return BuildLanguage::Shell;
  if (llvm::is_contained({"meson.build", "meson_options.txt", "meson.options",
                          "setup.py", "cmakepresets.json"},
                         Name))
    return BuildLanguage::Script;
  if (llvm::is_contained({".mk", ".mak", ".make", ".am", ".makefile"},
                         Extension) ||
      llvm::is_contained({"make.inc", "make.config", "make.conf", "make.def",
                          "make.defs", "make.rules", "make.common"},
                         Name))
    return BuildLanguage::Make;
  Name.consume_front("gnu");
  if (Name.consume_front("makefile") &&
      (Name.empty() || StringRef("._-").contains(Name[0])) &&
      !llvm::is_contained({".md", ".rst", ".txt", ".html", ".py", ".pl",
                           ".patch", ".diff", ".orig", ".rej", ".bak"},
                          Extension) &&
      !Name.ends_with("~") &&
      (Extension == ".inc" || roleOf(Lower) == FileRole::Other))
    return BuildLanguage::Make;
  return std::nullopt;
}

SmallVector<StringRef, 2> BuildWord::variables() const {
  if (IsVariableName)
    return {Text};
  SmallVector<StringRef, 2> Names;
  if (Text.contains("_%") || Text.ends_with("sm_") ||
      Text.ends_with("compute_"))
    Names.push_back(PatternVariable);
  for (StringRef Rest = Text;
       !(Rest = Rest.substr(Rest.find_first_of("$@"))).empty();) {
    const bool IsSubstituted = Rest.consume_front("@");
    Rest = Rest.ltrim('$');
    if (Rest.starts_with("ENV{"))
      Rest = Rest.drop_front(3);
    const bool IsMakes = Rest.consume_front("("),
               IsEnclosed = IsMakes || Rest.consume_front("{");
    const StringRef Name = Rest.take_while([&](char C) {
      return isAsciiIdentifierContinue(C) ||
             (IsMakes && (C == '-' || C == '.'));
    });
    Rest = Rest.substr(Name.size());
    // `$(name ...)` calls a function.
    if (!Name.empty() &&
        (IsSubstituted ? Rest.consume_front("@")
                       : !IsEnclosed || !Rest.starts_with(" ")))
      Names.push_back(Name);
  }
  return Names;
}

bool BuildWord::isVariable() const {
  const auto Names = variables();
  StringRef Bare = Text.trim("$@(){}");
  Bare.consume_front("ENV{");
  return Names.size() == 1 && Names.front() == Bare.split('[').first;
}

bool encloses(const BuildBranch *Outer, const BuildBranch *Inner) {
  while (Inner && Inner != Outer)
    Inner = Inner->Outer;
  return Inner == Outer;
}

BuildFile::BuildFile(std::string OwnPath, StringRef Text,
                     BuildLanguage Language)
    : Path(std::move(OwnPath)), Text(Text), Language(Language) {
  BuildReader In(*this);
  if (Text.contains('\0'))
    In.fail(Text.find('\0'), "it holds a null byte");
  else if (Language == BuildLanguage::CMake)
    readCMake(In);
  else if (Language == BuildLanguage::Make)
    readMake(In);
  else if (Language == BuildLanguage::Autoconf)
    readAutoconf(In);
  else if (Language == BuildLanguage::Script)
    readScript(In);
  else if (const std::optional<Note> Why = readShell(In, 0, Text.size()))
    In.fail(Why->Where.Offset, Why->Message);
  if (In.Branch)
    In.fail(0, "a condition is not closed");
  if (Problem)
    Statements.clear();
}

unsigned BuildFile::lineStart(unsigned Offset) const {
  const unsigned Start = Text.take_front(Offset).rfind('\n') + 1;
  return Start == 0 && Text.starts_with("\xEF\xBB\xBF") ? 3 : Start;
}

unsigned BuildFile::nextLine(unsigned Offset) const {
  return std::min(Text.find('\n', Offset), Text.size() - 1) + 1;
}

StringRef BuildFile::indentation(unsigned Offset) const {
  return Text.substr(lineStart(Offset)).take_while(isHorizontalWhitespace);
}

} // namespace clang::tidy::cuda
