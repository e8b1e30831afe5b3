// Whether the host has seen to it that a count suits a block or a vector.

#pragma once

#include "checks/base/flow/LaunchSites.h"

namespace clang::tidy::cuda {

/// Whether the argument, or this field of it, is rounded, tested or as large as
/// the block: at the launch, in a helper, or in a caller. One in an array of
/// addresses may be.
bool isRoundArgument(const LaunchSite &Launch, unsigned Index,
                     const FieldDecl *Field, Program &Code);

} // namespace clang::tidy::cuda
