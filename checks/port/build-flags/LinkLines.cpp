// Libraries that the toolkit no longer has, and C++'s where a C compiler links.

#include "checks/port/build-flags/Findings.h"
#include "checks/port/build-flags/Removal.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::flags {
namespace {

constexpr Violation RemovedLibrary{
    "removed-library", "the library '{0}' is not in CUDA {1} or later; {2}"},
    MissingCxxLibrary{"missing-cxx-library",
                      "a C compiler links this, and leaves out the C++ library "
                      "that {0} needs; add -lstdc++"};

struct Library {
  llvm::StringLiteral Name;
  /// As `CUDART_VERSION`.
  unsigned RemovedIn;
  llvm::StringLiteral Advice;
  /// The libraries to link in its place, on any toolkit from 11.8 on.
  llvm::StringLiteral Replacement;
  bool HasFix = true;
};

constexpr Library RemovedLibraries[] = {
    {"cublas_device", 10000, "kernels can no longer call cuBLAS", ""},
    {"nppi", 9000, "link its parts",
     "nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc"},
    {"nppicom", 11000, "nvJPEG does its work", ""},
    {"nvgraph", 11000, "cuGraph does its work", ""},
    {"nvToolsExt", 12090, "NVTX 3 is headers only, and needs libdl", "dl"},
    {"cufft_static_nocallback", 13000,
     "link 'cufft_static', which needs a device link", "", /*HasFix=*/false},
};

/// The library in `-lname`, `CUDA::name`, a variable of FindCUDA or a path.
StringRef libraryOf(StringRef Word, bool MayBeBare) {
  if (Word.consume_front("-l") || Word.consume_front("CUDA::"))
    return Word;
  // FindCUDA leaves the variables of the other libraries empty.
  if (Word == "${CUDA_nvToolsExt_LIBRARY}")
    return "nvToolsExt";
  StringRef File = Word.substr(Word.rfind('/') + 1);
  if (File.consume_front("lib") &&
      (File.consume_back(".so") || File.consume_back(".a")))
    return File;
  return MayBeBare ? Word : "";
}

bool isCudaRuntime(StringRef Word) {
  return Word == "${CUDA_LIBRARIES}" ||
         llvm::is_contained({"cudart", "cudart_static"},
                            libraryOf(Word, false));
}

std::vector<Edit> replaceLibrary(const BuildStatement &In,
                                 const BuildWord &Word, const Library &Gone) {
  const StringRef Prefix = Word.Text.starts_with("-l")       ? "-l"
                           : Word.Text.starts_with("CUDA::") ? "CUDA::"
                           : In.File->Language == BuildLanguage::CMake ? ""
                                                                       : "-l";
  std::vector<std::string> Words;
  for (const StringRef Name : llvm::split(Gone.Replacement, ' ')) {
    const std::string Text = Name == "dl" && Prefix != "-l"
                                 ? "${CMAKE_DL_LIBS}"
                                 : (Prefix + Name).str();
    if (!Name.empty() && llvm::none_of(In.Words, [&](const BuildWord &Other) {
          return Other.Text == Text;
        }))
      Words.push_back(Text);
  }
  if (Words.empty())
    return removeWords(In, {{Word.Offset, Word.end()}});
  return {{In.File->place(Word.Offset), unsigned(Word.Text.size()),
           llvm::join(Words, " ")}};
}

void findRemovedLibraries(const Build &Files, std::vector<Finding> &Into) {
  for (const BuildStatement *One : Files.statements())
    for (const BuildWord &Word : One->Words) {
      const StringRef Name = libraryOf(
          Word.Text, One->Name.equals_insensitive("target_link_libraries"));
      const Library *Gone =
          llvm::find_if(RemovedLibraries,
                        [&](const Library &Row) { return Row.Name == Name; });
      if (Gone == std::end(RemovedLibraries) ||
          Gone->RemovedIn > Files.ToolkitVersion ||
          One->Kind == BuildStatement::Removal ||
          Files.certainty(*One) == Certainty::Never)
        continue;
      // As under `if(TARGET CUDA::nvToolsExt)`.
      bool IsTested = false;
      for (const BuildBranch *Side = One->Branch; Side; Side = Side->Outer)
        IsTested |=
            Side->Condition.contains(Name) ||
            (Side->Earlier && Side->Earlier->Condition.contains("nvtx3"));
      if (IsTested)
        continue;
      Finding &Found =
          Into.emplace_back(RemovedLibrary, One->File->place(Word.Offset), Name,
                            llvm::formatv("{0}.{1}", Gone->RemovedIn / 1000,
                                          Gone->RemovedIn % 1000 / 10),
                            Gone->Advice);
      if (Gone->HasFix)
        offer(Found, replaceLibrary(*One, Word, *Gone), *One->File,
              Files.certainty(*One) == Certainty::ByToolkit ? UnknownVersionTest
                                                            : StringRef());
    }
}

bool isCCompiler(StringRef Program) {
  return languageOfCompiler(Program) == SourceKind::C;
}

class CLinkFinder {
public:
  CLinkFinder(Project &Whole, ArrayRef<const Job *> Jobs,
              std::vector<Finding> &Into)
      : Whole(Whole), Files(Whole.build()), Jobs(Jobs), Into(Into) {}

