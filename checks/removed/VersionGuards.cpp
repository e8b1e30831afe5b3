#include "checks/removed/VersionGuards.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {
namespace {

/// Empty where it depends on more than the toolkit.
using Value = std::optional<int64_t>;

struct Toolkit {
  int64_t Major, Minor, Cccl, Cufft;
  /// `__CUDA_ARCH__`.
  Value Architecture = std::nullopt;
};

constexpr Toolkit Toolkits[] = {{11, 8, 101501, 10900},
                                {12, 0, 200001, 11000},
                                {12, 9, 200802, 11400},
                                {13, 0, 300001, 12000},
                                {13, 2, 300200, 12200}};
constexpr int64_t ArchitecturesWithoutLockstep[] = {750, 900, 1200};

Value versionMacro(StringRef Name, const Toolkit &Kit) {
  return llvm::StringSwitch<Value>(Name)
      .Cases({"CUDART_VERSION", "CUDA_VERSION", "__CUDART_API_VERSION",
              "__CUDA_API_VERSION"},
             Kit.Major * 1000 + Kit.Minor * 10)
      .Case("__CUDACC_VER_MAJOR__", Kit.Major)
      .Case("__CUDACC_VER_MINOR__", Kit.Minor)
      .Cases({"THRUST_VERSION", "CUB_VERSION"}, Kit.Cccl)
      .Cases(
          {"THRUST_MAJOR_VERSION", "CUB_MAJOR_VERSION", "CCCL_MAJOR_VERSION"},
          Kit.Cccl / 100000)
      .Case("CCCL_VERSION",
            Kit.Cccl / 100000 * 1000000 + Kit.Cccl / 100 % 1000 * 1000)
      .Case("CUFFT_VERSION", Kit.Cufft)
      .Case("CUFFT_VER_MAJOR", Kit.Cufft / 1000)
      .Case("__CUDA_ARCH__", Kit.Architecture)
      .Default(std::nullopt);
}

/// Such code is for another vendor, or for the emulator of CUDA 2.
bool isNeverDefined(StringRef Name) {
  return Name.starts_with("__HIP") || Name == "USE_ROCM" || Name == "USE_HIP" ||
         Name == "__OPENCL_VERSION__" || Name == "__DEVICE_EMULATION__";
}

Value combine(tok::TokenKind Operator, Value Left, Value Right) {
  if (Operator == tok::ampamp && (Left == 0 || Right == 0))
    return 0;
  if (Operator == tok::pipepipe && (Left.value_or(0) || Right.value_or(0)))
    return 1;
  // No version number is this large, and smaller ones cannot overflow.
  if (!Left || !Right || !llvm::isInt<32>(*Left) || !llvm::isInt<32>(*Right))
    return std::nullopt;
  const int64_t A = *Left, B = *Right;
  switch (Operator) {
  case tok::ampamp:
    return 1;
  case tok::pipepipe:
    return 0;
  case tok::less:
    return A < B;
  case tok::lessequal:
    return A <= B;
  case tok::greater:
    return A > B;
  case tok::greaterequal:
    return A >= B;
  case tok::equalequal:
    return A == B;
  case tok::exclaimequal:
    return A != B;
  case tok::plus:
    return A + B;
  case tok::minus:
    return A - B;
  case tok::star:
    return A * B;
  case tok::slash:
    return B ? Value(A / B) : std::nullopt;
  case tok::percent:
    return B ? Value(A % B) : std::nullopt;
  default:
    return std::nullopt;
  }
}

class Evaluator {
public:
  Evaluator(const Toolkit &Kit, const ProjectText &Project)
      : Kit(Kit), Project(Project) {}

  /// Follows the `#include`s that lead to `Use` too.
  bool mayCompile(Site Use) {
    const SourceManager &SM = Project.preprocessor().getSourceManager();
    const std::optional<Site> Include =
        Project.siteAt(SM.getIncludeLoc(Use.File->ID));
    return mayReach(Use) && (!Include || mayCompile(*Include));
  }

