// cuda-misaligned-access: accesses through a cast to a wider type, at an
// address that is not always aligned for it.

#include "checks/base/check/Check.h"
#include "checks/base/flow/Ranges.h"
#include "checks/base/flow/trace/Launches.h"
#include "checks/base/flow/trace/Traces.h"

namespace clang::tidy::cuda {
namespace {

// Each takes the type, its alignment, and a name or a number of bytes.
constexpr Violation OddOffset{
    "offset",
    "{0} needs an address that is a multiple of {1}, but this one can "
    "be {2} past that; the kernel stops with 'misaligned address'"},
    LooseBuffer{"buffer",
                "{0} needs an address that is a multiple of {1}, but '{2}' is "
                "not declared so aligned; the kernel may stop with 'misaligned "
                "address'"},
    OddRegion{
        "region",
        "{0} needs an address that is a multiple of {1}, but this part of "
        "'{2}' starts after one whose size need not be; the kernel then "
        "stops with 'misaligned address'"};

/// The widest access of the hardware.
constexpr int64_t WidestAccess = 16;

int64_t neededBy(const Event &Access) {
  return std::min(Access.Alignment, WidestAccess);
}

class AlignmentReview {
public:
  AlignmentReview(Trace &Run, bool ChecksLocals, Unit &Code)
      : Run(Run), ChecksLocals(ChecksLocals), Code(Code),
        Context(Code.Context) {}

  void run() {
    llvm::DenseMap<const CastExpr *, unsigned> Tries;
    for (const Event &One : Run.Events)
      if (isWidened(One) && ++Tries[One.Retyped->Cast] <= MostTries &&
          (findLooseBuffer(One) || findOddOffset(One) || findOddRegion(One)))
        Tries[One.Retyped->Cast] = MostTries;
  }

private:
  static constexpr unsigned MostTries = 8;

  bool isWidened(const Event &One) const {
    if (!One.isAccess() || !One.Retyped ||
        (One.Address->Base->isPrivate() && !ChecksLocals))
      return false;
    const QualType From = One.Retyped->From;
    return neededBy(One) >
           (From->isIncompleteType()
                ? 1
                : Context.getTypeAlignInChars(From).getQuantity());
  }

  const Launches &launches() {
    return Known ? *Known : Known.emplace(Run, Code);
  }

  template <class Detail>
  Draft start(const Violation &Fault, const Event &Access,
              const Detail &Which) {
    Draft Found(Code, Fault, Access.Retyped->Cast->getBeginLoc(),
                quoted(Access.Retyped->To.getUnqualifiedType(), Context),
                neededBy(Access), Which);
    Found.note(Access.inUserCode(), Access.Kind == Event::Read
                                        ? "it is read here"
                                        : "it is written here");
    for (const Activation *In = Access.Retyped->In; In->Caller; In = In->Caller)
      Found.note(In->Call->getExprLoc(), "in this call");
    return Found;
  }

  /// The compiler packs shared variables, and the first is aligned for
  /// anything.
  const VarDecl *findOddNeighbour(const Object &Buffer, int64_t Needed,
                                  bool IsBytes) const {
    for (const Event &One : Run.Events) {
      const Object *Other = One.isAccess() ? One.Address->Base : nullptr;
      if (Other && Other != &Buffer && Other->Space == Object::Shared &&
          sizeOfShared(*Other) % Needed != 0 &&
          (IsBytes ||
           (Other->Variable->getType()->isArrayType() &&
            Code.SM.isBeforeInTranslationUnit(Other->Variable->getLocation(),
                                              Buffer.Variable->getLocation()))))
        return Other->Variable;
    }
    return nullptr;
  }

