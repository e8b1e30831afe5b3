#include "checks/base/flow/trace/Launches.h"
#include "checks/base/flow/Collectives.h"
#include "checks/base/flow/Ranges.h"
#include "checks/base/flow/trace/Rounding.h"

namespace clang::tidy::cuda {

constexpr unsigned MostShapes = 3, MostWitnesses = 5, MostTries = 12,
                   LargestBlock = 1024, MostFields = 64;

int64_t sizeOfShared(const Object &Shared) {
  return Shared.Variable && !Shared.Variable->hasExternalStorage()
             ? sizeInBytes(Shared.Variable->getType(),
                           Shared.Variable->getASTContext())
             : 0;
}

static std::optional<Shape> shapeOfCollectives(const Trace &Run) {
  for (const Event &One : Run.Events)
    if (One.Kind == Event::Collective)
      if (const std::optional<Collective> Class = collectiveOf(
              *cast<CXXMethodDecl>(One.call().getDirectCallee())->getParent());
          Class && Class->IsForBlock && Class->threads() > 0 &&
          Class->threads() <= LargestBlock)
        return Class->Shape;
  return std::nullopt;
}

/// From a template parameter such as `BlockSize`, or `__launch_bounds__`; else
/// 0.
static int64_t declaredThreads(const Trace &Run) {
  if (const FunctionTemplateDecl *Template = Run.Entry.getPrimaryTemplate();
      Template && Run.Axes == 1)
    for (const auto &[Parameter, Argument] :
         llvm::zip(*Template->getTemplateParameters(),
                   Run.Entry.getTemplateSpecializationArgs()->asArray()))
      if (Argument.getKind() == TemplateArgument::Integral &&
          !Argument.getAsIntegral().isZero() &&
          llvm::is_contained({"blocksize", "blockthreads", "blockdim",
                              "blockdimx", "threads", "numthreads", "nthreads",
                              "threadsperblock"},
                             llvm::join(wordsOf(nameOf(*Parameter)), "")))
        return Argument.getAsIntegral().getExtValue();
  const auto *Bounds = Run.Entry.getAttr<CUDALaunchBoundsAttr>();
  return Bounds ? constantValue(*Bounds->getMaxThreads(),
                                Run.Entry.getASTContext())
                      .value_or(0)
                : 0;
}

bool Launches::isRound(const Atom &Input) const {
  if (Input.Kind == Operation::Multiply)
    return llvm::any_of(Input.Operands, [&](Value Factor) {
      return Factor->atom() && isRound(*Factor->atom());
    });
  const Object *Holder =
      Input.Kind == Operation::Content ? Input.Operands[0]->Base : nullptr;
  return Holder && Holder->Space == Object::Parameter &&
         Round.contains({Holder->Variable, Input.Operands[0]->Constant});
}

bool Launches::rulesOut(const Path *When) const {
  Witness Example({1, 1, 1}, Given);
  for (; When; When = When->Outer)
    if (!(When->Condition->From & (MayVary | FromBlock | FromShape)) &&
        (When->Condition->From & FromInput))
      if (const Witness::Lanes Holds = Example.evaluate(When->Condition);
          !Holds.IsGuessed && Holds[0] == 0)
        return true;
  return false;
}

void Launches::readArguments(unsigned Index,
                             ArrayRef<Occurrence<CallExpr>> Calls,
                             Program &Code) {
  const ParmVarDecl *Parameter = Run.Entry.getParamDecl(Index);
  const auto IsRound = [&](const FieldDecl *Field) {
    return Run.Entry.hasAttr<CUDAGlobalAttr>() &&
           llvm::any_of(Code.ranges().launchesOf(Run.Entry),
                        [&](const LaunchSite &Launch) {
                          return isRoundArgument(Launch, Index, Field, Code);
                        });
  };
  if (const RecordDecl *Class = Parameter->getType()->getAsRecordDecl();
      Class && Class->isCompleteDefinition() && !Class->isInvalidDecl() &&
      !Class->isDependentType())
    for (const FieldDecl *Field : Class->fields())
      if (Field->getType()->isIntegerType() &&
          Field->getFieldIndex() < MostFields && IsRound(Field))
        Round.insert(
            {Parameter, Code.Context.getFieldOffset(Field) / CHAR_BIT});
  if (!Parameter->getType()->isIntegralOrEnumerationType())
    return;

  const auto RangeAt = [&](const Occurrence<CallExpr> &Call) {
    return Index < Call.At->getNumArgs()
               ? Code.ranges().of(*Call.At->getArg(Index), *Call.Body)
               : llvm::ConstantRange::getFull(Ranges::Bits);
  };
  const auto IsExact = [&](const Occurrence<CallExpr> &Call) {
    return RangeAt(Call).isSingleElement();
  };
  // As `narrow ? 8 : 32` is.
  const auto IsSmallChoice = [&](const Occurrence<CallExpr> &Call) {
    return IsExact(Call) || (RangeAt(Call).getSignedMin().sgt(0) &&
                             RangeAt(Call).getSignedMax().sle(LargestBlock));
  };
  const bool AreExact = !Calls.empty() && llvm::all_of(Calls, IsExact);
  if (!AreExact && isNamedForWarpSize(*Parameter))
    Given[Parameter] = WarpSize;
  else if (!AreExact && IsRound(nullptr))
    Round.insert({Parameter, 0});
  else if (!Calls.empty() && llvm::all_of(Calls, IsSmallChoice))
    Given[Parameter] = RangeAt(Calls.front()).getSignedMax().getSExtValue();
}

Launches::Launches(Trace &Run, Program &Code) : Run(Run) {
  Ranges &Numbers = Code.ranges();
  const bool IsKernel = Run.Entry.hasAttr<CUDAGlobalAttr>();
  for (unsigned Index = 0; Index < Run.Entry.getNumParams(); ++Index)
    readArguments(Index,
                  IsKernel ? Numbers.callersOf(Run.Entry)
                           : ArrayRef<Occurrence<CallExpr>>(),
                  Code);

  // A 0 stands for an axis that is not known.
  std::vector<Shape> Written;
  for (const LaunchSite &Launch :
       IsKernel ? Numbers.launchesOf(Run.Entry) : ArrayRef<LaunchSite>()) {
    Shape Block = {0, 0, 0};
    if (Launch.Block)
      for (const auto &[Axis, Size] : llvm::enumerate(Block))
        Size = std::clamp<int64_t>(
            Numbers.exactAxis(*Launch.Block, Axis, *Launch.Body).value_or(0), 0,
            LargestBlock);
    if (threadsOf(Block) <= LargestBlock && !llvm::is_contained(Written, Block))
      Written.push_back(Block);
  }
  llvm::copy_if(Written, std::back_inserter(Shapes), threadsOf);
  if (const std::optional<Shape> Block =
          Shapes.empty() ? shapeOfCollectives(Run) : std::nullopt;
      Block && (Run.Axes == 1 || (*Block)[1] > 1))
    Shapes = {*Block};
  IsShapeKnown = !Shapes.empty();
  if (IsShapeKnown) {
    llvm::sort(Shapes, [](Shape A, Shape B) {
      return std::pair(threadsOf(A), A) > std::pair(threadsOf(B), B);
    });
    Shapes.resize(std::min<size_t>(Shapes.size(), MostShapes));
    return;
  }
  const int64_t Most = declaredThreads(Run);
  guessShapes(Written.empty() ? Shape{0, 0, 0} : Written.front(),
              Most > 0 && Most <= LargestBlock ? unsigned(Most) : 0);
}

void Launches::guessShapes(Shape Partial, unsigned MostThreads) {
  static constexpr Shape Lines[] = {{1024, 1, 1}, {512, 1, 1}, {256, 1, 1},
                                    {128, 1, 1},  {64, 1, 1},  {32, 1, 1},
                                    {16, 1, 1},   {8, 1, 1}},
                         Planes[] = {{32, 32, 1}, {32, 16, 1}, {32, 8, 1},
                                     {16, 16, 1}, {128, 2, 1}, {32, 4, 1},
                                     {32, 2, 1},  {8, 8, 1},   {4, 4, 1},
                                     {256, 1, 1}, {128, 1, 1}, {32, 1, 1}};
  const auto Add = [&](Shape Block) {
    for (const auto &[Size, Known] : llvm::zip(Block, Partial))
      Size = Known ? Known : Size;
    // A block that is less than a warp is the last resort.
    if (threadsOf(Block) > 0 &&
        threadsOf(Block) <= (MostThreads ? MostThreads : LargestBlock) &&
        (threadsOf(Block) >= WarpSize || Shapes.empty()) &&
        !llvm::is_contained(Shapes, Block) && staysInBounds(Block))
      Shapes.push_back(Block);
  };
  // A kernel with bounds is nearly always launched at them.
  if (MostThreads && Run.Axes == 1)
    Add({MostThreads, 1, 1});
  else if (MostThreads && MostThreads % WarpSize == 0)
    Add({WarpSize, MostThreads / unsigned(WarpSize), 1});
  if (Shapes.empty() || Run.Axes > 1)
    for (const Shape Block : Run.Axes == 1 ? ArrayRef(Lines) : ArrayRef(Planes))
      if (!MostThreads || Shapes.empty() || threadsOf(Block) == MostThreads) {
        if (Run.Axes == 3)
          Add({Block[0], Block[1], 4});
        Add(Block);
      }
}

bool Launches::staysInBounds(Shape Block) const {
  Witness Example(Block, Given);
  llvm::DenseMap<SourceLocation, unsigned> Tries;
  return llvm::none_of(Run.Events, [&](const Event &One) {
    const Object *Target = One.isAccess() ? One.Address->Base : nullptr;
    if (!Target || Target->Space != Object::Shared ||
        !(One.Address->From & (FromThread | FromShape)) ||
        (One.Address->From & (FromUnknown | FromOwnData)) ||
        ++Tries[One.Loc] > 4)
      return false;
    const int64_t Size = sizeOfShared(*Target);
    // A test of a thread's data bounds no index.
    const Path *When = One.When && (One.When->Condition->From & FromOwnData) &&
                               !One.When->Condition->as(Operation::All)
                           ? One.When->Outer
                           : One.When;
    // A guard on an input may be what keeps it in bounds.
    bool IsGuarded = false;
    for (const Path *Step = When; Step; Step = Step->Outer)
      IsGuarded |= Step->boundsThreadByInput();
    if (!Size || IsGuarded)
      return false;
    const Witness::Lanes Offsets =
        Example.evaluate(Run.Build.offsetOf(One.Address));
    return !Offsets.IsGuessed &&
           llvm::any_of(Example.reaching(When).Surely.set_bits(),
                        [&](unsigned Thread) {
                          return Offsets[Thread] > Size - One.Bytes;
                        });
  });
}

std::vector<Witness>
Launches::witnesses(Shape Block,
                    llvm::function_ref<bool(const Event &)> IsWanted,
                    bool InventsData) const {
  std::vector<Witness> All;
  All.reserve(MostWitnesses);
  All.emplace_back(Block, Given, InventsData);
  llvm::DenseSet<SourceLocation> Tried;
  for (const Event &One : Run.Events) {
    const bool IsCut = One.HidesBarriers;
    if (All.size() == MostWitnesses || Tried.size() == MostTries)
      break;
    if (!One.When || (!IsCut && !IsWanted(One)) ||
        Tried.contains(One.When->Loc) || llvm::any_of(All, [&](Witness &Known) {
          return Known.reaching(One.When).Maybe.any() != IsCut;
        }))
      continue;
    Tried.insert(One.When->Loc);
    Witness Next(Block, Given, InventsData);
    if (IsCut ? Next.decide(One.When->Condition, false)
              : Next.satisfy(One.When))
      All.push_back(std::move(Next));
  }
  return All;
}

} // namespace clang::tidy::cuda
