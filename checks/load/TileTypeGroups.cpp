#include "checks/load/TileTypeGroups.h"
#include "checks/load/LibraryLoads.h"
#include "checks/support/SharedPreamble.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda::analysis {
namespace {

unsigned algorithmPosition(bool IsBlock) { return IsBlock ? 3 : 2; }

/// The same for a function, its instantiations, and its lambdas.
SourceLocation scopeOf(const FunctionDecl &Function) {
  const FunctionDecl *Outermost = &Function;
  while (const auto *Outer = dyn_cast_or_null<FunctionDecl>(
             Outermost->getParentFunctionOrMethod()))
    Outermost = Outer;
  return asWritten(*Outermost)->getLocation();
}

void respell(TemplateSpecializationTypeLoc Type, const VectorizingTile &Tile,
             const SourceManager &SM, Fix &Repair) {
  const unsigned Position = algorithmPosition(Tile.IsBlock);
  const SourceLocation Name = Type.getTemplateNameLoc();
  const DeclRefExpr *Algorithm =
      Position < Type.getNumArgs() ? spelledEnumerator(Type.getArgLoc(Position))
                                   : nullptr;
  // A policy, a parameter or a macro may pick another algorithm elsewhere.
  if (!Algorithm ||
      SM.getFileID(Algorithm->getLocation()) != SM.getFileID(Name)) {
    Repair.abandon();
    return;
  }

  // The type may stand in a macro's body, where its arguments are macros too.
  const auto Spelled = [&](SourceLocation Loc) {
    while (Loc.isMacroID() && SM.getFileID(Loc) != SM.getFileID(Name))
      Loc = SM.getImmediateExpansionRange(Loc).getEnd();
    return SM.getSpellingLoc(Loc);
  };
  const auto EndOf = [&](unsigned Index) {
    return Spelled(Type.getArgLoc(Index).getSourceRange().getEnd());
  };
  const NestedNameSpecifierLoc Qualifier = Type.getQualifierLoc();
  Repair.replace(
      SourceRange(Spelled(Qualifier ? Qualifier.getBeginLoc() : Name),
                  Spelled(Name)),
      "cufetch::" + Tile.Class->getName());
  Repair.removeAfter(EndOf(Position - 1), EndOf(Position));
  // Old CUB ends with the architecture, which the runtime does not need.
  const unsigned Architecture = Position + (Tile.IsBlock ? 3 : 2);
  if (Architecture < Type.getNumArgs())
    Repair.removeAfter(EndOf(Architecture - 1), EndOf(Type.getNumArgs() - 1));
  Repair.include(Tile.IsStore ? StoreHeader : LoadHeader, Spelled(Name));
}

} // namespace

std::optional<VectorizingTile> VectorizingTile::from(const Decl *D) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(D);
  if (!Class)
    return std::nullopt;
  StringRef Name = nameOf(*Class);
  const bool IsBlock = Name.consume_front("Block");
  if ((!IsBlock && !Name.consume_front("Warp")) ||
      (Name != "Load" && Name != "Store") || !isInNamespace(*Class, "cub"))
    return std::nullopt;

  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  const unsigned Position = algorithmPosition(IsBlock);
  if (Position >= Arguments.size() ||
      Arguments[0].getKind() != TemplateArgument::Type ||
      Arguments[Position - 1].getKind() != TemplateArgument::Integral ||
      !enumeratorName(Arguments[Position]).ends_with("_VECTORIZE"))
    return std::nullopt;
  return VectorizingTile{
      cast<ClassTemplateSpecializationDecl>(Class->getCanonicalDecl()),
      IsBlock,
      Name == "Store",
      Arguments[0].getAsType(),
      Arguments[Position - 1].getAsIntegral().getExtValue(),
      enumeratorName(Arguments[Position])};
}

