// Raises a C++ standard that is too old for what a source includes.

#include "checks/port/build-flags/Findings.h"

namespace clang::tidy::cuda::flags {
namespace {

constexpr Violation OldStandard{"old-standard",
                                "the build asks for C++{0}, but '{1}' needs "
                                "C++{2} for {3}"};

/// Which compilers a statement's words may reach.
struct Reach {
  bool Cuda = false, Host = false;
};

/// It is the `else` of a test that the host compiler is new enough.
bool isForOldCompiler(const BuildStatement &One) {
  static const llvm::Regex Newer(
      "^\\(? *CMAKE_CXX_COMPILER_VERSION +VERSION_GREATER(_EQUAL)? "
      "+\"?[1-6](\\.[0-9.]+)?\"? *\\)?$");
  for (const BuildBranch *In = One.Branch; In; In = In->Outer)
    for (const BuildBranch *Tried = In->Earlier; Tried; Tried = Tried->Earlier)
      if (Newer.match(Tried->Condition))
        return true;
  return false;
}

class StandardFinder {
public:
  StandardFinder(Project &Whole, ArrayRef<const Job *> Jobs,
                 std::vector<Finding> &Into)
      : Whole(Whole), Files(Whole.build()), Jobs(Jobs), Into(Into) {}

  void run() {
    for (const BuildStatement *One : Files.statements()) {
      if (One->Kind == BuildStatement::Removal)
        continue;
      if (One->setsVariable() && (One->Name.ends_with("CUDA_STANDARD") ||
                                  One->Name.ends_with("CXX_STANDARD")))
        readValues(*One, One->Words, reachOf(*One));
      for (const auto &[Index, Word] : llvm::enumerate(One->Words))
        if (const size_t At = Word.Text.find("-std="); At != StringRef::npos)
          readFlag(*One, Word, Word.Text.substr(At + 5));
        else if (Word.Text.starts_with("cpp_std="))
          readFlag(*One, Word, Word.Text.substr(8));
        else if (Index > 0 && llvm::is_contained({"-std", "--std"},
                                                 One->Words[Index - 1].Text))
          readFlag(*One, Word, Word.Text);
    }
  }

private:
  void readFlag(const BuildStatement &In, const BuildWord &Word,
                StringRef Value) {
    if (Word.variables().empty())
      examine(In, Value.split(',').first.rtrim("\\\"'"), reachOf(In));
    else
      readValues(In, Word, reachOf(In));
  }

  void readValues(const BuildStatement &In, ArrayRef<BuildWord> Words,
                  Reach Compilers) {
    for (const PlacedWord &Value : Files.expand(In, Words))
      if (!Value.Word->Text.starts_with("-"))
        examine(*Value.In, Value.Word->Text, Compilers);
  }

  bool usesFindCuda() const {
    return llvm::any_of(Files.statements(), [](const BuildStatement *One) {
      return One->Kind == BuildStatement::Command &&
             One->Name.starts_with_insensitive("cuda_");
    });
  }

  bool setsCudaStandard(const BuildFile &From) const {
    return !Files.settersOf("CMAKE_CUDA_STANDARD", From).empty() ||
           !Files.settersOf("CUDA_STANDARD", From).empty();
  }

  Reach reachOf(const BuildStatement &Start) const {
    Reach Found;
    llvm::SetVector<const BuildStatement *> Pending;
    Pending.insert(&Start);
    for (size_t Next = 0; Next < Pending.size(); ++Next) {
      const BuildStatement &One = *Pending[Next];
      const StringRef Text = One.File->Text.slice(One.Begin, One.End);
      if (One.File->Language == BuildLanguage::Script)
        return {true, true};
      if (One.Kind == BuildStatement::Command) {
        const bool IsCMake = One.File->Language == BuildLanguage::CMake,
                   IsNvcc = Files.runsNvcc(One);
        Found.Cuda |= IsCMake ? !Text.contains("LANGUAGE:CXX>") : IsNvcc;
        Found.Host |= !IsCMake || !Text.contains("LANGUAGE:CUDA>");
        continue;
      }
      const bool IsCudas = One.Name.contains_insensitive("cuda") ||
                           One.Name.contains_insensitive("nvcc");
      Found.Host |= !IsCudas && One.Name.contains("CXX");
      // CMake's CUDA falls back on the standard of C++, and FindCUDA passes the
      // host's flags on.
      Found.Cuda |=
          IsCudas ||
          (One.Name.starts_with("CMAKE_CXX_FLAGS") && usesFindCuda()) ||
          (One.Name.ends_with("CXX_STANDARD") && !usesFindCuda() &&
           !setsCudaStandard(*One.File));
      Pending.insert_range(Files.usersOf(One));
    }
    return Found;
  }

  unsigned neededYear(const Job &Work) const {
    if (Work.Kind == SourceKind::C)
      return 0;
    if (neededStandardYear(Work) > 2011)
      return neededStandardYear(Work);
    // Its own command is reported otherwise.
    return Work.IsListed || Work.Kind == SourceKind::Cuda ||
                   usesRuntime(Work, Whole)
               ? 2011
               : 0;
  }

  /// `Value` is `c++14`, `gnu++0x` or `14`, in the text of `In`'s file.
  void examine(const BuildStatement &In, StringRef Value, Reach Compilers) {
    const unsigned Year =
        standardYear(Value.size() == 2 ? ("c++" + Value).str() : Value.str());
    const Certainty IsInEffect = Files.certainty(In);
    if (!Year || IsInEffect == Certainty::Never ||
        !Examined.insert(Value.data()).second)
      return;
    const Job *Neediest = nullptr;
    const std::vector<const Job *> Near = jobsNear(*In.File, Jobs);
    const bool HasListed = llvm::any_of(Near, std::mem_fn(&Job::IsListed));
    for (const Job *Work : Near)
      if ((Work->Kind == SourceKind::Cuda ? Compilers.Cuda : Compilers.Host) &&
          (!HasListed || standardYear(Work->Command.Standard) == Year) &&
          neededYear(*Work) > (Neediest ? neededYear(*Neediest) : Year))
        Neediest = Work;
    if (!Neediest || (!HasListed && isForOldCompiler(In)))
      return;

    const unsigned Needed = neededYear(*Neediest);
    const unsigned Offset = Value.begin() - In.File->Text.begin();
    Finding &Found = Into.emplace_back(
        OldStandard, In.File->place(Offset), Value.take_back(2),
        llvm::sys::path::filename(Neediest->File), Needed % 100,
        Needed > 2011 ? "CUDA 13's Thrust and CUB"
                      : "cufetch and current CUDA headers");
    Found.Causes = {"c++" + std::to_string(Year)};
    offer(Found,
          {{In.File->place(Offset + Value.size() - 2), 2,
            std::to_string(Needed % 100)}},
          *In.File,
          IsInEffect == Certainty::ByToolkit && !HasListed ? UnknownVersionTest
                                                           : StringRef());
  }

  Project &Whole;
  const Build &Files;
  const ArrayRef<const Job *> Jobs;
  std::vector<Finding> &Into;
  std::set<const char *> Examined;
};

} // namespace

void findOldStandards(Project &Whole, ArrayRef<const Job *> Jobs,
                      std::vector<Finding> &Into) {
  StandardFinder(Whole, Jobs, Into).run();
}

} // namespace clang::tidy::cuda::flags
