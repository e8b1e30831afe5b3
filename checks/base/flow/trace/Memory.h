// The variables and buffers of a trace, and what is known of their bytes.

#pragma once

#include "checks/base/flow/trace/Values.h"
#include "clang/AST/Decl.h"
#include <map>

namespace clang::tidy::cuda {

struct Path;

/// One call of a function. The entry has no caller.
struct Activation {
  const FunctionDecl *Function;
  const Expr *Call;
  const Activation *Caller;
  unsigned Depth;
};

struct Cell {
  /// A scalar's value. For a span: 0 if it is zeroed, the address that it is a
  /// copy of, or an unknown that stands for any part of it.
  Value Held;
  int64_t Bytes;
  bool IsSpan;
  SourceLocation Loc;
};

struct Object {
  enum Kind {
    /// A thread's own: a variable or a temporary, and one of the entry's
    /// parameters.
    Local,
    Parameter,
    Shared,
    /// Any other variable.
    Global,
    /// What a pointer from outside points into.
    Pointee,
  };

  Kind Space;
  unsigned Id;
  const VarDecl *Variable = nullptr;
  /// For a pointee: the address at which its pointer was found. For a copy of
  /// a call's argument: the original.
  Value Origin = nullptr;
  Sources From = 0;
  const Path *Birth = nullptr;
  const Activation *Owner = nullptr;
  /// Counts the writes that are not remembered.
  unsigned Version = 0;
  /// By offset. They do not overlap.
  std::map<int64_t, Cell> Cells = {};

  bool isPrivate() const { return Space == Local || Space == Parameter; }
  /// The entry's parameter that is this pointer, or holds it.
  const ParmVarDecl *parameter() const;
  /// The cell that covers a byte, with its offset.
  const std::pair<const int64_t, Cell> *cellAt(int64_t Offset) const;
};

} // namespace clang::tidy::cuda
