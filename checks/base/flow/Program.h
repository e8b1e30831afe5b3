// One parsed unit, and the questions about all of its code. It indexes on
// demand, once for all checks.

#pragma once

#include "checks/base/edit/Locator.h"
#include "checks/base/flow/FunctionBody.h"
#include "checks/base/flow/Search.h"
#include "checks/base/frontend/ParseNotes.h"
#include "checks/base/source/Conditions.h"
#include "checks/base/source/Ownership.h"

namespace clang::tidy::cuda {

class Ranges;
class Traces;

/// A node, with the function that holds it.
template <class Node> struct Occurrence {
  const Node *At;
  const FunctionBody *Body;
};

class Program {
public:
  Program(ASTContext &Context, const Preprocessor &PP, ParseNotes Notes,
          bool ChecksLibraries);

  ASTContext &Context;
  const SourceManager &SM;
  const Preprocessor &PP;
  const ParseNotes Notes;
  Locator Places;

  /// The top-level declarations that are to be checked: the project's, and the
  /// libraries' if the user asked for them.
  ArrayRef<Decl *> declarations() const { return Declarations; }
  /// A search that enters only those.
  Search search() const;
  /// Their definitions, with templates before their instantiations.
  ArrayRef<const FunctionDecl *> functions();
  /// The same with a few instances for each template, or else its own text.
  std::vector<const FunctionDecl *> sampleOfFunctions();
  const FunctionBody &bodyOf(const FunctionDecl &Definition);

  /// Each call that may reach a function that `Matches`.
  std::vector<Occurrence<CallExpr>>
  callsMatching(llvm::function_ref<bool(const FunctionDecl &)> Matches);
  /// The same, remembered for a test that never changes.
  ArrayRef<Occurrence<CallExpr>>
  callsOfKind(bool Matches(const FunctionDecl &));
  /// Each call of `Function` or an instantiation, once for each place.
  std::vector<Occurrence<CallExpr>> callsTo(const FunctionDecl &Function);
  /// Each call of this very function or instance, outside templates' own text.
  std::vector<Occurrence<CallExpr>> directCallsTo(const FunctionDecl &Function);
  bool isCalledOnDevice(const FunctionDecl &Function);
  /// Whether something other than a call names it, in any scope.
  bool isAddressTaken(const FunctionDecl &Function);
  std::vector<Occurrence<Expr>> usesOf(const ValueDecl &D);

  Ranges &ranges();
  Traces &traces();

  /// The project's files as tokens.
  const UnitText &text();
  /// Those of `Range`, with the whole of each macro's use.
  TokenRange tokensOf(SourceRange Range);
  /// Where `Name` is a token within `Range`, compiled or not.
  std::vector<Cursor> spellings(StringRef Name, SourceRange Range);
  /// Where another configuration may use `Name` in a way that the AST lacks: in
  /// an inactive branch, or through a macro with several definitions. In
  /// `Range`, or else anywhere in the project's files.
  std::vector<Cursor> inactiveSpellings(StringRef Name, SourceRange Range = {});
  /// Whether another definition of a macro there may run the project's code.
  bool hasMacroWithOtherCode(TokenRange Tokens);
  /// The same, or there is an `#if`.
  bool mayRunOtherCode(SourceRange Range);

private:
  struct IndexedCall {
    const CallExpr *Call;
    const FunctionDecl *Caller;
    SmallVector<const FunctionDecl *, 2> Callees;
  };

  bool isChecked(const Decl &Declared) const;
  void index();
  std::vector<Cursor> findInactiveSpellings(StringRef Name, SourceRange Range);
  bool isCompiled(Cursor At);
  bool isExpandedArgument(Cursor At);
  void addMacroSpellings(StringRef Name, TokenRange Tokens,
                         std::vector<Cursor> &Found);

  const bool ChecksLibraries;
  bool IsIndexed = false;
  std::optional<UnitText> Text;
  std::shared_ptr<Ranges> KnownRanges;
  std::shared_ptr<Traces> KnownTraces;
  std::vector<Decl *> Declarations;
  std::vector<const FunctionDecl *> Functions;
  std::vector<IndexedCall> Calls;
  /// Indices into `Calls`, by each callee as it is written.
  llvm::DenseMap<const FunctionDecl *, SmallVector<unsigned, 2>> CallsByCallee;
  std::map<bool (*)(const FunctionDecl &), std::vector<Occurrence<CallExpr>>>
      CallsByKind;
  llvm::DenseSet<const FunctionDecl *> AddressTaken;
  std::map<const FunctionDecl *, FunctionBody> Bodies;
  /// Each instantiation asks again.
  std::map<std::tuple<std::string, SourceLocation, SourceLocation>,
           std::vector<Cursor>>
      Inactive;
};

} // namespace clang::tidy::cuda
