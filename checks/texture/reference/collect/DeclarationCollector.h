// The declarations of texture and surface references, and their edits.

#pragma once

#include "checks/texture/reference/collect/TypeCollector.h"

namespace clang::tidy::cuda::texture {

/// A global or a static member of a removed template's type.
bool isReferenceVariable(const VarDecl &Variable);

class DeclarationCollector {
public:
  DeclarationCollector(Recorder &Out, TypeCollector &Types)
      : Out(Out), Types(Types) {}

  void visit(const VarDecl &Variable);

  /// The record of a reference variable, which its instantiations share. It is
  /// valid until the next call.
  Texture &textureOf(const VarDecl &Variable);

  /// Call it when all are visited.
  std::vector<NodeId> declaredAfter(SourceLocation Loc);

  void finish();

private:
  void notePasting(SourceLocation Name, Texture &Named);
  void editGlobal(const VarDecl &Variable, const NodeId &Node);
  void editInitializer(const VarDecl &Variable, const NodeId &Node,
                       SourceLocation Begin);
  void editMember(const VarDecl &Variable, const NodeId &Node);
  SourceLocation beginOfDeclaration(const VarDecl &Variable) const;
  std::string classOf(const VarDecl &Member);

  Recorder &Out;
  TypeCollector &Types;
  llvm::DenseMap<const VarDecl *, size_t> Indices;
  std::vector<const VarDecl *> Globals;
};

} // namespace clang::tidy::cuda::texture
