// Follows what a host trace has created, such as a texture object.

#pragma once

#include "checks/base/flow/trace/Trace.h"

namespace clang::tidy::cuda {

/// The first 64 calls of a function, since each is compared with all events.
std::vector<const Event *> callsOf(StringRef Callee, const Trace &Run);

/// The condition under which `Held` is what this call created. For a value
/// that is not understood, that is `IfUnknown`.
Value isCreatedBy(Value Held, const Event &Creation, Trace &Run,
                  bool IfUnknown = false);

/// The same for any part of an argument that is a class, or points to one.
Value holdsCreated(Value Argument, const Event &Creation, Trace &Run);

} // namespace clang::tidy::cuda
