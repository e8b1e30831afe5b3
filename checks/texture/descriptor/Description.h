// What a call of `cudaCreateTextureObject` is given, field by field.

#pragma once

#include "checks/base/flow/trace/Trace.h"

namespace clang::tidy::cuda {

/// A field of a struct, as it was at a call.
class Field {
public:
  Field() = default;
  /// What the call's argument points to.
  Field(const Event &Call, unsigned Argument);

  Field operator[](StringRef Member) const;
  Field operator[](unsigned Index) const;

  /// Null if it is not known.
  Value value() const;
  std::optional<int64_t> number() const;
  /// The name of its enumerator, if that is known.
  StringRef enumerator() const;
  bool isUnset() const;
  /// It is 0 only because the whole struct was zeroed.
  bool isLeftZero() const;
  /// Where it was set; invalid if that is not known.
  SourceLocation place() const;
  /// The variable that it is a part of, if any.
  const VarDecl *variable() const;

private:
  const Cell *cell() const;

  const ASTContext *Context = nullptr;
  const Object *Holder = nullptr;
  int64_t Offset = 0;
  QualType Type;
};

struct Description {
  Description(const Event &Creation, const Trace &Run);

  /// Such as "Linear" or "Pitch2D"; empty if it is not known.
  StringRef Kind;
  Field Resource, Sampler, Format;
  /// Of the first channel; 0 if that is not known.
  int64_t Bits = 0;
  bool IsInteger = false, IsFloat = false;

  /// The fields that CUDA reads for this kind of resource.
  std::vector<std::pair<std::string, Field>> neededFields() const;
};

} // namespace clang::tidy::cuda
