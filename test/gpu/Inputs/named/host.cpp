// Runs two builds of module.cu, with each reference looked up by name, and
// prints a line for each kernel. Usage: host FIRST SECOND
#include "cases.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#define MUST(call) must(call, #call)
static void must(CUresult result, const std::string &what) {
  const char *name = "an unknown error";
  if (result == CUDA_SUCCESS)
    return;
  cuGetErrorName(result, &name);
  throw std::runtime_error(what + ": " + name);
}

typedef std::vector<unsigned char> Bytes;

struct Reference {
  std::string name;
  CUarray_format format;
  unsigned channels;
  size_t bytes;
  bool isScaled;
};

static size_t bytesOf(CUarray_format format) {
  return format == CU_AD_FORMAT_SIGNED_INT8 || format == CU_AD_FORMAT_UNSIGNED_INT8     ? 1
         : format == CU_AD_FORMAT_SIGNED_INT16 || format == CU_AD_FORMAT_UNSIGNED_INT16 ? 2
                                                                                        : 4;
}

#define PIXEL(shape, name, texel, format, channels)                            \
  {#name, CU_AD_FORMAT_##format, channels, channels * bytesOf(CU_AD_FORMAT_##format), false},
#define TEXEL(shape, name, texel, mode, format, channels)                      \
  {#name, CU_AD_FORMAT_##format, channels, channels * bytesOf(CU_AD_FORMAT_##format), #mode[0] == 'N'},
static const std::vector<Reference> textures = {TEXELS(TEXEL, any)}, surfaces = {PIXELS(PIXEL, any)};

struct Shape {
  std::string name;
  size_t height, depth;
  unsigned flags;
};
static const Shape shapes[] = {
    {"1D", 0, 0, 0},
    {"2D", Side, 0, 0},
    {"3D", Side, Side, 0},
    {"1DLayered", 0, Layers, CUDA_ARRAY3D_LAYERED},
    {"2DLayered", Side, Layers, CUDA_ARRAY3D_LAYERED},
    {"Cubemap", Side, 6, CUDA_ARRAY3D_CUBEMAP},
    {"CubemapLayered", Side, 6 * Layers, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED}};

// Differs by reference, so that a read of the wrong one shows.
static Bytes contents(const Reference &one, size_t texels, unsigned level) {
  Bytes data(texels * one.bytes);
  unsigned state = unsigned(std::hash<std::string>()(one.name)) + level;
  for (unsigned char &byte : data)
    byte = (state = state * 1664525 + 1013904223) >> 24;
  for (size_t at = 0; one.format == CU_AD_FORMAT_FLOAT && at < data.size(); at += 4) {
    const float value = data[at] / 8.f - 9;
    std::memcpy(&data[at], &value, 4);
  }
  return data;
}

static CUDA_ARRAY3D_DESCRIPTOR describe(const Shape &shape, const Reference &one, unsigned flags) {
  return {Side, shape.height, shape.depth, one.format, one.channels, shape.flags | flags};
}

static void fill(CUarray array, const Shape &shape, const Reference &one, unsigned level) {
  CUDA_MEMCPY3D copy = {};
  copy.WidthInBytes = copy.srcPitch = (Side >> level) * one.bytes;
  copy.Height = copy.srcHeight = std::max<size_t>(shape.height >> level, 1);
  copy.Depth = std::max<size_t>(shape.flags ? shape.depth : shape.depth >> level, 1);
  const Bytes data = contents(one, (Side >> level) * copy.Height * copy.Depth, level);
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = data.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = array;
  MUST(cuMemcpy3D(&copy));
}

static CUarray makeArray(const Shape &shape, const Reference &one, unsigned flags) {
  const CUDA_ARRAY3D_DESCRIPTOR described = describe(shape, one, flags);
  CUarray array;
  MUST(cuArray3DCreate(&array, &described));
  fill(array, shape, one, 0);
  return array;
}

static CUmipmappedArray makeLevels(const Shape &shape, const Reference &one) {
  const CUDA_ARRAY3D_DESCRIPTOR described = describe(shape, one, 0);
  CUmipmappedArray levels;
  MUST(cuMipmappedArrayCreate(&levels, &described, Levels));
  for (unsigned level = 0; level < Levels; ++level) {
    CUarray array;
    MUST(cuMipmappedArrayGetLevel(&array, levels, level));
    fill(array, shape, one, level);
  }
  return levels;
}

static void bindTexture(CUmodule module, const Shape &shape, const std::string &fetch, const Reference &one) {
  const std::string name = "tex" + shape.name + "_" + one.name;
  CUtexref found;
  must(cuModuleGetTexRef(&found, module, name.c_str()), name);
  const bool isLinear = fetch == "fetch", isReal = one.isScaled || one.format == CU_AD_FORMAT_FLOAT;
  const CUfilter_mode filter =
      isReal && !isLinear && fetch != "gather" ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  if (isLinear) {
    const Bytes data = contents(one, Threads, 0);
    CUdeviceptr memory;
    size_t offset;
    MUST(cuMemAlloc(&memory, data.size()));
    MUST(cuMemcpyHtoD(memory, data.data(), data.size()));
    MUST(cuTexRefSetFormat(found, one.format, int(one.channels)));
    MUST(cuTexRefSetAddress(&offset, found, memory, data.size()));
  } else if (fetch == "Lod" || fetch == "Grad") {
    MUST(cuTexRefSetMipmappedArray(found, makeLevels(shape, one), CU_TRSA_OVERRIDE_FORMAT));
    MUST(cuTexRefSetMipmapFilterMode(found, filter));
    MUST(cuTexRefSetMipmapLevelClamp(found, 0, Levels - 1));
  } else {
    const unsigned flags = fetch == "gather" ? CUDA_ARRAY3D_TEXTURE_GATHER : 0;
    MUST(cuTexRefSetArray(found, makeArray(shape, one, flags), CU_TRSA_OVERRIDE_FORMAT));
  }
  MUST(cuTexRefSetFilterMode(found, filter));
  MUST(cuTexRefSetFlags(found, (isReal ? 0 : CU_TRSF_READ_AS_INTEGER) |
                                   (isLinear ? 0 : CU_TRSF_NORMALIZED_COORDINATES)));
}

static Bytes launch(CUmodule module, const std::string &kernel, size_t references) {
  Bytes result(references * Threads * 16);
  CUfunction function;
  CUdeviceptr out;
  void *arguments[] = {&out};
  must(cuModuleGetFunction(&function, module, kernel.c_str()), kernel);
  MUST(cuMemAlloc(&out, result.size()));
  MUST(cuMemsetD8(out, 0, result.size()));
  MUST(cuLaunchKernel(function, 1, 1, 1, Threads, 1, 1, 0, nullptr, arguments, nullptr));
  MUST(cuMemcpyDtoH(result.data(), out, result.size()));
  return result;
}

static Bytes run(CUmodule module, const Shape &shape, const std::string &fetch) {
  if (fetch != "surface") {
    for (const Reference &one : textures)
      bindTexture(module, shape, fetch, one);
    return launch(module, "read" + shape.name + fetch, textures.size());
  }
  for (const Reference &one : surfaces) {
    const std::string name = "surf" + shape.name + "_" + one.name;
    CUsurfref found;
    must(cuModuleGetSurfRef(&found, module, name.c_str()), name);
    MUST(cuSurfRefSetArray(found, makeArray(shape, one, CUDA_ARRAY3D_SURFACE_LDST), 0));
  }
  launch(module, "store" + shape.name, 1);
  return launch(module, "load" + shape.name, surfaces.size());
}

// Two builds that read nothing would agree too, so the threads must differ.
static void compare(const Bytes &first, const Bytes &second, const std::vector<Reference> &references) {
  for (size_t index = 0; index < references.size(); ++index) {
    std::set<Bytes> values;
    for (size_t at = index * Threads * 16; at < (index + 1) * Threads * 16; at += 16) {
      if (std::memcmp(&first[at], &second[at], 16) != 0)
        throw std::runtime_error(references[index].name + " differs");
      values.emplace(&first[at], &first[at] + 16);
    }
    if (values.size() < 2)
      throw std::runtime_error(references[index].name + " reads one value only, in both builds");
  }
}

template <class Check> static bool passes(const std::string &name, Check check) {
  try {
    check();
    std::printf("ok   %s\n", name.c_str());
    return true;
  } catch (const std::runtime_error &failure) {
    std::printf("FAIL %s: %s\n", name.c_str(), failure.what());
    return false;
  }
}

int main(int count, char **paths) {
  if (count != 3)
    return std::fputs("usage: host FIRST SECOND\n", stderr), 2;
  CUmodule modules[2];
  if (!passes("both modules load", [&] {
        CUdevice device;
        CUcontext context;
        MUST(cuInit(0));
        MUST(cuDeviceGet(&device, 0));
        MUST(cuDevicePrimaryCtxRetain(&context, device));
        MUST(cuCtxSetCurrent(context));
        for (int build = 0; build < 2; ++build)
          must(cuModuleLoad(&modules[build], paths[1 + build]), paths[1 + build]);
      }))
    return 1;

  bool isGood = passes("references that no kernel uses are found", [&] {
    for (const CUmodule module : modules) {
      CUtexref texture;
      CUsurfref surface;
      MUST(cuModuleGetTexRef(&texture, module, "neverRead"));
      MUST(cuModuleGetSurfRef(&surface, module, "neverWritten"));
    }
  });
  std::map<std::string, std::vector<std::string>> extras = {{"1D", {"fetch"}}, {"2D", {"gather", "InHelper"}}};
  for (const Shape &shape : shapes) {
    // Linear memory is first, as no array may have set the sampler before it.
    std::vector<std::string> fetches = extras[shape.name];
    fetches.insert(fetches.end(), {"", "Lod", "Grad", "surface"});
    for (const std::string &fetch : fetches) {
      const bool isSurface = fetch == "surface";
      const std::vector<Reference> &references = isSurface ? surfaces : textures;
      isGood &= passes((isSurface ? "surf" + shape.name : "tex" + shape.name + fetch) + ", " +
                           std::to_string(references.size()) + " types",
                       [&] { compare(run(modules[0], shape, fetch), run(modules[1], shape, fetch), references); });
    }
  }
  return !isGood;
}