class TileTypeCollector : public DynamicRecursiveASTVisitor {
public:
  explicit TileTypeCollector(TileTypeGroups &Result) : Result(Result) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *D) override {
    const llvm::SaveAndRestore Outer(Scope);
    if (D && !isa<ParmVarDecl>(D) && Scope.isInvalid())
      if (const auto *Owner =
              dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod()))
        Scope = scopeOf(*Owner);
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
        Function && Function->doesThisDeclarationHaveABody())
      Owners[Function->getBody()] = Function;
    // An object that a template takes as `auto &` is not spelled there.
    if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(D))
      share(Parameter->getType().getNonReferenceType());
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseCompoundStmt(CompoundStmt *Block) override {
    const llvm::SaveAndRestore Outer(Scope);
    if (const FunctionDecl *Owner = Owners.lookup(Block))
      Scope = scopeOf(*Owner);
    return DynamicRecursiveASTVisitor::TraverseCompoundStmt(Block);
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *Construction) override {
    const auto IsFromOutside = [](const Stmt &S) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      return isa<CXXThisExpr>(S) ||
             (Name && isa<ParmVarDecl>(Name->getDecl()) &&
              !Name->getType()->isIntegerType());
    };
    if (tileOf(Construction->getType()) &&
        anyStatement(Construction, IsFromOutside))
      share(Construction->getType());
    return true;
  }

  bool VisitTemplateSpecializationTypeLoc(
      TemplateSpecializationTypeLoc Type) override {
    const std::optional<VectorizingTile> Tile = tileOf(Type.getType());
    if (!Tile)
      return true;
    SourceLocation Holder = Scope;
    while (const auto *Alias = dyn_cast_or_null<TypeAliasTemplateDecl>(
               Type.getTypePtr()->getTemplateName().getAsTemplateDecl())) {
      Type = Alias->getTemplatedDecl()
                 ->getTypeSourceInfo()
                 ->getTypeLoc()
                 .getAs<TemplateSpecializationTypeLoc>();
      // Such as conditional_t, whose arguments are visited in their turn.
      if (!Type)
        return true;
      Holder = SourceLocation();
    }
    if (Holder.isInvalid())
      Result.Shared.insert(Tile->Class);
    Result.Spellings.push_back({Type, *Tile, Holder});
    return true;
  }

private:
  static std::optional<VectorizingTile> tileOf(QualType Type) {
    return VectorizingTile::from(Type.isNull() ? nullptr
                                               : Type->getAsCXXRecordDecl());
  }
  void share(QualType Type) {
    if (const auto Tile = tileOf(Type))
      Result.Shared.insert(Tile->Class);
  }

  TileTypeGroups &Result;
  llvm::DenseMap<const Stmt *, const FunctionDecl *> Owners;
  SourceLocation Scope;
};

TileTypeGroups::TileTypeGroups(Program &Code) : Code(Code) {
  TileTypeCollector Collector(*this);
  if (preambleShortlist())
    for (Decl *D : preambleShortlist()())
      Collector.TraverseDecl(D);
  for (Decl *D : parsedDeclarations(Code.context()))
    Collector.TraverseDecl(D);

  const SourceManager &SM = Code.context().getSourceManager();
  for (const Spelling &Written : Spellings) {
    const unsigned Text =
        nodeFor(nullptr, SM.getSpellingLoc(Written.Type.getTemplateNameLoc()));
    const unsigned Class = nodeFor(Written.Tile, Written.Scope);
    Groups.join(Text, Class);
  }
}

unsigned TileTypeGroups::nodeFor(const void *Class, SourceLocation Place) {
  const unsigned Node =
      Nodes.try_emplace({Class, Place}, Nodes.size()).first->second;
  Groups.grow(Nodes.size());
  return Node;
}

unsigned TileTypeGroups::nodeFor(const VectorizingTile &Tile,
                                 SourceLocation Scope) {
  return nodeFor(Tile.Class,
                 Shared.contains(Tile.Class) ? SourceLocation() : Scope);
}

unsigned TileTypeGroups::groupOf(const VectorizingTile &Tile,
                                 const FunctionDecl &Function) {
  return Groups.findLeader(nodeFor(Tile, scopeOf(Function)));
}

Fix TileTypeGroups::switchToRuntime(unsigned Group) {
  const SourceManager &SM = Code.context().getSourceManager();
  Fix Repair(Code.context());
  for (const Spelling &Written : Spellings) {
    if (Groups.findLeader(nodeFor(Written.Tile, Written.Scope)) != Group)
      continue;
    respell(Written.Type, Written.Tile, SM, Repair);
    // An inactive branch would go on to use CUB's class with our storage.
    const StringRef Text = SM.getBufferData(
        SM.getFileID(SM.getFileLoc(Written.Type.getBeginLoc())));
    for (const InactiveToken &Other :
         Code.inactiveSpellings(Written.Tile.Algorithm))
      if (Other.File->text().data() == Text.data())
        Repair.abandon();
  }
  return Repair;
}

} // namespace clang::tidy::cuda::analysis
