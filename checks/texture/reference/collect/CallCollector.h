// Kernels and device functions, and who calls them: what the parameter form
// must change.

#pragma once

#include "checks/texture/reference/collect/BindFinder.h"
#include "checks/texture/reference/collect/DeclarationCollector.h"

namespace clang::tidy::cuda::texture {

/// The declaration that stands for a template and all its specializations.
const FunctionDecl &familyOf(const FunctionDecl &Declared);
/// The function whose parameters the code can name, past lambdas that capture
/// all. Null in a default argument or a member's initializer.
const FunctionDecl *holderOfParameters(const Surroundings &Around);

class CallCollector {
public:
  CallCollector(Recorder &Out, DeclarationCollector &Declarations,
                BindFinder &Binds)
      : Out(Out), Declarations(Declarations), Binds(Binds) {}

  void visit(const FunctionDecl &Declared);
  /// An expression that names `Named` at `Name`.
  void visitUse(const FunctionDecl &Named, SourceLocation Name,
                const Surroundings &Around);
  /// A name in a template. It counts only if no instantiation resolves it.
  void visitUse(const OverloadExpr &Lookup, const Surroundings &Around);
  void addRead(const FunctionDecl &Reader, const NodeId &Texture);

  void finish();
  /// Each family, with its index in the facts.
  const auto &functions() const { return Indices; }

private:
  struct Use {
    const FunctionDecl *Callee;
    const FunctionDecl *Caller = nullptr;
    const CallExpr *Invocation = nullptr;
    Call Described = {};
    std::optional<Note> Obstacle = {};
  };
  /// A template's instantiations have several for one of the facts' calls.
  struct CallSite {
    size_t Index;
    const FunctionDecl *Callee, *Caller;
    const CallExpr *Written;
  };

  bool isOfInterest(const FunctionDecl &Declared) const;
  NodeId idOf(const FunctionDecl &Family);
  Function &functionOf(const FunctionDecl &Declared);
  void addDeclaration(const FunctionDecl &Declared);
  std::optional<Use> describeUse(const FunctionDecl &Named, SourceLocation Name,
                                 const Surroundings &Around);
  bool mayLimitVariables(SourceRange Code);

  void record(const Use &Found);
  void describeLaunch(const CallSite &Launch);
  /// It may be among them itself.
  ArrayRef<const FunctionDecl *> namesakesOf(const FunctionDecl &Family) const;
  const Namesake &asNamesake(const FunctionDecl &Family);
  void findRivals();
  void settleCalls();

  Recorder &Out;
  DeclarationCollector &Declarations;
  BindFinder &Binds;
  llvm::MapVector<const FunctionDecl *, size_t> Indices;
  llvm::DenseMap<DeclarationName, llvm::SmallVector<const FunctionDecl *, 1>>
      ByName;
  std::map<const FunctionDecl *, Namesake> Namesakes;
  llvm::DenseSet<SourceLocation> Resolved;
  std::vector<std::pair<SourceLocation, Use>> Unresolved;
  llvm::StringMap<size_t> CallIndices;
  std::vector<CallSite> Sites;
  /// Calls whose callee a build's flag may name.
  std::vector<const CallExpr *> OpenCalls;
};

} // namespace clang::tidy::cuda::texture
