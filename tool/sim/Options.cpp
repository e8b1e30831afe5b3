#include "tool/sim/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

using llvm::StringRef;

namespace clang::tidy::cuda::sim {

const char Usage[] = R"(usage: cufetch-sim [options] FILE...

Builds CUDA sources into a program that runs on the CPU, with simulated
textures. A FILE is a .cu, .cpp or .c file, an object or a library.

  -o FILE             the output (a.out)
  -c                  compile, and do not link
  -I, -isystem, -D, -U, -include, -std, -O, -g, -l, -L, -x cu, -Xcompiler
                      as for nvcc
  -rdc=true, -dc      link device code across files
  -fmad=false         do not fuse multiplications with additions
  -arch=sm_NN         the value of __CUDA_ARCH__ (sm_80)
  -fsanitize=LIST     address, undefined or thread
  -MF FILE            write make dependencies
  --cuda-path=DIR     the toolkit whose headers to use

nvcc's options that only concern a GPU, such as -gencode, are ignored.
When the program runs:

  CUFETCH_SIM_DEVICES   the number of devices (2)
  CUFETCH_SIM_DRIVER    the driver's version (13000)
  CUFETCH_SIM_ZEROS     1 lets mistaken fetches read zeros, as on a GPU (0)
)";

namespace {

using Names = std::initializer_list<StringRef>;

class Parser {
public:
  explicit Parser(llvm::ArrayRef<const char *> Words) : Words(Words) {}

  llvm::Expected<Options> parse() {
    while (!Words.empty() && Problem.empty()) {
      Word = Words.consume_front();
      if (!Word.starts_with("-"))
        Result.Inputs.push_back(Word.str());
      else if (!parseSwitch() && !parseSetting() && !parseList())
        Problem = "unknown option '" + Word.str() + "'; try --help";
    }
    if (!Problem.empty())
      return llvm::createStringError(Problem);
    return Result;
  }

private:
  bool is(Names Spellings) const { return llvm::is_contained(Spellings, Word); }

  /// Takes `NAME VALUE` and `NAME=VALUE`, and `-NVALUE` for a single letter.
  std::optional<StringRef> value(Names Spellings) {
    for (const StringRef Name : Spellings) {
      StringRef Rest = Word;
      if (!Rest.consume_front(Name))
        continue;
      if (Rest.empty() && Words.empty()) {
        Problem = "'" + Word.str() + "' needs a value";
        return Rest;
      }
      if (Rest.empty())
        return Words.consume_front();
      if (Rest.consume_front("=") || Name.size() == 2)
        return Rest;
    }
    return std::nullopt;
  }

  bool parseSwitch() {
    if (is({"-h", "--help"})) {
      Result.WantsHelp = true;
    } else if (is({"-c", "--compile", "-dc", "--device-c"})) {
      Result.CompileOnly = true;
      Result.IsRelocatable |= is({"-dc", "--device-c"});
    } else if (is({"-g", "--debug", "-G", "--device-debug", "-lineinfo"})) {
      Result.HasDebugInfo = true;
    } else if (Word.starts_with("-fsanitize") ||
               Word.starts_with("-fno-sanitize") ||
               is({"-O0", "-O1", "-O2", "-O3", "-Os", "-Og"})) {
      Result.CodeGeneration.push_back(Word.str());
    } else {
      return Word.starts_with("--expt-") || Word.starts_with("-Wno-") ||
             is({"-w", "-m64", "-MD", "-pthread", "-use_fast_math",
                 "--use_fast_math", "-extended-lambda", "--extended-lambda",
                 "-lcuda", "-lcudart", "-lcudart_static"});
    }
    return true;
  }

  bool readBoolean(StringRef Text) {
    if (Text != "true" && Text != "false")
      Problem = "'" + Word.str() + "' takes true or false";
    return Text == "true";
  }

  bool parseSetting() {
    if (const auto Value = value({"-o", "--output-file"})) {
      Result.Output = *Value;
    } else if (const auto Value = value({"-MF"})) {
      Result.DependencyFile = *Value;
    } else if (const auto Value = value({"--cuda-path"})) {
      Result.CudaPath = *Value;
    } else if (const auto Value = value({"-std", "--std"})) {
      // nvcc's host compilers keep their extensions.
      StringRef Year = *Value;
      Result.Standard = {"-std=" + (Year.consume_front("c++")
                                        ? "gnu++" + Year.str()
                                        : Year.str())};
    } else if (auto Value = value({"-arch", "--gpu-architecture"})) {
      if (Value->consume_front("sm_") || Value->consume_front("compute_"))
        Result.Architecture = "sm_" + Value->str();
    } else if (const auto Value =
                   value({"-rdc", "--relocatable-device-code"})) {
      Result.IsRelocatable = readBoolean(*Value);
    } else if (const auto Value = value({"-fmad", "--fmad"})) {
      Result.FusesMultiplyAdd = readBoolean(*Value);
    } else if (const auto Value = value({"-x", "--x"})) {
      Result.AllInputsAreCuda = true;
      if (*Value != "cu")
        Problem = "-x takes only 'cu'";
    } else {
      return value({"-gencode", "--generate-code", "-code", "-ccbin", "-Xptxas",
                    "-Xcudafe", "-maxrregcount", "--maxrregcount", "-cudart",
                    "--cudart", "-Werror", "--Werror"})
          .has_value();
    }
    return true;
  }

  /// Appends each item of a comma-separated value, after `Flag` if there is
  /// one.
  bool takeList(Names Spellings, Arguments &List, StringRef Flag) {
    const std::optional<StringRef> Value = value(Spellings);
    if (!Value)
      return false;
    for (const StringRef Item : llvm::split(*Value, ',')) {
      if (Flag.empty())
        addHostFlag(Item);
      else
        List.insert(List.end(), {Flag.str(), Item.str()});
    }
    return true;
  }

  void addHostFlag(StringRef Flag) {
    (Flag.contains("sanitize") ? Result.CodeGeneration : Result.Host)
        .push_back(Flag.str());
  }

  bool parseList() {
    Arguments &Preprocessor = Result.Preprocessor;
    return takeList({"-I", "--include-path"}, Preprocessor, "-I") ||
           takeList({"-isystem", "--system-include"}, Preprocessor,
                    "-isystem") ||
           takeList({"-include", "--pre-include"}, Preprocessor, "-include") ||
           takeMacro({"-D", "--define-macro"}, "-D") ||
           takeMacro({"-U", "--undefine-macro"}, "-U") ||
           takeList({"-L", "--library-path"}, Result.Linker, "-L") ||
           takeList({"-l", "--library"}, Result.Linker, "-l") ||
           takeList({"-Xlinker"}, Result.Linker, "-Xlinker") ||
           takeList({"-Xcompiler", "--compiler-options"}, Result.Host, "");
  }

  /// A macro's value may hold commas.
  bool takeMacro(Names Spellings, StringRef Flag) {
    const std::optional<StringRef> Value = value(Spellings);
    if (Value)
      Result.Preprocessor.push_back((Flag + *Value).str());
    return Value.has_value();
  }

  llvm::ArrayRef<const char *> Words;
  StringRef Word;
  std::string Problem;
  Options Result;
};

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Words) {
  return Parser(Words).parse();
}

} // namespace clang::tidy::cuda::sim
