#include "tool/engine/Meanings.h"
#include "checks/base/check/Unit.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/frontend/MacroValues.h"
#include "checks/base/source/Ownership.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda::tool {
namespace {

/// Empty for a type that a fix may rightly change, such as a class template's.
std::string plainType(QualType Type) {
  Type = Type.getCanonicalType().getUnqualifiedType();
  const RecordDecl *Class = Type->getAsRecordDecl();
  return Type->isArithmeticType() || Type->isEnumeralType() ||
                 (Class && !isa<ClassTemplateSpecializationDecl>(Class) &&
                  !refersToLegacyClass(Type) && !isInRuntime(*Class))
             ? Type.getAsString()
             : "";
}

std::string signatureOf(const FunctionDecl &Function) {
  std::string Text;
  for (const ParmVarDecl *Parameter : Function.parameters())
    Text += Parameter->getType()
                .getCanonicalType()
                .getUnqualifiedType()
                .getAsString(Function.getASTContext().getPrintingPolicy()) +
            ",";
  return Text;
}

class MeaningRecorder {
public:
  explicit MeaningRecorder(Unit &Code) : Code(Code), SM(Code.SM) {
    for (const ParsedFile &File : Code.Record.Files)
      if (Indices.try_emplace(File.Path, Result.Files.size() + 1).second)
        Result.Files.push_back({File.Path});
  }

  Meanings run() {
    Search Walk = Code.search();
    Walk.on<NamedDecl>([&](const NamedDecl &Named) { addDeclaration(Named); });
    Walk.on<DeclRefExpr>([&](const DeclRefExpr &Name) {
      addName(Name.getLocation(), *Name.getDecl());
      if (const auto *Trait = dyn_cast<VarDecl>(Name.getDecl());
          Trait &&
          isTemplateInstantiation(Trait->getTemplateSpecializationKind()))
        if (const auto Value = constantValue(Name, Code.Context))
          addValue(Name.getLocation(), std::to_string(*Value));
    });
    Walk.on<MemberExpr>([&](const MemberExpr &Member) {
      addName(Member.getMemberLoc(), *Member.getMemberDecl());
    });
    Walk.on<TypeLoc>([&](TypeLoc Type) {
      if (const auto [Named, Loc] = namedType(Type); Named)
        addName(Loc, *Named);
    });
    Walk.on<VarDecl>([&](const VarDecl &Variable) { addStatic(Variable); });
    Walk.on<CallExpr>([&](const CallExpr &Call) {
      addCall(Call);
      addHostCall(Call, Call.getDirectCallee(), Walk.Around);
    });
    Walk.on<CXXConstructExpr>([&](const CXXConstructExpr &Call) {
      addHostCall(Call, Call.getConstructor(), Walk.Around);
    });
    Walk.on<UnaryExprOrTypeTraitExpr>([&](const Expr &Size) {
      if (const auto Bytes = constantValue(Size, Code.Context))
        addValue(Size.getBeginLoc(), std::to_string(*Bytes));
    });
    Walk.run(Code.declarations());

    for (const auto &[Name, Copies] : Statics)
      addValue(Name, llvm::formatv("{0} set at run time, {1} at compile time",
                                   Copies.first, Copies.second));
    for (FileMeanings &File : Result.Files)
      sortAndUnique(File.Values);
    addConditions();
    Result.UsesToolkit =
        Code.PP.getMacroInfo(Code.PP.getIdentifierInfo("__DRIVER_TYPES_H__")) !=
        nullptr;
    return std::move(Result);
  }

private:
  /// The file's index from 1, or 0 if it is not the project's; and the offset.
  std::pair<unsigned, unsigned> find(SourceLocation Loc) {
    if (Loc.isInvalid())
      return {};
    const auto [File, Offset] = SM.getDecomposedSpellingLoc(Loc);
    const auto [Entry, IsNew] = IndexOfID.try_emplace(File);
    if (IsNew && isProjectCode(SM.getSpellingLoc(Loc), SM))
      Entry->second = Indices.lookup(Code.Places.path(File));
    return {Entry->second, Entry->second ? Offset : 0};
  }

