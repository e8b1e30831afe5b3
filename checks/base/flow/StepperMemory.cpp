#include "checks/base/flow/Stepper.h"

namespace clang::tidy::cuda {

Sum Stepper::fresh(QualType Type, Variation Varies) {
  if (Type->isPointerType())
    return {++LastId, 0, {}};
  return {0, 0, {{{++LastId, Varies}, 1}}};
}

Sum Stepper::temporary() {
  Private.insert(++LastId);
  return {LastId, 0, {}};
}

/// The same unknown for the same operation on the same operands.
Sum Stepper::opaque(const void *Operation, std::vector<Sum> Operands,
                    QualType Type, Variation Varies) {
  for (const Sum &Operand : Operands)
    Varies = std::max(Varies, Operand.variation());
  const auto [Entry, IsNew] =
      Results.try_emplace({Operation, std::move(Operands)});
  if (IsNew)
    Entry->second = fresh(Type, Varies);
  return Entry->second;
}

Sum Stepper::read(const Sum &Address, QualType Type) {
  const auto Stored = Memory.find(Address);
  if (Stored != Memory.end())
    return Stored->second;
  return opaque(nullptr, {Address}, Type,
                PerThread.count(Address.Base) ? Variation::ByThread
                                              : Variation::None);
}

void Stepper::write(const Sum &Address, int64_t Bytes, SourceLocation Loc) {
  if (Address.Base && !Private.count(Address.Base))
    Visible.push_back({{Address, std::max<int64_t>(Bytes, 1)},
                       inUserCode(Loc),
                       Guards,
                       ++Clock});
}

Sum Stepper::addressOf(const ValueDecl &Named) {
  const auto *Variable = dyn_cast<VarDecl>(&Named);
  if (!Variable || !Variable->hasLocalStorage()) {
    Sum Global = opaque(Named.getCanonicalDecl(), {}, Context.VoidPtrTy);
    if (nameOf(Named) == "threadIdx" || nameOf(Named) == "blockIdx")
      PerThread.insert(Global.Base);
    return Global;
  }
  // A lambda sees the variables of the function around it.
  for (const Frame &Scope : llvm::reverse(Frames))
    if (const auto Found = Scope.Variables.find(&Named);
        Found != Scope.Variables.end())
      return Found->second;
  return Frames.front().Variables[&Named] = Named.getType()->isReferenceType()
                                                ? fresh(Context.VoidPtrTy)
                                                : temporary();
}

Sum Stepper::fieldOf(const Sum &Object, const FieldDecl &Field) const {
  if (Field.getParent()->isInvalidDecl() ||
      Field.getParent()->isDependentType())
    return {};
  return Object.plus(Sum::number(
      static_cast<int64_t>(Context.getFieldOffset(&Field) / CHAR_BIT)));
}

/// Copies a value; for a class, each pointer and number in it.
void Stepper::store(const Sum &Address, const Sum &Value, QualType Type) {
  const RecordDecl *Class = Type->getAsRecordDecl();
  if (!Class) {
    Memory[Address] = Value;
    return;
  }
  for (const FieldDecl *Field : Class->fields()) {
    const QualType Inner = Field->getType();
    const Sum From = fieldOf(Value, *Field);
    store(fieldOf(Address, *Field),
          Inner->isRecordType() ? From : read(From, heldAs(Inner)), Inner);
  }
}

QualType Stepper::heldAs(QualType Type) const {
  return Type->isReferenceType() ? QualType(Context.VoidPtrTy) : Type;
}

Sum Stepper::bind(const VarDecl &Variable, const Sum &Value) {
  if (Variable.getType()->isReferenceType() ||
      Variable.getType()->isRecordType())
    return Value;
  const Sum Address = temporary();
  Memory[Address] = Value;
  return Address;
}

/// A value that is one of two.
Sum Stepper::either(const Sum &A, const Sum &B, Variation Varies) {
  if (A == B)
    return A;
  if (A.Base != B.Base)
    return fresh(Context.VoidPtrTy);
  Sum Result = opaque(&Memory, {A, B}, Context.IntTy, Varies);
  Result.Base = A.Base;
  return Result;
}

int64_t Stepper::stepOf(QualType Type) const {
  return Type->isPointerType() ? sizeInBytes(Type->getPointeeType(), Context)
                               : 1;
}

void Stepper::assign(const Expr &Target, const Sum &Address, const Sum &Value) {
  write(Address, sizeInBytes(Target.getType(), Context), Target.getExprLoc());
  store(Address, Value, Target.getType());
}

SourceLocation Stepper::findWrite(const Access &Read) const {
  const auto Earlier = llvm::find_if(Visible, [&](const Write &W) {
    for (const Guard &Then : W.Guards)
      for (const Guard &Now : Guards)
        if (Then.excludes(Now))
          return false;
    return meets(W.Target, Read,
                 llvm::any_of(PastIterations, [&](const auto &Times) {
                   return Times.first < W.Time && W.Time <= Times.second;
                 }));
  });
  return Earlier == Visible.end() ? SourceLocation() : Earlier->Loc;
}

} // namespace clang::tidy::cuda
