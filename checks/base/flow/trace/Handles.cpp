#include "checks/base/flow/trace/Handles.h"

namespace clang::tidy::cuda {

std::vector<const Event *> callsOf(StringRef Callee, const Trace &Run) {
  constexpr size_t Most = 64;
  std::vector<const Event *> Calls;
  for (const Event &One : Run.Events)
    if (Calls.size() < Most && One.Kind == Event::Call &&
        One.callee() == Callee)
      Calls.push_back(&One);
  return Calls;
}

static Value isCreatedBy(Value Held, int64_t Index, Values &Build,
                         bool IfUnknown, llvm::DenseMap<Value, Value> &Known) {
  if (const Atom *Handle = Held->as(Operation::Handle))
    return Build.number(Handle->Number == Index);
  const Atom *Choice = Held->as(Operation::Select);
  if (!Choice)
    return Build.number(IfUnknown && !Held->isConstant());
  if (const Value Done = Known.lookup(Held))
    return Done;
  const auto Arm = [&](Value Test, Value Taken) {
    return Build.all(
        {Test, isCreatedBy(Taken, Index, Build, IfUnknown, Known)});
  };
  const Value Either = Build.any(
      {Arm(Choice->Operands[0], Choice->Operands[1]),
       Arm(Build.negation(Choice->Operands[0]), Choice->Operands[2])});
  return Known[Held] = Either;
}

Value isCreatedBy(Value Held, const Event &Creation, Trace &Run,
                  bool IfUnknown) {
  llvm::DenseMap<Value, Value> Known;
  return isCreatedBy(Held, &Creation - Run.Events.data(), Run.Build, IfUnknown,
                     Known);
}

Value holdsCreated(Value Argument, const Event &Creation, Trace &Run) {
  SmallVector<Value> Parts{isCreatedBy(Argument, Creation, Run)};
  if (Argument->Base && Argument->Base->isPrivate())
    for (const auto &[Offset, Part] : Argument->Base->Cells)
      Parts.push_back(isCreatedBy(Part.Held, Creation, Run));
  return Run.Build.any(Parts);
}

} // namespace clang::tidy::cuda
