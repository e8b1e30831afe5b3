// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads a texel that lies past the widest texture, through the same cache.
#pragma once

#include "../load/access.cuh"

CUFETCH_BEGIN_DETAIL

#ifdef CUFETCH_HAS_PTX

// The load is predicated. A branch around it would keep a loop's fetches from
// overlapping, even if it were never taken.
#define CUFETCH_DEFINE_REPLACE(bytes, load)                                    \
  __device__ __forceinline__ void replaceIf(                                   \
      bool condition, Words<bytes> &texel, const char *address) {              \
    Words<16> all = {};                                                        \
    all.insert(0, texel);                                                      \
    asm("{\n"                                                                  \
        ".reg .pred wanted;\n"                                                 \
        "setp.ne.u32 wanted, %5, 0;\n"                                         \
        "@wanted ld.global.nc." load ", [%4];\n"                               \
        "}"                                                                    \
        : "+r"(all.at[0]), "+r"(all.at[1]), "+r"(all.at[2]), "+r"(all.at[3])   \
        : "l"(address), "r"(static_cast<unsigned>(condition)));                \
    texel = all.slice<bytes>(0);                                               \
  }

CUFETCH_DEFINE_REPLACE(1, "u8 %0")
CUFETCH_DEFINE_REPLACE(2, "u16 %0")
CUFETCH_DEFINE_REPLACE(4, "u32 %0")
CUFETCH_DEFINE_REPLACE(8, "v2.u32 {%0, %1}")
CUFETCH_DEFINE_REPLACE(16, "v4.u32 {%0, %1, %2, %3}")

#undef CUFETCH_DEFINE_REPLACE

#else

template <int Bytes>
CUFETCH_INLINE void replaceIf(bool condition, Words<Bytes> &texel,
                              const char *address) {
  if (condition)
    texel = loadChunk<Bytes>(address);
}

#endif

CUFETCH_END_DETAIL
