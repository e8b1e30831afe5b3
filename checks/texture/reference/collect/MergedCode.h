// Inline functions and templates that name a texture or launch a kernel. The
// linker keeps one copy of each, though every unit has its own texture.
#pragma once

#include "checks/base/edit/Locator.h"
#include "checks/base/flow/Search.h"
#include "checks/texture/reference/Facts.h"

namespace clang::tidy::cuda::texture {

class MergedCode {
public:
  void addUse(const FunctionDecl &Callee, const Surroundings &Around);
  void addTexture(const NodeId &Texture, const Surroundings &Around);
  void addLaunch(const NodeId &Kernel, const Surroundings &Around);
  /// Those that the unit emits, each with what its static callees do.
  std::vector<MergedFunction> list(Locator &Places) const;

private:
  struct Node {
    /// A null stands for an initializer.
    llvm::SetVector<const FunctionDecl *> Users, Callees;
    std::set<NodeId> Textures, Kernels;
  };
  using Visited = llvm::DenseSet<const FunctionDecl *>;

  bool isEmitted(const FunctionDecl *Function, Visited &Open) const;
  void gather(const FunctionDecl *Function, MergedFunction &Into,
              Visited &Done) const;

  llvm::MapVector<const FunctionDecl *, Node> Nodes;
};

} // namespace clang::tidy::cuda::texture