  bool hidesCuda(const NamedDecl &Named) const {
    return !isa<VarDecl, FieldDecl>(Named) && Named.getIdentifier() &&
           llvm::any_of(
               Code.Context.getTranslationUnitDecl()->lookup(
                   Named.getDeclName()),
               [](const NamedDecl *Other) { return isFromToolkit(*Other); });
  }

  NameMeaning describe(const NamedDecl &Named) {
    const SourceLocation Home = Named.getCanonicalDecl()->getLocation();
    const auto *Variable =
        isa<VarDecl, FieldDecl>(Named) ? cast<ValueDecl>(&Named) : nullptr;
    NameMeaning Meant;
    // Clang declares a built-in function wherever it is first used.
    if (isProjectCode(Home, SM) &&
        !(isa<FunctionDecl>(Named) && Named.isImplicit() &&
          cast<FunctionDecl>(Named).getBuiltinID())) {
      const auto Spelled = find(Home);
      std::tie(Meant.File, Meant.Declared) =
          Spelled.first ? Spelled : find(SM.getExpansionLoc(Home));
      Meant.HidesCuda = hidesCuda(Named);
    }
    Meant.IsRemoved =
        Variable ? refersToLegacyClass(Variable->getType())
                 : isLegacyTemplate(dyn_cast<TemplateDecl>(&Named)) ||
                       (isa<FunctionDecl>(Named) && isFromToolkit(Named) &&
                        !newFunctionName(nameOf(Named)).empty());
    return Meant;
  }

  void addName(SourceLocation Loc, const NamedDecl &Named) {
    const auto [File, Offset] = find(Loc);
    if (!File || !Named.getIdentifier())
      return;
    const auto [Entry, IsNew] = Known.try_emplace(&Named);
    if (IsNew)
      Entry->second = describe(Named);
    NameMeaning Meant = Entry->second;
    Meant.Offset = Offset;
    // Each instantiation repeats its names.
    if (Added.insert({File, Offset, Meant.File, Meant.Declared}).second)
      Result.Files[File - 1].Names.push_back(Meant);
  }

  void addValue(SourceLocation Loc, std::string Text) {
    if (const auto [File, Offset] = find(Loc); File && !Text.empty())
      Result.Files[File - 1].Values.emplace_back(Offset, std::move(Text));
  }

