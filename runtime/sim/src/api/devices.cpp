// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Choosing, describing, waiting for and resetting devices.

#include "../format.h"
#include "../hardware.h"
#include "../machine.h"
#include "../stop.h"

#include <cstring>

using namespace cufetch::sim;

namespace {

cudaDeviceProp describeDevice(int index) {
  using namespace hardware;
  const auto fill = [](auto &field, std::initializer_list<int> values) {
    std::copy(values.begin(), values.end(), field);
  };
  cudaDeviceProp card = {};
  std::strcpy(card.name, "cufetch simulator");
  card.major = 9;
  card.pciBusID = index;
  card.multiProcessorCount = 2;
  card.warpSize = warpThreads;
  card.totalGlobalMem = memoryBytes;
  card.totalConstMem = 65536;
  card.memPitch = gridWidth;
  card.memoryBusWidth = 5120;
  card.l2CacheSize = 50 << 20;
  card.regsPerBlock = card.regsPerMultiprocessor = 65536;
  card.sharedMemPerBlock = sharedBytes;
  card.sharedMemPerBlockOptin = sharedBytesOnRequest;
  card.sharedMemPerMultiprocessor = residentSharedBytes;
  card.maxThreadsPerBlock = blockThreads;
  card.maxThreadsPerMultiProcessor = residentThreads;
  card.maxBlocksPerMultiProcessor = residentBlocks;
  card.asyncEngineCount = 3;
  card.concurrentKernels = card.canMapHostMemory = card.unifiedAddressing =
      card.managedMemory = 1;
  card.textureAlignment = card.surfaceAlignment = textureAlignment;
  card.texturePitchAlignment = pitchAlignment;
  card.maxTexture1D = arrayWidth;
  card.maxTexture1DMipmap = card.maxTextureCubemap = card.maxSurface1D =
      card.maxSurfaceCubemap = specialSide;
  fill(card.maxThreadsDim, {blockThreads, blockThreads, blockDepth});
  fill(card.maxGridSize, {gridWidth, gridHeight, gridHeight});
  fill(card.maxTexture2D, {arrayWidth, arrayHeight});
  fill(card.maxSurface2D, {arrayWidth, arrayHeight});
  fill(card.maxTexture2DMipmap, {specialSide, specialSide});
  fill(card.maxTexture2DGather, {specialSide, specialSide});
  fill(card.maxTexture2DLinear, {arrayWidth, pitchedHeight, pitchBytes});
  fill(card.maxTexture3D, {volumeSide, volumeSide, volumeSide});
  fill(card.maxSurface3D, {volumeSide, volumeSide, volumeSide});
  fill(card.maxTexture3DAlt, {deepVolumeSide, deepVolumeSide, deepVolumeDepth});
  fill(card.maxTexture1DLayered, {specialSide, layers});
  fill(card.maxTexture2DLayered, {specialSide, specialSide, layers});
  fill(card.maxTextureCubemapLayered, {specialSide, layers / 6 * 6});
  return card;
}

size_t readAttribute(const cudaDeviceProp &card, cudaDeviceAttr attribute) {
#define CUFETCH_ATTRIBUTE(name, value)                                         \
  case cudaDevAttr##name:                                                      \
    return value
  switch (attribute) {
    CUFETCH_ATTRIBUTE(AsyncEngineCount, card.asyncEngineCount);
    CUFETCH_ATTRIBUTE(CanMapHostMemory, card.canMapHostMemory);
    CUFETCH_ATTRIBUTE(ClockRate, 1980000);
    CUFETCH_ATTRIBUTE(ComputeCapabilityMajor, card.major);
    CUFETCH_ATTRIBUTE(ComputeCapabilityMinor, card.minor);
    CUFETCH_ATTRIBUTE(ComputeMode, cudaComputeModeDefault);
    CUFETCH_ATTRIBUTE(ConcurrentKernels, card.concurrentKernels);
    CUFETCH_ATTRIBUTE(ConcurrentManagedAccess, card.concurrentManagedAccess);
    CUFETCH_ATTRIBUTE(CooperativeLaunch, card.cooperativeLaunch);
    CUFETCH_ATTRIBUTE(EccEnabled, card.ECCEnabled);
    CUFETCH_ATTRIBUTE(GlobalMemoryBusWidth, card.memoryBusWidth);
    CUFETCH_ATTRIBUTE(GpuOverlap, 1);
    CUFETCH_ATTRIBUTE(Integrated, card.integrated);
    CUFETCH_ATTRIBUTE(KernelExecTimeout, 0);
    CUFETCH_ATTRIBUTE(L2CacheSize, card.l2CacheSize);
    CUFETCH_ATTRIBUTE(ManagedMemory, card.managedMemory);
    CUFETCH_ATTRIBUTE(MaxBlockDimX, card.maxThreadsDim[0]);
    CUFETCH_ATTRIBUTE(MaxBlockDimY, card.maxThreadsDim[1]);
    CUFETCH_ATTRIBUTE(MaxBlockDimZ, card.maxThreadsDim[2]);
    CUFETCH_ATTRIBUTE(MaxBlocksPerMultiprocessor,
                      card.maxBlocksPerMultiProcessor);
    CUFETCH_ATTRIBUTE(MaxGridDimX, card.maxGridSize[0]);
    CUFETCH_ATTRIBUTE(MaxGridDimY, card.maxGridSize[1]);
    CUFETCH_ATTRIBUTE(MaxGridDimZ, card.maxGridSize[2]);
    CUFETCH_ATTRIBUTE(MaxPitch, card.memPitch);
    CUFETCH_ATTRIBUTE(MaxRegistersPerBlock, card.regsPerBlock);
    CUFETCH_ATTRIBUTE(MaxRegistersPerMultiprocessor,
                      card.regsPerMultiprocessor);
    CUFETCH_ATTRIBUTE(MaxSharedMemoryPerBlock, card.sharedMemPerBlock);
    CUFETCH_ATTRIBUTE(MaxSharedMemoryPerBlockOptin,
                      card.sharedMemPerBlockOptin);
    CUFETCH_ATTRIBUTE(MaxSharedMemoryPerMultiprocessor,
                      card.sharedMemPerMultiprocessor);
    // Real cards too report less here than they can do.
    CUFETCH_ATTRIBUTE(MaxTexture1DLinearWidth, hardware::linearWidth / 4);
    CUFETCH_ATTRIBUTE(MaxTexture1DWidth, card.maxTexture1D);
    CUFETCH_ATTRIBUTE(MaxTexture2DHeight, card.maxTexture2D[1]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLayeredHeight, card.maxTexture2DLayered[1]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLayeredLayers, card.maxTexture2DLayered[2]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLayeredWidth, card.maxTexture2DLayered[0]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLinearHeight, card.maxTexture2DLinear[1]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLinearPitch, card.maxTexture2DLinear[2]);
    CUFETCH_ATTRIBUTE(MaxTexture2DLinearWidth, card.maxTexture2DLinear[0]);
    CUFETCH_ATTRIBUTE(MaxTexture2DWidth, card.maxTexture2D[0]);
    CUFETCH_ATTRIBUTE(MaxTexture3DDepth, card.maxTexture3D[2]);
    CUFETCH_ATTRIBUTE(MaxTexture3DHeight, card.maxTexture3D[1]);
    CUFETCH_ATTRIBUTE(MaxTexture3DWidth, card.maxTexture3D[0]);
    CUFETCH_ATTRIBUTE(MaxThreadsPerBlock, card.maxThreadsPerBlock);
    CUFETCH_ATTRIBUTE(MaxThreadsPerMultiProcessor,
                      card.maxThreadsPerMultiProcessor);
    CUFETCH_ATTRIBUTE(MemoryClockRate, 2619000);
    CUFETCH_ATTRIBUTE(MultiProcessorCount, card.multiProcessorCount);
    CUFETCH_ATTRIBUTE(PciBusId, card.pciBusID);
    CUFETCH_ATTRIBUTE(PciDeviceId, card.pciDeviceID);
    CUFETCH_ATTRIBUTE(PciDomainId, card.pciDomainID);
    CUFETCH_ATTRIBUTE(SingleToDoublePrecisionPerfRatio, 2);
    CUFETCH_ATTRIBUTE(SurfaceAlignment, card.surfaceAlignment);
    CUFETCH_ATTRIBUTE(TextureAlignment, card.textureAlignment);
    CUFETCH_ATTRIBUTE(TexturePitchAlignment, card.texturePitchAlignment);
    CUFETCH_ATTRIBUTE(TotalConstantMemory, card.totalConstMem);
    CUFETCH_ATTRIBUTE(UnifiedAddressing, card.unifiedAddressing);
    CUFETCH_ATTRIBUTE(WarpSize, card.warpSize);
  default:
    stop("device attribute " + std::to_string(attribute) + " is not modelled");
  }
#undef CUFETCH_ATTRIBUTE
}

template <class Body> cudaError_t callAbout(int device, Body body) {
  return apiCall(
      [&] { return findDevice(device) ? body() : cudaErrorInvalidDevice; });
}

/// For settings that only affect speed.
cudaError_t ignoreSetting() {
  return deviceCall([](Device &) { return cudaSuccess; });
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  return apiCall([&] { return answer(count, deviceCount()); });
}

cudaError_t cudaGetDevice(int *device) {
  return apiCall([&] { return answer(device, thisThread().device); });
}

cudaError_t cudaSetDevice(int device) {
  return callAbout(device, [&] {
    thisThread().device = device;
    activeDevice();
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
  return callAbout(device, [&] {
    cudaDeviceProp card = describeDevice(device);
#if CUDART_VERSION < 13000
    card.clockRate = int(readAttribute(card, cudaDevAttrClockRate));
    card.memoryClockRate = int(readAttribute(card, cudaDevAttrMemoryClockRate));
    card.deviceOverlap = int(readAttribute(card, cudaDevAttrGpuOverlap));
    card.maxTexture1DLinear =
        int(readAttribute(card, cudaDevAttrMaxTexture1DLinearWidth));
#endif
    return answer(prop, card);
  });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr,
                                   int device) {
  return callAbout(device, [&] {
    return answer(value, int(readAttribute(describeDevice(device), attr)));
  });
}

cudaError_t
cudaDeviceGetTexture1DLinearMaxWidth(size_t *maxWidthInElements,
                                     const cudaChannelFormatDesc *fmtDesc,
                                     int device) {
  return callAbout(device, [&] {
    return fmtDesc && Format::from(*fmtDesc)
               ? answer(maxWidthInElements, hardware::linearWidth)
               : cudaErrorInvalidChannelDescriptor;
  });
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device,
                                    int peerDevice) {
  return callAbout(device, [&] {
    return findDevice(peerDevice) ? answer(canAccessPeer, 0)
                                  : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return deviceCall([](Device &device) {
    const cudaError_t error = checkDeviceWideCall(device.index);
    return error ? error : device.synchronize();
  });
}

cudaError_t cudaDeviceReset() {
  return apiCall([] {
    findDevice(thisThread().device)->reset();
    return cudaSuccess;
  });
}

cudaError_t cudaDriverGetVersion(int *version) {
  return apiCall([&] { return answer(version, driverVersion()); });
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
  return apiCall([&] { return answer(runtimeVersion, CUDART_VERSION); });
}

cudaError_t cudaSetDeviceFlags(unsigned) { return ignoreSetting(); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return ignoreSetting(); }
cudaError_t cudaDeviceSetLimit(cudaLimit, size_t) { return ignoreSetting(); }
