#include "checks/base/edit/IncludePlacer.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/edit/IncludeLine.h"
#include "checks/base/source/Ownership.h"
#include "checks/base/source/Paths.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/Path.h"
#include <map>

namespace clang::tidy::cuda {
namespace {

/// What one file needs of one header.
struct Demand {
  std::vector<Cursor> Uses;
  unsigned Limit = ~0U;

  /// Whether a line at `Hash` serves all the uses.
  bool isMetBy(Cursor Hash) const {
    return Hash->Offset <= Limit && llvm::all_of(Uses, [&](Cursor Use) {
             return Hash < Use && encloses(Hash->InBranch, Use->InBranch);
           });
  }

  bool isMetIn(const TokenizedFile &File, StringRef Header) const {
    return llvm::any_of(File.directives(), [&](const Directive &Line) {
      return Line.includedName().ends_with(Header) && isMetBy(Line.Hash);
    });
  }
};

/// The innermost branch that holds every use, and opens between declarations
/// and above `Limit`.
const Branch *commonBranch(const Demand &Wanted, unsigned Limit) {
  const Branch *Common = Wanted.Uses.front()->InBranch;
  for (; Common; Common = Common->Parent) {
    const Directive &Opening = Common->opening();
    Cursor Before = Opening.Hash;
    while (Before->InDirective)
      --Before;
    if (Opening.Hash->Depth == 0 && Opening.NextLine <= Limit &&
        Before.is(tok::eof, tok::semi, tok::r_brace) &&
        llvm::all_of(Wanted.Uses, [&](Cursor Use) {
          return encloses(Common, Use->InBranch);
        }))
      break;
  }
  return Common;
}

/// Just after the comment that heads the file, if a blank line ends it.
unsigned topOfFile(const TokenizedFile &File) {
  const unsigned Start = File.text().starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const StringRef Heading = File.text().take_front(File.begin()->Offset);
  const std::string Blank = (File.newline() + File.newline()).str();
  const size_t Gap = Heading.rfind(Blank);
  const auto IsInComment = [&](size_t At) {
    const size_t Opened = Heading.take_front(At).rfind("/*");
    return Opened != StringRef::npos && Heading.find("*/", Opened) > At;
  };
  if (Gap != StringRef::npos && !IsInComment(Gap))
    return Gap + Blank.size();
  return Heading.ends_with("\n") && File.begin()->InDirective ? Heading.size()
                                                              : Start;
}

/// A guard, or a switch that the headers which follow must see.
bool mustPrecedeIncludes(const Directive &Line) {
  const StringRef Subject = Line.subject()->Text;
  if (Line.Name == "pragma")
    return Subject == "once";
  const Directive *Above = (Line.Hash - 1)->InDirective;
  return Line.Name == "define" &&
         (Subject.starts_with("_") || Subject == "NOMINMAX" ||
          Subject.starts_with("CUDA_API_") || (Above && Above->IsIncludeGuard));
}

/// Whether it changes what a header that follows declares. A CUDA file starts
/// with the toolkit's and the system's headers, so their switches come too
/// late.
bool isSetting(const Directive &Line, bool IsInCuda) {
  const StringRef Name = Line.subject()->Text;
  const Directive *Above = (Line.Hash - 1)->InDirective;
  if ((Line.Name != "define" && Line.Name != "undef") ||
      Line.subject().definesFunctionMacro() || (Above && Above->IsIncludeGuard))
    return false;
  return isCcclSetting(Name) || Name.starts_with("CUFETCH_") ||
         Name == "NDEBUG" ||
         (!IsInCuda && (Name.starts_with("_") || Name.starts_with("CUDA_") ||
                        Name == "NOMINMAX"));
}

/// The directives that lead the file, or the uses' innermost `#if`.
struct Lead {
  const Branch *In;
  /// After the last of its includes that a new one may follow.
  unsigned End;
  /// Up to there, with those of inner branches.
  std::vector<const Directive *> Lines = {};
};

Lead leadOf(const TokenizedFile &File, const Demand &Wanted) {
  const unsigned Limit =
      std::min(Wanted.Limit, (*llvm::min_element(Wanted.Uses))->Offset);
  const Branch *Common = commonBranch(Wanted, Limit);
  Lead Found{Common, Common ? Common->opening().NextLine : topOfFile(File)};
  bool FollowsInclude = false;
  for (const Directive *Line =
           (Common ? Common->opening().End : File.begin())->InDirective;
       Line && Line->NextLine <= Limit; Line = Line->End->InDirective) {
    // It may be in a branch that this parse did not take.
    if (Line->Name == "define" && !mustPrecedeIncludes(*Line) &&
        isHazardousMacro(Line->subject()->Text))
      break;
    Found.Lines.push_back(Line);
    const bool IsInclude = Line->Name == "include";
    if (Line->Hash->InBranch == Common &&
        (IsInclude || (!FollowsInclude && mustPrecedeIncludes(*Line)))) {
      Found.End = Line->NextLine;
      FollowsInclude = IsInclude;
    }
  }
  while (!Found.Lines.empty() && Found.Lines.back()->NextLine > Found.End)
    Found.Lines.pop_back();
  return Found;
}

/// With its kind if it can be, and else after the leading includes.
Edit placeLine(const TokenizedFile &File, const Lead &Room, StringRef Header,
               StringRef Spelling,
               llvm::function_ref<bool(const Directive &)> BringsSetting) {
  std::vector<const Directive *> Neighbours;
  const Directive *Setting = nullptr;
  for (const Directive *Line : llvm::reverse(Room.Lines)) {
    if (Line->Name == "include" && Line->Hash->InBranch == Room.In)
      Neighbours.insert(Neighbours.begin(), Line);
    if (BringsSetting(*Line)) {
      Setting = Line;
      break;
    }
  }
  const unsigned Offset =
      offsetAmong(Neighbours, Setting, Spelling).value_or(Room.End);
  Edit Line = includeLineAt(File, Offset, Room.In, Header);
  const Directive *Above = (File.at(Offset) - 1)->InDirective;
  const bool FollowsQuoted =
      Above && Above->Name == "include" && !Above->subject().is(tok::less);
  Line.StartsBlock = Spelling.starts_with("\"") != FollowsQuoted;
  return Line;
}

} // namespace

/// The standard headers' names are in lower case, and CUDA's use `T`.
bool isHazardousMacro(StringRef Name) {
  if (Name.starts_with("_") || Name.starts_with("CUDA") || Name == "min" ||
      Name == "max")
    return false;
  return Name == "T" || llvm::none_of(Name, isUppercase) ||
         runtimeUsesName(Name);
}

bool isCcclSetting(StringRef Name) {
  return Name.starts_with("THRUST_") || Name.starts_with("CUB_") ||
         Name.starts_with("CCCL_");
}

std::string spellingOfCopy(StringRef Holder, StringRef Header,
                           StringRef Includer) {
  return '"' +
         relativePath((Holder + "/" + Header).str(),
                      llvm::sys::path::parent_path(Includer)) +
         '"';
}

void IncludePlacer::add(const ParsedFile &File, const SearchPath &Folders) {
  Rules &Merged = ByFile[File.Path];
  Merged.Folders = &Folders;
  Merged.Limit = std::min(Merged.Limit, File.IncludeLimit);
  if (File.IncludeFrom.isValid() &&
      !llvm::is_contained(Merged.Includers, File.IncludeFrom))
    Merged.Includers.push_back(File.IncludeFrom);
}

bool IncludePlacer::bringsSetting(const Directive &Line) const {
  const std::string &Path = Line.Hash.file().path();
  const bool IsInCuda =
      roleOf(Path) == FileRole::CudaSource || isCudaHeader(Path);
  if (Line.Name != "include")
    return isSetting(Line, IsInCuda);
  // A macro may name any header.
  const auto [Entry, IsNew] =
      Settings.try_emplace(&Line, Line.includedName().empty());
  if (!IsNew || Entry->second)
    return Entry->second;

  const SearchPath *Searched = ByFile.lookup(Path).Folders;
  const SearchPath Folders = Searched ? *Searched : SearchPath();
  const auto [Header, IsSystem] = Graph.resolve(
      {Line.includedName().str(), Line.subject().is(tok::less)}, Path, Folders);
  if (Header.empty() || IsSystem || ownerOf(Header) != Owner::Project)
    return false;
  const auto HasOne = [&](const std::string &File) {
    return ownerOf(File) == Owner::Project &&
           llvm::any_of(
               Files.tokens(File).directives(),
               [&](const Directive &One) { return isSetting(One, IsInCuda); });
  };
  return Entry->second =
             HasOne(Header) ||
             llvm::any_of(Graph.closure(Header, Folders).Included, HasOne);
}

std::vector<Edit> IncludePlacer::linesFor(std::vector<IncludeNeed> Needs,
                                          ArrayRef<Edit> Others) const {
  std::map<std::pair<std::string, std::string>, Demand> Demands;
  while (!Needs.empty()) {
    const auto [Header, Use, ToleratesMacros] = std::move(Needs.back());
    Needs.pop_back();
    Demand &Wanted = Demands[{Use.File, Header}];
    Wanted.Uses.push_back(Files.tokens(Use.File).at(Use.Offset));
    const auto Known = ByFile.find(Use.File);
    if (ToleratesMacros || Known == ByFile.end())
      continue;
    Wanted.Limit = Known->second.Limit;
    for (const Place &Includer : Known->second.Includers)
      if (Wanted.Uses.size() == 1 && IsEditable(Includer.File))
        Needs.push_back({Header, Includer});
  }

  std::vector<Edit> Lines;
  for (auto &[Key, Wanted] : Demands) {
    const auto &[Path, Header] = Key;
    const TokenizedFile &File = Files.tokens(Path);
    if (Header == TextureHeader && (Demands.count({Path, LegacyHeader.str()}) ||
                                    Wanted.isMetIn(File, LegacyHeader)))
      continue;
    if (const auto Plain = Demands.find({Path, TextureHeader.str()});
        Header == LegacyHeader && Plain != Demands.end())
      llvm::append_range(Wanted.Uses, Plain->second.Uses);
    bool IsMet = Wanted.isMetIn(File, Header);
    for (const Edit &Other : Others)
      IsMet |= Other.Header == Header && Other.Where.File == Path &&
               Wanted.isMetBy(File.at(Other.Where.Offset));
    if (!IsMet)
      Lines.push_back(placeLine(
          File, leadOf(File, Wanted), Header,
          isRuntimeHeader(Header) && !RuntimeHolder.empty()
              ? spellingOfCopy(RuntimeHolder, Header, Path)
              : "<" + Header + ">",
          [&](const Directive &Line) { return bringsSetting(Line); }));
  }
  return Lines;
}

} // namespace clang::tidy::cuda
