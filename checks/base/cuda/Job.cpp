#include "checks/base/cuda/Job.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

namespace clang::tidy::cuda {

IncludeClosure Job::followIncludes(IncludeGraph &Graph) {
  IncludeClosure Closure = Graph.closure(File, Command.Folders,
                                         {Cuda.Headers, "/usr/include",
                                          "/usr/include/x86_64-linux-gnu",
                                          clangResources() + "/include"});
  UsesThrustOrCub = Closure.uses("thrust") || Closure.uses("cub");
  ProjectHeaders = Closure.Included;
  LibraryHeaders = Closure.Libraries;
  Respellings = Closure.Respellings;
  HasHiddenIncludes =
      Closure.IsOpen || llvm::is_contained(Command.Flags, "-include");
  return Closure;
}

unsigned standardYear(StringRef Standard) {
  return llvm::StringSwitch<unsigned>(Standard.split("++").second)
      .Cases({"98", "03"}, 2003)
      .Cases({"0x", "11"}, 2011)
      .Cases({"1y", "14"}, 2014)
      .Cases({"1z", "17"}, 2017)
      .Cases({"2a", "20"}, 2020)
      .Cases({"2b", "23"}, 2023)
      .Cases({"2c", "26"}, 2026)
      .Default(0);
}

unsigned neededStandardYear(const Job &Work) {
  return Work.UsesThrustOrCub && Work.Cuda.Version >= 13000 ? 2017 : 2011;
}

/// The newest target that was asked for, of those that both the toolkit and
/// clang can parse for.
static unsigned parsedArchitecture(const Job &Work) {
  unsigned Chosen = 0;
  for (const unsigned Number : Work.Command.Architectures)
    if (Number >= Work.Cuda.oldestArchitecture() &&
        llvm::is_contained({35U, 37U, 50U, 52U, 53U, 60U, 61U, 62U, 70U, 72U,
                            75U, 80U, 86U, 87U, 89U},
                           Number))
      Chosen = Number;
    else if (Number >= 90)
      // Clang rejects inline assembly in CUDA 12.0's headers for sm_90.
      Chosen = Work.Cuda.Version >= 12040 ? 90 : 80;
  return Chosen ? Chosen : 80;
}

std::vector<std::string> clangArguments(const Job &Work) {
  const CompilerCommand &Command = Work.Command;
  std::vector<std::string> Arguments{"clang++", "-x"};
  const auto Add = [&](std::initializer_list<std::string> More) {
    Arguments.insert(Arguments.end(), More);
  };
  if (Work.Kind == SourceKind::Cuda)
    Add({"cuda", "--cuda-path=" + Work.Cuda.Root,
         "--cuda-gpu-arch=sm_" + std::to_string(parsedArchitecture(Work)),
         "-Wno-unknown-cuda-version"});
  else
    Add({Work.Kind == SourceKind::C ? "c" : "c++"});

  const unsigned Year = standardYear(Command.Standard);
  if (Work.Kind != SourceKind::C)
    Add({"-std=gnu++" +
         std::to_string(std::max(Year ? Year : 2017, neededStandardYear(Work)) %
                        100)});
  else if (!Command.Standard.empty() && !Year)
    Add({"-std=" + Command.Standard});

  // The build's toolkit may be another one, and its headers must not mix.
  for (const auto &[Flag, Folder] : Command.Folders)
    if (ownerOfFolder(Folder) != Owner::Toolkit &&
        ownerOfFolder(llvm::sys::path::parent_path(Folder)) != Owner::Toolkit)
      Add({Flag, Folder});
  // Searched that early, /usr/include would break the C++ library's headers.
  if (Work.Cuda.Headers != "/usr/include")
    Add({"-isystem", Work.Cuda.Headers});
  if (llvm::sys::fs::exists(Work.Cuda.Headers + "/cccl"))
    Add({"-isystem", Work.Cuda.Headers + "/cccl"});
  if (runtimeHeaders() != "/usr/include")
    Add({"-isystem", runtimeHeaders()});

  for (const std::string &Flag : Command.Flags)
    if (Flag != "-fgpu-rdc" || Work.Kind == SourceKind::Cuda)
      Add({Flag});
  Add({"-c", Work.File});
  return Arguments;
}

} // namespace clang::tidy::cuda
