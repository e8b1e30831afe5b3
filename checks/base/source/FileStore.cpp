#include "checks/base/source/FileStore.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/ConvertUTF.h"

namespace clang::tidy::cuda {

Expected<StringRef> FileStore::read(StringRef Path) {
  if (const auto Known = Buffers.find(Path); Known != Buffers.end())
    return Known->second->getBuffer();

  const auto Refuse = [&](const Twine &Why) {
    return llvm::createStringError("cannot read '" + displayPath(Path) +
                                   "': " + Why);
  };
  const llvm::ErrorOr<llvm::vfs::Status> Status = Disk->status(Path);
  if (!Status)
    return Refuse(Status.getError().message());
  if (!Status->isRegularFile())
    return Refuse("it is not a regular file");
  if (Status->getSize() > MaxFileBytes)
    return Refuse("it is larger than the limit of 64 MiB");
  // Volatile, since a mapped file would change under us.
  auto Buffer = Disk->getBufferForFile(Path, /*FileSize=*/-1,
                                       /*RequiresNullTerminator=*/true,
                                       /*IsVolatile=*/true, /*IsText=*/false);
  if (!Buffer)
    return Refuse(Buffer.getError().message());
  const ArrayRef<char> Bytes((*Buffer)->getBufferStart(),
                             (*Buffer)->getBufferEnd());
  if (std::string Text; llvm::hasUTF16ByteOrderMark(Bytes) &&
                        llvm::convertUTF16ToUTF8String(Bytes, Text)) {
    Decoded.insert(Path);
    *Buffer = llvm::MemoryBuffer::getMemBufferCopy(Text);
  }
  return (Buffers[Path] = std::move(*Buffer))->getBuffer();
}

std::string FileStore::findFile(const Twine &Path) {
  const auto [Entry, IsNew] = RealPaths.try_emplace(Path.str());
  SmallString<256> Real;
  if (IsNew)
    if (const auto Status = Disk->status(Path);
        Status && Status->isRegularFile() && !Disk->getRealPath(Path, Real))
      Entry->second = Real.str();
  return Entry->second;
}

} // namespace clang::tidy::cuda
