// cuda-kernel-linkage: kernels and device variables that CUDA 13 no longer
// links across files or shared libraries.

#include "checks/base/check/Check.h"
#include "checks/port/kernel-linkage/BuildEdits.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {
namespace linkage {
namespace {

// Each takes the name, and the file that defines it.
constexpr Violation TemplateAcrossFiles{
    "template-across-files",
    "the kernel template '{0}' is instantiated in '{1}', and CUDA 13 does not "
    "link it to another file"},
    HiddenInLibrary{"hidden-in-library",
                    "'{0}' is defined in '{1}', and CUDA 13 hides it from all "
                    "that is outside that shared library"};

constexpr llvm::StringLiteral StubOption = "-static-global-template-stub",
                              VisibilityOption =
                                  "-device-entity-has-hidden-visibility";

struct Entity {
  /// With its template arguments and its type.
  std::string Key;
  std::string Name;
  /// Its definition, or its first use in a unit that has none.
  Place Where;
  bool IsKernel = false, IsTemplate = false, HasVisibility = false;

  CUDA_TIDY_FIELDS(Key, Name, Where, IsKernel, IsTemplate, HasVisibility)
};

struct Facts {
  std::string MainFile;
  std::vector<Entity> Defined, Needed;

  CUDA_TIDY_FIELDS(MainFile, Defined, Needed)
};

bool isDeviceEntity(const ValueDecl &D) {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  const auto IsWritten = [](const Attr *One) {
    return One && !One->isImplicit();
  };
  return (Variable ? Variable->isFileVarDecl() &&
                         (IsWritten(D.getAttr<CUDADeviceAttr>()) ||
                          IsWritten(D.getAttr<CUDAConstantAttr>()))
                   : D.hasAttr<CUDAGlobalAttr>()) &&
         !D.isTemplated() && D.isExternallyVisible();
}

bool isDefined(const ValueDecl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  if (!Function)
    return cast<VarDecl>(D).hasDefinition() != VarDecl::DeclarationOnly;
  return Function->isDefined() && Function->getTemplateSpecializationKind() !=
                                      TSK_ExplicitInstantiationDeclaration;
}

Entity describe(const ValueDecl &D, SourceLocation Loc, Unit &Code) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  PrintingPolicy Policy = Code.Context.getPrintingPolicy();
  Policy.PrintAsCanonical = true;
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  D.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  if (Function)
    D.getType().getCanonicalType().print(Out, Policy);
  return {Key,
          D.getNameAsString(),
          Code.Places.reported(Loc),
          Function != nullptr,
          Function && Function->getPrimaryTemplate(),
          D.getLinkageAndVisibility().isVisibilityExplicit()};
}

class KernelLinkageCheck : public ProjectCheck<Facts> {
public:
  using ProjectCheck::ProjectCheck;

private:
  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  Facts collect(Unit &Code) override {
    Facts Own{Code.Record.MainFile, {}, {}};
    llvm::DenseSet<const Decl *> Seen;
    Search Walk = Code.search();
    Walk.on<ValueDecl>([&](const ValueDecl &D) {
      if (isDeviceEntity(D) && isDefined(D) &&
          Seen.insert(D.getCanonicalDecl()).second)
        Own.Defined.push_back(describe(D, D.getLocation(), Code));
    });
    Walk.on<DeclRefExpr>([&](const DeclRefExpr &Use) {
      const ValueDecl &D = *Use.getDecl();
      if (isDeviceEntity(D) && !isDefined(D) && !Use.isNonOdrUse() &&
          isProjectCode(D.getLocation(), Code.SM) && !isInstantiable(D) &&
          !Code.isSilenced(Use.getLocation()) &&
          Seen.insert(D.getCanonicalDecl()).second)
        Own.Needed.push_back(describe(D, Use.getLocation(), Code));
    });
    Walk.run(Code.declarations());
    return Own;
  }

