// cuda-unvectorized-load: loads and stores that ask for vectors and get
// scalars.

#include "checks/base/check/Check.h"
#include "checks/base/flow/LibraryLoads.h"
#include "checks/base/flow/Overloads.h"
#include "checks/base/frontend/DeferredInstances.h"
#include "checks/memory/unvectorized-load/SplitVectors.h"
#include "checks/memory/unvectorized-load/TileTypeGroups.h"

namespace clang::tidy::cuda {

namespace {

constexpr int64_t WidestAccess = 16;

// Each takes the class, the algorithm, the verb, the count of items, their
// type, and the iterator's type.
constexpr Violation NoVectorDivides{
    "no-vector-divides",
    "'cub::{0}' asks for {1} but {2} scalars: no vector divides {3} of {4}"},
    NotSplit{"not-split", "'cub::{0}' asks for {1} but {2} scalars: CUB does "
                          "not split {3} into vectors"},
    NoAlignedVector{"no-aligned-vector",
                    "'cub::{0}' asks for {1} but {2} scalars: CUB has no "
                    "aligned vector of type {4}"},
    NotPointer{"not-a-pointer", "'cub::{0}' asks for {1} but {2} scalars: the "
                                "iterator {5} is not a pointer"},
    OtherType{"other-type",
              "'cub::{0}' asks for {1} but {2} scalars: the pointer's type {5} "
              "differs from the item type {4}"},
    Guarded{"guarded", "'cub::{0}' asks for {1} but {2} scalars: CUB never "
                       "vectorizes a guarded call, even on a full tile"},
    DeadOverload{"dead-overload",
                 "'cub::{0}' asks for {1} but {2} scalars: this CUB's overload "
                 "for pointers can never be selected"},
    ScalarOverload{"scalar-overload",
                   "'cub::{0}' asks for {1} but {2} scalars: this CUB selects "
                   "its scalar overload for {5}"};

/// What the installed CUB does for one call, read from the bodies of the
/// overloads that it selects.
struct SelectedPath {
  SelectedPath(const FunctionDecl &Entry, QualType Item)
      : Context(Entry.getASTContext()), Name(Entry.getDeclName()), Item(Item) {
    walk(Entry);
  }

  /// The most aligned type that the items' address is cast to.
  QualType Vector;
  /// The innermost `Load` or `Store`.
  const CXXMethodDecl *Overload = nullptr;
  bool IsComplete = true;

  int64_t alignmentOf(QualType Type) const {
    return sizeInBytes(Type, Context)
               ? Context.getTypeAlignInChars(Type).getQuantity()
               : 0;
  }

private:
  void walk(const FunctionDecl &Function) {
    if (!isInNamespace(Function, "cub") || !Visited.insert(&Function).second)
      return;
    IsComplete &= definitionOf(Function) && !Function.isInvalidDecl();
    if (Function.getDeclName() == Name && isa<CXXMethodDecl>(Function) &&
        !Vector.getTypePtrOrNull())
      Overload = cast<CXXMethodDecl>(&Function);
    forEachStatement(Function.getBody(), [&](const Stmt &S) {
      IsComplete &= !isa<RecoveryExpr>(S);
      if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
        consider(Cast->getSubExpr()->getType(), Cast->getType());
      const auto *Call = dyn_cast<CallExpr>(&S);
      if (Call && Call->getDirectCallee() &&
          !Call->getDirectCallee()->isDefaulted())
        walk(*Call->getDirectCallee());
    });
  }

  void consider(QualType From, QualType To) {
    if (From->isPointerType() && To->isPointerType() &&
        Context.hasSameUnqualifiedType(From->getPointeeType(), Item) &&
        !Context.hasSameUnqualifiedType(To->getPointeeType(), Item) &&
        alignmentOf(To->getPointeeType()) > alignmentOf(Vector))
      Vector = To->getPointeeType();
  }

  const ASTContext &Context;
  DeclarationName Name;
  QualType Item;
  llvm::DenseSet<const FunctionDecl *> Visited;
};

struct Verdict {
  /// Why the call gets scalars. Null if it does not.
  const Violation *Reason = nullptr;
  /// The overload that is dead, or selected.
  const FunctionDecl *Evidence = nullptr;
  QualType Source;
  bool IsGuarded = false;
  bool RuntimeIsWider = false, RuntimeIsNarrower = false;
};

/// An overload for pointers that stands beside `Selected` but never competes.
const FunctionDecl *deadSibling(const CXXMethodDecl &Selected,
                                QualType Pointer) {
  const FunctionDecl *Found = nullptr;
  for (const NamedDecl *D :
       Selected.getParent()->lookup(Selected.getDeclName())) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(D);
    const FunctionDecl *Function = D->getAsFunction();
    if (!Template || Function->getNumParams() != Selected.getNumParams() ||
        undeducibleParameters(*Template).empty())
      continue;
    const QualType Source = Function->getParamDecl(0)->getType();
    if (Source->isPointerType() &&
        (!Found || D->getASTContext().hasSameUnqualifiedType(Source, Pointer)))
      Found = Function;
  }
  return Found;
}

/// The runtime also moves half2 and bfloat162 as bytes, which CUDA gives copy
/// constructors of their own.
bool copiesAsBytes(QualType Item, const ASTContext &Context) {
  const CXXRecordDecl *Class = Item->getAsCXXRecordDecl();
  return Item.isTriviallyCopyableType(Context) ||
         (Class &&
          (nameOf(*Class) == "__half2" || nameOf(*Class) == "__nv_bfloat162"));
}

Verdict judge(const CallExpr &Call, const VectorizingTile &Tile,
              const ASTContext &Context) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  const SelectedPath Path(Callee, Tile.Item);
  const int64_t Size = sizeInBytes(Tile.Item, Context);
  const int64_t Scalar = Path.alignmentOf(Tile.Item);
  const QualType Source = Callee.getParamDecl(0)
                              ->getType()
                              .getNonReferenceType()
                              .getCanonicalType();
  const bool IsPlain =
      Source->isPointerType() &&
      !Source->getPointeeType().isVolatileQualified() &&
      Context.hasSameUnqualifiedType(Source->getPointeeType(), Tile.Item);
  const bool RuntimeVectorizes = IsPlain && copiesAsBytes(Tile.Item, Context);

