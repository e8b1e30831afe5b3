#include "checks/port/removed-api/NeededHeaders.h"
#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/edit/IncludeLine.h"
#include "checks/base/edit/IncludePlacer.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::removed {
namespace {

bool definesMacro(const UnitText &Text, bool (*Matches)(StringRef)) {
  return llvm::any_of(Text.files(), [&](const TokenizedFile *File) {
    return llvm::any_of(File->directives(), [&](const Directive &Line) {
      return Line.Name == "define" && Matches(Line.subject()->Text);
    });
  });
}

/// Such as `count`, the only kind that can break the device header.
bool isPlainWord(StringRef Name) {
  return llvm::all_of(Name, isLowercase) && Name != "min" && Name != "max";
}

const Directive *lastIncludeAbove(Cursor Use) {
  const Directive *Last = nullptr;
  for (const Directive &Line : Use.file().directives())
    if (Line.Name == "include" && Line.End <= Use && Line.Hash->Depth == 0 &&
        encloses(Line.Hash->InBranch, Use->InBranch))
      Last = &Line;
  return Last;
}

} // namespace

void requireHeader(Fix &Repair, StringRef Header, Cursor Use,
                   const UnitText &Text) {
  // The usual place may be above the program's macros, and so its settings.
  const bool MustFollow =
      (isCcclHeader(Header) || Header == CcclIteratorsHeader) &&
      definesMacro(Text, isCcclSetting);
  if (const Directive *Above = MustFollow ? lastIncludeAbove(Use) : nullptr) {
    Repair.Edits.push_back(includeLineAt(Use.file(), Above->NextLine,
                                         Above->Hash->InBranch, Header));
    llvm::sort(Repair.Edits);
    return;
  }
  Repair.Includes.push_back({Header.str(), Place::of(Use),
                             MustFollow || (Header == DeviceHeader &&
                                            !definesMacro(Text, isPlainWord))});
}

} // namespace clang::tidy::cuda::removed
