#include "checks/load/UnvectorizedLoadCheck.h"
#include "checks/load/DeadOverloads.h"
#include "checks/load/LibraryLoads.h"
#include "checks/load/TileTypeGroups.h"

namespace clang::tidy::cuda {

using namespace analysis;

namespace {

constexpr int64_t WidestAccess = 16;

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
    IsComplete &= Function.getBody() && !Function.isInvalidDecl();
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
  /// Why the call gets scalars. Empty if it does not.
  std::string Reason;
  std::optional<Note> Evidence;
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
  const std::string Item = quoted(Tile.Item, Context);
  const std::string Count =
      std::to_string(Tile.Items) + (Tile.Items == 1 ? " item" : " items");
  Result.RuntimeIsWider = RuntimeVectorizes && Divides;
  Result.IsGuarded = Call.getNumArgs() > 2;
  if (!Divides) {
    Result.Reason = "no vector divides " + Count + " of " + Item;
  } else if (!Path.Vector.isNull()) {
    Result.Reason = sizeInBytes(Path.Vector, Context) <= Size
                        ? "CUB does not split " + Count + " into vectors"
                        : "CUB has no aligned vector of type " + Item;
  } else if (!Source->isPointerType()) {
    Result.Reason =
        "the iterator " + quoted(Source, Context) + " is not a pointer";
  } else if (!IsPlain) {
    Result.Reason = "the pointer's type " + quoted(Source, Context) +
                    " differs from the item type " + Item;
  } else if (Result.IsGuarded) {
    Result.Reason = "CUB never vectorizes a guarded call, even on a full tile";
  } else if (const FunctionDecl *Dead = deadSibling(*Path.Overload, Source)) {
    Result.Reason = "this CUB's overload for pointers can never be selected";
    Result.Evidence = {Dead->getLocation(),
                       "this overload is dead: no argument mentions its "
                       "template parameter"};
  } else {
    Result.Reason =
        "this CUB selects its scalar overload for " + quoted(Source, Context);
    Result.Evidence = {Path.Overload->getLocation(),
                       "this overload is selected"};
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

} // namespace

void UnvectorizedLoadCheck::analyze(Program &Code) {
  const ASTContext &Context = Code.context();
  std::vector<JudgedCall> Calls;
  for (const auto &[Call, Body] : Code.callsMatching(
           [](const FunctionDecl &F) { return tileOf(F).has_value(); }))
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      if (const std::optional<VectorizingTile> Tile = tileOf(*Callee))
        Calls.push_back(
            {Call, *Tile, &Body->function(), judge(*Call, *Tile, Context)});
  const auto IsScalar = [](const JudgedCall &Judged) {
    return !Judged.Result.Reason.empty();
  };
  if (llvm::none_of(Calls, IsScalar))
    return;

  TileTypeGroups Types(Code);
  llvm::MapVector<unsigned, std::vector<JudgedCall>> Groups;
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
      const SourceLocation Loc = Judged.Call->getExprLoc();
      Finding Found(Loc,
                    "'cub::" + Judged.Tile.Class->getName() + "' asks for " +
                        Judged.Tile.Algorithm + " but " +
                        (Judged.Tile.IsStore ? "stores" : "loads") +
                        " scalars: " + Judged.Result.Reason,
                    Context);
      Found.IsInTemplate = true;
      if (Judged.Result.Evidence)
        Found.Notes.push_back(*Judged.Result.Evidence);
      if (NeedsFix && Judged.Result.RuntimeIsWider) {
        Found.Repair = Types.switchToRuntime(Group);
        if (!Found.Repair.isUsable())
          Found.note(Loc, "'cufetch::" + Judged.Tile.Class->getName() +
                              "' would use vectors here");
        // Two warnings with the same edits would cancel each other.
        NeedsFix = !Found.Repair.isUsable() || !isFixedWithOthers(Loc);
      }
      report(std::move(Found));
    }
  }
}

} // namespace clang::tidy::cuda
