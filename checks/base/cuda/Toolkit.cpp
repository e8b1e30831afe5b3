#include "checks/base/cuda/Toolkit.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace clang::tidy::cuda {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::optional<Toolkit> probe(const llvm::Twine &Root,
                             const llvm::Twine &Headers) {
  const auto Header =
      llvm::MemoryBuffer::getFile(Headers + "/cuda_runtime_api.h");
  if (!Header || !fs::is_directory(Root + "/bin") ||
      !fs::is_directory(Root + "/nvvm/libdevice"))
    return std::nullopt;
  Toolkit Found{realPath(Root), realPath(Headers)};
  StringRef Number =
      (*Header)->getBuffer().split("#define CUDART_VERSION").second.ltrim();
  return Number.consumeInteger(10, Found.Version) ? std::nullopt
                                                  : std::optional(Found);
}

std::optional<Toolkit> toolkitOf(StringRef Nvcc) {
  if (!path::filename(Nvcc).starts_with("nvcc") || !path::is_absolute(Nvcc) ||
      !fs::exists(Nvcc))
    return std::nullopt;
  return toolkitAt(path::parent_path(path::parent_path(realPath(Nvcc))));
}

llvm::Expected<Toolkit> requireAt(StringRef Prefix, StringRef NamedBy) {
  if (std::optional<Toolkit> Found = toolkitAt(Prefix))
    return *Found;
  return llvm::createStringError(
      "no CUDA toolkit in '" + Prefix + "', which " + NamedBy +
      " names; it should hold bin/, nvvm/ and include/cuda_runtime_api.h");
}

std::string besideProgram(StringRef Relative) {
  static int Anchor;
  const std::string Program = fs::getMainExecutable("cuda-tidy", &Anchor);
  return realPath(path::parent_path(path::parent_path(Program)) + "/" +
                  Relative);
}

} // namespace

std::optional<Toolkit> toolkitAt(StringRef Prefix) {
  for (const StringRef Target :
       {"/targets/x86_64-linux", "/targets/sbsa-linux", ""})
    if (auto Found = probe(Prefix + Target, Prefix + Target + "/include"))
      return Found;
  // Debian keeps the headers in /usr/include, and the rest in /usr/lib/cuda.
  if (auto Found = probe(Prefix + "/lib/cuda", Prefix + "/include"))
    return Found;
  return probe(Prefix + "/../cuda", Prefix + "/../../include");
}

llvm::Expected<Toolkit> findToolkit(StringRef Requested, StringRef Compiler) {
  if (!Requested.empty())
    return requireAt(Requested, "--cuda-path");
  if (std::optional<Toolkit> Found = toolkitOf(Compiler))
    return *Found;
  for (const StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
    if (const auto Prefix = llvm::sys::Process::GetEnv(Variable);
        Prefix && !Prefix->empty())
      return requireAt(*Prefix, Variable);
  if (const auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    if (std::optional<Toolkit> Found = toolkitOf(*Nvcc))
      return *Found;

  // setup.sh puts one in the cache where the machine has none.
  llvm::SmallString<128> Cache;
  path::cache_directory(Cache);
  const std::string FromSetup = (Cache + "/cuda-tidy/toolkits/").str();
  for (const std::string &Prefix :
       std::vector<std::string>{"/usr/local/cuda", "/opt/cuda",
                                FromSetup + "13.0", FromSetup + "11.8"})
    if (std::optional<Toolkit> Found = toolkitAt(Prefix))
      return *Found;
  return llvm::createStringError("no CUDA toolkit found; pass --cuda-path, set "
                                 "CUDA_PATH, or put nvcc on the PATH");
}

const std::string &runtimeHeaders() {
  // In a build folder, `cufetch` is a link to the sources.
  static const std::string Folder =
      path::parent_path(besideProgram("include/cufetch")).str();
  return Folder;
}

const std::string &singleHeaders() {
  static const std::string Folder = besideProgram("share/cuda-tidy");
  return Folder;
}

const std::string &clangResources() {
  static const std::string Folder = [] {
    // The tarball's, and those of a prefix that we share with LLVM.
    for (const std::string &Near :
         {besideProgram("lib/cuda-tidy/clang"),
          besideProgram("lib/clang/" + std::to_string(LLVM_VERSION_MAJOR))})
      if (fs::exists(Near + "/include/stddef.h"))
        return Near;
    return std::string(CUDA_TIDY_CLANG_RESOURCES);
  }();
  return Folder;
}

const std::vector<std::string> &hostHeaderFlags() {
  static const auto Flags = []() -> std::vector<std::string> {
    if (fs::exists("/usr/include/c++"))
      return {};
    for (const std::string &Prefix :
         {llvm::sys::Process::GetEnv("CONDA_PREFIX").value_or(""),
          besideProgram(""), realPath(clangResources() + "/../../..")})
      for (const StringRef Machine : {"x86_64", "aarch64"})
        if (const std::string Triple = (Machine + "-conda-linux-gnu").str();
            !Prefix.empty() &&
            fs::exists(llvm::Twine(Prefix) + "/lib/gcc/" + Triple))
          return {
              "--target=" + Triple, "--gcc-toolchain=" + Prefix,
              (llvm::Twine("--sysroot=") + Prefix + "/" + Triple + "/sysroot")
                  .str()};
    return {};
  }();
  return Flags;
}

} // namespace clang::tidy::cuda
