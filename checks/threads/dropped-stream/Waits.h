// Work on the default stream that the host keeps apart from a stream's work.

#pragma once

#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

/// Whether the stream is destroyed by then. Or else the host waits after the
/// call, and before it too unless the call's buffers are new.
bool isOrderedByWaits(const CallExpr &Call, const ParmVarDecl &Stream,
                      Program &Code);

} // namespace clang::tidy::cuda
