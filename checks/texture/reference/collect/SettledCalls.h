// Whether a call selects the same overload in every configuration: no macro, no
// typedef and no template has a say in its types, or in the overloads'.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

bool isSettled(const CallExpr &Invocation, const FunctionDecl &Caller,
               Recorder &Out);
bool hasSettledParameters(const FunctionDecl &Declared, Recorder &Out);

} // namespace clang::tidy::cuda::texture
