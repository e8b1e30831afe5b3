#pragma once

#include "checks/base/edit/Finding.h"

namespace clang::tidy::cuda::removed {

// Each takes the name, the version and the advice.
inline constexpr Violation RemovedName{"removed-name",
                                       "'{0}' was removed in CUDA {1}; {2}"},
    RemovedField{"removed-field",
                 "'{0}' was removed from 'cudaDeviceProp' in CUDA {1}; {2}"},
    OldSignature{"old-signature",
                 "this form of '{0}' was removed in CUDA {1}; {2}"},
    HostOnly{"host-only",
             "device code cannot call '{0}' from CUDA {1} on; {2}"},
    MissingMask{"missing-mask",
                "'{0}' without a mask does not exist from sm_70 on; {2}"},
    SymbolAsString{
        "symbol-as-string",
        "'{0}' has not taken a symbol's name as a string since CUDA {1}; {2}"},
    LostInclude{"lost-include",
                "no header that is included here declares '{0}' in CUDA {1}; "
                "{2}"};

} // namespace clang::tidy::cuda::removed
