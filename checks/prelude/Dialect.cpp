#include "checks/prelude/Dialect.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::tidy::cuda {
namespace {

/// Errors in clang, and at most warnings in nvcc or GCC.
constexpr llvm::StringLiteral ToleratedGroups[] = {
    "address-of-temporary",
    "c++11-narrowing",
    "dynamic-exception-spec",
    "implicit-function-declaration",
    "implicit-int",
    "incompatible-function-pointer-types",
    "incompatible-pointer-types",
    "int-conversion",
    "invalid-constexpr",
    "missing-template-arg-list-after-template-kw",
    "non-pod-varargs",
    "register",
    "reserved-user-defined-literal",
    "return-mismatch",
};

} // namespace

void adoptNvccDialect(CompilerInstance &Compiler) {
  for (const StringRef Group : ToleratedGroups)
    Compiler.getDiagnostics().setSeverityForGroup(
        diag::Flavor::WarningOrError, Group, diag::Severity::Ignored);
}

} // namespace clang::tidy::cuda
