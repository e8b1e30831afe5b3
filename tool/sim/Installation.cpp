#include "tool/sim/Installation.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace clang::tidy::cuda::sim {
namespace {

/// The first of `Candidates` that has `Part`, or else an empty string.
std::string firstWith(llvm::StringRef Part, const Arguments &Candidates) {
  for (const std::string &Candidate : Candidates)
    if (!Candidate.empty() && llvm::sys::fs::exists(Candidate + Part))
      return Candidate;
  return "";
}

std::string findToolkit(const Options &Options) {
  const std::string Found = firstWith(
      "/include/cuda_runtime_api.h",
      Options.CudaPath.empty()
          ? Arguments{BUILT_WITH_TOOLKIT,
                      llvm::sys::Process::GetEnv("CUDA_PATH").value_or(""),
                      "/usr/local/cuda"}
          : Arguments{Options.CudaPath});
  llvm::SmallString<128> Real;
  if (Found.empty() || llvm::sys::fs::real_path(Found, Real))
    return "";
  return std::string(Real);
}

} // namespace

llvm::Expected<Installation> findInstallation(const char *Program,
                                              const Options &Options) {
  static int Anchor;
  const std::string Executable =
      llvm::sys::fs::getMainExecutable(Program, &Anchor);
  const std::string Prefix =
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(Executable))
          .str();
  const std::string ClangName = "clang++-" + std::to_string(LLVM_VERSION_MAJOR);
  const llvm::ErrorOr<std::string> OnPath =
      llvm::sys::findProgramByName(ClangName);

  Installation Found;
  Found.Clang = firstWith("", {BUILT_WITH_CLANG, Prefix + "/bin/" + ClangName,
                               OnPath ? *OnPath : ""});
  Found.Toolkit = findToolkit(Options);
  Found.RuntimeHeaders =
      firstWith("/cufetch/texture.cuh",
                {Prefix + "/include", BUILT_FROM_RUNTIME "/include"});
  Found.Overlay =
      firstWith("", {Prefix + "/include/cufetch/sim/overlay",
                     BUILT_FROM_RUNTIME "/sim/include/cufetch/sim/overlay"});
  Found.Library = firstWith("", {Prefix + "/lib/libcufetch-sim.a",
                                 Prefix + "/lib64/libcufetch-sim.a"});
  Found.ToolkitMajor = BUILT_WITH_TOOLKIT_MAJOR;

  if (Found.Clang.empty())
    return llvm::createStringError(ClangName + " is needed, and was not found");
  if (Found.Toolkit.empty())
    return llvm::createStringError(
        "CUDA's headers were not found; name the toolkit with --cuda-path");
  if (Found.RuntimeHeaders.empty() || Found.Overlay.empty() ||
      Found.Library.empty())
    return llvm::createStringError("cufetch's headers or libcufetch-sim.a are "
                                   "missing from " +
                                   Prefix);
  return Found;
}

} // namespace clang::tidy::cuda::sim
