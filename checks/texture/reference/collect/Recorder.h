// Adds to a unit's facts, from the AST's locations.

#pragma once

#include "checks/base/check/Unit.h"
#include "checks/texture/reference/collect/MergedCode.h"

namespace clang::tidy::cuda::texture {

class Recorder {
public:
  Recorder(Unit &Code, const Surroundings &Around)
      : Code(Code), Context(Code.Context), SM(Code.SM), Places(Code.Places),
        Around(Around) {
    Facts.MainFile = Code.Record.MainFile;
  }

  Unit &Code;
  ASTContext &Context;
  const SourceManager &SM;
  Locator &Places;
  UnitFacts Facts;
  MergedCode Merged;

  NodeId wholeUnit() const { return indirectNode(Facts.MainFile); }
  NodeId passed() const { return passedNode(Facts.MainFile); }
  /// The node of the `Handler` that is `Inner`, or holds it.
  NodeId handlerOf(const Decl &Inner);
  /// That of the handler which the walk is in, or else the whole unit's.
  NodeId indirect();
  /// With their indices in the facts.
  const auto &handlers() const { return Handlers; }

  void link(const NodeId &First, const NodeId &Second, bool SameForm = false);
  void restrict(const NodeId &Node, Limit Kind, SourceLocation Loc,
                const Twine &Why);

  /// An edit of text that is in no file restricts its node, at `Loc`, instead.
  void add(NodeEdit Added, SourceLocation Loc);
  /// Replaces the token with one of the runtime's names.
  void rename(const NodeId &Node, When Condition, SourceLocation Token,
              StringRef Name);
  void insertBefore(const NodeId &Node, When Condition, SourceLocation Token,
                    const Twine &Text, Rank Order,
                    Purpose Role = Purpose::Plain);
  void insertAfter(const NodeId &Node, When Condition, SourceLocation Token,
                   const Twine &Text);
  /// Removes the tokens from `First` to `Last`.
  void remove(const NodeId &Node, When Condition, SourceLocation First,
              SourceLocation Last);

  /// Notes that the AST accounts for the name at `Loc`.
  void see(SourceLocation Loc, const Decl *Named = nullptr);

  /// Whether one macro's body has both, or none has either.
  bool shareText(SourceLocation First, SourceLocation Second);
  /// Whether a build's flag gives this name or a part of it, or may replace a
  /// macro that does, as in `#ifndef FILTER`, `#define FILTER nearest`.
  bool mayComeFromFlag(SourceLocation Name);
  /// The plan will ask where the macro that holds this token was expanded.
  void followMacro(const Place &Token);
  void addExpansions();

  std::map<std::string, std::set<unsigned>> Seen, HostFunctions;

private:
  const Surroundings &Around;
  llvm::MapVector<const Decl *, size_t> Handlers;
  /// Each instantiation of a template repeats its facts.
  llvm::StringSet<> Recorded;
  llvm::DenseSet<const Directive *> FollowedMacros;
};

/// Whether `User` finds `Named` in a scope around it, with no `using`.
bool isAround(const Decl &Named, const DeclContext &User);

/// The named namespaces around `Context`, each followed by `::`.
std::string namespacePath(const DeclContext *Context);

} // namespace clang::tidy::cuda::texture
