#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/flow/Binds.h"

namespace clang::tidy::cuda {

/// An offset that the bind stores, and that nothing reads.
void findUnreadOffset(const Bind &Use, ArrayRef<Bind> Binds, unsigned Alignment,
                      Unit &Code);
/// An offset that reaches a fetch's index while it still counts bytes.
void findByteIndex(const Bind &Use, Unit &Code);

} // namespace clang::tidy::cuda
