// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "image.h"
#include "request.h"

namespace cufetch::sim {

/// The four words that the texture unit returns.
Texel fetch(const Object &texture, const Request &request);

} // namespace cufetch::sim
