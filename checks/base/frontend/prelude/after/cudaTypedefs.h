/* The types of the driver's functions that had no version in their names. */
#pragma once
#pragma clang system_header

#include "../declare.h"

#ifdef CUDATYPEDEFS_H
__FALLBACKS_BEGIN
#include "../rows/entry_points_names.inc"
__FALLBACKS_END
#endif
