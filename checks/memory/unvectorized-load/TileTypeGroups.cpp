#include "checks/memory/unvectorized-load/TileTypeGroups.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/flow/LibraryLoads.h"
#include "checks/base/frontend/SharedPreamble.h"

namespace clang::tidy::cuda {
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
             const SourceManager &SM, FixBuilder &Repair) {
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

static std::optional<VectorizingTile> tileOf(QualType Type) {
  return VectorizingTile::from(Type.isNull() ? nullptr
                                             : Type->getAsCXXRecordDecl());
}

TileTypeGroups::TileTypeGroups(Program &Code) : Code(Code) {
  Search Walk(Code.Context);
  // An object that a template takes as `auto &` is not spelled there.
  Walk.on<ParmVarDecl>([&](const ParmVarDecl &Parameter) {
    if (const auto Tile = tileOf(Parameter.getType().getNonReferenceType()))
      Shared.insert(Tile->Class);
  });
  Walk.on<CXXConstructExpr>([&](const CXXConstructExpr &Construction) {
    const auto IsFromOutside = [](const Stmt &S) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      return isa<CXXThisExpr>(S) ||
             (Name && isa<ParmVarDecl>(Name->getDecl()) &&
              !Name->getType()->isIntegerType());
    };
    if (const auto Tile = tileOf(Construction.getType());
        Tile && anyStatement(&Construction, IsFromOutside))
      Shared.insert(Tile->Class);
  });
  Walk.on<TemplateSpecializationTypeLoc>(
      [&](TemplateSpecializationTypeLoc Type) {
        addSpelling(Type, Walk.Around);
      });
  if (preambleShortlist())
    Walk.run(preambleShortlist()());
  Walk.run(parsedDeclarations(Code.Context));

  for (const Spelling &Written : Spellings)
    Groups.unionSets(
        {nullptr, Code.SM.getSpellingLoc(Written.Type.getTemplateNameLoc())},
        nodeFor(Written.Tile, Written.Scope));
}

void TileTypeGroups::addSpelling(TemplateSpecializationTypeLoc Type,
                                 const Surroundings &Around) {
  const std::optional<VectorizingTile> Tile = tileOf(Type.getType());
  if (!Tile)
    return;
  const auto *Function =
      llvm::find_if(ArrayRef(Around.Declarations), llvm::IsaPred<FunctionDecl>);
  const bool IsInBody =
      llvm::any_of(Around.Statements, llvm::IsaAndPresentPred<CompoundStmt>) &&
      Function != ArrayRef(Around.Declarations).end();
  SourceLocation Scope =
      IsInBody ? scopeOf(*cast<FunctionDecl>(*Function)) : SourceLocation();
  const auto *Holder =
      dyn_cast<NamedDecl>(Function != ArrayRef(Around.Declarations).end()
                              ? *Function
                              : Around.Declarations.back());
  while (const auto *Alias = dyn_cast_or_null<TypeAliasTemplateDecl>(
             Type.getTypePtr()->getTemplateName().getAsTemplateDecl())) {
    Type = Alias->getTemplatedDecl()
               ->getTypeSourceInfo()
               ->getTypeLoc()
               .getAs<TemplateSpecializationTypeLoc>();
    // Such as conditional_t, whose arguments are visited in their turn.
    if (!Type)
      return;
    Scope = SourceLocation();
    Holder = Alias;
  }
  if (Scope.isInvalid())
    Shared.insert(Tile->Class);
  Spellings.push_back({Type, *Tile, Scope, Holder});
}

TileTypeGroups::Node TileTypeGroups::groupOf(const VectorizingTile &Tile,
                                             const FunctionDecl &Function) {
  return Groups.getOrInsertLeaderValue(nodeFor(Tile, scopeOf(Function)));
}

FixBuilder TileTypeGroups::switchToRuntime(Node Group) {
  const SourceManager &SM = Code.SM;
  FixBuilder Repair(Code.Places);
  for (const Spelling &Written : Spellings) {
    if (Groups.getLeaderValue(nodeFor(Written.Tile, Written.Scope)) != Group)
      continue;
    respell(Written.Type, Written.Tile, SM, Repair);
    if (Written.Scope.isInvalid() && Written.Holder)
      Repair.changes(*Written.Holder);
    // Another build may mean another library, such as hipCUB, by these names.
    const NestedNameSpecifierLoc Scope = Written.Type.getQualifierLoc();
    for (const StringRef Name :
         {StringRef("hipcub"),
          Scope ? Code.Places.token(Scope.getLocalBeginLoc())->Text : ""})
      for (const Cursor Other : Code.inactiveSpellings(Name))
        if (Name == "hipcub" || (Other - 1).is("namespace", "define"))
          Repair.abandon();
    // An inactive branch would go on to use CUB's class with our storage.
    for (const Cursor Other : Code.inactiveSpellings(Written.Tile.Algorithm))
      if (Other.file().path() ==
          Code.Places.reported(Written.Type.getBeginLoc()).File)
        Repair.abandon();
  }
  return Repair;
}

} // namespace clang::tidy::cuda
