#ifndef CUDA_TIDY_CHECKS_TEXTURE_COLLECT_FIELDUSE_H
#define CUDA_TIDY_CHECKS_TEXTURE_COLLECT_FIELDUSE_H

#include "checks/texture/collect/Recorder.h"
#include "checks/texture/collect/Surroundings.h"

namespace clang::tidy::cuda::texture {

/// A sampler field becomes a proxy. This adds `.get()` where the code needs the
/// field's own type, and restricts `Node` where it needs its address.
void recordFieldUse(const MemberExpr &Field, const NodeId &Node,
                    const Surroundings &Around, Recorder &Out);

} // namespace clang::tidy::cuda::texture

#endif
