// Each place where `texture<>`, `surface<>` or a base class is spelled, and
// what it is used for there.

#pragma once

#include "checks/texture/reference/collect/Recorder.h"
#include "clang/AST/TypeLoc.h"

namespace clang::tidy::cuda::texture {

/// The `texture<...>` that `Written` is, or stands for through typedefs.
TemplateSpecializationTypeLoc findSpelledTemplate(TypeLoc Written);

class TypeCollector {
public:
  explicit TypeCollector(Recorder &Out) : Out(Out) {}

  /// These three come before `visit` of the type inside them.
  void visitPointee(TypeLoc Pointee, const Surroundings &Around);
  void visitTypedef(const TypedefNameDecl &Typedef);
  /// A parameter, a field, or a variable that is no texture reference.
  void visitHolder(const DeclaratorDecl &Holder, const Surroundings &Around);

  void visitResult(const FunctionDecl &Function);

  void visit(TemplateSpecializationTypeLoc Spelled, const Surroundings &Around);
  void visit(RecordTypeLoc Spelled);
  /// Those of a template's specialization. Returns whether one is a texture.
  bool visitArguments(ArrayRef<TemplateArgument> Arguments);

  /// The node that decides the form of a texture declared with `Spelled`.
  NodeId declareWith(TemplateSpecializationTypeLoc Spelled);
  /// In another configuration, any typedef of this name may be the texture's.
  void chooseAmongAliases(const NodeId &Texture, StringRef Name) {
    Choices.emplace_back(Texture, Name);
  }
  /// Notes that host code passes a texture of this type to unknown places.
  void escape(const NodeId &Texture, QualType Type);

  void finish();

private:
  struct TypeName {
    SourceLocation Name;
    StringRef Class;
    CanQualType Type;
    bool DecidesForm = false, HasKnownUse = false, IsAlias = false;
    /// A device function takes, keeps or returns a texture with it.
    bool IsOnDevice = false;
    /// The types that are passed by pointer or reference through it.
    std::vector<CanQualType> Pointees;
    /// The handlers in which it has no known use.
    std::set<NodeId> OddUsers;
  };

  NodeId nodeOf(SourceLocation Name);
  TypeName &typeName(TemplateSpecializationTypeLoc Spelled);
  void requireSlot(TemplateSpecializationTypeLoc Spelled, const Twine &Why);

  bool holdOnDevice(TypeLoc Written, const FunctionDecl &Function);

  void noteLibraryUse(SourceLocation Name, const NamedDecl &Class);
  void keepTypesWhole();

  Recorder &Out;
  std::vector<CanQualType> TemplateArguments;
  std::vector<std::pair<NodeId, StringRef>> Choices;
  std::map<NodeId, TypeName> TypeNames;
  std::vector<std::pair<NodeId, CanQualType>> Escapes;
  llvm::StringSet<> LibraryHeaders;
};

} // namespace clang::tidy::cuda::texture
