#include "checks/texture/reference/plan/Modules.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// A CUDA source, and what its commands make of it.
struct Source : Module {
  bool IsBuiltToModule = false, IsLinked = false;
  bool IsModule = false;
};

class ModuleFinder {
public:
  ModuleFinder(ProjectFacts &Sources, const CallGraph &Graph, Rewrite &Parts)
      : Sources(Sources), Whole(Sources.Whole), Graph(Graph), Parts(Parts) {}

  std::vector<ModuleGroup> run(StringRef CheckName) {
    readSources(CheckName);
    for (auto &[File, One] : ByFile) {
      One.IsModule = !One.IsLinked && (One.IsBuiltToModule || looksLoaded(One));
      if (One.IsLinked && One.IsBuiltToModule)
        refuse(One, {{One.MainFile, 0},
                     quotedFileName(File) + " is built to a module, and is "
                                            "linked too; give each its own "
                                            "source"});
    }
    checkSharedFiles();

    std::map<StringRef, ModuleGroup> Groups;
    for (const auto &[File, One] : ByFile)
      if (const Restriction *Why = Shared.whyBlocked(One.MainFile))
        refuse(One, Why->Why);
      else if (One.IsModule)
        Groups[Shared.groupOf(One.MainFile)].push_back(One);
    std::vector<ModuleGroup> Found;
    for (auto &[Leader, Group] : Groups)
      if (llvm::any_of(Group, [&](const Module &One) {
            return !texturesOf(One).empty();
          }))
        Found.push_back(std::move(Group));
    return Found;
  }

private:
  void readSources(StringRef CheckName) {
    for (const UnitFacts &Facts : Sources.Units)
      if (Facts.IsCuda) {
        ByFile[Facts.MainFile].MainFile = Facts.MainFile;
        ByFile[Facts.MainFile].Units.push_back(&Facts);
      }
    for (const Job *Work : Whole.Input.Jobs.lookup(CheckName))
      if (Source *One = find(Work->File);
          One && Work->Kind == SourceKind::Cuda) {
        One->IsLinked |= Work->Command.Output == Product::Linked;
        One->IsBuiltToModule |= Work->Command.Output == Product::Module;
        One->CanInclude |= Work->Command.isNvcc();
      }
  }

  Source *find(StringRef MainFile) {
    const auto Found = ByFile.find(MainFile);
    return Found == ByFile.end() ? nullptr : &Found->second;
  }

  std::vector<const Texture *> texturesOf(const Module &One) {
    std::vector<const Texture *> Found;
    for (const Texture &Each : Parts.Textures)
      if (Sources.declares(One.Units, Each))
        Found.push_back(&Each);
    return Found;
  }

  /// With no build in sight: its kernels are `extern "C"`, and nothing binds
  /// its textures or needs it linked.
  bool looksLoaded(const Module &One) {
    // PyCUDA puts the `extern "C"` around the file's text itself.
    const bool IsLoadedByScript =
        Sources.findInScripts(llvm::sys::path::filename(One.MainFile)) ||
        llvm::any_of(texturesOf(One), [&](const Texture *Each) {
          return Sources.findInScripts(Each->Name);
        });
    bool HasKernel = false;
    for (const UnitFacts *Facts : One.Units) {
      if (Facts->HasMain || Facts->NamesKernelOnHost)
        return false;
      for (const Function &Each : Facts->Functions) {
        if (!Each.IsKernel || Each.IsTemplate || Each.Definitions.empty())
          continue;
        if ((!Each.IsExternC && !IsLoadedByScript) || mayBeLaunched(Each, One))
          return false;
        HasKernel = true;
      }
    }
    return HasKernel && !hasHiddenBind(One) &&
           llvm::none_of(texturesOf(One), [&](const Texture *Each) {
             return isUsedOnHost(*Each);
           });
  }

  /// By code that was not compiled, or by another file.
  bool mayBeLaunched(const Function &Kernel, const Module &Home) {
    bool IsUsedElsewhere = Graph.findForeignUse(Kernel), HasTwin = false;
    for (const Cursor At : Whole.spellings(Kernel.Name)) {
      if (Sources.isNear(At, Home.MainFile)) {
        if (!Sources.wasSeen(At) && (At + 1).opensLaunch())
          return true;
      } else if (At.startsDefinition()) {
        HasTwin = true;
      } else {
        IsUsedElsewhere |= Sources.isOnlyOnHost(At) ||
                           (!Sources.wasSeen(At) &&
                            ((At + 1).opensLaunch() || (At - 1).is("void")));
      }
    }
    // A second definition belongs to the program that launches it.
    return IsUsedElsewhere && !HasTwin;
  }