  bool findLooseBuffer(const Event &Access) {
    const Object &Buffer = *Access.Address->Base;
    const VarDecl *Variable = Buffer.Variable;
    const int64_t Needed = neededBy(Access);
    if (!Variable || Variable->hasExternalStorage() ||
        isa<ParmVarDecl>(Variable) ||
        Context.getDeclAlign(Variable).getQuantity() >= Needed)
      return false;
    const bool IsBytes = Context.getDeclAlign(Variable).isOne();
    const VarDecl *Neighbour = Buffer.Space == Object::Shared
                                   ? findOddNeighbour(Buffer, Needed, IsBytes)
                                   : nullptr;
    // The compiler folds a constant table's reads.
    if (Buffer.Space == Object::Shared
            ? !Neighbour
            : !Buffer.isPrivate() &&
                  (!IsBytes || Variable->getType().isConstant(Context)))
      return false;
    // The address may be tested.
    for (const Path *Step = Access.When; Step; Step = Step->Outer)
      if (mentions(Step->Condition, Buffer))
        return false;
    Draft Found = start(LooseBuffer, Access, nameOf(*Variable));
    if (Neighbour)
      Found.note(Neighbour->getLocation(), "it may lie right after this");
    Found.suggest(Variable->getLocation(), "align it");
    if (!Variable->getInit() || Buffer.isPrivate())
      Found.Repair.insertBefore(Variable->getTypeSpecStartLoc(),
                                "__align__(" + Twine(Needed) + ") ");
    Code.report(std::move(Found));
    return true;
  }

  /// How far past a boundary some thread gets; 0 if none is seen to.
  int64_t excessIn(Witness &Example, const Event &Access, bool TrustsInputs) {
    const int64_t Needed = neededBy(Access);
    const Witness::Lanes Offsets =
        Example.evaluate(Run.Build.offsetOf(Access.Address));
    SmallVector<int64_t> Excesses;
    for (const unsigned Thread :
         Example.reaching(Access.When).Surely.set_bits())
      if (Offsets[Thread] != Witness::Nothing)
        Excesses.push_back(Offsets[Thread] & (Needed - 1));
    // What all threads are off by, the caller may make up for.
    if (Excesses.empty() ||
        (TrustsInputs && llvm::all_equal(Excesses) &&
         llvm::any_of(Access.Address->Terms, [&](const Term &One) {
           return One.Factor % Needed != 0 && (One.Of->From & FromInput) &&
                  (Offsets.IsGuessed || Offsets.IsChosen) &&
                  One.Of->Kind != Operation::Multiply;
         })))
      return 0;
    return *llvm::max_element(Excesses);
  }

  bool findOddOffset(const Event &Access) {
    const int64_t Needed = neededBy(Access);
    const auto IsOdd = [&](const Term &One) {
      return One.Factor % Needed != 0;
    };
    if (Access.Address->Constant % Needed == 0 &&
        llvm::none_of(Access.Address->Terms, IsOdd))
      return false;
    // A caller may pass a pointer that is off by as much.
    if (const ParmVarDecl *Pointer = Access.Address->Base->parameter();
        Pointer && llvm::none_of(Access.Address->Terms, IsOdd) &&
        (Run.Entry.hasAttr<CUDAGlobalAttr>() ? isPassedWithOffset(*Pointer)
                                             : !isUsedAtOtherExcess(Access)))
      return false;
    int64_t Excess = 0;
    for (const Shape Block : launches().Shapes) {
      Witness Example(Block, launches().Given);
      // A kernel that asks for a second axis has one.
      if ((Run.Axes > 1 && Block[1] == 1 && !launches().IsShapeKnown) ||
          !Example.satisfy(Access.When))
        continue;
      if (Example.evaluate(Access.Address).IsChosen)
        return false;
      Excess = excessIn(Example, Access, /*TrustsInputs=*/true);
      for (const Term &One : Access.Address->Terms)
        if (!Excess && IsOdd(One) && One.Of->Kind == Operation::BlockIndex) {
          Example.choose(*One.Of, 1);
          Excess = excessIn(Example, Access, /*TrustsInputs=*/true);
        }
      if (!Excess)
        return false;
    }
    if (Excess)
      Code.report(
          start(OddOffset, Access,
                Twine(Excess).concat(Excess == 1 ? " byte" : " bytes").str()));
    return Excess != 0;
  }

