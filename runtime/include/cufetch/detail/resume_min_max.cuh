// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Ends what suspend_min_max.cuh began.

#pragma pop_macro("max")
#pragma pop_macro("min")