  /// The unit has the template's body, though clang did not come to need it.
  static bool isInstantiable(const ValueDecl &D) {
    const auto *Function = dyn_cast<FunctionDecl>(&D);
    const FunctionDecl *Pattern =
        Function ? Function->getTemplateInstantiationPattern() : nullptr;
    return Pattern && Pattern->isDefined() &&
           Function->getTemplateSpecializationKind() ==
               TSK_ImplicitInstantiation;
  }

  std::vector<Finding> decide(std::vector<Facts> All, Project &Whole) override {
    llvm::StringMap<std::vector<std::pair<const Facts *, const Entity *>>>
        Definers;
    for (const Facts &Own : All)
      for (const Entity &One : Own.Defined)
        Definers[One.Key].emplace_back(&Own, &One);
    const std::vector<const Job *> Jobs = Whole.Input.Jobs.lookup(name());

    std::vector<Finding> Findings;
    std::set<std::tuple<StringRef, StringRef, StringRef>> Reported;
    for (const Facts &User : All)
      for (const Entity &Use : User.Needed) {
        const auto Found = Definers.find(Use.Key);
        if (Found == Definers.end())
          continue;
        const auto [Definer, Definition] = Found->second.front();
        const auto Report = [&, Definer = Definer, Definition = Definition](
                                const Violation &Fault, StringRef Option) {
          if (!isTurnedOff(Option, Definer->MainFile, Jobs, Whole) &&
              Reported.emplace(Option, User.MainFile, Use.Name).second)
            Findings.push_back(describeFault(Fault, Option, Use, *Definition,
                                             Definer->MainFile, Whole));
        };
        const bool IsRelocatable =
            isRelocatable(Definer->MainFile, Jobs, Whole);
        if (Use.IsTemplate && !IsRelocatable)
          Report(TemplateAcrossFiles, StubOption);
        // Without relocatable code, each file has a variable of its own.
        if (!Definition->HasVisibility && (Use.IsKernel || IsRelocatable) &&
            llvm::all_of(Found->second, [&](const auto &One) {
              return crossesLibraries(User.MainFile, One.first->MainFile, Whole,
                                      Jobs);
            }))
          Report(HiddenInLibrary, VisibilityOption);
      }
    return mergeFindings(std::move(Findings));
  }

  static bool isRelocatable(StringRef File, ArrayRef<const Job *> Jobs,
                            Project &Whole) {
    return llvm::all_of(Jobs, [&](const Job *Work) {
      return Work->File != File ||
             llvm::is_contained(Work->Command.Flags, "-fgpu-rdc") ||
             (!Work->IsListed && asksForRelocatableCode(Whole.build()));
    });
  }

  static bool isTurnedOff(StringRef Option, StringRef File,
                          ArrayRef<const Job *> Jobs, Project &Whole) {
    return llvm::any_of(Jobs,
                        [&](const Job *Work) {
                          return Work->File == File &&
                                 Work->Command.TurnedOff.count(Option.str());
                        }) ||
           isTurnedOffIn(Whole.build(), Option, File);
  }

  static Finding describeFault(const Violation &Fault, StringRef Option,
                               const Entity &Use, const Entity &Definition,
                               StringRef Definer, Project &Whole) {
    Finding Found(Fault, Use.Where, Use.Name,
                  llvm::sys::path::filename(Definer));
    Found.Notes.push_back(
        {Definition.Where,
         ("compile this with " + Option + "=false, from CUDA 12.8 on").str()});
    if (std::vector<Edit> Edits = turnOff(Option, Definer, Whole.build());
        !Edits.empty())
      Found.Repair = std::make_shared<Fix>(Fix{
          std::move(Edits), {}, /*IsUnsafe=*/false, FixBasis::WholeProject});
    return Found;
  }

  void addReach(const Facts &Own, FileStore &, NameSet &Files,
                NameSet &Words) override {
    for (const Entity &One : Own.Needed) {
      Files.insert(One.Where.File);
      Words.insert(One.Name);
    }
  }
};

} // namespace
} // namespace linkage

std::unique_ptr<Check> createKernelLinkage(CheckOptions &Options) {
  return std::make_unique<linkage::KernelLinkageCheck>(Options);
}

} // namespace clang::tidy::cuda
