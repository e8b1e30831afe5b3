// The copy of the runtime that a project holds, and whether it may be updated.

#pragma once

#include "tool/input/Workspace.h"

namespace clang::tidy::cuda::tool {

/// Something for the user to know about a whole file.
struct FileWarning {
  std::string File, Message;
};

/// Headers go by names such as `cufetch/texture.cuh`.
struct RuntimeCopy {
  /// The folder that holds `cufetch`, or is to; empty if none is known.
  std::string Holder;
  /// The headers that a run of cuda-tidy has left there, unedited.
  std::vector<std::string> Headers = {};
  /// It is of the earlier kind, with every part and a folder `detail`.
  bool HasManyFiles = false;
  /// Of such a copy, the headers that a file of the project may name.
  std::set<std::string> Named = {};
  /// None of its files may be replaced or removed.
  bool IsKept = false;
  /// Unless that goes without saying, as for an installed runtime.
  std::optional<FileWarning> WhyKept = {};

  static RuntimeCopy read(std::string Holder, const Workspace &Around);

  /// The flags with which a parse finds the runtime as it will be after the
  /// run.
  SearchPath searchPath() const;
};

/// A header that programs include.
inline bool isPublicPart(StringRef Name) { return Name.count('/') == 1; }

/// With no byte order mark, and `\n` for line ends: what a checkout on Windows
/// changes is no edit.
std::string asWritten(StringRef Text);

} // namespace clang::tidy::cuda::tool
