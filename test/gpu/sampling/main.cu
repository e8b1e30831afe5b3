// Reads seeded textures and surfaces of every shape, format and mode.
//
//   sampling record FILE [SCENES]   writes one 32-bit word of each result
//   sampling compare FILE           checks the results against such a file
//
// REQUIRES: gpu
// RUN: %nvcc %s -o %t
// RUN: %t compare %S/../Inputs/sampling.bin

#include "generate.h"
#include "read.cuh"

#include <cstdio>
#include <cstdlib>
#include <string>

constexpr size_t samplesPerScene = 20;
constexpr size_t standardScenes = 1200;
/// How far, in 256ths, the level that a gradient selects may be off.
constexpr int levelTolerance = 2;

using Words = std::vector<uint32_t>;

/// `shift` is added to the mipmap level, in 256ths.
static Words sample(size_t number, Scene &scene, int shift = 0) {
  Generator generator(1000000 + number);
  scene = generator.scene();
  float &bias = scene.sampler.mipmapLevelBias;
  if (shift)
    bias = (std::trunc(bias * 256) + float(shift)) / 256;
  const std::vector<unsigned char> texels = generator.texels(scene);
  std::vector<Probe> probes(samplesPerScene);
  for (Probe &probe : probes)
    probe = generator.probe(scene);

  uint4 results[samplesPerScene];
  if (const cudaError_t error = readScene(scene, texels.data(), probes.data(),
                                          samplesPerScene, results)) {
    std::printf("scene %zu: %s\n", number, cudaGetErrorName(error));
    std::exit(1);
  }
  const size_t channels = scene.isSurface() || scene.access == Access::Gather
                              ? 4
                              : scene.texelBytes() * 8 / scene.format.x;
  Words words;
  for (const uint4 &result : results) {
    const uint32_t all[] = {result.x, result.y, result.z, result.w};
    words.push_back(all[words.size() % channels]);
  }
  return words;
}

static int record(std::FILE *file, size_t scenes) {
  Scene scene;
  for (size_t number = 0; number < scenes; ++number)
    std::fwrite(sample(number, scene).data(), 4, samplesPerScene, file);
  return std::fclose(file) != 0;
}

struct Tally {
  const char *name;
  size_t exact, near, wrong;
};

static size_t kindOf(const Scene &scene) {
  if (scene.isSurface())
    return 4;
  if (scene.access == Access::Grad)
    return 3;
  if (scene.access == Access::Gather)
    return 2;
  return scene.sampler.filterMode == cudaFilterModeLinear ||
         scene.sampler.mipmapFilterMode == cudaFilterModeLinear;
}

static bool matchesAtNearLevel(size_t number, size_t index, uint32_t recorded) {
  Scene scene;
  for (int shift = -levelTolerance; shift <= levelTolerance; ++shift)
    if (sample(number, scene, shift)[index] == recorded)
      return true;
  return false;
}

static int compare(std::FILE *file) {
  Tally tallies[] = {{"point", 0, 0, 0},
                     {"linear", 0, 0, 0},
                     {"gather", 0, 0, 0},
                     {"gradient", 0, 0, 0},
                     {"surface", 0, 0, 0}};
  uint32_t recorded[samplesPerScene];
  size_t number = 0, wrong = 0;
  for (; std::fread(recorded, sizeof recorded, 1, file) == 1; ++number) {
    Scene scene;
    const Words words = sample(number, scene);
    Tally &tally = tallies[kindOf(scene)];
    for (size_t i = 0; i < samplesPerScene; ++i) {
      if (words[i] == recorded[i]) {
        ++tally.exact;
      } else if (scene.access == Access::Grad &&
                 matchesAtNearLevel(number, i, recorded[i])) {
        ++tally.near;
      } else {
        ++tally.wrong;
        ++wrong;
        std::printf("scene %zu (%s, shape %d), sample %zu: %08x, not %08x\n",
                    number, tally.name, int(scene.shape), i, words[i],
                    recorded[i]);
      }
    }
  }
  std::fclose(file);
  for (const Tally &tally : tallies)
    std::printf("%s: %zu exact, %zu near, %zu wrong\n", tally.name, tally.exact,
                tally.near, tally.wrong);
  return wrong > 0 || number == 0;
}

int main(int count, char **words) {
  const std::string task = count > 2 ? words[1] : "";
  if (task != "record" && task != "compare") {
    std::fputs("usage: sampling record FILE [SCENES] | compare FILE\n", stderr);
    return 2;
  }
  std::FILE *file = std::fopen(words[2], task == "record" ? "wb" : "rb");
  if (!file) {
    std::perror(words[2]);
    return 2;
  }
  if (task == "compare")
    return compare(file);
  return record(file, count > 3 ? std::strtoul(words[3], nullptr, 10)
                                : standardScenes);
}
