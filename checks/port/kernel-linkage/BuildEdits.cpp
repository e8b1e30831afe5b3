#include "checks/port/kernel-linkage/BuildEdits.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::linkage {

namespace path = llvm::sys::path;

static Edit insertLines(const BuildFile &File, unsigned Offset,
                        StringRef Indent, ArrayRef<std::string> Lines) {
  std::string Text;
  if (Offset > File.lineStart(Offset))
    Text = File.lineEnding();
  for (const std::string &Line : Lines)
    Text += (Indent + Line + File.lineEnding()).str();
  return {File.place(Offset), 0, Text};
}

/// It lies above the source, is included from elsewhere, or names it.
static bool mayBuild(const BuildFile &File, StringRef Source) {
  return isWithin(Source, path::parent_path(File.Path)) ||
         StringRef(File.Path).ends_with(".cmake") ||
         File.Text.contains(relativePath(Source, path::parent_path(File.Path)));
}

static bool hasWord(const BuildStatement &One, StringRef Text) {
  return llvm::any_of(One.Words,
                      [&](const BuildWord &Word) { return Word.Text == Text; });
}

/// Whether this command of CMake's comes earlier in its file.
static bool follows(const BuildStatement &One, StringRef Command) {
  return llvm::any_of(One.File->Statements, [&](const BuildStatement &Other) {
    return Other.Begin < One.Begin && Other.Name.equals_insensitive(Command);
  });
}

/// FindCUDA reads its flags when a target is added, and a folder inherits them.
static const BuildStatement *firstUseOfFindCuda(const BuildStatement &Found) {
  const BuildStatement *Last = &Found;
  for (const BuildStatement &One : Found.File->Statements)
    if (One.Name == "CUDA_NVCC_FLAGS" &&
        One.Kind == BuildStatement::Assignment && One.Begin > Last->Begin)
      Last = &One;
  for (const BuildStatement &One : Found.File->Statements)
    if (One.Begin > Last->Begin && One.Kind == BuildStatement::Command &&
        (One.Name.starts_with_insensitive("cuda_add_") ||
         One.Name.starts_with_insensitive("cuda_compile") ||
         One.Name.equals_insensitive("add_subdirectory")))
      return &One;
  return nullptr;
}

static std::vector<Edit> turnOffInCMake(const std::string &Flag,
                                        StringRef Source, const Build &Files) {
  // The topmost file that brings CUDA in is in effect for all below it.
  const auto Rank = [](const BuildStatement *One) {
    return std::pair(One->Name.equals_insensitive("find_package"),
                     One->File->Path.size());
  };
  const BuildStatement *Best = nullptr;
  for (const BuildStatement *One : Files.statements())
    if (llvm::is_contained({"project", "enable_language", "find_package"},
                           One->Name.lower()) &&
        hasWord(*One, "CUDA") && !One->IsNested &&
        !follows(*One, "add_subdirectory") && mayBuild(*One->File, Source) &&
        (!Best || Rank(One) < Rank(Best)))
      Best = One;
  if (!Best)
    return {};
  const BuildFile &File = *Best->File;
  if (!Best->Name.equals_insensitive("find_package"))
    return {insertLines(
        File, File.nextLine(Best->End - 1), File.indentation(Best->Begin),
        {"if(CMAKE_CUDA_COMPILER_ID STREQUAL \"NVIDIA\" AND "
         "CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)",
         // A project may overwrite the variable, but only that reaches the
         // targets that it has already.
         follows(*Best, "add_executable") || follows(*Best, "add_library")
             ? "  string(APPEND CMAKE_CUDA_FLAGS \" " + Flag + "\")"
             : "  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:" + Flag +
                   ">)",
         "endif()"})};
  const BuildStatement *Use = firstUseOfFindCuda(*Best);
  if (!Use || !encloses(Use->Branch, Best->Branch))
    return {};
  return {insertLines(
      File, File.lineStart(Use->Begin), File.indentation(Use->Begin),
      {"if(NOT CUDA_VERSION VERSION_LESS 12.8)",
       "  list(APPEND CUDA_NVCC_FLAGS " + Flag + ")", "endif()"})};
}

/// The word that names nvcc.
static const BuildWord *compilerOf(const BuildStatement &Command,
                                   const Build &Files) {
  BuildStatement Start = Command;
  for (const BuildWord &Word : Command.Words)
    if (Start.Words = {Word}; Files.runsNvcc(Start))
      return &Word;
  return nullptr;
}