  /// Dynamic shared memory, of which the launch gives a part to something else.
  bool findOddRegion(const Event &Access) {
    const Object &Buffer = *Access.Address->Base;
    if (Buffer.Space != Object::Shared || sizeOfShared(Buffer) ||
        !Buffer.Variable || launches().Shapes.empty())
      return false;
    for (const auto &[Size, Factor] : Access.Address->Terms) {
      Witness Example(launches().Shapes.front(), launches().Given);
      const bool IsCount =
          (Size->Kind == Operation::Content && Example.isFree(*Size) &&
           !launches().isRound(*Size) &&
           Size->Operands[0]->Base->Space == Object::Parameter &&
           Size->Operands[0]->Base->Variable->getType()->isIntegerType()) ||
          (Size->Kind == Operation::BlockSize && Size->Number == 1 &&
           !launches().IsShapeKnown);
      if (!IsCount || Factor % neededBy(Access) == 0 || isDivided(*Size))
        continue;
      Example.choose(*Size, OddCount);
      if (Example.satisfy(Access.When) &&
          excessIn(Example, Access, /*TrustsInputs=*/false)) {
        Code.report(start(OddRegion, Access, nameOf(*Buffer.Variable)));
        return true;
      }
    }
    return false;
  }

  /// Then no pointer suits both.
  bool isUsedAtOtherExcess(const Event &Access) const {
    return llvm::any_of(Run.Events, [&](const Event &One) {
      return isWidened(One) && One.Address->Base == Access.Address->Base &&
             (One.Address->Constant - Access.Address->Constant) %
                     std::min(neededBy(One), neededBy(Access)) !=
                 0 &&
             Run.canRunBoth(One, Access);
    });
  }

  bool isPassedWithOffset(const ParmVarDecl &Pointer) {
    const unsigned Index = Pointer.getFunctionScopeIndex();
    return llvm::any_of(
        Code.ranges().callersOf(Run.Entry),
        [&](const Occurrence<CallExpr> &Call) {
          const Expr *Argument =
              Index < Call.At->getNumArgs()
                  ? &Call.Body->resolved(*Call.At->getArg(Index))
                  : nullptr;
          return Argument &&
                 (isa<BinaryOperator>(Argument) || addressedBy(*Argument));
        });
  }

  /// Whether the count is also a stride or a length for wide accesses outside
  /// shared memory, and so a multiple by the caller's contract.
  bool isDivided(const Atom &Count) const {
    const auto Has = [&](Value Held) {
      return llvm::any_of(Held->Terms,
                          [&](const Term &One) { return One.Of == &Count; });
    };
    const auto Uses = [&](Value Held) {
      return llvm::any_of(Held->Terms, [&](const Term &One) {
        return Count.Kind == Operation::Content &&
               (One.Of->Kind == Operation::Multiply ||
                One.Of->Kind == Operation::Divide) &&
               llvm::any_of(One.Of->Operands, Has);
      });
    };
    return llvm::any_of(Run.Events, [&](const Event &One) {
      if (!isWidened(One))
        return false;
      for (const Path *Step = One.When; Step; Step = Step->Outer)
        if (const Atom *Test = Step->Condition->atom(); Test) {
          Test =
              Test->Kind == Operation::Not ? Test->Operands[0]->atom() : Test;
          if (Count.Kind == Operation::Content &&
              Test->Kind == Operation::IsNegative &&
              ((Step->Kind == Path::LoopTest && Has(Test->Operands[0])) ||
               Uses(Test->Operands[0])))
            return true;
        }
      return One.Address->Base->Space != Object::Shared && Uses(One.Address);
    });
  }

  static constexpr int64_t OddCount = 33;
  Trace &Run;
  const bool ChecksLocals;
  Unit &Code;
  const ASTContext &Context;
  std::optional<Launches> Known;
};

class MisalignedAccessCheck : public UnitCheck {
public:
  explicit MisalignedAccessCheck(CheckOptions &Options)
      : UnitCheck(Options), ChecksLocals(Options.flag("LocalArrays", false)) {}

private:
  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().onDevice())
      AlignmentReview(*Run, ChecksLocals, Code).run();
  }

  const bool ChecksLocals;
};

} // namespace

std::unique_ptr<Check> createMisalignedAccess(CheckOptions &Options) {
  return std::make_unique<MisalignedAccessCheck>(Options);
}

} // namespace clang::tidy::cuda
