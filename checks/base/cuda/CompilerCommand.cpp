#include "checks/base/cuda/CompilerCommand.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

namespace clang::tidy::cuda {
namespace {

constexpr unsigned MaxResponseFiles = 256;

/// nvcc splits values at commas; a host compiler does not.
enum class Dialect { Nvcc, Host, Either };

/// Their value is another tool's flag, or something else of no interest.
constexpr StringRef IgnoredWithValue[] = {"-o",
                                          "-MF",
                                          "-MT",
                                          "-MQ",
                                          "-Xptxas",
                                          "-Xlinker",
                                          "-Xcudafe",
                                          "-Xnvlink",
                                          "-Xfatbin",
                                          "-Xarchive",
                                          "-Xassembler",
                                          "-Xcuda-ptxas",
                                          "-include-pch",
                                          "-ccbin",
                                          "--compiler-bindir",
                                          "-mllvm",
                                          "--ptxas-options",
                                          "--linker-options",
                                          "--nvlink-options",
                                          "--archive-options"};

/// They change what parses, and clang knows them.
constexpr StringRef KeptPrefixes[] = {"-fms-",
                                      "-fdelayed-template-parsing",
                                      "-funsigned-char",
                                      "-fsigned-char",
                                      "-fno-exceptions",
                                      "-fno-rtti",
                                      "-fno-operator-names",
                                      "-fgpu-rdc",
                                      "-fbracket-depth=",
                                      "-ftemplate-depth=",
                                      "-fconstexpr-depth=",
                                      "-msse",
                                      "-mssse",
                                      "-mavx",
                                      "-mfma",
                                      "-mf16c",
                                      "-mbmi",
                                      "-mpopcnt",
                                      "-march=",
                                      "-pthread",
                                      "-nostdinc",
                                      "-stdlib=",
                                      "--gcc-toolchain=",
                                      "--gcc-install-dir=",
                                      "--target="};

constexpr std::pair<StringRef, StringRef> Translations[] = {
    {"dc", "-fgpu-rdc"},
    {"ewp", "-D__CUDACC_EWP__"},
    {"extensible-whole-program", "-D__CUDACC_EWP__"},
    {"device-c", "-fgpu-rdc"},
    {"fopenmp", "-D_OPENMP=201511"},
    {"G", "-D__CUDACC_DEBUG__"},
    {"device-debug", "-D__CUDACC_DEBUG__"},
    {"expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"}};

constexpr std::pair<StringRef, SourceKind> Languages[] = {
    {"cu", SourceKind::Cuda}, {"cuda", SourceKind::Cuda},
    {"c++", SourceKind::Cxx}, {"c++-header", SourceKind::Cxx},
    {"c", SourceKind::C},     {"c-header", SourceKind::C}};

/// The phases at which nvcc stops. A command with none links.
constexpr std::pair<StringRef, Product> Phases[] = {
    {"ptx", Product::Module},     {"cubin", Product::Module},
    {"fatbin", Product::Module},  {"c", Product::Linked},
    {"compile", Product::Linked}, {"dc", Product::Linked},
    {"device-c", Product::Linked}};

/// Commas in quotes, and those after a backslash, do not split.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool IsQuoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    IsQuoted ^= List[I] == '"';
    if (List.substr(I).starts_with("\\,"))
      Items.back() += List[++I];
    else if (List[I] == ',' && !IsQuoted)
      Items.emplace_back();
    else
      Items.back() += List[I];
  }
  llvm::erase(Items, "");
  return Items;
}

std::vector<std::string> splitWords(StringRef Text) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// Steps through one list of arguments.
class ArgumentQueue {
public:
  explicit ArgumentQueue(ArrayRef<std::string> Arguments) : Rest(Arguments) {}

  bool atEnd() const { return Rest.empty(); }
  StringRef peek() const { return Rest.front(); }
  StringRef take() {
    return Rest.empty() ? StringRef() : StringRef(Rest.consume_front());
  }

