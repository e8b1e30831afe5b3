#include "checks/base/flow/trace/Stepper.h"
#include "checks/base/frontend/SharedVariables.h"

namespace clang::tidy::cuda {

/// A span that covers any object.
constexpr int64_t AllBytes = int64_t{1} << 40;

Value Stepper::newObject(Object::Kind Space, const VarDecl *Variable) {
  Object &Made = Result.Objects.emplace_back(
      Object{Space, unsigned(Result.Objects.size()), Variable});
  Made.Birth = Made.isPrivate() ? Here : nullptr;
  Made.Owner = Made.isPrivate() ? Frames.back().Call : nullptr;
  return Build.address(Made);
}

Value Stepper::addressOf(const ValueDecl &Named) {
  if (const Value Own = Frames.back().Variables.lookup(&Named))
    return Own;
  if (const auto *Binding = dyn_cast<BindingDecl>(&Named);
      Binding && Binding->getBinding() && !Binding->getHoldingVar())
    return evaluate(Binding->getBinding());
  if (isBuiltinVariable(Named))
    return copyOfBuiltin(nameOf(Named));
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable || Variable->getType()->isReferenceType() ||
      (Variable->hasLocalStorage() && !isShared(*Variable)))
    return unknown(Context.VoidPtrTy);
  // All dynamic shared memory starts at one address.
  const bool IsDynamic = isShared(*Variable) && Variable->hasExternalStorage();
  Value &Known = Globals[IsDynamic ? nullptr : Variable->getCanonicalDecl()];
  if (!Known)
    Known = newObject(isShared(*Variable) ? Object::Shared : Object::Global,
                      Variable);
  return Known;
}

Value Stepper::fieldOf(Value Address, const FieldDecl &Field) {
  if (Field.getParent()->isInvalidDecl() ||
      Field.getParent()->isDependentType() || Field.isBitField())
    return unknown(Context.VoidPtrTy);
  return Build.plus(Address,
                    int64_t(Context.getFieldOffset(&Field) / CHAR_BIT));
}

Value Stepper::unknown(QualType Type) {
  if (!Type->isRecordType() && !Type->isArrayType())
    return typed(Build.fresh(FromUnknown), Type);
  const Value Made = newObject(Object::Local);
  garble(Made);
  return Made;
}

/// An unknown pointer points into an object of its own.
Value Stepper::typed(Value Unknown, QualType Type, Value Origin) {
  if (!Type->isPointerType())
    return Unknown;
  Value &Known = Globals[Unknown];
  if (!Known) {
    Object &Made = Result.Objects.emplace_back(
        Object{Object::Pointee, unsigned(Result.Objects.size()), nullptr,
               Origin, Unknown->From});
    Known = Build.address(Made);
  }
  return Known;
}

/// On the device, other threads write the rest.
bool Stepper::remembers(const Object &Target) const {
  return Target.isPrivate() || isOnHost();
}

/// What must hold for a store here to happen, given that the object is alive.
Value Stepper::conditionSince(const Object &Target) {
  SmallVector<Value, 8> Parts;
  const auto DepthOf = [](const Path *One) { return One ? One->Depth : 0; };
  for (const Path *Now = Here, *Then = Target.Birth; Now != Then;) {
    if (DepthOf(Then) > DepthOf(Now)) {
      Then = Then->Outer;
      continue;
    }
    if (Now->Kind != Path::Exit &&
        (Now->Kind != Path::Return || Now->In != Target.Owner))
      Parts.push_back(Now->Condition);
    Now = Now->Outer;
  }
  std::reverse(Parts.begin(), Parts.end());
  return Build.all(Parts);
}

/// Drops the choices that the path has decided.
Value Stepper::resolve(Value Held) const {
  while (const Atom *Choice = Held->as(Operation::Select)) {
    const std::optional<bool> Known = holds(Choice->Operands[0]);
    if (!Known)
      break;
    Held = Choice->Operands[*Known ? 1 : 2];
  }
  if (Held->Base && !Held->Terms.empty())
    if (const Value Offset = Build.offsetOf(Held); Offset->atom())
      return Build.plus(Build.address(*Held->Base), resolve(Offset));
  return Held;
}

