// The project that an open file belongs to.

#pragma once

#include "tool/input/Workspace.h"
#include <memory>

namespace clang::tidy::cuda::editor {

/// The repository of `File`; without one, the nearest folder that configures
/// clangd, or the working folder unless that holds the user's home; failing
/// that, the files beside it. Null if it is too large to list. The listing is
/// kept, and follows what is saved.
std::shared_ptr<const tool::Workspace> workspaceOf(const std::string &File);

} // namespace clang::tidy::cuda::editor
