// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands before outside headers, which a program's `min` and `max` macros would
// break. resume_min_max.cuh follows them. Both are included many times.

#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
