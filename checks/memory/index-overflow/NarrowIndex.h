// Variables of 32 bits that are compared with a bound of 64.

#pragma once

#include "checks/memory/index-overflow/Products.h"

namespace clang::tidy::cuda {

void findNarrowIndex(const BinaryOperator &Test, const FunctionDecl &Function,
                     Unit &Code);

} // namespace clang::tidy::cuda
