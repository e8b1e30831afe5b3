// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

namespace cufetch::sim {

/// The one `State`. Programs call CUDA before `main` and from the destructors
/// of globals, so it is made on first use and never destroyed.
template <class State> State &lasting() {
  static State *const state = new State();
  return *state;
}

} // namespace cufetch::sim
