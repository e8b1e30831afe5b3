// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Texture and surface references, built on texture and surface objects.
#pragma once

#include "detail/texture/bind.cuh"
#include "detail/texture/fetch.cuh"
#include "detail/texture/special_slots.cuh"
