// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Creating, describing and destroying texture and surface objects.

#include "../machine.h"
#include "../object.h"
#include "../stop.h"

using namespace cufetch::sim;

namespace {

const Object *findOwn(const Device &device, unsigned long long handle,
                      bool isSurface) {
  const Object *object = findObject(handle);
  if (object && object->device != device.index)
    stop("a call on device " + std::to_string(device.index) +
         " was given an object of device " + std::to_string(object->device));
  return object && object->isSurface == isSurface ? object : nullptr;
}

/// Does not wait for the kernels that use the object, and neither does a GPU.
cudaError_t destroy(unsigned long long handle, bool isSurface) {
  return deviceCall([&](Device &device) {
    if (findOwn(device, handle, isSurface))
      destroyObject(handle);
    return cudaSuccess;
  });
}

template <class Body>
cudaError_t describe(unsigned long long handle, bool isSurface, Body body) {
  return deviceCall([&](Device &device) {
    const Object *object = findOwn(device, handle, isSurface);
    return object ? body(*object) : cudaErrorInvalidValue;
  });
}

cudaError_t describeResource(cudaResourceDesc *result,
                             unsigned long long handle, bool isSurface) {
  return describe(handle, isSurface, [&](const Object &object) {
    cudaResourceDesc resource = object.resource;
    if (object.lostItsArray())
      resource.res.array.array = nullptr;
    return answer(result, resource);
  });
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *pTexObject,
                                    const cudaResourceDesc *pResDesc,
                                    const cudaTextureDesc *pTexDesc,
                                    const cudaResourceViewDesc *pResViewDesc) {
  return unsafeCall([&](Device &device) {
    if (!pTexObject || !pResDesc)
      return cudaErrorInvalidValue;
    if (!pTexDesc)
      return cudaErrorInvalidResourceHandle;
    if (pResViewDesc)
      stop("resource views are not modelled");
    return createObject(device.index, *pResDesc, pTexDesc, *pTexObject);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *pSurfObject,
                                    const cudaResourceDesc *pResDesc) {
  return unsafeCall([&](Device &device) {
    return pSurfObject && pResDesc
               ? createObject(device.index, *pResDesc, nullptr, *pSurfObject)
               : cudaErrorInvalidValue;
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return destroy(texObject, false);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return destroy(surfObject, true);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *pResDesc,
                                             cudaTextureObject_t texObject) {
  return describeResource(pResDesc, texObject, false);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *pResDesc,
                                             cudaSurfaceObject_t surfObject) {
  return describeResource(pResDesc, surfObject, true);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *pTexDesc,
                                            cudaTextureObject_t texObject) {
  return describe(texObject, false, [&](const Object &object) {
    return answer(pTexDesc, object.sampler);
  });
}

cudaError_t
cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *pResViewDesc,
                                     cudaTextureObject_t texObject) {
  return describe(texObject, false, [&](const Object &) {
    return answer(pResViewDesc, cudaResourceViewDesc());
  });
}