  /// Takes `name value` or `name=value`, with one dash or two; also
  /// `-nameVALUE` for `Joined`.
  bool option(ArrayRef<StringRef> Names, StringRef &Value,
              StringRef Joined = {}) {
    for (const StringRef Name : Names) {
      StringRef Argument = peek();
      if (!Argument.consume_front("-"))
        return false;
      Argument.consume_front("-");
      if (!Argument.consume_front(Name) ||
          (!Argument.empty() && Argument[0] != '='))
        continue;
      take();
      Value = Argument.empty() ? take() : Argument.drop_front();
      return true;
    }
    if (Joined.empty() || !peek().starts_with(Joined))
      return false;
    Value = take().substr(Joined.size());
    return true;
  }

private:
  ArrayRef<std::string> Rest;
};

class FlagReader {
public:
  FlagReader(StringRef Folder, CompilerCommand &Into)
      : Folder(Folder), Into(Into) {}

  llvm::Error read(ArrayRef<std::string> Arguments, Dialect Spoken) {
    for (ArgumentQueue At(Arguments); !At.atEnd();) {
      StringRef Value;
      if (At.option({"optf", "options-file"}, Value)) {
        for (const std::string &File : paths(Value, Spoken))
          if (llvm::Error Failure = readResponseFile(File, Spoken))
            return Failure;
      } else if (At.peek().starts_with("@")) {
        if (llvm::Error Failure = readResponseFile(
                realPath(At.take().drop_front(), Folder), Spoken))
          return Failure;
      } else if (At.peek() == "-Xclang") {
        readFrontendFlags(At);
      } else if (At.option({"Xcompiler", "compiler-options"}, Value)) {
        if (llvm::Error Failure = read(hostFlags(Value), Dialect::Host))
          return Failure;
      } else if (!readPreprocessorFlag(At, Spoken) && !readTargetFlag(At)) {
        readSwitch(At);
      }
    }
    return llvm::Error::success();
  }

private:
  static std::vector<std::string> hostFlags(StringRef Value) {
    std::vector<std::string> Flags;
    for (const std::string &Item : splitList(Value))
      for (const std::string &Quoted : splitWords(Item))
        // CMake quotes several flags as one.
        if (StringRef(Quoted).contains(" -"))
          llvm::append_range(Flags, splitWords(Quoted));
        else
          Flags.push_back(Quoted);
    return Flags;
  }

  /// CMake forces a precompiled header's text in this way.
  void readFrontendFlags(ArgumentQueue &At) {
    std::vector<std::string> Flags;
    while (!At.atEnd() && At.peek() == "-Xclang") {
      At.take();
      Flags.push_back(At.take().str());
    }
    for (ArgumentQueue Inner(Flags); !Inner.atEnd();)
      if (!readPreprocessorFlag(Inner, Dialect::Host))
        Inner.take();
  }

  llvm::Error readResponseFile(const std::string &Path, Dialect Spoken) {
    if (++ResponseFiles > MaxResponseFiles)
      return llvm::createStringError(
          "'" + displayPath(Path) +
          "': response files include each other without end");
    llvm::Expected<StringRef> Text = Files.read(Path);
    return Text ? read(splitWords(*Text), Spoken) : Text.takeError();
  }

  std::vector<std::string> paths(StringRef Value, Dialect Spoken) const {
    std::vector<std::string> Items{Value.str()};
    if (Spoken != Dialect::Host &&
        !llvm::sys::fs::exists(realPath(Value, Folder)))
      Items = splitList(Value);
    for (std::string &Item : Items)
      Item = realPath(StringRef(Item).trim('"'), Folder);
    return Items;
  }