  Value condition(const ProjectFile &File, unsigned DirectiveIndex) {
    const RawDirective &Directive = File.Tokens.directives()[DirectiveIndex];
    const Site First{&File, Directive.FirstToken + 2};
    if (Directive.Name == "else")
      return 1;
    if (Directive.Name.ends_with("ndef"))
      return combine(tok::equalequal, isDefined(First->Text), 0);
    if (Directive.Name.ends_with("def"))
      return isDefined(First->Text);
    return restOfDirective(First, DirectiveIndex);
  }

private:
  /// Bounds the recursion, whatever the input.
  static constexpr unsigned MaxSteps = 2000, MaxNesting = 64;

  bool mayReach(Site Use) {
    const ArrayRef<ConditionalBranch> Branches = Use.File->Tokens.branches();
    for (unsigned At = Use->Branch; At != 0; At = Branches[At].Parent) {
      const ArrayRef<unsigned> Chain = Branches[At].Conditions;
      if (condition(*Use.File, Chain.back()) == 0 ||
          llvm::any_of(Chain.drop_back(), [&](unsigned Earlier) {
            return condition(*Use.File, Earlier).value_or(0) != 0;
          }))
        return false;
    }
    return true;
  }

  struct ProjectMacro {
    /// Known only if the toolkit rules out some of its definitions.
    Value IsDefined;
    Value Expansion;
  };

  ProjectMacro projectMacro(StringRef Name) {
    // The empty entry ends cycles, such as an include guard's.
    if (const auto [Known, IsNew] = Macros.try_emplace(Name); !IsNew)
      return Known->second;
    if (++Steps > MaxSteps)
      return {};
    const ArrayRef<Site> All = Project.macroDefinitions(Name);
    const auto Live =
        llvm::filter_to_vector(All, [&](Site At) { return mayReach(At); });
    ProjectMacro Result;
    if (Live.size() < All.size())
      Result = {!Live.empty(), Live.empty() ? Value(0) : std::nullopt};
    if (Live.size() == 1 && (All.size() > 1 || mentionsVersion(Live[0])))
      Result.Expansion = restOfDirective(Live[0] + 1, Live[0]->Directive);
    return Macros[Name] = Result;
  }

  bool mentionsVersion(Site Macro) const {
    for (Site At = Macro; At->Directive == Macro->Directive; ++At.Index)
      if (versionMacro(At->Text, Kit))
        return true;
    return false;
  }

  Value isDefined(StringRef Name) {
    if (versionMacro(Name, Kit))
      return 1;
    if (isNeverDefined(Name))
      return 0;
    if (Project.macroDefinitions(Name).empty() && findRemovedApi(Name))
      return 0;
    return projectMacro(Name).IsDefined;
  }

  Value restOfDirective(Site At, std::optional<unsigned> Directive) {
    if (At->Directive != Directive)
      return std::nullopt;
    const Value Result = binary(At, prec::LogicalOr);
    return At->Directive == Directive ? std::nullopt : Result;
  }

  Value binary(Site &At, int Lowest) {
    const std::optional<unsigned> Directive = At->Directive;
    Value Left = operand(At);
    while (Directive && At->Directive == Directive) {
      const tok::TokenKind Operator = At->Kind;
      const int Level = getBinOpPrecedence(Operator, true, true);
      if (Level < Lowest)
        break;
      ++At.Index;
      Left = combine(Operator, Left, binary(At, Level + 1));
    }
    return Left;
  }

