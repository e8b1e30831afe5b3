// Where a declaration or a call can be given more items, also through macros.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

/// Each gives nothing if no place is right in every configuration.
std::optional<List> findParameterList(const FunctionDecl &Declared,
                                      Recorder &Out);
/// That of the explicit instantiation which made `Instance`.
std::optional<List> findInstantiationList(const FunctionDecl &Instance,
                                          Recorder &Out);
/// `Name` is the callee's.
std::optional<List> findArgumentList(const CallExpr &Invocation,
                                     SourceLocation Name, Recorder &Out);

} // namespace clang::tidy::cuda::texture
