#include "tool/build/CompilerCall.h"
#include "checks/base/cuda/CompilerCommand.h"
#include "checks/base/source/Paths.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {

namespace path = llvm::sys::path;

static std::vector<std::string>
withResponseFiles(const std::vector<std::string> &Arguments, StringRef Folder) {
  SmallVector<const char *> Words;
  for (const std::string &One : Arguments)
    Words.push_back(One.c_str());
  llvm::BumpPtrAllocator Memory;
  llvm::cl::ExpansionContext Expander(Memory, llvm::cl::TokenizeGNUCommandLine);
  // The compiler will complain of one that cannot be read.
  llvm::consumeError(Expander.setCurrentDir(Folder).expandResponseFiles(Words));
  return {Words.begin(), Words.end()};
}

static void readFiles(CompilerCall &Call) {
  std::vector<std::string> Folders, Libraries;
  for (ArrayRef<std::string> Rest = ArrayRef(Call.Arguments).drop_front();
       !Rest.empty();) {
    StringRef Word = Rest.consume_front();
    const auto Value = [&] {
      return realPath(Word.empty() && !Rest.empty()
                          ? StringRef(Rest.consume_front())
                          : Word.drop_front(Word.starts_with("=")),
                      Call.Folder);
    };
    if (Word.consume_front("--output-file") || Word == "-o" ||
        (!Call.isNvcc() && Word.starts_with("-o"))) {
      Word.consume_front("-o");
      Call.Outputs = {Value()};
    } else if (Word.consume_front("-MF") ||
               Word.consume_front("--dependency-output")) {
      Call.DependencyFile = Value();
    } else if (Word.consume_front("-L")) {
      Folders.push_back(Value());
    } else if (Word.consume_front("-l")) {
      Libraries.push_back(("/lib" + Word + ".a").str());
    } else if (llvm::is_contained({"-include", "-MT", "-MQ", "-ccbin"}, Word)) {
      Rest = Rest.drop_front(!Rest.empty());
    } else if (const std::string File = realPath(Word, Call.Folder);
               !Word.starts_with("-") && llvm::sys::fs::is_regular_file(File)) {
      (isSource(File) ? Call.Sources : Call.Objects).push_back(File);
    }
  }
  for (const std::string &Folder : Folders)
    for (const std::string &Name : Libraries)
      if (llvm::sys::fs::exists(Folder + Name))
        Call.Objects.push_back(realPath(Folder + Name));
}

std::optional<CompilerCall>
CompilerCall::read(const std::string &Program,
                   std::vector<std::string> Arguments,
                   const std::string &Folder) {
  if (Arguments.empty())
    return std::nullopt;
  // These have another machine or a server run the compiler.
  if (llvm::is_contained({"sccache", "distcc", "icecc"},
                         path::filename(Program)))
    Arguments.erase(Arguments.begin());
  else
    Arguments.front() = Program;
  if (Arguments.empty() || !languageOfCompiler(Arguments.front()) ||
      path::filename(realPath(Program)) == "ccache")
    return std::nullopt;

  CompilerCall Call{withResponseFiles(Arguments, Folder), Folder};
  if (Call.has({"-E", "-M", "-MM", "--preprocess", "--generate-dependencies"}))
    Call.Stage = Preprocesses;
  else if (Call.has({"-c", "--compile", "-dc", "--device-c", "-dw", "-S",
                     "-ptx", "--ptx", "-cubin", "--cubin", "-fatbin",
                     "--fatbin", "-cuda", "--cuda", "-fsyntax-only"}))
    Call.Stage = Compiles;
  readFiles(Call);
  if (Call.Stage == Preprocesses && !Call.has({"-E"}) && !Call.Outputs.empty())
    Call.DependencyFile = std::exchange(Call.Outputs, {}).front();
  if (!Call.Outputs.empty() || Call.Stage == Preprocesses)
    return Call;
  if (Call.Stage == Links)
    Call.Outputs = {Folder + "/a.out"};
  const StringRef Extension = Call.has({"-ptx", "--ptx"})         ? ".ptx"
                              : Call.has({"-cubin", "--cubin"})   ? ".cubin"
                              : Call.has({"-fatbin", "--fatbin"}) ? ".fatbin"
                                                                  : ".o";
  for (const std::string &Source : Call.Sources)
    if (Call.Stage == Compiles)
      Call.Outputs.push_back(
          (Folder + "/" + path::stem(Source) + Extension).str());
  return Call;
}

void CompilerCall::readEnvironment(ArrayRef<std::string> Variables) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  for (const StringRef Variable : Variables) {
    const auto [Name, Value] = Variable.split('=');
    if (isNvcc() &&
        (Name == "NVCC_PREPEND_FLAGS" || Name == "NVCC_APPEND_FLAGS")) {
      SmallVector<const char *> Flags;
      llvm::cl::TokenizeGNUCommandLine(Value, Saver, Flags);
      Arguments.insert(Name.contains("APPEND") ? Arguments.end()
                                               : Arguments.begin() + 1,
                       Flags.begin(), Flags.end());
    } else if (Name == "CPATH" ||
               Name ==
                   (isCCompiler() ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH")) {
      for (const StringRef Path : llvm::split(Value, ':'))
        if (!Path.empty())
          Arguments.insert(Arguments.end(),
                           {Name == "CPATH" ? "-I" : "-isystem", Path.str()});
    }
  }
}

bool CompilerCall::has(ArrayRef<StringRef> Flags) const {
  return llvm::any_of(Arguments, [&](StringRef Word) {
    return llvm::is_contained(Flags, Word);
  });
}

bool CompilerCall::isNvcc() const {
  return languageOfCompiler(Arguments.front()) == SourceKind::Cuda;
}

bool CompilerCall::isCCompiler() const {
  return languageOfCompiler(Arguments.front()) == SourceKind::C;
}

bool CompilerCall::isProbe() const {
  const auto IsScratch = [](StringRef Path) {
    return Path == "/dev/null" ||
           path::filename(Path).starts_with("conftest") ||
           llvm::any_of(ArrayRef<StringRef>{"/CMakeTmp", "/CMakeScratch",
                                            "/CompilerId", "/meson-private"},
                        [&](StringRef Part) { return Path.contains(Part); });
  };
  return (Sources.empty() && Objects.empty()) || IsScratch(Folder) ||
         llvm::any_of(Sources, IsScratch) || llvm::any_of(Outputs, IsScratch) ||
         has({"--run", "-run", "--dryrun", "-dryrun"});
}

} // namespace clang::tidy::cuda::tool
