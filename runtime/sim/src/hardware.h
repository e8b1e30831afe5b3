// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The limits of the simulated card, which are those of an H100 or H200.
#pragma once

#include <cstddef>

namespace cufetch::sim::hardware {

constexpr size_t memoryBytes = size_t(80) << 30;
constexpr int textureAlignment = 512;
constexpr int pitchAlignment = 32;
constexpr int linearWidth = 1 << 30;
constexpr int pitchedHeight = 65000;
constexpr int pitchBytes = 2097120;
constexpr int arrayWidth = 131072;
constexpr int arrayHeight = 65536;
constexpr int volumeSide = 16384;
/// A deeper volume must be narrower.
constexpr int deepVolumeSide = 8192;
constexpr int deepVolumeDepth = 32768;
/// Of layers, cube faces, mipmaps and arrays for gather.
constexpr int specialSide = 32768;
constexpr int layers = 2048;
constexpr size_t liveObjects = 1 << 20;

constexpr int blockThreads = 1024;
constexpr int blockDepth = 64;
constexpr int gridWidth = 2147483647;
constexpr int gridHeight = 65535;
constexpr int sharedBytes = 49152;
constexpr int sharedBytesOnRequest = 232448;
/// What each block takes beside its own shared memory.
constexpr int reservedSharedBytes = 1024;

constexpr int warpThreads = 32;
/// Of one multiprocessor.
constexpr int residentBlocks = 32;
constexpr int residentThreads = 2048;
constexpr int residentSharedBytes = sharedBytesOnRequest + reservedSharedBytes;

} // namespace cufetch::sim::hardware
