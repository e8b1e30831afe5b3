#include "checks/texture/bind-size/UnusedSize.h"
#include "checks/base/flow/Sizes.h"
#include "llvm/ADT/SetVector.h"

namespace clang::tidy::cuda {
namespace {

/// The comment in `size_t /*bytes*/`.
CharSourceRange commentedName(const ParmVarDecl &Parameter, Program &Code) {
  const SourceLocation End =
      Code.Places
          .writtenRange(
              Parameter.getTypeSourceInfo()->getTypeLoc().getSourceRange())
          .getEnd();
  if (End.isInvalid())
    return {};
  const StringRef Rest = Code.SM.getCharacterData(End);
  const StringRef Comment = Rest.ltrim();
  if (!Comment.starts_with("/*"))
    return {};
  const SourceLocation Begin =
      End.getLocWithOffset(static_cast<int>(Rest.size() - Comment.size()));
  return CharSourceRange::getCharRange(
      Begin, Begin.getLocWithOffset(static_cast<int>(Comment.find("*/") + 2)));
}

bool declares(const FunctionBody &Body, StringRef Name) {
  const auto IsNamed = [&](const Decl *D) {
    return isa<NamedDecl>(D) && nameOf(*cast<NamedDecl>(D)) == Name;
  };
  return llvm::any_of(Body.function().parameters(), IsNamed) ||
         llvm::any_of(Body.statements(), [&](const Stmt *S) {
           if (const auto *Declaration = dyn_cast<DeclStmt>(S))
             return llvm::any_of(Declaration->decls(), IsNamed);
           const ValueDecl *Used =
               isa<Expr>(S) ? namedDecl(*cast<Expr>(S)) : nullptr;
           return Used && IsNamed(Used);
         });
}

std::optional<UnusedSize> asUnusedSize(const ParmVarDecl &Parameter,
                                       const FunctionBody &Body,
                                       Program &Code) {
  if (!Parameter.getType().getNonReferenceType()->isIntegerType() ||
      llvm::any_of(Body.uses(Parameter), [&](const Expr *Use) {
        const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(Body.user(*Use));
        return !Cast || !Cast->getType()->isVoidType();
      }))
    return std::nullopt;

  UnusedSize Result{&Parameter, nameOf(Parameter).str(),
                    FixBuilder(Code.Places)};
  if (Result.Name.empty()) {
    const CharSourceRange Comment = commentedName(Parameter, Code);
    if (Comment.isInvalid())
      return std::nullopt;
    const StringRef Text = Code.SM.getCharacterData(Comment.getBegin());
    const StringRef Name = Text.slice(2, Text.find("*/")).trim();
    if (!isValidAsciiIdentifier(Name) || declares(Body, Name))
      return std::nullopt;
    Result.Name = Name.str();
    const bool TouchesType = isAsciiIdentifierContinue(*(Text.begin() - 1));
    Result.Delivery.replace(Comment.getBegin(), Comment.getEnd(),
                            (TouchesType ? " " : "") + Name);
  }
  // `blockSize` and `itemSize` are something else.
  const SmallVector<std::string> Words = wordsOf(Result.Name);
  const bool IsSize =
      StringRef(Result.Name).contains_insensitive("byte") ||
      (llvm::is_contained(Words, "size") &&
       llvm::all_of(Words, [](StringRef Word) {
         return llvm::is_contained(
             {"size", "mem", "buffer", "buf", "data", "total"}, Word);
       }));
  if (!IsSize || llvm::is_contained(Words, "offset") ||
      llvm::is_contained(Words, "pitch") || llvm::is_contained(Words, "per"))
    return std::nullopt;
  return Result;
}

/// With several, the one that follows the pointer.
std::optional<UnusedSize> unusedSizeIn(const FunctionBody &Body,
                                       const ParmVarDecl *Pointer,
                                       Program &Code) {
  std::vector<UnusedSize> Found;
  for (const ParmVarDecl *Parameter : Body.function().parameters())
    if (std::optional<UnusedSize> Size = asUnusedSize(*Parameter, Body, Code)) {
      if (Pointer && Parameter->getFunctionScopeIndex() ==
                         Pointer->getFunctionScopeIndex() + 1)
        return Size;
      Found.push_back(std::move(*Size));
    }
  return Found.size() == 1 ? std::optional(Found.front()) : std::nullopt;
}

const ParmVarDecl *parameterIn(const Expr &E, const FunctionBody &Body) {
  return dyn_cast_or_null<ParmVarDecl>(namedDecl(Body.resolved(E)));
}

} // namespace

std::optional<UnusedSize> findUnusedSize(const Bind &Use, Program &Code) {
  const ParmVarDecl *Pointer = parameterIn(Use.pointer(), *Use.Body);
  if (std::optional<UnusedSize> Own = unusedSizeIn(*Use.Body, Pointer, Code))
    return Own;

  const FunctionDecl &Binder = Use.Body->function();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Binder);
  if (!Pointer || Pointer->hasDefaultArg() || !Binder.getIdentifier() ||
      (Method && Method->isVirtual()))
    return std::nullopt;
  const std::vector<Occurrence<CallExpr>> Calls = Code.callsTo(Binder);
  const unsigned Index = Pointer->getFunctionScopeIndex();
  if (Calls.size() != 1 || Index >= Calls[0].At->getNumArgs() ||
      Code.isAddressTaken(Binder))
    return std::nullopt;

  const auto &[Call, Caller] = Calls.front();
  const Expr &Argument = *Call->getArg(Index);
  std::optional<UnusedSize> Size =
      unusedSizeIn(*Caller, parameterIn(Argument, *Caller), Code);
  if (!Size)
    return std::nullopt;
  if (declares(*Use.Body, Size->Name) ||
      Code.Places.writtenRange({Argument.getBeginLoc(), Call->getRParenLoc()})
          .isInvalid())
    Size->Delivery.abandon();
  Size->Delivery.changes(*asWritten(Binder));
  Size->Delivery.insertAfter(Argument.getSourceRange(), ", " + Size->Name);
  for (const FunctionDecl *Declaration : asWritten(Binder)->redecls())
    Size->Delivery.insertAfter(
        Declaration->getParamDecl(Index)->getSourceRange(),
        ", size_t " + Size->Name);
  return Size;
}

const ParmVarDecl *findDefaultOfNone(const ParmVarDecl &Size, Program &Code) {
  llvm::SetVector<const ParmVarDecl *> Chain;
  Chain.insert(&Size);
  for (size_t Next = 0; Next < Chain.size(); ++Next) {
    const auto *Function =
        dyn_cast<FunctionDecl>(Chain[Next]->getDeclContext());
    const unsigned Index = Chain[Next]->getFunctionScopeIndex();
    if (!Function || Index >= Function->getNumParams())
      continue;
    const ParmVarDecl &Latest =
        *Function->getMostRecentDecl()->getParamDecl(Index);
    if (const Expr *Default = Latest.hasUninstantiatedDefaultArg()
                                  ? Latest.getUninstantiatedDefaultArg()
                                  : Latest.getInit();
        Default && meansNoSize(*Default, Code.Context))
      return &Latest;
    for (const auto &[Call, Caller] : Code.callsTo(*Function))
      if (const ParmVarDecl *Outer =
              Index < Call->getNumArgs()
                  ? parameterIn(*Call->getArg(Index), *Caller)
                  : nullptr)
        Chain.insert(Outer);
  }
  return nullptr;
}

} // namespace clang::tidy::cuda