  bool hasHiddenBind(const Module &One) {
    for (const StringRef Name : legacyFunctionNames())
      for (const Cursor At : Sources.hiddenSpellings(Name))
        if (Name.starts_with("cudaBind") && !Sources.wasSeen(At) &&
            Sources.isNear(At, One.MainFile) &&
            (!At->InDirective ||
             Whole.spellings(At->InDirective->subject()->Text).size() > 1))
          return true;
    return false;
  }

  /// Also through an `extern` declaration.
  bool isUsedOnHost(const Texture &One) const {
    return llvm::any_of(Parts.Textures, [&](const Texture &Other) {
      return Other.IsUsedOnHost &&
             (&Other == &One ||
              (Other.Name == One.Name && Other.Scope == One.Scope &&
               (Other.IsDeclaredExtern || One.IsDeclaredExtern)));
    });
  }

  void checkSharedFiles() {
    // Of each file with references: whether the named form would edit it.
    std::map<StringRef, bool> Files;
    for (const NodeEdit &One : Parts.Edits)
      Files[One.Where.File] |= One.Role == Purpose::SlotStorage;
    for (const auto &[File, One] : ByFile)
      if (One.IsModule)
        Files[File] = true;
    for (const auto &[File, IsEdited] : Files)
      for (const ProjectUnit *Reader : Whole.unitsOf(File))
        if (const Source *One = find(Reader->MainFile); One && One->IsModule)
          for (const ProjectUnit *Other : Whole.unitsOf(File))
            checkReader(*One, *Other, File, IsEdited);
  }

  void checkReader(const Module &Own, const ProjectUnit &Other, StringRef File,
                   bool IsEdited) {
    const Source *Parsed = find(Other.MainFile);
    const auto Block = [&](StringRef Why) {
      Shared.add(Restriction{Own.MainFile,
                             Limit::NoRewrite,
                             {{Other.MainFile, 0},
                              "the module " + quotedFileName(Own.MainFile) +
                                  " shares " + quotedFileName(File) + " with " +
                                  quotedFileName(Other.MainFile) + Why.str()}});
    };
    if (Parsed && Parsed->IsModule)
      Shared.add(Link{Own.MainFile, Other.MainFile});
    else if (Sources.namedModules().count(Other.MainFile))
      return;
    else if (Parsed || hostUsesReferences(Other.MainFile, File))
      Block(", which is linked and needs another form; give the module its "
            "own copy");
    else if (IsEdited && Other.State != ProjectUnit::Parsed &&
             roleOf(Other.MainFile) == FileRole::CudaSource)
      Block(Other.State == ProjectUnit::Failed
                ? ", which does not parse"
                : ", which must be fixed in the same run");
  }

  bool hostUsesReferences(StringRef MainFile, StringRef File) const {
    return llvm::any_of(Sources.Units, [&](const UnitFacts &Facts) {
      return Facts.MainFile == MainFile &&
             llvm::any_of(Facts.Parts.Edits, [&](const NodeEdit &One) {
               return One.Where.File == File;
             });
    });
  }

  /// Spares what the module merely sees in a header.
  void refuse(const Source &One, const Note &Why) {
    std::set<NodeId> Used;
    for (const UnitFacts *Facts : One.Units)
      for (const Texture &Each : Facts->Parts.Textures)
        if (Each.IsUsed)
          Used.insert(Each.Id);
    for (const Texture *Each : texturesOf(One))
      if ((Used.count(Each->Id) || Each->Where.File == One.MainFile) &&
          !(One.IsLinked && isUsedOnHost(*Each)))
        Parts.Restrictions.push_back({Each->Id, Limit::NoRewrite, Why});
  }

  ProjectFacts &Sources;
  Project &Whole;
  const CallGraph &Graph;
  Rewrite &Parts;
  std::map<StringRef, Source> ByFile;
  /// Its nodes are the modules' main files.
  Verdicts Shared;
};

} // namespace

std::vector<ModuleGroup> findModules(ProjectFacts &Sources,
                                     const CallGraph &Graph,
                                     StringRef CheckName, Rewrite &Parts) {
  return ModuleFinder(Sources, Graph, Parts).run(CheckName);
}

std::vector<Mention> findUnservedCalls(ProjectFacts &Sources) {
  std::set<std::string> Unserved;
  for (const StringRef Function : TextureLookups)
    for (const Cursor Call : Sources.Whole.spellings(Function))
      if (const Cursor Literal = findLiteral(Call);
          Literal && !Sources.isInNamedModule(Literal->Text.trim('"')))
        Unserved.insert(Call.file().path());

  std::vector<Mention> Calls;
  for (const UnitFacts &Facts : Sources.Units)
    for (const Mention &One : Facts.DriverCalls)
      if (Sources.namedModules().empty() || Unserved.count(One.Where.File))
        Calls.push_back(One);
  return Calls;
}

} // namespace clang::tidy::cuda::texture
