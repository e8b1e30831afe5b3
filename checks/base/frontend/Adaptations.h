// The changes to clang that Prelude.cpp makes in every parse. Each leans on
// clang's internals, and has a file of its own and a test.

#pragma once

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang::tidy::cuda {

/// Sets the compiler to accept what nvcc and its host compilers accept. Call it
/// before anything is added to the predefines.
void adoptNvccDialect(CompilerInstance &Compiler);

/// Makes a name that the program never declares resolve to the one in
/// `FallbackNamespace`. A global called `texture` thus stays valid.
std::unique_ptr<ASTConsumer> createFallbackLookup();

/// A program for CUB 3 may define `Sum` and say `using namespace cub`. This
/// withdraws the prelude's `cub::Sum`, which would make the name ambiguous.
std::unique_ptr<ASTConsumer> createLibraryNameWithdrawer();

/// nvcc lets a member's definition add `__device__` to a plain declaration;
/// clang sees two functions. This copies such attributes to the declaration
/// just before the definition is parsed.
std::unique_ptr<ASTConsumer> createMemberTargetCopier(Preprocessor &PP);

/// Lets a `__shared__` object have a constructor.
std::unique_ptr<ASTConsumer> allowSharedObjects(LangOptions &Language);

/// Gives nvcc's traits of lambdas their values.
std::unique_ptr<ASTConsumer> createLambdaTraitFiller();

/// Supplies the `template` that a call of a member template lacks, and the
/// comma between two operands of inline assembly.
std::unique_ptr<ASTConsumer> createTokenSupplier();

/// Gives classes back what they lost: `cudaDeviceProp` its fields, and those of
/// CUB and Thrust their typedefs, functions and overloads.
std::unique_ptr<ASTConsumer> createMemberRestorer();

/// Declares the names of CUB and Thrust that the project spells, and that are
/// removed or whose header it does not include. Declared always, such common
/// words would clash with a program's own.
void declareOnDemand(Preprocessor &PP);

} // namespace clang::tidy::cuda
