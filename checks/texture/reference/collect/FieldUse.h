#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

/// A sampler field becomes a proxy. This adds `.get()` where the code needs the
/// field's own type, and restricts `Node` where it needs its address.
void recordFieldUse(const MemberExpr &Field, const NodeId &Node,
                    const Surroundings &Around, Recorder &Out);

} // namespace clang::tidy::cuda::texture
