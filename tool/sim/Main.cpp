// cufetch-sim compiles both sides of a CUDA file with clang, as for a GPU, and
// then moves the device side to the CPU.

#include "tool/sim/DeviceLowering.h"
#include "tool/sim/Frontend.h"
#include "tool/sim/Installation.h"
#include "tool/sim/Registration.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include <list>

using namespace llvm;

namespace clang::tidy::cuda::sim {
namespace {

Arguments operator+(Arguments Left, const Arguments &Right) {
  append_range(Left, Right);
  return Left;
}

enum class Language { Cuda, Cxx, C, Binary, Unknown };

class Build {
public:
  Build(const Options &Opts, const Installation &Files)
      : Opts(Opts), Files(Files) {}

  Error run() {
    if (Error Problem = checkInputs())
      return Problem;
    Arguments Objects;
    for (const std::string &Input : Opts.Inputs) {
      if (languageOf(Input) == Language::Binary) {
        Objects.push_back(Input);
        continue;
      }
      Expected<std::string> Object =
          Opts.CompileOnly ? outputFor(Input) : temporaryFile("o");
      if (!Object)
        return Object.takeError();
      if (Error Problem = languageOf(Input) == Language::Cuda
                              ? compileCuda(Input, *Object)
                              : compileHostOnly(Input, *Object))
        return Problem;
      Objects.push_back(*Object);
    }
    return Opts.CompileOnly ? Error::success() : link(Objects);
  }

private:
  Language languageOf(StringRef Input) const {
    const StringRef Extension = sys::path::extension(Input);
    if (is_contained({".o", ".a", ".so"}, Extension))
      return Language::Binary;
    if (Extension == ".cu" || Opts.AllInputsAreCuda)
      return Language::Cuda;
    if (is_contained({".cpp", ".cc", ".cxx"}, Extension))
      return Language::Cxx;
    return Extension == ".c" ? Language::C : Language::Unknown;
  }

  Error checkInputs() const {
    if (Opts.Inputs.empty())
      return createStringError("no input files; try --help");
    if (Opts.CompileOnly && !Opts.Output.empty() && Opts.Inputs.size() > 1)
      return createStringError("-c with -o takes one input file");
    for (const std::string &Input : Opts.Inputs) {
      if (!sys::fs::is_regular_file(Input))
        return createStringError(Input + ": no such file");
      if (languageOf(Input) == Language::Unknown)
        return createStringError(Input + ": unknown kind of file; try -x cu");
      if (sys::fs::equivalent(Input, outputFor(Input)))
        return createStringError(Input + ": the output would overwrite it");
    }
    return Error::success();
  }

  std::string outputFor(StringRef Input) const {
    if (!Opts.Output.empty())
      return Opts.Output;
    return Opts.CompileOnly ? (sys::path::stem(Input) + ".o").str() : "a.out";
  }

  Expected<std::string> temporaryFile(StringRef Extension) {
    SmallString<128> Path;
    if (const std::error_code Code =
            sys::fs::createTemporaryFile("cufetch-sim", Extension, Path))
      return createStringError("cannot make a temporary file: " +
                               Code.message());
    sys::RemoveFileOnSignal(Path);
    Temporaries.emplace_back(Path);
    return std::string(Path);
  }

  Arguments hostFlags() const {
    return Arguments{"-fPIC", Opts.HasDebugInfo ? "-g" : "-g0"} +
           Opts.CodeGeneration + Opts.Host;
  }

  // Warnings are for the real compiler to give. The toolkit stays a system
  // folder, behind the overlay, even if the user names it with -I.
  Arguments sourceFlags(StringRef Input) const {
    Arguments Flags =
        Arguments{"-w", "-isystem", Files.Overlay} + Opts.Preprocessor;
    // Searched that early, /usr/include would break the C++ library's headers.
    for (const std::string &Folder :
         {Files.RuntimeHeaders, Files.Toolkit + "/include/cccl",
          Files.Toolkit + "/include"})
      if (Folder != "/usr/include")
        append_range(Flags, Arguments{"-isystem", Folder});
    // Errors in clang, and at most warnings in nvcc.
    append_range(Flags,
                 Arguments{"-Wno-register", "-Wno-c++11-narrowing",
                           "-Wno-dynamic-exception-spec",
                           "-Wno-reserved-user-defined-literal",
                           "-Wno-missing-template-arg-list-after-template-kw"});
    if (!Opts.DependencyFile.empty())
      append_range(Flags, Arguments{"-MD", "-MF", Opts.DependencyFile, "-MQ",
                                    outputFor(Input)});
    return languageOf(Input) == Language::C ? Flags : Flags + Opts.Standard;
  }

