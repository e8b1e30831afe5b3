// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The cache policies of threadLoad and threadStore, spelled as in CUB.
#pragma once

namespace cufetch {

enum CacheLoadModifier {
  LOAD_DEFAULT,  ///< An ordinary load.
  LOAD_CA,       ///< Cache in L1 and L2.
  LOAD_CG,       ///< Cache in L2 only.
  LOAD_CS,       ///< Read once: evict first.
  LOAD_CV,       ///< Fetch again, also from system memory.
  LOAD_LDG,      ///< Global memory that nothing writes while the kernel runs.
  LOAD_VOLATILE, ///< As through a volatile pointer.
};

enum CacheStoreModifier {
  STORE_DEFAULT,  ///< An ordinary store.
  STORE_WB,       ///< Write back.
  STORE_CG,       ///< Cache in L2 only.
  STORE_CS,       ///< Written once: evict first.
  STORE_WT,       ///< Write through to system memory.
  STORE_VOLATILE, ///< As through a volatile pointer.
};

} // namespace cufetch
