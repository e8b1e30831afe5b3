// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "module.h"
#include "device/grid.h"
#include "lasting.h"
#include "memory.h"
#include "stop.h"

#include <cstring>
#include <map>
#include <unordered_map>

namespace cufetch::sim {
namespace {

struct Program {
  std::unordered_map<const void *, const KernelEntry *> kernels;
  std::unordered_map<const void *, const VariableEntry *> shadows;
  std::map<const char *, const VariableEntry *, std::greater<>> images;
  std::map<int, std::unordered_map<const char *, char *>> copies;
};

template <class Entry>
const Entry *findNamed(const Entry *entries, uint64_t count, const char *name) {
  for (uint64_t i = 0; i < count; ++i)
    if (std::strcmp(entries[i].name, name) == 0)
      return &entries[i];
  return nullptr;
}

template <class Map> auto findOrNull(const Map &map, const void *key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

/// Points what an initialiser took the address of at this device's copy.
void relocate(int device, char *copy, size_t size) {
  const auto &images = lasting<Program>().images;
  for (size_t at = 0; at + sizeof(char *) <= size; at += sizeof(char *)) {
    const char *pointer = nullptr;
    std::memcpy(static_cast<void *>(&pointer), copy + at, sizeof pointer);
    const auto below = images.lower_bound(pointer);
    if (below == images.end())
      continue;
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) -
                             reinterpret_cast<uintptr_t>(below->first);
    if (offset >= below->second->size)
      continue;
    pointer = variableOn(device, below->first) + offset;
    std::memcpy(copy + at, static_cast<void *>(&pointer), sizeof pointer);
  }
}

} // namespace

const KernelEntry *findKernel(const void *stub) {
  return findOrNull(lasting<Program>().kernels, stub);
}

const VariableEntry *findVariable(const void *shadow) {
  return findOrNull(lasting<Program>().shadows, shadow);
}

char *variableOn(int device, const char *image) {
  Program &program = lasting<Program>();
  char *&copy = program.copies[device][image];
  if (copy)
    return copy;
  const size_t size = program.images.at(image)->size;
  copy = allocate(size, MemoryKind::Variable, device);
  if (!copy)
    stop("out of memory for a device variable");
  std::memcpy(copy, image, size);
  relocate(device, copy, size);
  return copy;
}

void unloadVariablesOf(int device) { lasting<Program>().copies.erase(device); }

extern "C" {

void cufetchSimRegisterModule(const ModuleTable *module) {
  for (uint64_t i = 0; i < module->variableCount; ++i)
    lasting<Program>().images.emplace(module->variables[i].image,
                                      &module->variables[i]);
}

void cufetchSimRegisterKernel(const ModuleTable *module, const void *stub,
                              const char *name) {
  if (const auto *entry = findNamed(module->kernels, module->kernelCount, name))
    lasting<Program>().kernels.emplace(stub, entry);
}

void cufetchSimRegisterVariable(const ModuleTable *module, const void *shadow,
                                const char *name) {
  if (const auto *entry =
          findNamed(module->variables, module->variableCount, name))
    lasting<Program>().shadows.emplace(shadow, entry);
}

char *cufetchSimVariable(const char *image) {
  return variableOn(runningDevice(), image);
}

} // extern "C"

} // namespace cufetch::sim
