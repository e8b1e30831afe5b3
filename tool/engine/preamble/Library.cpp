#include "tool/engine/preamble/Library.h"
#include "tool/engine/preamble/Builder.h"

namespace clang::tidy::cuda::tool {

PreambleLibrary::Shelf &PreambleLibrary::find(const Recipe &Wanted) {
  const auto [Entry, IsNew] = Shelves.try_emplace(Wanted.key());
  if (IsNew)
    if (std::unique_ptr<Preamble> Old =
            Preamble::unpack(Store.load(Entry->first));
        Old && Disk.stillHold(Old->Basis.Observed))
      shelve(Entry->second, std::move(Old));
  return Entry->second;
}

/// The footprint is an entry of its own, so that a run with nothing to parse
/// need not read the image.
void PreambleLibrary::shelve(Shelf &Place, std::unique_ptr<Preamble> Built) {
  Place.HasFailed = !Built || !Built->isUsable();
  if (Place.HasFailed)
    return;
  const std::string Bytes = serialize(Built->Basis);
  Place.FootprintKey = cacheKey(Bytes);
  if (!Store.load(Place.FootprintKey))
    Store.store(Place.FootprintKey, Bytes);
  Footprints[Place.FootprintKey] = Built->Basis;
  Place.Built = std::move(Built);
}

void PreambleLibrary::build(const Recipe &Wanted, std::function<void()> Then) {
  Shelf &Place = find(Wanted);
  Place.Waiting.push_back(std::move(Then));
  if (std::exchange(Place.IsBuilding, true))
    return;
  ++Builds;
  Pool.addFirst(
      {[Wanted] { return buildPreamble(Wanted); },
       [this, &Place, Key = Wanted.key()](llvm::Expected<std::string> Output) {
         std::unique_ptr<llvm::MemoryBuffer> Packed;
         if (const auto Bytes = llvm::expectedToOptional(std::move(Output))) {
           // Workers share the pages of a mapped entry with other runs too.
           Store.store(Key, *Bytes);
           Packed = Store.load(Key);
           if (!Packed || Packed->getBuffer() != *Bytes)
             Packed = llvm::MemoryBuffer::getMemBufferCopy(*Bytes);
         }
         shelve(Place, Preamble::unpack(std::move(Packed)));
         Place.IsBuilding = false;
         for (const std::function<void()> &Resume :
              std::exchange(Place.Waiting, {}))
           Resume();
       },
       "the system headers"});
}

bool PreambleLibrary::holds(const std::string &Key, const Job &Work) {
  const auto [Entry, IsNew] = Footprints.try_emplace(Key);
  std::optional<Footprint> &Basis = Entry->second;
  if (IsNew) {
    Basis = Store.loadRecord<Footprint>(Key);
    if (Basis && !Disk.stillHold(Basis->Observed))
      Basis.reset();
  }
  if (!Basis)
    return false;
  for (const std::string &Folder : projectFolders(Work)) {
    const auto [Known, IsFirst] = Shadowing.try_emplace({Key, Folder});
    if (IsFirst)
      Known->second = isShadowed(*Basis, Folder, Disk);
    if (Known->second)
      return false;
  }
  return true;
}

} // namespace clang::tidy::cuda::tool
