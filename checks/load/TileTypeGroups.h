// Which spellings of CUB's tile classes must change together: an object's type
// and that of its TempStorage, and all that a template or an alias ties to
// them.

#ifndef CUDA_TIDY_CHECKS_LOAD_TILETYPEGROUPS_H
#define CUDA_TIDY_CHECKS_LOAD_TILETYPEGROUPS_H

#include "checks/analysis/Finding.h"
#include "checks/analysis/Program.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/IntEqClasses.h"

namespace clang::tidy::cuda::analysis {

/// A `cub::BlockLoad`, `WarpLoad`, `BlockStore` or `WarpStore` whose algorithm
/// is VECTORIZE.
struct VectorizingTile {
  static std::optional<VectorizingTile> from(const Decl *Class);

  const ClassTemplateSpecializationDecl *Class;
  bool IsBlock, IsStore;
  QualType Item;
  int64_t Items;
  StringRef Algorithm;
};

class TileTypeGroups {
public:
  explicit TileTypeGroups(Program &Code);

  /// The group of the type whose member `Function` calls.
  unsigned groupOf(const VectorizingTile &Tile, const FunctionDecl &Function);
  /// Turns every spelling in the group into the runtime's class.
  Fix switchToRuntime(unsigned Group);

private:
  friend class TileTypeCollector;

  struct Spelling {
    TemplateSpecializationTypeLoc Type;
    VectorizingTile Tile;
    /// The function whose body holds it, if any.
    SourceLocation Scope;
  };
  unsigned nodeFor(const void *Class, SourceLocation Place);
  unsigned nodeFor(const VectorizingTile &Tile, SourceLocation Scope);

  Program &Code;
  std::vector<Spelling> Spellings;
  /// Classes whose objects or storage may pass between functions.
  llvm::DenseSet<const Decl *> Shared;
  llvm::DenseMap<std::pair<const void *, SourceLocation>, unsigned> Nodes;
  llvm::IntEqClasses Groups;
};

} // namespace clang::tidy::cuda::analysis

#endif
