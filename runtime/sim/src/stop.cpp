// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "stop.h"
#include "device/grid.h"

#include <cstdio>
#include <cstdlib>

namespace cufetch::sim {

void complain(const std::string &message) {
  std::fflush(stdout);
  std::fprintf(stderr, "cufetch-sim: %s\n", message.c_str());
  if (const std::string place = describeRunningThread(); !place.empty())
    std::fprintf(stderr, "  in %s\n", place.c_str());
}

void stop(const std::string &message) {
  complain(message);
  std::abort();
}

} // namespace cufetch::sim