  bool readPreprocessorFlag(ArgumentQueue &At, Dialect Spoken) {
    StringRef Value;
    const auto AddFolders = [&](StringRef Flag) {
      for (std::string &Path : paths(Value, Spoken))
        Into.Folders.emplace_back(Flag.str(), std::move(Path));
    };
    const auto AddMacros = [&](StringRef Flag) {
      for (const std::string &Macro : Spoken == Dialect::Nvcc
                                          ? splitList(Value)
                                          : std::vector{Value.str()})
        // The targets give that list, also in a command that we have written.
        if (!Macro.empty() &&
            !StringRef(Macro).starts_with("__CUDA_ARCH_LIST__"))
          Into.Flags.push_back(Flag.str() + Macro);
    };

    if (At.option({"I", "include-path", "include-directory"}, Value, "-I"))
      AddFolders("-I");
    else if (At.option({"isystem", "system-include"}, Value, "-isystem"))
      AddFolders("-isystem");
    else if (At.option({"iquote"}, Value, "-iquote"))
      AddFolders("-iquote");
    else if (At.option({"idirafter"}, Value, "-idirafter"))
      AddFolders(Value.ends_with(GuessedMark) ? StringRef(GuessedFlag)
                                              : StringRef("-idirafter"));
    else if (At.option({"D", "define-macro"}, Value, "-D"))
      AddMacros("-D");
    else if (At.option({"U", "undefine-macro"}, Value, "-U"))
      AddMacros("-U");
    else if (At.option({"include", "pre-include"}, Value))
      // The name may be one to search for, so it stays as it is.
      for (const std::string &File : Spoken == Dialect::Nvcc
                                         ? splitList(Value)
                                         : std::vector{Value.str()})
        Into.Flags.insert(Into.Flags.end(), {"-include", File});
    else if (At.option({"sysroot"}, Value))
      Into.Flags.push_back("--sysroot=" + realPath(Value, Folder));
    else
      return false;
    return true;
  }

  /// Notes their numbers, too.
  std::set<DeviceTarget> readTargets(StringRef List) {
    std::set<DeviceTarget> Named;
    for (unsigned Number = 0; !(List = List.split('_').second).empty();)
      if (!List.consumeInteger(10, Number)) {
        Into.Architectures.insert(Number);
        const bool HasSuffix = List.starts_with("a") || List.starts_with("f");
        Named.insert({Number, HasSuffix ? List.front() : '\0'});
      }
    return Named;
  }

  bool readTargetFlag(ArgumentQueue &At) {
    StringRef Value;
    if (At.option({"std"}, Value)) {
      Into.Standard = Value.str();
    } else if (At.option({"x"}, Value, "-x")) {
      // Intel's compilers name a processor so, as in `-xcore-avx2`.
      for (const auto &[Name, Kind] : Languages)
        if (Value == Name)
          Into.Kind = Kind;
    } else if (At.option({"code", "gpu-code"}, Value)) {
      readTargets(Value);
    } else if (At.option({"gencode", "generate-code"}, Value)) {
      readTargets(Value);
      Into.Targets.merge(
          readTargets(Value.split("arch=").second.split(',').first));
    } else if (At.option({"arch", "gpu-architecture", "cuda-gpu-arch",
                          "offload-arch"},
                         Value)) {
      Into.Targets.merge(readTargets(Value));
      Into.HasAllTargets |= Value.starts_with("all");
    } else if (At.option({"rdc", "relocatable-device-code"}, Value)) {
      if (Value == "true")
        Into.Flags.emplace_back("-fgpu-rdc");
    } else if (const StringRef Name = At.peek().ltrim('-').split('=').first;
               At.option({"static-global-template-stub",
                          "device-entity-has-hidden-visibility"},
                         Value)) {
      if (Value == "false")
        Into.TurnedOff.insert(("-" + Name).str());
    } else if (At.option({"default-stream"}, Value)) {
      if (Value == "per-thread")
        Into.Flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    } else if (At.option({"cuda-path"}, Value)) {
      Into.CudaPath = realPath(Value, Folder);
    } else {
      return false;
    }
    return true;
  }

  void readSwitch(ArgumentQueue &At) {
    const StringRef Switch = At.take();
    if (llvm::is_contained(IgnoredWithValue, Switch))
      At.take();
    else if (llvm::any_of(KeptPrefixes, [&](StringRef Prefix) {
               return Switch.starts_with(Prefix);
             }))
      Into.Flags.push_back(Switch.str());
    for (const auto &[Name, Flag] : Translations)
      if (Switch.starts_with("-") && Switch.ltrim('-') == Name)
        Into.Flags.push_back(Flag.str());
    for (const auto &[Name, Output] : Phases)
      if (Switch.starts_with("-") && Switch.ltrim('-') == Name)
        Into.Output = std::max(Into.Output, Output);
  }

