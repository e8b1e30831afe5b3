// Reads every kind of storage, in every format and read mode, through every
// fetch function, under many sampler settings. Built with CUDA 11.8 and
// -DREFERENCES it records what texture references did. Built with -DPARAMETERS
// or -DSLOTS, it must print the same.
//
// usage: sweep GROUP SETTINGS [each]
// GROUP is plain, anisotropic (with gradients too), nonsense (numbers that are
// no mode), misfits (a fetch of another shape), or normalized or compressed
// (those kinds of format).
// SETTINGS is how many to try on each; 512 are all the combinations of
// coordinates, filter, address modes and sRGB. `each` prints every result.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#ifdef REFERENCES
#define DECLARE(...) texture<__VA_ARGS__>
typedef textureReference Reference;
#else
#include <cufetch/legacy.cuh>
typedef cufetch::TextureReference Reference;
#ifdef SLOTS
#define DECLARE(...) __constant__ cufetch::TextureSlot<__VA_ARGS__>
#else
#define DECLARE(...) static cufetch::Texture<__VA_ARGS__>
#endif
#endif

#ifdef PARAMETERS
#define FETCH(function, name, ...) function<float4>(object, __VA_ARGS__)
#else
#define FETCH(function, name, ...) function(name, __VA_ARGS__)
#endif

// A slot with impossible settings would fault, so ask for the refusal first.
#ifdef REFERENCES
#define OBJECT(name) 0
#else
#define OBJECT(name) name.object()
#endif

enum { threads = 16 };

struct Point {
  __device__ explicit Point(float scale)
      : i(int(threadIdx.x) * 3 - 4), layer(int(threadIdx.x) % 4 - 1),
        x((threadIdx.x * 0.15625f - 0.71875f) * scale),
        y((threadIdx.x * 7 % 16 * 0.140625f - 0.53125f) * scale),
        z((threadIdx.x * 11 % 16 * 0.171875f - 0.78125f) * scale),
        level(threadIdx.x * 5 % 16 * 0.21875f - 0.5f),
        slope(0.03125f * (1 + threadIdx.x * 3 % 16)) {}
  __device__ float2 along2(int axis) const {
    return axis ? make_float2(0, 0.0625f) : make_float2(slope, 0);
  }
  __device__ float4 along4(int axis) const {
    return make_float4(along2(axis).x, along2(axis).y, 0, 0);
  }
  int i, layer;
  float x, y, z, level, slope;
};

struct Reader {
  const char *name;
  int shape;
  // By read mode.
  Reference *reference[2];
  void (*launch[2])(float4 *out, float scale);
};
static std::vector<Reader> readers;

#define LAUNCHER(function, name, ...)                                          \
  __global__ void function##name(cudaTextureObject_t object, float4 *out,      \
                                 float scale) {                                \
    const Point p(scale);                                                      \
    out[threadIdx.x] = FETCH(function, name, __VA_ARGS__);                     \
  }                                                                            \
  static void launch##function##name(float4 *out, float scale) {               \
    const cudaTextureObject_t object = OBJECT(name);                           \
    if (cudaPeekAtLastError() == cudaSuccess)                                  \
      function##name<<<1, threads>>>(object, out, scale);                      \
  }

