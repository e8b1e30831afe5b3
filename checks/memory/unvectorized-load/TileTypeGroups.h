// Which spellings of CUB's tile classes must change together: an object's type
// and that of its TempStorage, and all that a template or an alias ties to
// them.

#pragma once

#include "checks/base/edit/FixBuilder.h"
#include "checks/base/flow/Program.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace clang::tidy::cuda {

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
  /// A class within one function or everywhere; or, with no class, a spelling.
  using Node = std::pair<const Decl *, SourceLocation>;

  explicit TileTypeGroups(Program &Code);

  /// The group of the type whose member `Function` calls.
  Node groupOf(const VectorizingTile &Tile, const FunctionDecl &Function);
  /// Turns every spelling in the group into the runtime's class.
  FixBuilder switchToRuntime(Node Group);

private:
  struct Spelling {
    TemplateSpecializationTypeLoc Type;
    VectorizingTile Tile;
    /// The function whose body holds it, if any.
    SourceLocation Scope;
    /// The declaration that it is a part of.
    const NamedDecl *Holder;
  };

  void addSpelling(TemplateSpecializationTypeLoc Type,
                   const Surroundings &Around);
  Node nodeFor(const VectorizingTile &Tile, SourceLocation Scope) const {
    return {Tile.Class, Shared.contains(Tile.Class) ? SourceLocation() : Scope};
  }

  Program &Code;
  std::vector<Spelling> Spellings;
  /// Classes whose objects or storage may pass between functions.
  llvm::DenseSet<const Decl *> Shared;
  llvm::EquivalenceClasses<Node> Groups;
};

} // namespace clang::tidy::cuda