  Value operand(Site &At) {
    const Site First = At;
    ++At.Index;
    if (Nesting >= MaxNesting)
      return std::nullopt;
    const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
    if (First.is(tok::exclaim))
      return combine(tok::equalequal, operand(At), 0);
    if (First.is(tok::l_paren)) {
      const Value Inner = binary(At, prec::LogicalOr);
      const bool IsWhole = At.is(tok::r_paren);
      skipBrackets(At = First);
      return IsWhole ? Inner : std::nullopt;
    }
    if (int64_t Number = 0; First.is(tok::numeric_constant))
      return First->Text.rtrim("uUlL").getAsInteger(0, Number) ? std::nullopt
                                                               : Value(Number);
    if (First->Text == "defined") {
      const StringRef Name = (At + At.is(tok::l_paren))->Text;
      skipBrackets(At);
      return isDefined(Name);
    }
    if (At.is(tok::l_paren) && At->Directive == First->Directive) {
      skipBrackets(At);
      return std::nullopt;
    }
    if (const Value Version = versionMacro(First->Text, Kit))
      return Version;
    return isNeverDefined(First->Text) ? 0
                                       : projectMacro(First->Text).Expansion;
  }

  /// Moves past one token, or past all that it opens.
  static void skipBrackets(Site &At) {
    At.Index = At.File->Tokens.closing(At.Index).value_or(At.Index) + 1;
  }

  Toolkit Kit;
  const ProjectText &Project;
  llvm::StringMap<ProjectMacro> Macros;
  unsigned Steps = 0, Nesting = 0;
};

bool namesUnknownVersion(const ProjectFile &File, unsigned Directive) {
  for (Site At{&File, File.Tokens.directives()[Directive].FirstToken};
       At->Directive == Directive; ++At.Index)
    if (At->Text.contains("CU") && At->Text.contains("VER") &&
        !versionMacro(At->Text, Toolkits[0]))
      return true;
  return false;
}

/// Whether a branch of the `#if` at `Opening`, other than `Own`, spells `Name`.
bool siblingSpells(const ProjectFile &File, unsigned Opening, unsigned Own,
                   StringRef Name) {
  const ArrayRef<ConditionalBranch> Branches = File.Tokens.branches();
  for (Site At{&File, File.Tokens.directives()[Opening].EndToken};
       At->Branch > Branches[Own].Parent; ++At.Index)
    if (At->Branch != Own && At->Text.contains(Name) &&
        Branches[At->Branch].Conditions.front() == Opening)
      return true;
  return false;
}

} // namespace

bool isGuarded(Site Use, const RemovedApi &Api, const ProjectText &Project) {
  const bool NeedsLockstep =
      Api.Kind == ApiKind::WarpFunction || Api.Kind == ApiKind::WarpInstruction;
  return llvm::none_of(Toolkits, [&](Toolkit Kit) {
    if (Kit.Major < Api.RemovedIn)
      return false;
    if (!NeedsLockstep)
      return Evaluator(Kit, Project).mayCompile(Use);
    return llvm::any_of(ArchitecturesWithoutLockstep, [&](int64_t Target) {
      Kit.Architecture = Target;
      return Evaluator(Kit, Project).mayCompile(Use);
    });
  });
}

bool isOnlyForNewToolkits(Site Use, const ProjectText &Project) {
  const auto Compiles = [&](const Toolkit &Kit) {
    return Evaluator(Kit, Project).mayCompile(Use);
  };
  return !Compiles(Toolkits[0]) && llvm::any_of(Toolkits, Compiles);
}

bool looksGuarded(Site Use, const RemovedApi &Api, const ProjectText &Project) {
  const ProjectFile &File = *Use.File;
  const ArrayRef<ConditionalBranch> Branches = File.Tokens.branches();
  Evaluator Newest(ArrayRef(Toolkits).back(), Project);
  for (unsigned At = Use->Branch; At != 0; At = Branches[At].Parent)
    for (const unsigned Directive : Branches[At].Conditions)
      if (!Newest.condition(File, Directive) &&
          (namesUnknownVersion(File, Directive) ||
           (!Api.Replacement.empty() &&
            siblingSpells(File, Branches[At].Conditions.front(), At,
                          Api.Replacement))))
        return true;
  return false;
}

} // namespace clang::tidy::cuda
