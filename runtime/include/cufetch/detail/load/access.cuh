// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One aligned access of 1, 2, 4, 8 or 16 bytes, under each cache modifier.
#pragma once

#include "cache_modifiers.cuh"
#include "words.cuh"

CUFETCH_BEGIN_DETAIL

template <int Width> struct MachineWord;
template <> struct MachineWord<1> {
  using Type = unsigned char;
};
template <> struct MachineWord<2> {
  using Type = unsigned short;
};
template <> struct MachineWord<4> {
  using Type = unsigned;
};
template <> struct MachineWord<8> {
  using Type = uint2;
};
template <> struct MachineWord<16> {
  using Type = uint4;
};

#if defined(__NVCC__) && defined(CUFETCH_HAS_PTX)
// nvcc lets any two types alias on the device, and keeps these ones whole.
template <int Width> using Chunk = typename MachineWord<Width>::Type;
#else
template <int Width> struct alignas(Width) Chunk {
  unsigned char bytes[Width];
};
#endif

template <int Width> CUFETCH_INLINE Words<Width> loadChunk(const char *source) {
  const Chunk<Width> chunk = *reinterpret_cast<const Chunk<Width> *>(source);
  return toWords(chunk);
}

template <int Width>
CUFETCH_INLINE void storeChunk(char *target, const Words<Width> &words) {
  Chunk<Width> chunk;
  assignWords(chunk, words);
#ifdef CUFETCH_HAS_PTX
  // nvcc takes a store apart, and puts it together only if no other access
  // shares a part's address. This zero, which ptxas removes, makes that so.
  if (Width > 4) {
    long long zero;
    asm volatile("mov.b64 %0, 0;" : "=l"(zero));
    target += zero;
  }
#endif
  *reinterpret_cast<Chunk<Width> *>(target) = chunk;
}

// The host has no cache policies, and a volatile access serves for them all.
template <CacheLoadModifier Modifier> struct CachedLoad {
  template <int Width>
  static CUFETCH_INLINE void load(const char *source, Words<Width> &words) {
    using Word = typename MachineWord<(Width < 4 ? Width : 4)>::Type;
    for (int i = 0; i < Words<Width>::count; ++i)
      words.at[i] = reinterpret_cast<const volatile Word *>(source)[i];
  }
};

template <CacheStoreModifier Modifier> struct CachedStore {
  template <int Width>
  static CUFETCH_INLINE void store(char *target, const Words<Width> &words) {
    using Word = typename MachineWord<(Width < 4 ? Width : 4)>::Type;
    for (int i = 0; i < Words<Width>::count; ++i)
      reinterpret_cast<volatile Word *>(target)[i] =
          static_cast<Word>(words.at[i]);
  }
};

#ifdef CUFETCH_HAS_PTX

// Not __ldcg and its kin: those take global addresses only, and the compiler
// may move the caller's ordinary stores past them.
#define CUFETCH_DEFINE_LOAD(modifier, opcode, clobber)                         \
  template <> struct CachedLoad<modifier> {                                    \
    static CUFETCH_INLINE void load(const char *source, Words<1> &words) {     \
      asm volatile(opcode ".u8 %0, [%1];"                                      \
                   : "=r"(words.at[0])                                         \
                   : "l"(source)clobber);                                      \
    }                                                                          \
    static CUFETCH_INLINE void load(const char *source, Words<2> &words) {     \
      asm volatile(opcode ".u16 %0, [%1];"                                     \
                   : "=r"(words.at[0])                                         \
                   : "l"(source)clobber);                                      \
    }                                                                          \
    static CUFETCH_INLINE void load(const char *source, Words<4> &words) {     \
      asm volatile(opcode ".u32 %0, [%1];"                                     \
                   : "=r"(words.at[0])                                         \
                   : "l"(source)clobber);                                      \
    }                                                                          \
    static CUFETCH_INLINE void load(const char *source, Words<8> &words) {     \
      asm volatile(opcode ".v2.u32 {%0, %1}, [%2];"                            \
                   : "=r"(words.at[0]), "=r"(words.at[1])                      \
                   : "l"(source)clobber);                                      \
    }                                                                          \
    static CUFETCH_INLINE void load(const char *source, Words<16> &words) {    \
      asm volatile(opcode ".v4.u32 {%0, %1, %2, %3}, [%4];"                    \
                   : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]),  \
                     "=r"(words.at[3])                                         \
                   : "l"(source)clobber);                                      \
    }                                                                          \
  }