  Verdict Result;
  if (!Path.IsComplete || !Size || Scalar >= WidestAccess)
    return Result;
  if (Path.alignmentOf(Path.Vector) > Scalar) {
    Result.RuntimeIsNarrower = !RuntimeVectorizes;
    return Result;
  }

  const int64_t Bytes = Size * Tile.Items;
  const bool Divides = Bytes % (2 * Scalar) == 0;
  Result.Source = Source;
  Result.RuntimeIsWider = RuntimeVectorizes && Divides;
  Result.IsGuarded = Call.getNumArgs() > 2;
  Result.Reason =
      !Divides ? &NoVectorDivides
      : !Path.Vector.isNull()
          ? (sizeInBytes(Path.Vector, Context) <= Size ? &NotSplit
                                                       : &NoAlignedVector)
      : !Source->isPointerType() ? &NotPointer
      : !IsPlain                 ? &OtherType
      : Result.IsGuarded         ? &Guarded
                                 : nullptr;
  if (!Result.Reason) {
    const FunctionDecl *Dead = deadSibling(*Path.Overload, Source);
    Result.Reason = Dead ? &DeadOverload : &ScalarOverload;
    Result.Evidence = Dead ? Dead : Path.Overload;
  }
  return Result;
}

struct JudgedCall {
  const CallExpr *Call;
  VectorizingTile Tile;
  const FunctionDecl *Caller;
  Verdict Result;
};

std::optional<VectorizingTile> tileOf(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Method || Method->getNumParams() < 2 || !libraryAccess(Callee))
    return std::nullopt;
  return VectorizingTile::from(Method->getParent());
}

Draft describe(const JudgedCall &Judged, Program &Code) {
  const auto &[Call, Tile, Caller, Result] = Judged;
  Draft Found(
      Code, *Result.Reason, Call->getExprLoc(), Tile.Class->getName(),
      Tile.Algorithm, Tile.IsStore ? "stores" : "loads",
      std::to_string(Tile.Items) + (Tile.Items == 1 ? " item" : " items"),
      quoted(Tile.Item, Code.Context), quoted(Result.Source, Code.Context));
  Found.IsInTemplate = true;
  if (Result.Evidence)
    Found.note(Result.Evidence->getLocation(),
               Result.Reason == &DeadOverload
                   ? "this overload is dead: no argument mentions its template "
                     "parameter"
                   : "this overload is selected");
  return Found;
}

class UnvectorizedLoadCheck : public DeclarationCheck {
  using DeclarationCheck::DeclarationCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }
  void check(Unit &Code) override;
};

void UnvectorizedLoadCheck::check(Unit &Code) {
  findSplitVectors(Code);
  const ASTContext &Context = Code.Context;
  std::vector<JudgedCall> Calls;
  for (const auto &[Call, Body] : Code.callsMatching(
           [](const FunctionDecl &F) { return tileOf(F).has_value(); }))
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      if (const std::optional<VectorizingTile> Tile = tileOf(*Callee))
        Calls.push_back(
            {Call, *Tile, &Body->function(), judge(*Call, *Tile, Context)});
  const auto IsScalar = [](const JudgedCall &Judged) {
    return Judged.Result.Reason != nullptr;
  };
  if (llvm::none_of(Calls, IsScalar))
    return;

  TileTypeGroups Types(Code);
  llvm::MapVector<TileTypeGroups::Node, std::vector<JudgedCall>> Groups;
  for (const JudgedCall &Judged : Calls)
    Groups[Types.groupOf(Judged.Tile, *Judged.Caller)].push_back(Judged);

  for (auto &[Group, Members] : Groups) {
    bool NeedsFix = llvm::none_of(Members, [](const JudgedCall &Judged) {
      return Judged.Result.RuntimeIsNarrower;
    });
    // Beside a call for full tiles, a guarded one handles only the last.
    if (llvm::any_of(Members, [](const JudgedCall &Judged) {
          return Judged.Call->getNumArgs() == 2;
        }))
      llvm::erase_if(Members, [](const JudgedCall &Judged) {
        return Judged.Result.IsGuarded;
      });
    // The first instantiation to be reported is one that the fix helps.
    llvm::partition(Members, [](const JudgedCall &Judged) {
      return Judged.Result.RuntimeIsWider;
    });

    for (const JudgedCall &Judged :
         llvm::make_filter_range(Members, IsScalar)) {
      Draft Found = describe(Judged, Code);
      if (NeedsFix && Judged.Result.RuntimeIsWider) {
        Found.Repair = Types.switchToRuntime(Group);
        if (!Found.Repair.isUsable())
          Found.note(Found.Loc, "'cufetch::" + Judged.Tile.Class->getName() +
                                    "' would use vectors here");
        // Two warnings with the same edits would cancel each other.
        NeedsFix = !Found.Repair.isUsable() || Code.isSilenced(Found.Loc) ||
                   !Code.isFixedWithOthers(Found.Found.Where);
      }
      Code.report(std::move(Found));
    }
  }
}

} // namespace

std::unique_ptr<Check> createUnvectorizedLoad(CheckOptions &Options) {
  return std::make_unique<UnvectorizedLoadCheck>(Options);
}

} // namespace clang::tidy::cuda
