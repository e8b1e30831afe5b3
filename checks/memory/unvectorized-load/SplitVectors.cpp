#include "checks/memory/unvectorized-load/SplitVectors.h"
#include "checks/base/flow/trace/Traces.h"
#include "checks/base/flow/trace/Witness.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation LooseStruct{
    "loose-struct", "{0} is aligned only as its parts are, so it is loaded as "
                    "scalars; declare it 'alignas({1})'"},
    SplitStruct{"split-struct",
                "{0} is read from memory part by part, so it is loaded as "
                "scalars; copy it into a variable first"};

/// Whether it holds nothing but numbers of this type, as a vector does.
bool isMadeOf(QualType Whole, QualType Part, const ASTContext &Context) {
  const RecordDecl *Class = Whole->getAsRecordDecl();
  return Class && !Class->field_empty() && !Class->isUnion() &&
         llvm::all_of(Class->fields(), [&](const FieldDecl *Field) {
           return Context.hasSameUnqualifiedType(
               Context.getBaseElementType(Field->getType()), Part);
         });
}

bool isRestricted(const Event &Access) {
  const ParmVarDecl *Parameter = Access.Address->Base->parameter();
  return Parameter && Parameter->getType().isRestrictQualified();
}

/// nvcc joins the parts if it knows each one's place before it unrolls loops,
/// and if no store between them may change the memory.
const Event *findSplit(const Event &First, const Event &Next, Trace &Run,
                       const ASTContext &Context) {
  const auto *Item =
      dyn_cast<ArraySubscriptExpr>(Next.Source->IgnoreParenImpCasts());
  if (Item && First.Source == Next.Source &&
      !constantValue(*Item->getIdx(), Context))
    return &Next;
  for (const Event &Between : ArrayRef(&First, &Next))
    if (Between.Kind == Event::Write &&
        Between.Address->Base->Space == Object::Pointee &&
        !isRestricted(Between) && !isRestricted(First) &&
        Run.canRunBoth(Between, Next))
      return &Between;
  return nullptr;
}

bool assumesAlignment(const Activation &In) {
  return anyStatement(In.Function->getBody(),
                      [](const Stmt &S) {
                        return isa<CallExpr>(S) &&
                               calleeName(cast<CallExpr>(S)).contains("assume");
                      }) ||
         (In.Caller && assumesAlignment(*In.Caller));
}

/// Whether a test keeps aligned pointers away from it.
bool isForOddPointers(const Event &Read) {
  const Arguments None;
  Witness Example({1, 1, 1}, None);
  for (const Path *Step = Read.When; Step; Step = Step->Outer)
    if (mentions(Step->Condition, *Read.Address->Base) &&
        Example.evaluate(Step->Condition)[0] == 0)
      return true;
  return false;
}

void examine(Trace &Run, Unit &Code) {
  const ASTContext &Context = Code.Context;
  llvm::DenseMap<const CastExpr *, const Event *> LastRead;
  for (const Event &Read : Run.Events) {
    if (Read.Kind != Event::Read || !Read.Retyped ||
        Read.Address->Base->Space != Object::Pointee)
      continue;
    const Retyping &Cast = *Read.Retyped;
    const int64_t Size = sizeInBytes(Cast.To, Context),
                  Alignment =
                      Context.getTypeAlignInChars(Cast.To).getQuantity();
    if ((Size != 8 && Size != 16) || !isMadeOf(Cast.To, Cast.From, Context))
      continue;
    const std::string Type = quoted(Cast.To.getUnqualifiedType(), Context);
    if (Alignment == Context.getTypeAlignInChars(Cast.From).getQuantity()) {
      const bool MayBeAligned =
          Read.Address->Constant % Size == 0 &&
          llvm::all_of(Read.Address->Terms, [&](const Term &One) {
            return One.Factor % Size == 0 || !(One.Of->From & FromThread);
          });
      if (Read.Bytes == Size && Alignment < Size && MayBeAligned &&
          !assumesAlignment(*Read.In) && !isForOddPointers(Read)) {
        Draft Found(Code, LooseStruct, Cast.Cast->getBeginLoc(), Type, Size);
        Found.note(Cast.To->getAsRecordDecl()->getLocation(),
                   "it is declared here");
        Code.report(std::move(Found));
      }
      continue;
    }
    const Event *Last = std::exchange(LastRead[Cast.Cast], &Read);
    if (!Last || Read.Bytes == Size || Last->Retyped != Read.Retyped ||
        Last->Address->Terms != Read.Address->Terms ||
        Last->Address->Constant + Last->Bytes != Read.Address->Constant ||
        (Read.Address->Constant - Cast.Address->Constant) % Size == 0)
      continue;
    if (const Event *Cause = findSplit(*Last, Read, Run, Context)) {
      Draft Found(Code, SplitStruct, Cast.Cast->getBeginLoc(), Type);
      Found.note(Cause->inUserCode(),
                 Cause == &Read ? "a loop reads its parts here"
                                : "this store comes between two of its parts");
      Code.report(std::move(Found));
    }
  }
}

} // namespace

void findSplitVectors(Unit &Code) {
  for (Trace *Run : Code.traces().onDevice())
    examine(*Run, Code);
}

} // namespace clang::tidy::cuda
