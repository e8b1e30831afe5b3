// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The attributes that were fields of cudaDeviceProp. Programs read those in
// loops, and the driver takes up to a millisecond for a clock rate.
#pragma once

#include "threads.cuh"

#include <string.h>

CUFETCH_BEGIN_DETAIL

/// The part of a cudaDeviceProp that tells devices apart.
struct DeviceIdentity {
  explicit DeviceIdentity(const cudaDeviceProp &properties)
      : uuid(properties.uuid), domain(properties.pciDomainID),
        bus(properties.pciBusID), slot(properties.pciDeviceID) {}

  bool operator==(const DeviceIdentity &other) const {
    return domain == other.domain && bus == other.bus && slot == other.slot &&
           hasUuid(other.uuid);
  }

  bool hasUuid(const cudaUUID_t &other) const {
    return memcmp(uuid.bytes, other.bytes, sizeof uuid.bytes) == 0;
  }

  /// The device's number in this process, or -1. The PCI address is quick to
  /// read, and only partitions of one card share it.
  int find() const {
    int count = 0, found = -1;
    if (cudaGetDeviceCount(&count) != cudaSuccess)
      return -1;
    for (int device = 0; device < count; ++device)
      if (reads(device, cudaDevAttrPciBusId, bus) &&
          reads(device, cudaDevAttrPciDeviceId, slot) &&
          reads(device, cudaDevAttrPciDomainId, domain) &&
          (found < 0 || hasUuidOf(device)))
        found = device;
    return found;
  }

private:
  static bool reads(int device, cudaDeviceAttr attribute, int expected) {
    int value = 0;
    return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess &&
           value == expected;
  }

  bool hasUuidOf(int device) const {
    cudaDeviceProp actual;
    return cudaGetDeviceProperties(&actual, device) == cudaSuccess &&
           hasUuid(actual.uuid);
  }

  cudaUUID_t uuid;
  int domain, bus, slot;
};

class AttributeCache {
public:
  static int read(const cudaDeviceProp &properties, cudaDeviceAttr attribute) {
    const DeviceIdentity identity(properties);
    for (const Entry *entry = detail::observe(newest()); entry;
         entry = entry->older)
      if (entry->attribute == attribute && entry->identity == identity)
        return entry->value;
    return ask(identity, attribute);
  }

private:
  struct Entry {
    DeviceIdentity identity;
    cudaDeviceAttr attribute;
    int value;
    const Entry *older;
  };

  static const Entry *&newest() {
    static const Entry *entry = nullptr;
    return entry;
  }

  static int ask(const DeviceIdentity &identity, cudaDeviceAttr attribute) {
    const int device = identity.find();
    // In a cleared structure the field was 0 too.
    if (device < 0 && identity.hasUuid(cudaUUID_t()))
      return 0;
    int value = 0;
    // For no device this fails, and so shows in cudaGetLastError.
    if (cudaDeviceGetAttribute(&value, attribute, device) != cudaSuccess)
      return 0;
    static Mutex writers;
    const Lock lock(writers);
    const Entry *const entry = new Entry{identity, attribute, value, newest()};
    detail::announce(newest(), entry);
    return value;
  }
};

CUFETCH_END_DETAIL