  void addCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || Call.isInstantiationDependent() ||
        isa<CXXOperatorCallExpr>(Call) || !Callee->getIdentifier())
      return;
    std::string Types = plainType(Call.getType());
    // The prelude's `...` stands for parameters that it does not know.
    for (unsigned I = Callee->getNumParams();
         I < Call.getNumArgs() &&
         ownerOf(Callee->getLocation(), SM) != Owner::Prelude;
         ++I)
      Types += ", " + plainType(Call.getArg(I)->getType());
    addValue(Call.getRParenLoc(), std::move(Types));
  }

  /// A library's function may have a twin for the device, which nvcc takes.
  void addHostCall(const Expr &Call, const FunctionDecl *Callee,
                   const Surroundings &Around) {
    if (Callee && Around.function() && runsOnDeviceAlone(*Around.function()) &&
        !Callee->hasAttr<CUDADeviceAttr>() &&
        !Callee->hasAttr<CUDAGlobalAttr>() && !Callee->isImplicit() &&
        !Callee->isDefaulted() &&
        (isProjectCode(Callee->getLocation(), SM) || isInRuntime(*Callee)))
      Result.HostCalls.push_back(
          {"device code calls the host's '" + Callee->getNameAsString() + "'",
           {Code.Places.reported(Call.getExprLoc())}});
  }

  /// Counts a variable's copies: a template has one in each instantiation. When
  /// a local is initialized makes no difference.
  void addStatic(const VarDecl &Variable) {
    if (refersToLegacyClass(Variable.getType()))
      addName(Variable.getLocation(), Variable);
    if (!Variable.hasGlobalStorage() || Variable.isTemplated() ||
        !Variable.isThisDeclarationADefinition() ||
        !legacyClassName(Variable.getType()).empty() ||
        (Variable.isStaticLocal() && Variable.getType().isConstQualified()) ||
        isInRuntime(Variable))
      return;
    auto &[Dynamic, Constant] = Statics[Variable.getLocation()];
    ++(Variable.isStaticLocal() ||
               (Variable.hasInit() && !Variable.hasConstantInitialization())
           ? Dynamic
           : Constant);
  }

  void addDeclaration(const NamedDecl &Named) {
    if (!Named.getIdentifier() || Named.isInvalidDecl() ||
        !isa<FunctionDecl, VarDecl, FieldDecl, TypedefNameDecl>(Named) ||
        isa<ParmVarDecl>(Named) ||
        (Named.getParentFunctionOrMethod() && !Named.isLocalExternDecl()))
      return;
    const auto *Function = dyn_cast<FunctionDecl>(&Named);
    const auto *Variable = dyn_cast<VarDecl>(&Named);
    if (Variable)
      addName(Named.getLocation(), Named);

    const FunctionTypeLoc Type =
        Function ? Function->getFunctionTypeLoc() : FunctionTypeLoc();
    const auto [File, Begin] = find(SM.getFileLoc(Named.getBeginLoc()));
    const auto [LastFile, End] =
        find(SM.getFileLoc(Type ? Type.getRParenLoc() : Named.getEndLoc()));
    if (File && File == LastFile &&
        Added.insert({File, Begin, ~0U, End}).second)
      Result.Files[File - 1].Heads.push_back(
          {Begin, End, Named.getName().str()});

    if (Named.isTemplated() || (!Function && !Variable) ||
        !Named.isExternallyVisible() || (Function && Function->isInlined()))
      return;
    const bool IsDefined =
        Function ? Function->isDefined() : Variable->getDefinition() != nullptr;
    if (IsDefined || Named.isUsed())
      Result.Symbols.push_back(
          {Code.Places.reported(Named.getLocation()),
           Named.getQualifiedNameAsString(),
           Function ? signatureOf(*Function)
                    : Variable->getType().getCanonicalType().getAsString(
                          Code.Context.getPrintingPolicy()),
           IsDefined});
  }

  void addConditions() {
    for (const SourceRange Range : Code.Notes.Skipped) {
      const auto [File, Begin] = find(Range.getBegin());
      const Directive *Line =
          File ? Code.Places.token(Range.getBegin())->InDirective : nullptr;
      // A header that is included again skips all that its guard encloses.
      if (Line && !Line->IsIncludeGuard)
        Result.Files[File - 1].Skipped.emplace_back(
            Begin, SM.getFileOffset(Range.getEnd()));
    }

    llvm::StringSet<> Seen;
    for (const FileMeanings &File : Result.Files)
      for (const Directive &Line :
           Code.Places.Files.tokens(File.Path).directives())
        if (Line.isCondition())
          for (Cursor At = Line.subject(); At < Line.End; ++At)
            if (At.isIdentifier() && Seen.insert(At->Text).second)
              addMacro(At->Text);
  }

  void addMacro(StringRef Name) {
    const Conditions::Macro Last = macroAtEnd(Name, Code.PP);
    Result.Macros.push_back({Name.str(), Last.IsDefined == 1, Last.Expansion});
  }

  Unit &Code;
  const SourceManager &SM;
  Meanings Result;
  llvm::StringMap<unsigned> Indices;
  llvm::DenseMap<FileID, unsigned> IndexOfID;
  llvm::DenseMap<const Decl *, NameMeaning> Known;
  std::map<SourceLocation, std::pair<unsigned, unsigned>> Statics;
  llvm::DenseSet<std::tuple<unsigned, unsigned, unsigned, unsigned>> Added;
};

} // namespace

Meanings recordMeanings(Unit &Code) { return MeaningRecorder(Code).run(); }

} // namespace clang::tidy::cuda::tool
