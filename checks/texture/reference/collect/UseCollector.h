// What the code does with each reference: fetches, binds and the rest.

#pragma once

#include "checks/texture/reference/collect/CallCollector.h"
#include "checks/texture/reference/collect/HandlerCollector.h"

namespace clang::tidy::cuda::texture {

class UseCollector {
public:
  UseCollector(Recorder &Out, TypeCollector &Types,
               DeclarationCollector &Declarations, CallCollector &Calls,
               HandlerCollector &Handlers)
      : Out(Out), Types(Types), Declarations(Declarations), Calls(Calls),
        Handlers(Handlers) {}

  /// Any declaration but a reference's, for the name that it takes.
  void visitOther(const NamedDecl &Declared);
  void visitUse(const VarDecl &Variable, const Expr &Use, SourceLocation Name,
                const Surroundings &Around);
  void visitField(const MemberExpr &Field, const Surroundings &Around);
  void visitCast(const CastExpr &Cast, const Surroundings &Around);
  void visitCall(const CallExpr &Invocation);
  /// A name that may mean one of the removed host functions.
  void visitFunctionName(ArrayRef<const NamedDecl *> Candidates,
                         SourceLocation Name, const Surroundings &Around);

  void finish();

private:
  struct Fetch {
    const VarDecl *Texture;
    const CallExpr *Access;
    const FunctionDecl *Reader;
  };
  struct HostCall {
    SourceLocation Name;
    StringRef Function;
    bool MeansLegacy = false, MeansOther = false;
  };

  void escape(const NodeId &Texture, const VarDecl &Variable, const Expr &Use);
  void visitDeviceUse(const VarDecl &Variable, const Expr &Use,
                      const Surroundings &Around);
  void visitAddress(const UnaryOperator &Address, const NodeId &Node,
                    const Surroundings &Around);
  void spellResult(const Fetch &Found);
  void checkNamesakes();

  Recorder &Out;
  TypeCollector &Types;
  DeclarationCollector &Declarations;
  CallCollector &Calls;
  HandlerCollector &Handlers;
  std::vector<Fetch> Fetches;
  /// A read whose texture a build's flag may name.
  SourceLocation OpenRead;
  std::map<NodeId, HostCall> HostCalls;
  /// For each name, a use that finds a texture through an alias or a `using`.
  llvm::StringMap<SourceLocation> Detours;
  /// Those that device code reads, and that the unit does not define.
  std::map<NodeId, SourceLocation> Undefined;
  /// For each name, a declaration that has it; null once there are two.
  llvm::DenseMap<const IdentifierInfo *, const Decl *> Namesakes;
};

} // namespace clang::tidy::cuda::texture
