// Whether a call selects the same overload in every configuration: no macro, no
// typedef and no template has a say in its types, or in the overloads'.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

/// `Overloads` are the callee's namesakes in its own class or namespace.
bool hasSettledArguments(const CallExpr &Invocation, const FunctionDecl &Caller,
                         ArrayRef<const FunctionDecl *> Overloads,
                         Recorder &Out);
/// It calls a method of a class that is named outright, and not of its base.
bool hasSettledClass(const CallExpr &Invocation, const FunctionDecl &Caller,
                     Recorder &Out);

} // namespace clang::tidy::cuda::texture