#define CUFETCH_DEFINE_STORE(modifier, opcode)                                 \
  template <> struct CachedStore<modifier> {                                   \
    static CUFETCH_INLINE void store(char *target, const Words<1> &words) {    \
      asm volatile(opcode ".u8 [%0], %1;"                                      \
                   :                                                           \
                   : "l"(target), "r"(words.at[0])                             \
                   : "memory");                                                \
    }                                                                          \
    static CUFETCH_INLINE void store(char *target, const Words<2> &words) {    \
      asm volatile(opcode ".u16 [%0], %1;"                                     \
                   :                                                           \
                   : "l"(target), "r"(words.at[0])                             \
                   : "memory");                                                \
    }                                                                          \
    static CUFETCH_INLINE void store(char *target, const Words<4> &words) {    \
      asm volatile(opcode ".u32 [%0], %1;"                                     \
                   :                                                           \
                   : "l"(target), "r"(words.at[0])                             \
                   : "memory");                                                \
    }                                                                          \
    static CUFETCH_INLINE void store(char *target, const Words<8> &words) {    \
      asm volatile(opcode ".v2.u32 [%0], {%1, %2};"                            \
                   :                                                           \
                   : "l"(target), "r"(words.at[0]), "r"(words.at[1])           \
                   : "memory");                                                \
    }                                                                          \
    static CUFETCH_INLINE void store(char *target, const Words<16> &words) {   \
      asm volatile(opcode ".v4.u32 [%0], {%1, %2, %3, %4};"                    \
                   :                                                           \
                   : "l"(target), "r"(words.at[0]), "r"(words.at[1]),          \
                     "r"(words.at[2]), "r"(words.at[3])                        \
                   : "memory");                                                \
    }                                                                          \
  }

CUFETCH_DEFINE_LOAD(LOAD_CA, "ld.ca", : "memory");
CUFETCH_DEFINE_LOAD(LOAD_CG, "ld.cg", : "memory");
CUFETCH_DEFINE_LOAD(LOAD_CS, "ld.cs", : "memory");
CUFETCH_DEFINE_LOAD(LOAD_CV, "ld.cv", : "memory");
CUFETCH_DEFINE_LOAD(LOAD_LDG, "ld.global.nc", );
CUFETCH_DEFINE_LOAD(LOAD_VOLATILE, "ld.volatile", : "memory");
CUFETCH_DEFINE_STORE(STORE_WB, "st.wb");
CUFETCH_DEFINE_STORE(STORE_CG, "st.cg");
CUFETCH_DEFINE_STORE(STORE_CS, "st.cs");
CUFETCH_DEFINE_STORE(STORE_WT, "st.wt");
CUFETCH_DEFINE_STORE(STORE_VOLATILE, "st.volatile");

#undef CUFETCH_DEFINE_LOAD
#undef CUFETCH_DEFINE_STORE

#endif

template <> struct CachedLoad<LOAD_DEFAULT> {
  template <int Width>
  static CUFETCH_INLINE void load(const char *source, Words<Width> &words) {
    words = loadChunk<Width>(source);
  }
};

template <> struct CachedStore<STORE_DEFAULT> {
  template <int Width>
  static CUFETCH_INLINE void store(char *target, const Words<Width> &words) {
    storeChunk(target, words);
  }
};

CUFETCH_END_DETAIL