  Arguments cudaCommand(const std::string &Input) const {
    // Both sides must agree on the name that keeps static symbols apart.
    SmallString<128> Path;
    if (sys::fs::real_path(Input, Path))
      Path = Input;
    Arguments Command = {Files.Clang,
                         "--cuda-path=" + Files.Toolkit,
                         "--cuda-gpu-arch=" + Opts.Architecture,
                         "--no-offload-new-driver",
                         "-nocudalib",
                         "-Xclang",
                         "-target-sdk-version=12.0",
                         "-cuid=" + std::to_string(MD5Hash(Path)),
                         "-S",
                         "-emit-llvm",
                         "-x",
                         "cuda",
                         Input};
    if (Opts.IsRelocatable)
      append_range(Command, Arguments{"-fgpu-rdc", "-D__CUDACC_RDC__"});
    if (!Opts.CompileOnly)
      Command.push_back("-DCUFETCH_SIM_TOOLKIT=" +
                        std::to_string(Files.ToolkitMajor));
    return Command + sourceFlags(Input);
  }

  Arguments deviceFlags() const {
    Arguments Flags = {
        "--cuda-device-only", "-fno-builtin-printf", "-fno-strict-aliasing",
        Opts.FusesMultiplyAdd ? "-ffp-contract=on" : "-ffp-contract=off"};
    copy_if(Opts.CodeGeneration, std::back_inserter(Flags),
            [](StringRef Flag) { return Flag.starts_with("-O"); });
    if (Opts.HasDebugInfo)
      append_range(Flags,
                   Arguments{"-Xclang", "-debug-info-kind=line-tables-only"});
    return Flags;
  }

  Error compileCuda(const std::string &Input, const std::string &Object) {
    const Arguments Command = cudaCommand(Input);
    LLVMContext Context;
    // Clang registers kernels only if it has a GPU binary to embed.
    const std::unique_ptr<Module> Host = compileToIr(
        Command + hostFlags() +
            Arguments{"--cuda-host-only", "-ffp-contract=off", "-Xclang",
                      "-fcuda-include-gpubinary", "-Xclang", "/dev/null"},
        Context);
    std::unique_ptr<Module> Device =
        Host ? compileToIr(Command + deviceFlags(), Context) : nullptr;
    if (!Device)
      return createStringError(Input + " does not compile");

    Expected<DeviceSymbols> Symbols =
        lowerDeviceCode(*Device, *Host, Opts.IsRelocatable);
    if (!Symbols)
      return createStringError(Input + ": " + toString(Symbols.takeError()));
    if (Error Problem = joinSides(*Host, std::move(Device), *Symbols))
      return Problem;

    Expected<std::string> Bitcode = temporaryFile("bc");
    if (!Bitcode)
      return Bitcode.takeError();
    if (Error Problem = writeToOutput(*Bitcode, [&](raw_ostream &Stream) {
          WriteBitcodeToFile(*Host, Stream);
          return Error::success();
        }))
      return Problem;
    return runClang(hostFlags() + Arguments{"-w", "-c", *Bitcode, "-o", Object},
                    Input + " does not compile");
  }

  Error compileHostOnly(const std::string &Input, const std::string &Object) {
    const char *Kind = languageOf(Input) == Language::C ? "c" : "c++";
    return runClang(hostFlags() + sourceFlags(Input) +
                        Arguments{"-c", "-x", Kind, Input, "-o", Object},
                    Input + " does not compile");
  }

  Error link(const Arguments &Objects) {
    return runClang(
        hostFlags() + Objects + Opts.Linker +
            Arguments{"-w", Files.Library, "-pthread", "-o", outputFor("")},
        "linking failed; a missing CUDA or cufetchSimMath_ "
        "function is one that the simulator does not model");
  }

  Error runClang(const Arguments &Flags, const Twine &Failure) const {
    std::vector<StringRef> Command = {Files.Clang};
    append_range(Command, Flags);
    return sys::ExecuteAndWait(Files.Clang, Command) == 0
               ? Error::success()
               : createStringError(Failure);
  }

  const Options &Opts;
  const Installation &Files;
  std::list<FileRemover> Temporaries;
};

Error run(ArrayRef<const char *> Words) {
  Expected<Options> Opts = parseOptions(Words.drop_front());
  if (!Opts)
    return Opts.takeError();
  if (Opts->WantsHelp) {
    outs() << Usage;
    return Error::success();
  }
  Expected<Installation> Files = findInstallation(Words.front(), *Opts);
  return Files ? Build(*Opts, *Files).run() : Files.takeError();
}

} // namespace
} // namespace clang::tidy::cuda::sim

int main(int Count, const char **Words) {
  const InitLLVM Init(Count, Words);
  InitializeAllTargets();
  InitializeAllTargetMCs();
  if (Error Problem = clang::tidy::cuda::sim::run(ArrayRef(Words, Count))) {
    errs() << "cufetch-sim: error: " << toString(std::move(Problem)) << "\n";
    return 1;
  }
  return 0;
}
