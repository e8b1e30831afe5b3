#pragma once

#include "checks/base/source/Conditions.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {

/// What an `#if` after the unit's last line would see of a macro.
inline Conditions::Macro macroAtEnd(StringRef Name, const Preprocessor &PP) {
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  if (!Macro)
    return {0, 0};
  return {1, Macro->getNumTokens() == 1
                 ? integerLiteral(PP.getSpelling(Macro->tokens().front()))
                 : std::nullopt};
}

} // namespace clang::tidy::cuda