#define READER(function, shape, ...)                                           \
  LAUNCHER(function, raw##shape, __VA_ARGS__)                                  \
  LAUNCHER(function, unit##shape, __VA_ARGS__)                                 \
  static const bool has##function =                                            \
      (readers.push_back(                                                      \
           {#function,                                                         \
            cudaTextureType##shape,                                            \
            {&raw##shape, &unit##shape},                                       \
            {launch##function##raw##shape, launch##function##unit##shape}}),   \
       true);

// The texel type only sets the default format. These pass on any format's bits.
#define SHAPE(shape, alongX, alongY, ...)                                      \
  DECLARE(float4, cudaTextureType##shape) raw##shape;                          \
  DECLARE(uchar4, cudaTextureType##shape, cudaReadModeNormalizedFloat)         \
  unit##shape;                                                                 \
  READER(tex##shape, shape, __VA_ARGS__)                                       \
  READER(tex##shape##Lod, shape, __VA_ARGS__, p.level)                         \
  READER(tex##shape##Grad, shape, __VA_ARGS__, alongX, alongY)

SHAPE(1D, p.slope, 0.0625f, p.x)
SHAPE(2D, p.along2(0), p.along2(1), p.x, p.y)
SHAPE(3D, p.along4(0), p.along4(1), p.x, p.y, p.z)
SHAPE(1DLayered, p.slope, 0.0625f, p.x, p.layer)
SHAPE(2DLayered, p.along2(0), p.along2(1), p.x, p.y, p.layer)
SHAPE(Cubemap, p.along4(0), p.along4(1), p.x, p.y, p.z)
SHAPE(CubemapLayered, p.along4(0), p.along4(1), p.x, p.y, p.z, p.layer)
READER(tex1Dfetch, 1D, p.i)
READER(tex2Dgather, 2D, p.x, p.y, 0)

enum Kind { linear, pitched, array, mipmapped, secondLevel };

struct Storage {
  const char *name;
  int shape;
  Kind kind;
  size_t width, height, depth;
  unsigned flags, levels;
};

const unsigned layered = cudaArrayLayered, cube = cudaArrayCubemap;
const Storage storages[] = {
    {"linear", cudaTextureType1D, linear, 24, 0, 0, 0, 0},
    {"pitched", cudaTextureType2D, pitched, 5, 3, 0, 0, 0},
    {"pitched-row", cudaTextureType2D, pitched, 5, 1, 0, 0, 0},
    {"line", cudaTextureType1D, array, 7, 0, 0, 0, 0},
    {"row", cudaTextureType2D, array, 7, 1, 0, 0, 0},
    {"plane", cudaTextureType2D, array, 8, 4, 0, 0, 0},
    {"gatherable", cudaTextureType2D, array, 5, 3, 0, cudaArrayTextureGather,
     0},
    {"writable", cudaTextureType2D, array, 5, 3, 0, cudaArraySurfaceLoadStore,
     0},
    {"slice", cudaTextureType3D, array, 5, 3, 1, 0, 0},
    {"volume", cudaTextureType3D, array, 5, 3, 4, 0, 0},
    {"lines", cudaTextureType1DLayered, array, 7, 0, 2, layered, 0},
    {"planes", cudaTextureType2DLayered, array, 5, 3, 2, layered, 0},
    {"cube", cudaTextureTypeCubemap, array, 4, 4, 6, cube, 0},
    {"cubes", cudaTextureTypeCubemapLayered, array, 4, 4, 12, cube | layered,
     0},
    {"mip-line", cudaTextureType1D, mipmapped, 8, 0, 0, 0, 3},
    {"mip-plane", cudaTextureType2D, mipmapped, 8, 4, 0, 0, 3},
    {"mip-alone", cudaTextureType2D, mipmapped, 8, 4, 0, 0, 1},
    {"mip-volume", cudaTextureType3D, mipmapped, 8, 4, 4, 0, 3},
    {"mip-lines", cudaTextureType1DLayered, mipmapped, 8, 0, 2, layered, 3},
    {"mip-planes", cudaTextureType2DLayered, mipmapped, 8, 4, 2, layered, 3},
    {"mip-cube", cudaTextureTypeCubemap, mipmapped, 4, 4, 6, cube, 3},
    {"mip-cubes", cudaTextureTypeCubemapLayered, mipmapped, 4, 4, 12,
     cube | layered, 3},
    {"level", cudaTextureType2D, secondLevel, 8, 4, 0, 0, 2}};

struct Format {
  cudaChannelFormatDesc declared, stored;
};

static cudaChannelFormatDesc describe(int kind, int bits, int channels) {
  return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0,
                               channels > 2 ? bits : 0, channels > 3 ? bits : 0,
                               cudaChannelFormatKind(kind));
}

static std::vector<Format> plainFormats() {
  std::vector<Format> formats;
  const int floats = cudaChannelFormatKindFloat;
  for (int channels = 1; channels <= 4; channels *= 2) {
    for (int kind = 0; kind <= floats; ++kind)
      for (int bits = kind == floats ? 16 : 8; bits <= 32; bits *= 2)
        formats.push_back(
            {describe(kind, bits, channels), describe(kind, bits, channels)});
    formats.push_back(
        {describe(floats, 32, channels), describe(floats, 16, channels)});
  }
  return formats;
}

static std::vector<cudaChannelFormatDesc> normalizedKinds() {
  std::vector<cudaChannelFormatDesc> all;
  for (int i = 0; i < 12; ++i)
    all.push_back(describe(cudaChannelFormatKindUnsignedNormalized8X1 + i,
                           i % 6 < 3 ? 8 : 16, 1 << i % 3));
  return all;
}

static std::vector<cudaChannelFormatDesc> compressedKinds() {
  const int channels[] = {4, 4, 4, 4, 4, 4, 1, 1, 2, 2, 3, 3, 4, 4};
  std::vector<cudaChannelFormatDesc> all;
  // References refuse the three-channel kinds too, but with another error.
  for (int i = 0; i < 14; ++i)
    if (channels[i] != 3)
      all.push_back(describe(cudaChannelFormatKindUnsignedBlockCompressed1 + i,
                             8, channels[i]));
  return all;
}

// Declared as they are, and as plain integers.
static std::vector<Format>
declaredTwice(const std::vector<cudaChannelFormatDesc> &all) {
  std::vector<Format> formats;
  for (const cudaChannelFormatDesc &stored : all) {
    cudaChannelFormatDesc plain = stored;
    plain.f = cudaChannelFormatKindUnsigned;
    formats.push_back({stored, stored});
    formats.push_back({plain, stored});
  }
  return formats;
}

static unsigned mix(unsigned hash, unsigned value) {
  hash = (hash ^ value) * 0x9e3779b1u;
  return hash ^ hash >> 15;
}

enum { noiseBytes = 8192, pitch = 96, mostSettings = 512 };
static unsigned char *noise;
static float4 *out;

static size_t texelBytes(const cudaChannelFormatDesc &format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

static void fillBlocks(cudaArray_t target, const cudaChannelFormatDesc &format,
                       cudaExtent extent) {
  const bool isSmall =
      format.f <= cudaChannelFormatKindUnsignedBlockCompressed1SRGB ||
      !format.y;
  const size_t row = (extent.width + 3) / 4 * (isSmall ? 8 : 16);
  cudaMemcpy2DToArray(target, 0, 0, noise, row, row, (extent.height + 3) / 4,
                      cudaMemcpyDeviceToDevice);
}

static void fill(cudaArray_t target, size_t start) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy = {};
  unsigned flags;
  cudaArrayGetInfo(&format, &copy.extent, &flags, target);
  if (format.f >= cudaChannelFormatKindUnsignedBlockCompressed1)
    return fillBlocks(target, format, copy.extent);
  copy.extent.height += !copy.extent.height;
  copy.extent.depth += !copy.extent.depth;
  copy.srcPtr =
      make_cudaPitchedPtr(noise + start, copy.extent.width * texelBytes(format),
                          copy.extent.width, copy.extent.height);
  copy.dstArray = target;
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);
}

class Texels {
public:
  Texels(const Storage &storage, const cudaChannelFormatDesc &format)
      : storage_(storage), format_(format) {
    const cudaExtent extent = {storage.width, storage.height, storage.depth};
    if (storage.kind == array &&
        !cudaMalloc3DArray(&array_, &format, extent, storage.flags))
      fill(array_, 0);
    if (storage.levels &&
        !cudaMallocMipmappedArray(&levels_, &format, extent, storage.levels,
                                  storage.flags))
      for (unsigned level = 0; level < storage.levels; ++level) {
        cudaGetMipmappedArrayLevel(&array_, levels_, level);
        fill(array_, 512 * level);
      }
    cudaDeviceSynchronize();
    exists = cudaGetLastError() == cudaSuccess;
  }
  ~Texels() {
    levels_ ? cudaFreeMipmappedArray(levels_) : cudaFreeArray(array_);
  }

  cudaError_t bind(const Reference *to) const {
    switch (storage_.kind) {
    case linear:
      return cudaBindTexture(0, to, noise, &format_,
                             storage_.width * texelBytes(format_));
    case pitched:
      return cudaBindTexture2D(0, to, noise, &format_, storage_.width,
                               storage_.height, pitch);
    case mipmapped:
      return cudaBindTextureToMipmappedArray(to, levels_, &format_);
    default:
      return cudaBindTextureToArray(to, array_, &format_);
    }
  }

  bool exists;

private:
  const Storage &storage_;
  cudaChannelFormatDesc format_;
  cudaArray_t array_ = 0;
  cudaMipmappedArray_t levels_ = 0;
};

static std::string group;

// The low nine bits count through their fields; the others are drawn.
static void configure(Reference &texture, unsigned bits, bool readsIntegers) {
  const auto take = [&](unsigned count) {
    const unsigned value = bits % count;
    bits /= count;
    return value;
  };
  texture.normalized = take(2);
  texture.filterMode = cudaTextureFilterMode(take(2));
  for (int axis = 0; axis < 3; ++axis)
    texture.addressMode[axis] = cudaTextureAddressMode(take(4));
  // The runtime refuses an sRGB kind without this field.
  const int kind = texture.channelDesc.f;
  texture.sRGB = take(2) ||
                 kind == cudaChannelFormatKindUnsignedBlockCompressed1SRGB ||
                 kind == cudaChannelFormatKindUnsignedBlockCompressed2SRGB ||
                 kind == cudaChannelFormatKindUnsignedBlockCompressed3SRGB ||
                 kind == cudaChannelFormatKindUnsignedBlockCompressed7SRGB;
  // The simulator does not blend integer levels.
  texture.mipmapFilterMode = cudaTextureFilterMode(
      take(2) && (!readsIntegers || group == "anisotropic"));
  texture.disableTrilinearOptimization = take(2);
  texture.mipmapLevelBias = 0.375f * take(4) - 0.375f;
  texture.minMipmapLevelClamp = 0.625f * take(2);
  texture.maxMipmapLevelClamp = 0.875f * take(4);
  texture.maxAnisotropy = take(2) * (group == "anisotropic" ? 8 : 1);
  if (group != "nonsense")
    return;
  const int odd[] = {4, 5, 6, 7, 255, 256, 259, -1}, number = odd[take(8)];
  switch (take(8)) {
  case 0:
    texture.normalized = number;
    break;
  case 1:
    texture.filterMode = cudaTextureFilterMode(number - 2 * (number < 6));
    break;
  case 2:
    texture.addressMode[0] = cudaTextureAddressMode(number);
    break;
  case 3:
    texture.addressMode[1] = cudaTextureAddressMode(number);
    break;
  case 4:
    texture.addressMode[2] = cudaTextureAddressMode(number);
    break;
  case 5:
    texture.mipmapFilterMode = cudaTextureFilterMode(number - 2 * (number < 6));
    break;
  case 6:
    texture.maxAnisotropy = number;
    texture.disableTrilinearOptimization = 1;
    break;
  case 7:
    texture.sRGB = texture.disableTrilinearOptimization = number;
    break;
  }
}

static unsigned settings;
static bool printsEach;

static unsigned sweep(const std::string &label, const Texels &texels,
                      const Reader &reader, const Format &format, int mode) {
  unsigned seed = 0;
  for (char letter : label)
    seed = mix(seed, letter);
  Reference &texture = *reader.reference[mode];
  texture.channelDesc = format.declared;
  const bool readsIntegers =
      !mode && format.stored.f != cudaChannelFormatKindFloat;
  struct Trial {
    unsigned bits;
    cudaError_t bound, launched;
  };
  // A reference's first launch on a new compressed array read other values than
  // its later ones, with the same settings.
  if (group == "compressed") {
    configure(texture, 0, readsIntegers);
    if (!texels.bind(&texture))
      reader.launch[mode](out, 1);
    cudaGetLastError();
  }
  std::vector<Trial> trials(settings);
  for (unsigned i = 0; i < settings; ++i) {
    Trial &trial = trials[i];
    trial.bits = mix(seed, i) << 9 | (seed + i * 201) % mostSettings;
    const bool bindsFirst = trial.bits >> 31;
    configure(texture, trial.bits, readsIntegers);
    if (bindsFirst) {
      // Start from settings that no format refuses.
      texture.filterMode = cudaFilterModePoint;
      texture.normalized = !texture.normalized;
    }
    trial.bound = texels.bind(&texture);
    cudaGetLastError();
    if (bindsFirst)
      configure(texture, trial.bits, readsIntegers);
    if (!trial.bound)
      reader.launch[mode](out + i * threads, trial.bits & 1 ? 1 : 6);
    trial.launched = cudaGetLastError();
    cudaUnbindTexture(&texture);
  }

  std::vector<unsigned> words(settings * threads * 4);
  if (const cudaError_t error = cudaMemcpy(words.data(), out, words.size() * 4,
                                           cudaMemcpyDeviceToHost)) {
    std::printf("%s: %s\n", label.c_str(), cudaGetErrorName(error));
    std::exit(1);
  }
  unsigned all = 0;
  for (unsigned i = 0; i < settings; ++i) {
    const Trial &trial = trials[i];
    unsigned hash = 0;
    for (int k = 0; k < threads * 4 && !trial.bound && !trial.launched; ++k)
      hash = mix(hash, words[i * threads * 4 + k]);
    if (printsEach)
      std::printf("%s %08x: %d %d %08x\n", label.c_str(), trial.bits,
                  trial.bound, trial.launched, hash);
    all = mix(mix(mix(all, trial.bound), trial.launched), hash);
  }
  return all;
}

static bool isInGroup(const Storage &storage, const Reader &reader) {
  const std::string name = reader.name;
  const bool byIndex = name == "tex1Dfetch";
  const bool isGradient = name.find("Grad") != name.npos;
  const bool fits =
      reader.shape == storage.shape && byIndex == (storage.kind == linear);
  if (group == "compressed" &&
      (storage.shape != cudaTextureType2D || storage.kind == pitched))
    return false;
  if (group == "misfits")
    return !fits && !isGradient && name.find("Lod") == name.npos;
  return fits && (group == "anisotropic" || !isGradient);
}

int main(int count, char **arguments) {
  if (count < 3)
    return 2;
  group = arguments[1];
  settings = std::atoi(arguments[2]);
  printsEach = count > 3;

  // Any two or four aligned bytes are a moderate half or float.
  std::vector<unsigned char> bytes(noiseBytes);
  for (unsigned i = 0; i < noiseBytes; ++i)
    bytes[i] = i % 2 ? 0x3c ^ (mix(1, i) >> 8 & 0x83) : mix(1, i) >> 8;
  cudaMalloc(&noise, noiseBytes);
  cudaMalloc(&out, settings * threads * sizeof *out);
  cudaMemcpy(noise, bytes.data(), noiseBytes, cudaMemcpyHostToDevice);

  const std::vector<Format> formats =
      group == "normalized"   ? declaredTwice(normalizedKinds())
      : group == "compressed" ? declaredTwice(compressedKinds())
                              : plainFormats();
  for (const Storage &storage : storages) {
    std::vector<unsigned> hashes(readers.size());
    for (const Format &format : formats) {
      const Texels texels(storage, format.stored);
      for (size_t r = 0; r < readers.size() && texels.exists; ++r)
        for (int mode = 0; mode < 2 && isInGroup(storage, readers[r]); ++mode) {
          char label[128];
          std::snprintf(label, sizeof label, "%s %s %d.%dx%d as %d.%d mode %d",
                        storage.name, readers[r].name, format.stored.f,
                        format.stored.x,
                        int(texelBytes(format.stored)) * 8 / format.stored.x,
                        format.declared.f, format.declared.x, mode);
          hashes[r] =
              mix(hashes[r], sweep(label, texels, readers[r], format, mode));
        }
    }
    for (size_t r = 0; r < readers.size() && !printsEach; ++r)
      if (isInGroup(storage, readers[r]))
        std::printf("%s %s %s %08x\n", group.c_str(), storage.name,
                    readers[r].name, hashes[r]);
  }
}