/// Whether the command may compile the source: it names it, or a pattern.
static bool mayCompile(const BuildStatement &Command, StringRef Source,
                       const Build &Files) {
  std::vector<PlacedWord> Words = Files.expand(Command, Command.Words);
  if (Command.OfRule && Command.OfRule->Name.starts_with(".cu."))
    return true;
  if (Command.OfRule)
    llvm::append_range(Words,
                       Files.expand(*Command.OfRule, Command.OfRule->Words));
  return llvm::any_of(Words, [&](const PlacedWord &One) {
    const StringRef Name = path::filename(One.Word->Text);
    return Name == path::filename(Source) ||
           (Name.ends_with(".cu") &&
            Name.find_first_of("%*$") != StringRef::npos);
  });
}

static bool hasOption(const BuildStatement &Command, StringRef Option,
                      const Build &Files) {
  return llvm::any_of(
      Files.expand(Command, Command.Words),
      [&](const PlacedWord &One) { return One.Word->Text.contains(Option); });
}

/// It is for one target, and only others are seen to have the source.
static bool isForOtherTarget(const BuildStatement &One, StringRef Source,
                             const Build &Files) {
  std::set<StringRef> Targets;
  if (One.Name.equals_insensitive("target_compile_options"))
    for (const BuildStatement *Other : Files.statements())
      if ((Other->Name.ends_with_insensitive("add_executable") ||
           Other->Name.ends_with_insensitive("add_library")) &&
          namesSource(Files.expand(*Other, Other->Words), Source))
        Targets.insert(Other->Words[0].Text);
  return !Targets.empty() && !Targets.count(One.Words[0].Text);
}

static bool isTurnedOffInCMake(const Build &Files, StringRef Option,
                               StringRef Source) {
  return llvm::any_of(Files.statements(), [&](const BuildStatement *One) {
    return One->File->Language == BuildLanguage::CMake &&
           mayBuild(*One->File, Source) &&
           llvm::any_of(One->Words,
                        [&](const BuildWord &Word) {
                          return Word.Text.contains(Option);
                        }) &&
           !isForOtherTarget(*One, Source, Files);
  });
}

bool isTurnedOffIn(const Build &Files, StringRef Option, StringRef Source) {
  bool IsOff = isTurnedOffInCMake(Files, Option, Source);
  for (const BuildStatement *One : Files.statements())
    if (Files.runsNvcc(*One) && mayCompile(*One, Source, Files)) {
      if (!hasOption(*One, Option, Files))
        return false;
      IsOff = true;
    }
  return IsOff;
}

std::vector<Edit> turnOff(StringRef Option, StringRef Source,
                          const Build &Files) {
  const std::string Flag = (Option + "=false").str();
  std::vector<Edit> Edits;
  if (!isTurnedOffInCMake(Files, Option, Source))
    Edits = turnOffInCMake(Flag, Source, Files);
  std::string Variable = "NVCC" + Option.upper();
  llvm::replace(Variable, '-', '_');
  std::set<const BuildFile *> Defined;
  for (const BuildStatement *One : Files.statements()) {
    if (!Files.runsNvcc(*One) || !mayCompile(*One, Source, Files) ||
        hasOption(*One, Option, Files))
      continue;
    const BuildWord *Compiler = compilerOf(*One, Files);
    if (!Compiler || Compiler->IsVariableName)
      return {};
    const BuildFile &File = *One->File;
    const unsigned Quoted = File.Text.substr(Compiler->end()).starts_with("\"");
    const std::string Probe =
        (File.Text.slice(Compiler->Offset - Quoted, Compiler->end() + Quoted) +
         " --help | grep -e " + Option + " >/dev/null && echo " + Flag)
            .str();
    const Place After = File.place(Compiler->end() + Quoted);
    if (!One->OfRule) {
      Edits.push_back({After, 0, " $(" + Probe + ")"});
    } else if (One->OfRule->Branch || StringRef(File.Path).ends_with(".am")) {
      // A definition might be left out there, or be no portable Make.
      Edits.push_back({After, 0, " $$(" + Probe + ")"});
    } else {
      Edits.push_back({After, 0, " $(" + Variable + ")"});
      // One place for all sources, so that their fixes share the line.
      const BuildStatement &First =
          *llvm::find_if(File.Statements, [&](const BuildStatement &Other) {
            return Other.OfRule && !Other.OfRule->Branch &&
                   Files.runsNvcc(Other);
          });
      if (Defined.insert(&File).second && !File.Text.contains(Variable))
        Edits.push_back(insertLines(
            File, File.lineStart(First.OfRule->Begin), "",
            {(Twine(Variable) + " = $(shell " + Probe + ")").str()}));
    }
  }
  return Edits;
}

} // namespace clang::tidy::cuda::linkage