  StringRef Folder;
  CompilerCommand &Into;
  FileStore Files;
  unsigned ResponseFiles = 0;
};

bool isLauncher(StringRef Argument) {
  return llvm::is_contained({"ccache", "sccache", "distcc", "icecc",
                             "buildcache", "env", "time", "nice", "cmake", "-E",
                             "kokkos_launch_compiler"},
                            llvm::sys::path::stem(Argument)) ||
         (Argument.contains('=') && !Argument.starts_with("-") &&
          !Argument.starts_with("/"));
}

} // namespace

std::optional<SourceKind> languageOfCompiler(StringRef Program) {
  // As in `x86_64-linux-gnu-gcc-12`.
  StringRef Name = llvm::sys::path::filename(Program).rtrim("0123456789.-");
  Name = Name.substr(Name.rfind('-') + 1);
  if (Name == "nvcc")
    return SourceKind::Cuda;
  if (llvm::is_contained({"cc", "gcc", "clang", "icc", "icx", "nvc", "mpicc"},
                         Name))
    return SourceKind::C;
  if (llvm::is_contained({"c++", "g++", "clang++", "icpc", "icpx", "nvc++",
                          "mpicxx", "mpic++"},
                         Name))
    return SourceKind::Cxx;
  return std::nullopt;
}

bool CompilerCommand::isNvcc() const {
  return llvm::sys::path::filename(Compiler).contains("nvcc");
}

SourceKind CompilerCommand::kindOf(StringRef File, SourceKind Fallback) const {
  const FileRole Role = roleOf(File);
  return Kind.value_or(Role == FileRole::CudaSource  ? SourceKind::Cuda
                       : Role == FileRole::CxxSource ? SourceKind::Cxx
                       : Role == FileRole::CSource   ? SourceKind::C
                                                     : Fallback);
}

llvm::Error readCommand(ArrayRef<std::string> Arguments, StringRef Folder,
                        CompilerCommand &Into) {
  Arguments = Arguments.drop_while(isLauncher);
  if (Arguments.empty())
    return llvm::createStringError("its command names no compiler");
  Into.Compiler = Arguments.front();
  Into.Output = Product::Linked;
  // Kokkos's wrapper takes a host compiler's flags too, and has nvcc read every
  // source as CUDA.
  const bool IsWrapper =
      llvm::sys::path::filename(Into.Compiler) == "nvcc_wrapper";
  if (IsWrapper && !llvm::is_contained(Arguments, "--host-only"))
    Into.Kind = SourceKind::Cuda;
  return FlagReader(Folder, Into)
      .read(Arguments.drop_front(), IsWrapper       ? Dialect::Either
                                    : Into.isNvcc() ? Dialect::Nvcc
                                                    : Dialect::Host);
}

llvm::Error readNvccEnvironment(StringRef Folder, CompilerCommand &Into) {
  const auto Read = [&](StringRef Variable) {
    return FlagReader(Folder, Into)
        .read(splitWords(llvm::sys::Process::GetEnv(Variable).value_or("")),
              Dialect::Nvcc);
  };
  const CompilerCommand Own = Into;
  Into.Flags.clear();
  Into.Folders.clear();
  if (llvm::Error Failure = Read("NVCC_PREPEND_FLAGS"))
    return Failure;
  llvm::append_range(Into.Flags, Own.Flags);
  llvm::append_range(Into.Folders, Own.Folders);
  if (!Own.Standard.empty())
    Into.Standard = Own.Standard;
  return Read("NVCC_APPEND_FLAGS");
}

llvm::Error readFlags(ArrayRef<std::string> Flags, StringRef Folder,
                      CompilerCommand &Into) {
  return FlagReader(Folder, Into).read(Flags, Dialect::Either);
}

} // namespace clang::tidy::cuda
