#include "checks/base/cuda/Job.h"
#include "checks/base/source/Ownership.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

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

std::set<DeviceTarget> Job::targets() const {
  std::set<DeviceTarget> All = Command.Targets;
  if (Command.HasAllTargets)
    for (const DeviceTarget One : plainTargets(Cuda))
      All.insert(One);
  return All;
}

static std::vector<std::string> deviceArguments(const Job &Work,
                                                DeviceTarget Target) {
  const std::set<DeviceTarget> Readable =
      readableTargets(Work.targets(), Work.Cuda);
  std::vector<std::string> Arguments =
      (Target.Number ? Target : *Readable.rbegin()).arguments();
  llvm::SetVector<unsigned> Numbers;
  for (const DeviceTarget One : Readable)
    Numbers.insert(One.Number * 10);
  Arguments.push_back(
      llvm::formatv("-D__CUDA_ARCH_LIST__={0:$[,]}",
                    llvm::make_range(Numbers.begin(), Numbers.end())));
  if (llvm::is_contained(Work.Command.Flags, "-fgpu-rdc"))
    Arguments.emplace_back("-D__CUDACC_RDC__");
  return Arguments;
}

/// The build's toolkit may be another one, and its headers must not mix. On
/// Debian, other libraries have folders beside them.
static bool holdsToolkitHeaders(StringRef Folder) {
  return ownerOfFolder(Folder) == Owner::Toolkit ||
         (ownerOfFolder(llvm::sys::path::parent_path(Folder)) ==
              Owner::Toolkit &&
          llvm::is_contained({"cccl", "cub", "cuda", "thrust"},
                             llvm::sys::path::filename(Folder)));
}

std::vector<std::string> clangArguments(const Job &Work, DeviceTarget Target) {
  const CompilerCommand &Command = Work.Command;
  std::vector<std::string> Arguments{"clang++", "-x"};
  const auto Add = [&](std::initializer_list<std::string> More) {
    Arguments.insert(Arguments.end(), More);
  };
  if (Work.Kind == SourceKind::Cuda) {
    Add({"cuda", "--cuda-path=" + Work.Cuda.Root});
    llvm::append_range(Arguments, deviceArguments(Work, Target));
    Add({"-Wno-unknown-cuda-version"});
  } else {
    Add({Work.Kind == SourceKind::C ? "c" : "c++"});
  }

  llvm::append_range(Arguments, hostHeaderFlags());

  const unsigned Year = standardYear(Command.Standard);
  if (Work.Kind != SourceKind::C)
    Add({"-std=gnu++" +
         std::to_string(std::max(Year ? Year : 2017, neededStandardYear(Work)) %
                        100)});
  else if (!Command.Standard.empty() && !Year)
    Add({"-std=" + Command.Standard});

  for (const auto &[Flag, Folder] : Command.Folders)
    if (Flag == GuessedFlag)
      Add({"-idirafter", Folder + GuessedMark.str()});
    else if (!holdsToolkitHeaders(Folder))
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