/// What memory holds where the trace has stored nothing.
Value Stepper::content(Value Address, QualType Type) {
  const Object *Holder = Address->Base;
  if (!Holder || Type.isVolatileQualified())
    return unknown(Type);
  if (Holder->Space == Object::Local)
    return Build.atom(Operation::Unset, FromUnknown);
  const bool IsTable = Holder->Space == Object::Global &&
                       Holder->Variable->getType().isConstant(Context) &&
                       Holder->Variable->getAnyInitializer();
  // Only a kernel's arguments are the same for all threads.
  const bool IsKnownInput = isOnHost() || Holder->Space != Object::Parameter ||
                            Result.Entry.hasAttr<CUDAGlobalAttr>();
  // What a thread has written itself need not differ from what others have.
  const bool IsGlobal =
      (Holder->Space == Object::Global || Holder->Space == Object::Pointee) &&
      Holder->Version == 0;
  const Sources From = IsTable || !IsKnownInput     ? FromUnknown
                       : !(Address->From & MayVary) ? FromInput
                       : IsGlobal                   ? FromOwnData
                                                    : FromUnknown;
  const bool IsStable =
      Holder->isPrivate() || (!isOnHost() && Holder->Space != Object::Shared);
  return typed(Build.atom(Operation::Content, From, Address,
                          Holder->Version + (IsStable ? 0 : Epoch), nullptr,
                          Type->isBooleanType()),
               Type, Address);
}

Value Stepper::load(Value Address, QualType Type) {
  if (const Atom *Choice = Address->as(Operation::Select);
      Choice && ++Result.Steps < MostSteps)
    return Build.select(Choice->Operands[0], load(Choice->Operands[1], Type),
                        load(Choice->Operands[2], Type));
  Object *Holder = Address->Base;
  if (!Holder || !remembers(*Holder))
    return content(Address, Type);
  if (!Address->Terms.empty() || !llvm::isInt<40>(Address->Constant))
    return Holder->Cells.empty() && Holder->Space != Object::Local
               ? content(Address, Type)
               : unknown(Type);
  const auto *Found = Holder->cellAt(Address->Constant);
  if (!Found)
    return content(Address, Type);
  const auto &[Start, Stored] = *Found;
  const int64_t Inside = Address->Constant - Start, Bytes = sizeOf(Type);
  if (!Stored.IsSpan && Inside == 0 && Stored.Bytes == Bytes)
    return resolve(Stored.Held);
  if (Inside + Bytes > Stored.Bytes)
    return unknown(Type);
  if (Stored.Held->is(0) || Stored.Held->as(Operation::Unset))
    return Stored.Held;
  if (Stored.IsSpan && Stored.Held->Base)
    return content(Build.plus(Stored.Held, Inside), Type);
  return typed(
      Build.atom(Operation::Opaque, FromUnknown, Stored.Held, Inside, Holder),
      Type);
}

void Stepper::put(Object &Target, int64_t Offset, const Cell &Added) {
  if (!Iterations.empty())
    Changes.emplace_back(&Target, Offset, Added.IsSpan ? 0 : Added.Bytes);
  const int64_t End = Offset + Added.Bytes;
  // What is left of a cell that loses its first bytes, or its last.
  const auto Rest = [&](Cell Old, int64_t Skipped, int64_t Bytes) {
    if (Old.IsSpan && Old.Held->Base)
      Old.Held = Build.plus(Old.Held, Skipped);
    else if (!Old.IsSpan && !Old.Held->is(0))
      Old.Held = Build.fresh(FromUnknown);
    return Cell{Old.Held, Bytes, true, Old.Loc};
  };
  const auto *First = Target.cellAt(Offset);
  auto At = Target.Cells.lower_bound(First ? First->first : Offset);
  while (At != Target.Cells.end() && At->first < End) {
    const auto [Start, Old] = *At;
    At = Target.Cells.erase(At);
    if (Start < Offset)
      Target.Cells.emplace(Start, Rest(Old, 0, Offset - Start));
    if (Start + Old.Bytes > End) {
      Target.Cells.emplace(End,
                           Rest(Old, End - Start, Start + Old.Bytes - End));
      break;
    }
  }
  Target.Cells.emplace(Offset, Added);
}

