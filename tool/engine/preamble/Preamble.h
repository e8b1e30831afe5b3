// A preamble is a precompiled set of system headers that many units share. It
// may hold headers that a unit does not include; Visibility.h sees to it that
// they change nothing.

#pragma once

#include "tool/engine/cache/Observations.h"
#include "llvm/Support/MemoryBuffer.h"

namespace clang::tidy::cuda::tool {

/// These exist only in memory.
inline constexpr llvm::StringLiteral PreambleSourcePath =
                                         "/cuda-tidy-preamble/headers.h",
                                     PreambleImagePath =
                                         "/cuda-tidy-preamble/headers.pch";

/// What a preamble depends on, and so does each analysis that used it.
struct Footprint {
  std::vector<Observation> Observed;
  /// The names in its `#include` and `__has_include`. It was built without the
  /// project's search folders, so these must hold none of them.
  std::vector<std::string> SoughtNames;
  CUDA_TIDY_FIELDS(Observed, SoughtNames)
};

struct PreambleHeader {
  /// As it was first spelled, and with links resolved.
  std::string Path, RealPath;
  /// Indices into `Contents::Headers`.
  std::vector<unsigned> Includes;
  /// Every unit includes it, through clang's CUDA wrapper or the prelude.
  bool IsImplicit = false;
  /// It spells a reference's type, or `__constant__`.
  bool MentionsTextures = false;
  /// The macros that it would define, had another header not come first.
  std::vector<uint64_t> SkippedMacros;
  /// The headers that define a macro which it tests: those that the preamble
  /// read before that test, and those that it read after.
  std::vector<unsigned> Earlier, Later;

  CUDA_TIDY_FIELDS(Path, RealPath, Includes, IsImplicit, MentionsTextures,
                   SkippedMacros, Earlier, Later)
};

/// Names are kept as hashes, in sorted lists.
uint64_t hashOfName(llvm::StringRef Name);

/// A name's hash, and the ID of a declaration of it.
using NameIndex = std::vector<std::pair<uint64_t, uint64_t>>;

/// What is known of a preamble without loading it into clang.
struct Contents {
  Footprint Basis;
  std::string Source;
  /// The `-D` and `-U` that it was built with, and its `LangStandard::Kind`.
  std::vector<std::string> Macros;
  unsigned Standard = 0;
  std::vector<PreambleHeader> Headers;
  /// Every identifier that its parse came across.
  std::vector<uint64_t> Words;
  /// Those of them that are, or were, macros.
  std::vector<uint64_t> MacroNames;
  /// Functions in any scope, and the other global names.
  NameIndex Functions, Globals;
  /// The outermost declarations of the headers that mention textures.
  std::vector<uint64_t> TextureDeclarations;

  bool mentions(llvm::StringRef Word) const;
  CUDA_TIDY_FIELDS(Basis, Source, Macros, Standard, Headers, Words, MacroNames,
                   Functions, Globals, TextureDeclarations)
};

class Preamble : public Contents {
public:
  static std::string pack(Contents &Described, llvm::StringRef Image);
  /// Null if `Packed` is.
  static std::unique_ptr<Preamble>
  unpack(std::unique_ptr<llvm::MemoryBuffer> Packed);

  /// Headers that do not compile are remembered too, with no image.
  bool isUsable() const { return !Image.empty(); }
  /// `Disk`, with the source and the image at their paths.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  mountOver(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk) const;

private:
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::StringRef Image;
};

} // namespace clang::tidy::cuda::tool
