// How large an integer is likely to get, from constants, the hardware's limits,
// loops' bounds, and the calls and launches that are in sight.

#pragma once

#include "checks/base/flow/LaunchSites.h"
#include "llvm/IR/ConstantRange.h"

namespace clang::tidy::cuda {

/// Portable code passes the warp's size around, as `warp_size` or the like.
bool isNamedForWarpSize(const NamedDecl &Named);

class Ranges {
public:
  /// Wide enough that no product wraps.
  static constexpr unsigned Bits = 128;

  explicit Ranges(Program &Code) : Code(Code), Sites(Code) {}

  /// Arithmetic is taken as exact, so the result may not fit the type. A number
  /// of which nothing is known is taken for a count: up to 2^20, or 2^40 if it
  /// has 64 bits.
  llvm::ConstantRange of(const Expr &E, const FunctionBody &Body);
  std::optional<int64_t> exactly(const Expr &E, const FunctionBody &Body);
  /// One axis of a launch's grid or block.
  std::optional<int64_t> exactAxis(const Expr &Size, unsigned Axis,
                                   const FunctionBody &Body);
  /// Whether some of the values need more bits than the type has.
  bool exceeds(const llvm::ConstantRange &Values, QualType Type) const;
  /// The calls or launches of this very function or instance. Any others are
  /// taken to be like them.
  ArrayRef<Occurrence<CallExpr>> callersOf(const FunctionDecl &Function);
  /// With those that do not name the kernel themselves.
  ArrayRef<LaunchSite> launchesOf(const FunctionDecl &Kernel) {
    return Sites.of(Kernel);
  }

private:
  static constexpr unsigned DeepestQuestion = 60;

  static llvm::ConstantRange between(int64_t Low, int64_t High);
  static llvm::ConstantRange hull(const llvm::ConstantRange &A,
                                  const llvm::ConstantRange &B);
  /// As in `blocks = min(blocks, 4096)`.
  static bool isLimiting(const BinaryOperator &Assignment);

  /// What is tested against a bound is taken to keep within it.
  llvm::ConstantRange withinTests(llvm::ConstantRange Values,
                                  ArrayRef<const Expr *> Uses,
                                  bool NeedsConstant, const FunctionBody &Body);
  llvm::ConstantRange compute(const Expr &E, const FunctionBody &Body);
  llvm::ConstantRange ofBinary(const BinaryOperator &Binary,
                               const FunctionBody &Body);
  llvm::ConstantRange ofCall(const CallExpr &Call, const FunctionBody &Body);
  llvm::ConstantRange ofVariable(const VarDecl &Variable,
                                 const FunctionBody &Body);
  llvm::ConstantRange ofBuiltin(StringRef Name, unsigned Axis,
                                const FunctionDecl &Function);
  std::optional<llvm::ConstantRange> ofMember(const MemberExpr &Member,
                                              const FunctionBody &Body);
  /// Empty for a field that is not initialised.
  std::optional<llvm::ConstantRange> ofField(const Expr &Object, unsigned Index,
                                             const FunctionBody &Body);
  std::optional<llvm::ConstantRange> ofConstructed(const CXXConstructExpr &Made,
                                                   unsigned Index,
                                                   const FunctionBody &Body);
  std::optional<llvm::ConstantRange>
  ofFieldOfVariable(const VarDecl &Variable, unsigned Index,
                    const FunctionBody &Body);
  std::optional<llvm::ConstantRange> ofItem(const ArraySubscriptExpr &Item,
                                            const FunctionBody &Body);
  std::optional<llvm::ConstantRange> ofLength(const CXXMemberCallExpr &Call,
                                              const FunctionBody &Body);
  /// Its callers, or else the calls in the text of templates.
  ArrayRef<Occurrence<CallExpr>>
  callersAsWrittenOf(const FunctionDecl &Function);
  /// None unless all are in sight.
  std::vector<Occurrence<Expr>> argumentsFor(const ParmVarDecl &Parameter);
  llvm::ConstantRange ofUnknown(QualType Type) const;
  llvm::ConstantRange heldBy(const llvm::ConstantRange &Values,
                             QualType Type) const;

  Program &Code;
  LaunchSites Sites;
  std::map<const void *, llvm::ConstantRange> Known;
  std::map<std::pair<const VarDecl *, unsigned>,
           std::optional<llvm::ConstantRange>>
      KnownFields;
  std::map<const FunctionDecl *, std::vector<Occurrence<CallExpr>>> Callers,
      WrittenCallers;
  unsigned Depth = 0;
};

} // namespace clang::tidy::cuda
