// Sizes in bytes as they are written: products with a `sizeof`.

#pragma once

#include "checks/base/edit/FixBuilder.h"
#include "checks/base/flow/Program.h"

namespace clang::tidy::cuda {

using Factors = SmallVector<const Expr *, 4>;
using ItemTypes = SmallVector<QualType, 2>;

const UnaryExprOrTypeTraitExpr *asSizeof(const Stmt &S);
bool involvesSizeof(const Expr &E, const FunctionBody &Body);
/// The operands of a product. A variable that holds a byte count is opened too.
Factors factorsOf(const Expr &E, const FunctionBody &Body);
/// The `sizeof` by which `Bytes` exceeds `Count`, if they differ by no more.
const Expr *leftOver(Factors Bytes, const Factors &Count,
                     const ASTContext &Context, const Expr *Ignored = nullptr);
bool meansNoSize(const Expr &Size, const ASTContext &Context);

/// Whether the function hands the same size to CUDA as bytes elsewhere.
bool isUsedAsBytes(const Expr &Size, const FunctionBody &Body);
/// What shows that `Size` counts items of this size: its product with their
/// `sizeof`, or a container's `size()`.
const Expr *findCountUse(const Expr &Size, int64_t ItemSize,
                         const FunctionBody &Body);
/// Whether it is a parameter with a name such as `n`, and no caller passes
/// bytes.
bool isNamedAsCount(const Expr &Size, const FunctionBody &Body, Program &Code);

/// What a pointer points to at each of its casts, innermost last; never `void`.
ItemTypes itemTypesOf(const Expr &Pointer);
/// The size's one `sizeof`, if it suits none of these items.
const UnaryExprOrTypeTraitExpr *findWrongSizeof(const Expr &Size,
                                                ArrayRef<QualType> Items,
                                                const FunctionBody &Body);

/// Such as `sizeof(*cells)`; empty if the pointer has no type.
std::string sizeofItem(const Expr &Pointer, Program &Code);
void multiply(const Expr &Count, const Twine &Unit, FixBuilder &Repair);
/// Makes the `sizeof` that of what `Pointer` points to.
void measureItem(const UnaryExprOrTypeTraitExpr &Sizeof, const Expr &Size,
                 const Expr &Pointer, const FunctionBody &Body, Program &Code,
                 FixBuilder &Repair);

/// What is assigned to the `sizeInBytes` and `devPtr` of a texture object's
/// resource.
struct LinearRange {
  const Expr *Size;
  /// May be null.
  const Expr *Pointer;
  const FunctionBody *Body;
};
std::vector<LinearRange> findLinearRanges(Program &Code);

} // namespace clang::tidy::cuda