/// For a class or an array, `Held` is the address of the value.
void Stepper::store(Value Address, Value Held, QualType Type,
                    SourceLocation Loc) {
  if (Type->isRecordType() || Type->isArrayType())
    return copy(Address, Held, sizeOf(Type), Loc);
  Object *Target = Address->Base;
  if (isOnHost() && (Held->From & FromHandle)) {
    Event &Kept = record(Event::Write, Loc);
    Kept.Address = Address;
    Kept.Held = Held;
  }
  if (!Target || !remembers(*Target) || !Address->Terms.empty() ||
      !llvm::isInt<40>(Address->Constant))
    return garble(Address);
  if (const Value Condition = conditionSince(*Target); !Condition->is(1)) {
    const auto *Old = Target->cellAt(Address->Constant);
    Held = Build.select(Condition, Held,
                        Old && !Old->second.IsSpan &&
                                Old->first == Address->Constant &&
                                Old->second.Bytes == sizeOf(Type)
                            ? Old->second.Held
                            : load(Address, Type));
  }
  put(*Target, Address->Constant, {Held, sizeOf(Type), false, Loc});
}

void Stepper::fill(Value Address, int64_t Bytes, Value Held,
                   SourceLocation Loc) {
  Object *Target = Address->Base;
  if (!Target || !remembers(*Target) || !Address->Terms.empty() ||
      !llvm::isInt<40>(Address->Constant) || !llvm::isUInt<40>(Bytes))
    return garble(Address);
  // Where nothing was, the new bytes are all that may be read.
  const bool IsFirst = Target->Space == Object::Local && Target->Cells.empty();
  if (Bytes > 0)
    put(*Target, Address->Constant,
        {IsFirst || conditionSince(*Target)->is(1) ? Held
                                                   : Build.fresh(FromUnknown),
         Bytes, true, Loc});
}

void Stepper::copy(Value To, Value From, int64_t Bytes, SourceLocation Loc) {
  const Object *Source = From->Base;
  if (!Source || (remembers(*Source) && !From->Terms.empty()) ||
      !llvm::isInt<40>(From->Constant))
    return fill(To, Bytes, Build.fresh(FromUnknown), Loc);
  const auto *First = Source->cellAt(From->Constant);
  const std::vector<std::pair<int64_t, Cell>> Parts(
      Source->Cells.lower_bound(First ? First->first : From->Constant),
      Source->Cells.lower_bound(From->Constant + Bytes));
  int64_t Done = 0;
  const auto CopyGap = [&](int64_t Until) {
    if (Done < Until)
      fill(Build.plus(To, Done), Until - Done,
           Source->Space == Object::Local
               ? Build.atom(Operation::Unset, FromUnknown)
           : Source->Space == Object::Shared ? Build.fresh(FromUnknown)
                                             : Build.plus(From, Done),
           Loc);
  };
  Result.Steps += Parts.size();
  for (const auto &[Offset, Part] : Parts) {
    const int64_t Start = Offset - From->Constant,
                  Begin = std::max<int64_t>(Start, 0),
                  End = std::min(Start + Part.Bytes, Bytes);
    CopyGap(Begin);
    const QualType Bits =
        Part.IsSpan ? QualType()
                    : Context.getIntTypeForBitwidth(Part.Bytes * CHAR_BIT, 1);
    if (!Bits.isNull() && End - Begin == Part.Bytes)
      store(Build.plus(To, Begin), resolve(Part.Held), Bits,
            Part.Loc.isValid() ? Part.Loc : Loc);
    else
      fill(Build.plus(To, Begin), End - Begin,
           !Part.IsSpan      ? Build.fresh(FromUnknown)
           : Part.Held->Base ? Build.plus(Part.Held, Begin - Start)
                             : Part.Held,
           Part.Loc);
    Done = End;
  }
  CopyGap(Bytes);
}

/// Forgets all that the object holds.
void Stepper::garble(Value Address) {
  // A pointer to one of two objects may change either.
  if (const Atom *Choice = Address->as(Operation::Select)) {
    for (const Value Arm : Choice->Operands.drop_front())
      if (++Result.Steps < MostSteps)
        garble(Arm);
    return;
  }
  Object *Target = Address->Base;
  if (!Target)
    return;
  ++Target->Version;
  if (Target->isPrivate())
    put(*Target, -AllBytes, {Build.fresh(FromUnknown), 2 * AllBytes, true, {}});
  else
    Target->Cells.clear();
}

Value Stepper::snapshot(Value Address, int64_t Bytes) {
  const Value Copy = newObject(Object::Local);
  Copy->Base->Origin = Address;
  copy(Copy, Address, Bytes, {});
  return Copy;
}

