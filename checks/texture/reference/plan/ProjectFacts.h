// The facts of all units beside the project's text, which shows where a name is
// spelled that no AST accounts for.

#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/source/Premises.h"
#include "checks/texture/reference/Facts.h"

namespace clang::tidy::cuda::texture {

/// The functions that find a texture or a kernel by its name.
inline constexpr const char *TextureLookups[] = {"cuModuleGetTexRef",
                                                 "cuModuleGetSurfRef"},
                            *RuntimeLookups[] = {"cudaGetTextureReference",
                                                 "cudaGetSurfaceReference"},
                            *KernelLookups[] = {"cuModuleGetFunction",
                                                "cuLibraryGetKernel",
                                                "cudaLibraryGetKernel", "dlsym",
                                                "GetProcAddress"};

std::string quotedFileName(StringRef Path);
/// The call's last argument, if that is a string literal.
Cursor findLiteral(Cursor Call);
bool isSamplerField(StringRef Name);

class ProjectFacts {
public:
  ProjectFacts(std::vector<UnitFacts> All, Project &Whole, bool SeesAllCallers)
      : Units(std::move(All)), Whole(Whole), SeesAllCallers(SeesAllCallers) {
    for (const UnitFacts &Facts : Units) {
      for (const Expansion &One : Facts.Expansions)
        Expansions.emplace(One.Definition, One.Use);
      for (const SeenNames &File : Facts.Files) {
        Seen[File.Path].insert(File.Offsets.begin(), File.Offsets.end());
        HostFunctions[File.Path].insert_range(File.HostFunctions);
        if (Facts.HasOwnTemplates)
          WithOwnTemplates.insert(File.Path);
      }
    }
  }

  const std::vector<UnitFacts> Units;
  Project &Whole;
  /// No file but the project's launches its kernels.
  const bool SeesAllCallers;

  bool wasSeen(Cursor Name) {
    return Seen[Name.file().path()].contains(Name->Offset) ||
           isOnlyOnHost(Name);
  }
  /// It names a function, and no CUDA unit compiles it.
  bool isOnlyOnHost(Cursor Name) {
    return HostFunctions[Name.file().path()].contains(Name->Offset) &&
           !Seen[Name.file().path()].contains(Name->Offset);
  }
  /// A unit that is not CUDA compiles this name of a function.
  bool isAlsoOnHost(const Place &Name) {
    return HostFunctions[Name.File].contains(Name.Offset);
  }
  bool isAnalysed(Cursor At) { return Whole.isAnalysed(At.file().path()); }
  bool isNear(Cursor At, StringRef File) {
    return Whole.shareUnit(At.file().path(), File);
  }
  bool hasOwnTemplates(Cursor At) const {
    return WithOwnTemplates.contains(At.file().path());
  }

  /// Where `Name` stands in an inactive branch, in a macro, or in a file that
  /// was not parsed.
  ArrayRef<Cursor> hiddenSpellings(StringRef Name) {
    const auto [Entry, IsNew] = Hidden.try_emplace(Name);
    if (IsNew)
      llvm::copy_if(Whole.spellings(Name), std::back_inserter(Entry->second),
                    [&](Cursor At) { return At->InDirective || !wasSeen(At); });
    return Entry->second;
  }

  /// The name in each `#define` that `Use` may expand.
  SmallVector<Cursor> definitions(Cursor Use) {
    SmallVector<Cursor> Found;
    for (const Cursor Name : hiddenSpellings(Use->Text))
      if (Name->InDirective && (Name - 1).is("define") &&
          isNear(Name, Use.file().path()))
        Found.push_back(Name);
    return Found;
  }

  Cursor tokenAt(const Place &Where) {
    return Whole.Files.tokens(Where.File).at(Where.Offset);
  }
  PremiseReader &premisesIn(ProjectUnit &Reader);

  /// The uses of macros, outside all macros, through which some configuration
  /// may compile `Inner`. That is a token of a macro's body.
  std::vector<Cursor> usesReaching(Cursor Inner);
  /// Those of them that no parse has followed there.
  std::vector<Cursor> unexpandedUses(Cursor Inner);
  /// Whether every function of this name only returns a variable or a number.
  bool callsNothing(StringRef Function);

  /// Links `Node` to all that the units which read `At` do to unnamed textures.
  /// In a file that may not be edited, only that file's handlers count.
  void linkIndirectly(const NodeId &Node, Cursor At, Rewrite &Parts);

  StringRef replacedText(const Edit &One) {
    return Whole.Files.text(One.Where.File)
        .substr(One.Where.Offset, One.Length);
  }

  /// These two hold under any `#if`.
  bool isReadBy(ArrayRef<const UnitFacts *> Some, StringRef File);
  bool declares(ArrayRef<const UnitFacts *> Some, const Texture &One);

  /// The main files of the modules that have the named form, parsed or not, or
  /// that are planned to.
  std::set<std::string> &namedModules();
  /// Whether one of them spells `Name`, or may paste it.
  bool isInNamedModule(StringRef Name);
  /// A string that is or ends with `Name`, in a script that looks textures up.
  std::optional<Place> findInScripts(StringRef Name);

private:
  llvm::StringMap<llvm::DenseSet<unsigned>> Seen, HostFunctions;
  llvm::StringSet<> WithOwnTemplates;
  std::set<std::pair<Place, Place>> Expansions;
  std::map<const ProjectUnit *, PremiseReader> PremiseReaders;
  std::map<const Directive *, std::vector<Cursor>> MacroUses;
  llvm::StringMap<std::vector<Cursor>> Hidden;
  std::optional<std::set<std::string>> NamedModules;
  std::optional<std::vector<StringRef>> LookingScripts;
};

} // namespace clang::tidy::cuda::texture
