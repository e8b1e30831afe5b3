#pragma once

#include "tool/engine/Workers.h"
#include "tool/engine/cache/Cache.h"
#include "tool/engine/preamble/Recipe.h"

namespace clang::tidy::cuda::tool {

/// A run's preambles: it finds them in the cache, or has a worker build them.
class PreambleLibrary {
public:
  struct Shelf {
    /// Null if there is none, or none yet.
    std::unique_ptr<Preamble> Built;
    std::string FootprintKey;
    /// How many units have asked for it.
    unsigned Demand = 0;
    bool IsBuilding = false, HasFailed = false;
    std::vector<std::function<void()>> Waiting;
  };

  PreambleLibrary(Cache &Store, Observer &Disk, Workers &Pool)
      : Store(Store), Disk(Disk), Pool(Pool) {}

  Shelf &find(const Recipe &Wanted);
  /// Calls `Then` when the build has ended, well or not.
  void build(const Recipe &Wanted, std::function<void()> Then);
  /// Whether the footprint under `Key` is as it was, and holds for `Work`.
  bool holds(const std::string &Key, const Job &Work);
  unsigned buildCount() const { return Builds; }

private:
  void shelve(Shelf &Place, std::unique_ptr<Preamble> Built);

  Cache &Store;
  Observer &Disk;
  Workers &Pool;
  std::map<std::string, Shelf> Shelves;
  /// Nothing for those that are out of date.
  std::map<std::string, std::optional<Footprint>> Footprints;
  std::map<std::pair<std::string, std::string>, bool> Shadowing;
  unsigned Builds = 0;
};

} // namespace clang::tidy::cuda::tool
