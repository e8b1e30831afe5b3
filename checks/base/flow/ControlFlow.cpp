// The questions of `FunctionBody` that need clang's control-flow graph.

#include "checks/base/flow/FunctionBody.h"
#include "clang/Analysis/Analyses/Dominators.h"
#include "llvm/ADT/BitVector.h"

namespace clang::tidy::cuda {

class FunctionBody::Graph {
public:
  /// A statement's turn in its block.
  struct Point {
    const CFGBlock *Block = nullptr;
    size_t Index = 0;

    bool isBefore(Point Other) const {
      return Block == Other.Block && Index < Other.Index;
    }
  };

  Graph(const FunctionDecl &Function, const FunctionBody &Body)
      : Body(Body), Context(Function.getASTContext()) {
    CFG::BuildOptions Options;
    Options.setAllAlwaysAdd();
    Options.AddInitializers = Options.AddEHEdges = true;
    // A constant condition may come from a macro that another build sets.
    Options.PruneTriviallyFalseEdges = false;
    Blocks = CFG::buildCFG(&Function, Function.getBody(), &Context, Options);
    if (!Blocks)
      return;
    Dominators.buildDominatorTree(Blocks.get());
    for (const CFGBlock *Block : *Blocks)
      for (const auto &[Index, Element] : llvm::enumerate(*Block))
        if (const std::optional<CFGStmt> Step = Element.getAs<CFGStmt>())
          Points.try_emplace(Step->getStmt(), Point{Block, Index});
  }

  bool exists() const { return Blocks != nullptr; }

  /// What is not evaluated here, such as a lambda's body, takes the turn of the
  /// expression around it.
  Point pointOf(const Stmt &S) const {
    const Stmt *At = isa<Expr>(S) ? cast<Expr>(S).IgnoreParens() : &S;
    while (At && !Points.contains(At))
      At = Body.parent(*At);
    return Points.lookup(At);
  }

  bool dominates(Point A, Point B) {
    return A.Block && B.Block &&
           Dominators.getBase().isReachableFromEntry(B.Block) &&
           (A.Block == B.Block ? A.Index < B.Index
                               : Dominators.dominates(A.Block, B.Block));
  }

  /// Whether `B` may run after `A`, with no run of `Avoided` between them.
  bool reaches(Point A, Point B, Point Avoided) {
    if (!A.Block || !B.Block)
      return true;
    if (A.isBefore(B))
      return !A.isBefore(Avoided) || !Avoided.isBefore(B);
    return !A.isBefore(Avoided) && !Avoided.isBefore(B) &&
           blocksAfter(*A.Block, Avoided.Block)[B.Block->getBlockID()];
  }

private:
  const llvm::BitVector &blocksAfter(const CFGBlock &Start,
                                     const CFGBlock *Stop) {
    const auto [Entry, IsNew] =
        Followers.try_emplace({&Start, Stop}, Blocks->getNumBlockIDs());
    llvm::BitVector &Reached = Entry->second;
    for (SmallVector<const CFGBlock *> Pending(IsNew, &Start);
         !Pending.empty();) {
      const CFGBlock &Block = *Pending.pop_back_val();
      // The `do` of `do { ... } while (0)` is no loop.
      const auto *Do = dyn_cast_or_null<DoStmt>(Block.getTerminatorStmt());
      for (const CFGBlock *Next :
           llvm::drop_begin(Block.succs(),
                            Do && constantValue(*Do->getCond(), Context) == 0))
        if (Next && !Reached[Next->getBlockID()]) {
          Reached.set(Next->getBlockID());
          if (Next != Stop)
            Pending.push_back(Next);
        }
    }
    return Reached;
  }

  const FunctionBody &Body;
  ASTContext &Context;
  std::unique_ptr<CFG> Blocks;
  CFGDomTree Dominators;
  llvm::DenseMap<const Stmt *, Point> Points;
  std::map<std::pair<const CFGBlock *, const CFGBlock *>, llvm::BitVector>
      Followers;
};

const LambdaExpr *FunctionBody::lambdaAround(const Stmt &S) const {
  for (const Stmt *Inner = &S; Inner; Inner = parent(*Inner))
    if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(parent(*Inner));
        Lambda && Lambda->getBody() == Inner)
      return Lambda;
  return nullptr;
}

/// That of the innermost lambda that holds them all, or else the function's.
FunctionBody::Graph &
FunctionBody::graphFor(ArrayRef<const Stmt *> Inside) const {
  const LambdaExpr *Lambda =
      Inside.empty() ? nullptr : lambdaAround(*Inside[0]);
  while (Lambda && !llvm::all_of(Inside, [&](const Stmt *S) {
           return contains(*Lambda->getBody(), *S);
         }))
    Lambda = lambdaAround(*Lambda);
  std::shared_ptr<Graph> &Found = Graphs[Lambda];
  if (!Found)
    Found = std::make_shared<Graph>(
        Lambda ? *Lambda->getCallOperator() : Function, *this);
  return *Found;
}

bool FunctionBody::hasControlFlow() const { return graphFor({}).exists(); }

bool FunctionBody::dominates(const Stmt &Earlier, const Stmt &Later) const {
  // A lambda may never be called.
  Graph &Flow = graphFor({&Earlier});
  return &Flow == &graphFor({&Earlier, &Later}) &&
         Flow.dominates(Flow.pointOf(Earlier), Flow.pointOf(Later));
}

bool FunctionBody::mayRunBetween(const Stmt &S, const Stmt &From,
                                 const Stmt &To) const {
  if (contains(From, S) || contains(S, To))
    return false;
  Graph &Flow = graphFor({&From, &To});
  if (&Flow != &graphFor({&From, &To, &S}))
    return false;
  const Graph::Point Start = Flow.pointOf(From), Middle = Flow.pointOf(S),
                     End = Flow.pointOf(To);
  // In the lambda that holds `To`, both have the lambda's turn.
  const bool IsWithEnd = Middle.Block == End.Block && Middle.Index == End.Index;
  return Flow.reaches(Start, Middle, Start) &&
         (IsWithEnd || Flow.reaches(Middle, End, Start));
}

bool FunctionBody::shareLoop(const Stmt &A, const Stmt &B) const {
  Graph &Flow = graphFor({&A, &B});
  return Flow.reaches(Flow.pointOf(A), Flow.pointOf(B), {}) &&
         Flow.reaches(Flow.pointOf(B), Flow.pointOf(A), {});
}

} // namespace clang::tidy::cuda
