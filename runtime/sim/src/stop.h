// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

namespace cufetch::sim {

/// Prints `message` with the place in the running kernel, if there is one.
void complain(const std::string &message);

/// For a mistake that a GPU would let pass, and for what is not modelled.
[[noreturn]] void stop(const std::string &message);

} // namespace cufetch::sim