  void run() {
    for (const BuildStatement *One : Files.statements())
      if (Files.certainty(*One) != Certainty::Never && isLinkOfC(*One))
        examine(*One);
  }

private:
  /// A `project` that names no language has C++ too.
  bool enablesOnlyC(const BuildFile &From) const {
    std::set<StringRef> Languages;
    for (const BuildStatement *One : Files.statements())
      if (llvm::is_contained({"project", "enable_language"},
                             One->Name.lower()) &&
          Files.share(*One->File, From))
        for (const BuildWord &Word : One->Words)
          Languages.insert(Word.Text);
    return Languages.count("C") && !Languages.count("CXX") &&
           !Languages.count("CUDA");
  }

  bool isLinkOfC(const BuildStatement &One) const {
    if (One.File->Language == BuildLanguage::CMake)
      return One.Name.equals_insensitive("target_link_libraries") &&
             enablesOnlyC(*One.File);
    if (One.Kind == BuildStatement::Command)
      return llvm::any_of(Files.programsOf(One), isCCompiler);
    if (!One.setsVariable() || One.File->Language != BuildLanguage::Make ||
        !Files.usersOf(One).empty())
      return false;
    // Make's own rule links with `$(CC)`.
    if (One.Name == "LDLIBS" || One.Name == "LOADLIBES")
      return Files.settersOf("LINK.o", *One.File).empty() &&
             llvm::all_of(Files.settersOf("CC", *One.File), [](const auto *CC) {
               return !CC->Words.empty() && isCCompiler(CC->Words[0].Text);
             });
    // Automake does too, unless the program has a source in C++.
    return (One.Name.ends_with("LDADD") || One.Name.ends_with("_LIBADD") ||
            One.Name.ends_with("_LDFLAGS") || One.Name == "LIBS") &&
           StringRef(One.File->Path).ends_with(".am") &&
           llvm::none_of(One.File->Statements, [](const BuildStatement &Other) {
             return Other.Name.ends_with("_LINK") ||
                    llvm::any_of(Other.Words, [](const BuildWord &Word) {
                      return roleOf(Word.Text) == FileRole::CxxSource;
                    });
           });
  }

  /// A run of the build tells which links hold CUDA code.
  bool mayLinkCuda(const Job &Work) const {
    const ArrayRef<LinkedBinary> Linked = Whole.Input.Binaries;
    return Work.Kind == SourceKind::Cuda &&
           (llvm::none_of(Linked,
                          [&](const LinkedBinary &One) {
                            return llvm::is_contained(One.Sources, Work.File);
                          }) ||
            llvm::any_of(Linked, [&](const LinkedBinary &One) {
              return One.LacksCxxLibrary &&
                     llvm::is_contained(One.Sources, Work.File);
            }));
  }

  /// It names each of its inputs, and none comes from a CUDA source.
  bool linksOnlyC(const BuildStatement &Link,
                  ArrayRef<PlacedWord> Words) const {
    std::vector<PlacedWord> All = Words.vec();
    if (Link.OfRule)
      llvm::append_range(All, Files.expand(*Link.OfRule, Link.OfRule->Words));
    return Link.Kind == BuildStatement::Command &&
           Link.File->Language != BuildLanguage::CMake &&
           llvm::none_of(All, [&](const PlacedWord &One) {
             const StringRef Text = One.Word->Text;
             const StringRef Stem =
                 llvm::sys::path::filename(Text).split('.').first;
             if (Text.starts_with("-"))
               return Text.starts_with("-l") &&
                      Files.mentions(("lib" + Text.substr(2) + ".a").str());
             return Text.ends_with(".a") || Text.contains(".cu") ||
                    (Text.contains(".o") &&
                     (Stem.find_first_of("$%*") != StringRef::npos ||
                      llvm::any_of(Jobs, [&](const Job *Work) {
                        return Work->Kind == SourceKind::Cuda &&
                               llvm::sys::path::stem(Work->File) == Stem;
                      })));
           });
  }

  void examine(const BuildStatement &Link) {
    const std::vector<PlacedWord> Words = Files.expand(Link, Link.Words);
    if (llvm::any_of(Words, [](const PlacedWord &One) {
          return One.Word->Text.contains("stdc++") ||
                 One.Word->Text == "-lc++" || One.Word->Text == "-c";
        }))
      return;
    const bool IsForToolkit = Files.ToolkitVersion >= 13000;
    if (llvm::none_of(jobsNear(*Link.File, Jobs),
                      [&](const Job *Work) {
                        return mayLinkCuda(*Work) &&
                               (IsForToolkit || usesRuntime(*Work, Whole));
                      }) ||
        linksOnlyC(Link, Words))
      return;
    for (const auto &[In, Word] : Words)
      if (isCudaRuntime(Word->Text) && Reported.insert(Word).second)
        offer(Into.emplace_back(MissingCxxLibrary,
                                In->File->place(Word->Offset),
                                IsForToolkit ? "CUDA 13" : "cufetch"),
              {{In->File->place(Word->end()), 0, " -lstdc++"}}, *In->File);
  }

  Project &Whole;
  const Build &Files;
  const ArrayRef<const Job *> Jobs;
  std::vector<Finding> &Into;
  std::set<const BuildWord *> Reported;
};

} // namespace

void findFaultyLinks(Project &Whole, ArrayRef<const Job *> Jobs,
                     std::vector<Finding> &Into) {
  findRemovedLibraries(Whole.build(), Into);
  CLinkFinder(Whole, Jobs, Into).run();
}

} // namespace clang::tidy::cuda::flags
