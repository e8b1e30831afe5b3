// Kernels and device functions, and who calls them: what the parameter form
// must change.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

class CallCollector {
public:
  explicit CallCollector(Recorder &Out) : Out(Out) {}

  void visit(const FunctionDecl &Declared);
  /// An expression that names `Named` at `Name`.
  void visitUse(const FunctionDecl &Named, SourceLocation Name,
                const Surroundings &Around);
  /// A name in a template. It counts only if no instantiation resolves it.
  void visitUse(const OverloadExpr &Lookup, const Surroundings &Around);
  void addRead(const FunctionDecl &Reader, const NodeId &Texture);

  void finish();

private:
  struct Use {
    const FunctionDecl *Callee;
    Call Described;
    std::optional<Note> Obstacle;
  };

  bool isOfInterest(const FunctionDecl &Declared) const;
  NodeId idOf(const FunctionDecl &Family);
  Function &functionOf(const FunctionDecl &Declared);
  void addDeclaration(const FunctionDecl &Declared);
  std::optional<Use> describeUse(const FunctionDecl &Named, SourceLocation Name,
                                 const Surroundings &Around);
  Place argumentsOf(const CallExpr &Invocation);
  bool mayLimitVariables(SourceRange Code);
  void noteChosenCallee(const CallExpr &Invocation, SourceLocation Name);
  bool mayBind(const Stmt *Code);
  void record(const Use &Found);
  void findRivals();

  Recorder &Out;
  llvm::DenseMap<const FunctionDecl *, size_t> Indices;
  llvm::DenseMap<DeclarationName, llvm::SmallVector<const FunctionDecl *, 1>>
      ByName;
  llvm::DenseMap<const FunctionDecl *, bool> Binders;
  llvm::DenseSet<SourceLocation> Resolved;
  std::vector<std::pair<SourceLocation, Use>> Unresolved;
  llvm::StringSet<> RecordedCalls;
  /// Calls whose callee a build's flag may name.
  std::vector<const CallExpr *> OpenCalls;
};

} // namespace clang::tidy::cuda::texture
