#pragma once

#include "checks/base/cuda/Job.h"
#include "checks/base/cuda/Toolkit.h"
#include "checks/base/source/FileStore.h"

namespace clang::tidy::cuda::tool {

enum class Side { Device, Host };

/// One run of clang: a job, on one side if it is CUDA.
struct Parse {
  Job Work;
  Side Seen = Side::Device;
  /// The configuration's `ExtraArgsBefore` and `ExtraArgs`.
  std::vector<std::string> Before, After;
  /// It is for a second look, which needs all errors and the `Meanings`.
  bool IsThorough = false;
  /// What it reads in place of these files.
  Texts Replaced = {};
  /// The checks that can bear errors run in spite of them.
  bool GoesPastErrors = false;

  /// It is of a variant, which often has errors. Those need no plain parse.
  bool ExpectsErrors = false;
  /// Macros that are defined after the headers which every unit has, and so
  /// need no preamble of their own.
  std::string Definitions = {};

  std::vector<std::string> arguments() const {
    // One host side serves all the targets of a command.
    std::vector<std::string> All = clangArguments(
        Work, Seen == Side::Device ? Work.Target : DeviceTarget());
    All.insert(All.begin() + 1,
               {"-fsyntax-only", "-resource-dir=" + clangResources(),
                "-Wno-everything", "-fno-caret-diagnostics",
                "-fno-spell-checking",
                IsThorough ? "-ferror-limit=0" : "-ferror-limit=1000"});
    if (Work.Kind == SourceKind::Cuda)
      All.insert(All.begin() + 1, Seen == Side::Device ? "--cuda-device-only"
                                                       : "--cuda-host-only");
    All.insert(All.begin() + 1, Before.begin(), Before.end());
    All.insert(All.end() - 1, After.begin(), After.end());
    return All;
  }
};

} // namespace clang::tidy::cuda::tool