/// The address of a variable that starts with this value.
Value Stepper::bind(const VarDecl &Variable, Value Initial) {
  const QualType Type = Variable.getType();
  if (Type->isReferenceType())
    return Initial;
  Object *Temporary = Initial->Base;
  if ((Type->isRecordType() || Type->isArrayType()) && Temporary &&
      Temporary->Space == Object::Local && !Temporary->Variable &&
      Initial == Build.address(*Temporary)) {
    Temporary->Variable = &Variable;
    Temporary->Birth = Here;
    Temporary->Owner = Frames.back().Call;
    return Initial;
  }
  const Value Address = newObject(Object::Local, &Variable);
  store(Address, Initial, Type, Variable.getLocation());
  return Address;
}

Event &Stepper::record(Event::Type Kind, SourceLocation Loc,
                       const Expr *Source) {
  Event &Added = Result.Events.emplace_back(
      Event{Kind, Loc, Frames.back().Call, Here, Source});
  Added.Iterations = Iterations;
  if (Added.mayOrderBlock() || Kind == Event::Collective ||
      Kind == Event::WarpOperation)
    ++Epoch;
  return Added;
}

/// Null for an access that no check asks about.
Event *Stepper::access(Event::Type Kind, Value Address, QualType Type,
                       const Expr &At) {
  if (isOnHost() || IsDead || !Address->Base || Type->isIncompleteType())
    return nullptr;
  const int64_t Bytes = sizeOf(Type),
                Alignment = Context.getTypeAlignInChars(Type).getQuantity();
  const Retyping *Retyped = nullptr;
  // The latest cast to this type, or to one that has this as a member.
  const auto *Member = dyn_cast<MemberExpr>(At.IgnoreParenImpCasts());
  if (const auto *Item = dyn_cast<ArraySubscriptExpr>(At.IgnoreParenImpCasts()))
    Member = dyn_cast<MemberExpr>(Item->getBase()->IgnoreParenImpCasts());
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const auto Nearness = [&](const Retyping &One) {
    const bool LeadsHere =
        llvm::all_of(One.Address->Terms, [&](const Term &Part) {
          return llvm::is_contained(Address->Terms, Part);
        });
    return std::tuple(LeadsHere, One.Address == Address,
                      One.Address->Terms.size());
  };
  if (const auto Found = Retypings.find(Address->Base);
      Found != Retypings.end())
    for (const Retyping *One : Found->second)
      if ((Context.hasSameUnqualifiedType(One->To, Type) ||
           (Field && One->To->getAsRecordDecl() == Field->getParent())) &&
          (!Retyped || Nearness(*One) >= Nearness(*Retyped)))
        Retyped = One;
  if (Address->Base->isPrivate() && !Retyped)
    return nullptr;
  Event &Added = record(Kind, At.getExprLoc(), &At);
  Added.Address = Address;
  Added.Bytes = Bytes;
  Added.Alignment = Alignment;
  Added.Retyped = Retyped;
  return &Added;
}

/// The value, or a class's first, if a reduction's result is a part of it.
Value Stepper::partialIn(Value Held, QualType Type) const {
  if (Type->isRecordType()) {
    const auto *First =
        Held->Base ? Held->Base->cellAt(Held->Constant) : nullptr;
    Held = First ? First->second.Held : nullptr;
  }
  return Held && (Held->From & FromPartial) ? Held : nullptr;
}

Value Stepper::read(Value Address, const Expr &From) {
  if (const auto Found = SharedReads.find(Address->Base);
      Found != SharedReads.end()) {
    constexpr size_t MostUses = 16;
    auto &Uses = Result.Events[Found->second].Uses;
    if (Uses.size() < MostUses) {
      Uses.push_back(Here);
    } else {
      Uses.clear();
      SharedReads.erase(Found);
    }
  }
  access(Event::Read, Address, From.getType(), From);
  const Value Held = load(Address, From.getType());
  // It may be a copy of `threadIdx`.
  if (const Atom *Index = Held->as(Operation::ThreadIndex))
    Result.Axes = std::max<unsigned>(Result.Axes, Index->Number + 1);
  return Held;
}

void Stepper::assign(const Expr &Target, Value Address, Value Held) {
  if (Event *Write = access(Event::Write, Address, Target.getType(), Target)) {
    const Value Partial = partialIn(Held, Target.getType());
    Write->Held = Partial ? Partial : Held;
  }
  store(Address, Held, Target.getType(), Target.getExprLoc());
}

QualType Stepper::heldAs(QualType Type) const {
  return Type->isReferenceType() ? QualType(Context.VoidPtrTy) : Type;
}

int64_t Stepper::sizeOf(QualType Type) const {
  return std::max<int64_t>(sizeInBytes(Type, Context), 1);
}

} // namespace clang::tidy::cuda
