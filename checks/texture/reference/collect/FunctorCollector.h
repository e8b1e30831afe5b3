// Classes whose methods read textures, and whether each object of theirs is
// made by the host, and used up, with no bind in between.

#pragma once

#include "checks/texture/reference/collect/CallCollector.h"

namespace clang::tidy::cuda::texture {

class FunctorCollector {
public:
  FunctorCollector(Recorder &Out, CallCollector &Calls, BindFinder &Binds,
                   Search &Walk);

  /// After `Calls` has finished.
  void finish();

private:
  /// An expression that makes an object of a class.
  struct Construction {
    const Expr *Made;
    const FunctionDecl *Function;
    /// The innermost block, and its statement that holds this.
    const CompoundStmt *Block;
    const Stmt *Statement;
    bool IsOnDevice, IsMemberInitializer;
  };

  /// A name that has or gives a type, and the code that can use it.
  struct Alias {
    StringRef Name;
    QualType Meant;
    SourceRange Scope;
  };

  void addConstruction(const Expr &Made);
  void addEscape(QualType Type);
  void addAliases(const TemplateDecl *Template,
                  ArrayRef<TemplateArgument> Given);
  Functor describe(const CXXRecordDecl &Class);
  bool allowsInitializers(const CXXRecordDecl &Class, Functor &Described);
  bool isNamedElsewhere(ArrayRef<Alias> Names);
  void checkCallOperator(const CXXMethodDecl &Operator, Function &Described);
  bool mayBeBuiltElsewhere(const CXXRecordDecl &Class);
  bool isUsedUp(const Construction &One, Functor &Described);
  /// Whether a value of the type is, contains or points to `Current`.
  bool holds(QualType Type);

  Recorder &Out;
  CallCollector &Calls;
  BindFinder &Binds;
  const Surroundings &Around;
  std::vector<Construction> Constructions;
  /// The classes of values that may outlive the block which made them.
  llvm::SetVector<const Type *> Escapes;
  /// Typedefs and templates' parameters; variables, fields and functions.
  std::vector<Alias> Aliases, Values;
  /// The classes that a typedef or a template's argument spells.
  llvm::DenseSet<const Decl *> Handed;
  const CXXRecordDecl *Current = nullptr;
  llvm::DenseMap<const Decl *, bool> Holders;
};

} // namespace clang::tidy::cuda::texture
