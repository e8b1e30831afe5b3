#include "tool/engine/preamble/Preamble.h"
#include "checks/base/edit/Record.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

namespace clang::tidy::cuda::tool {

using llvm::MemoryBuffer;
using llvm::StringRef;
namespace endian = llvm::support::endian;

uint64_t hashOfName(StringRef Name) { return llvm::xxh3_64bits(Name); }

bool Contents::mentions(StringRef Word) const {
  return llvm::binary_search(Words, hashOfName(Word));
}

/// The image comes first, where it is aligned, and its size last.
std::string Preamble::pack(Contents &Described, StringRef Image) {
  const std::string Record = serialize(Described);
  std::string Packed;
  Packed.reserve(Image.size() + Record.size() + sizeof(uint64_t));
  llvm::raw_string_ostream Out(Packed);
  Out << Image << Record;
  endian::write<uint64_t>(Out, Image.size(), llvm::endianness::little);
  return Packed;
}

std::unique_ptr<Preamble>
Preamble::unpack(std::unique_ptr<MemoryBuffer> Packed) {
  if (!Packed || Packed->getBufferSize() < sizeof(uint64_t))
    return nullptr;
  const StringRef Body = Packed->getBuffer().drop_back(sizeof(uint64_t));
  auto Result = std::make_unique<Preamble>();
  Result->Image = Body.take_front(endian::read64le(Body.end()));
  Result->Storage = std::move(Packed);
  if (!RecordReader(Body.substr(Result->Image.size())).read(*Result))
    return nullptr;
  return Result;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Preamble::mountOver(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk) const {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Memory->addFile(PreambleSourcePath, 0, MemoryBuffer::getMemBuffer(Source));
  Memory->addFileNoOwn(PreambleImagePath, 0, {Image, PreambleImagePath});
  auto Overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(Disk));
  Overlay->pushOverlay(Memory);
  return Overlay;
}

} // namespace clang::tidy::cuda::tool
