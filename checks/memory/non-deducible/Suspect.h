#pragma once

#include "checks/base/check/Check.h"
#include "checks/base/flow/Overloads.h"

namespace clang::tidy::cuda {

/// A template, and the positions of the parameters that keep calls from it.
struct Suspect {
  const FunctionTemplateDecl *Template;
  SmallVector<unsigned> Parameters;
};

inline auto declarationsOf(const FunctionTemplateDecl &Template) {
  return llvm::map_range(Template.redecls(), [](const Decl *D) {
    return cast<FunctionTemplateDecl>(D);
  });
}

/// Whether anything in the template names this parameter.
bool isMentioned(const FunctionTemplateDecl &Template, unsigned Position,
                 Program &Code);

/// Returns whether every parameter got a default, and none was removed.
bool makeSelectable(const Suspect &Dead, const OverloadIndex &Overloads,
                    Program &Code, FixBuilder &Repair);

/// Where the function, or one that it calls, casts a pointer parameter to a
/// wider type with no test of its alignment.
const Expr *findUncheckedCast(const FunctionDecl &Function);

} // namespace clang::tidy::cuda
