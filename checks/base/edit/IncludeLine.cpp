#include "checks/base/edit/IncludeLine.h"
#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {
namespace {

namespace path = llvm::sys::path;

/// Includes of one kind on consecutive lines.
using Block = std::vector<const Directive *>;

unsigned startOf(const Directive &Line) {
  return Line.Hash.file().lineStart(Line.Hash->Offset);
}

/// The nearest line that shows how a directive is written there: an include if
/// there is one, and else one from a branch that is as deep.
const Directive *modelFor(const TokenizedFile &File, unsigned Offset,
                          const Branch *In) {
  const auto Depth = [](const Branch *Inner) {
    unsigned Count = 0;
    for (; Inner; Inner = Inner->Parent)
      ++Count;
    return Count;
  };
  const auto Remoteness = [&](const Directive &Line) {
    return std::tuple(Line.Hash->InBranch != In, Line.Name != "include",
                      Line.NextLine <= Offset ? Offset - Line.NextLine
                                              : Line.NextLine - Offset);
  };
  const Directive *Best = nullptr;
  for (const Directive &Line : File.directives())
    if ((Line.Name == "include" || Line.Name == "define") &&
        Line.Hash->Depth == 0 && Depth(Line.Hash->InBranch) == Depth(In) &&
        (!Best || Remoteness(Line) < Remoteness(*Best)))
      Best = &Line;
  return Best;
}

/// What stands before the header's name, such as `#  include `.
std::string openingLike(const Directive *Model) {
  if (!Model)
    return "#include ";
  const StringRef Text = Model->Hash.file().text();
  const auto Blank = [&](unsigned From, unsigned To, StringRef Otherwise) {
    const StringRef Between = Text.slice(From, To);
    return Between.trim(" \t").empty() ? Between : Otherwise;
  };
  const Cursor Hash = Model->Hash;
  return (Blank(startOf(*Model), Hash->Offset, "") + "#" +
          Blank(Hash->end(), Hash[1].Offset, "") + "include" +
          (Model->Name == "include" ? Blank(Hash[1].end(), Hash[2].Offset, " ")
                                    : " "))
      .str();
}

bool isCudas(StringRef Name) {
  if (isCcclHeader(Name) || Name.contains("cufetch/"))
    return true;
  return llvm::any_of(
      std::initializer_list<StringRef>{
          "cuda", "cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn",
          "cuComplex", "npp", "nvrtc", "nvtx3/", "nvToolsExt",
          "cooperative_groups", "device_launch_parameters", "device_functions",
          "driver_types", "vector_types", "vector_functions", "math_constants"},
      [&](StringRef Start) { return Name.starts_with(Start); });
}

/// Higher for a better neighbour: of the same folder, or at least CUDA's too.
unsigned kinship(StringRef Name, const Directive *Line) {
  const StringRef Other = Line->includedName();
  if (Name.contains('/') && path::parent_path(Name) == path::parent_path(Other))
    return 3;
  if (isCcclHeader(Name) && isCcclHeader(Other))
    return 2;
  return isCudas(Name) == isCudas(Other);
}

/// The file's first include, if that is quoted.
bool leadsFile(const Directive &Line) {
  return !Line.subject().is(tok::less) &&
         &Line == &*llvm::find_if(Line.Hash.file().directives(),
                                  [](const Directive &One) {
                                    return One.Name == "include";
                                  });
}

/// Whether a new line above would part it from a comment that it needs.
bool isTiedToLineAbove(const Directive &Line) {
  const TokenizedFile &File = Line.Hash.file();
  const unsigned Start = startOf(Line);
  return !File.text().slice(Start, Line.Hash->Offset).trim().empty() ||
         (Start > 0 && File.text()
                           .slice(File.lineStart(Start - 1), Start)
                           .contains("NOLINTNEXTLINE"));
}

std::optional<unsigned> sortedOffset(ArrayRef<const Directive *> Lines,
                                     const Directive *Pinned, StringRef Name) {
  const Directive &Top = *Lines.front();
  const StringRef Path = Top.Hash.file().path();
  const Directive *Above = nullptr;
  // No sorting moves a file's own header.
  if (leadsFile(Top) && path::stem(Path) == path::stem(Top.includedName()))
    Above = Lines.consume_front();
  for (const bool IgnoresCase : {false, true}) {
    const auto Precedes = [&](StringRef A, StringRef B) {
      return (IgnoresCase ? A.compare_insensitive(B) : A.compare(B)) < 0;
    };
    if (!llvm::is_sorted(Lines, [&](const Directive *A, const Directive *B) {
          return Precedes(A->includedName(), B->includedName());
        }))
      continue;
    for (const Directive *Line : Lines)
      if (Precedes(Line->includedName(), Name))
        Above = Line;
    if (Above)
      return Above->NextLine;
    // A source's first include may be a precompiled header.
    if (&Top != Pinned && !isTiedToLineAbove(Top) &&
        !(leadsFile(Top) && isSource(Path)))
      return startOf(Top);
  }
  return std::nullopt;
}

} // namespace

Edit includeLineAt(const TokenizedFile &File, unsigned Offset, const Branch *In,
                   StringRef Header) {
  return {{File.path(), Offset},
          0,
          (openingLike(modelFor(File, Offset, In)) + "<" + Header + ">" +
           File.newlineAt(Offset - (Offset > 0)))
              .str(),
          Header.str()};
}

std::optional<unsigned> offsetAmong(ArrayRef<const Directive *> Lines,
                                    const Directive *Pinned,
                                    StringRef Spelling) {
  const StringRef Name = Spelling.drop_front().drop_back();
  std::vector<Block> Blocks;
  const Directive *Closest = nullptr;
  size_t Chosen = 0;
  for (const Directive *Line : Lines) {
    if (!Line->subject()->Text.starts_with(Spelling.take_front()))
      continue;
    if (Blocks.empty() || Blocks.back().back()->NextLine != startOf(*Line))
      Blocks.emplace_back();
    Blocks.back().push_back(Line);
    if (!Closest || kinship(Name, Line) >= kinship(Name, Closest)) {
      Closest = Line;
      Chosen = Blocks.size() - 1;
    }
  }
  if (!Closest)
    return std::nullopt;
  return sortedOffset(Blocks[Chosen], Pinned, Name).value_or(Closest->NextLine);
}

} // namespace clang::tidy::cuda
