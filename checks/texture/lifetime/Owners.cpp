#include "checks/texture/lifetime/Owners.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

bool waitsForDevice(StringRef Callee) {
  return Callee.starts_with("cu") && !Callee.contains("Async") &&
         (Callee.contains("Synchronize") || Callee.contains("Memcpy") ||
          Callee.contains("Free") || Callee.ends_with("Query") ||
          Callee == "cudaDeviceReset");
}

bool mayWaitWithin(const FunctionDecl &Function) {
  const auto IsHidden = [](const FunctionDecl &Callee) {
    return !Callee.getBuiltinID() && !Callee.isNoReturn() &&
           !Callee.isDefaulted() && !asWritten(Callee)->hasBody() &&
           isProjectCode(Callee.getLocation(),
                         Callee.getASTContext().getSourceManager());
  };
  return IsHidden(Function) ||
         Reach([&](const Stmt &S) {
           const auto *Call = dyn_cast<CallExpr>(&S);
           return Call && (waitsForDevice(calleeName(*Call)) ||
                           (Call->getDirectCallee() &&
                            IsHidden(*Call->getDirectCallee())));
         }).from(*asWritten(Function));
}

/// A test of anything but the handle may be of who owns it.
static bool isUnconditional(const CallExpr &Call, const ValueDecl *Handle,
                            const FunctionBody &Body) {
  return llvm::none_of(Body.statements(), [&](const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    return If && Body.precedes(*If, Call) &&
           !Body.contains(*If->getCond(), Call) &&
           anyStatement(If->getCond(), [&](const Stmt &Part) {
             const ValueDecl *Named =
                 isa<Expr>(Part) ? namedDecl(cast<Expr>(Part)) : nullptr;
             return isa<CallExpr>(Part) || (Named && Named != Handle);
           });
  });
}

Owners::Owners(Unit &Code) {
  for (const auto &[Call, Body] :
       Code.callsMatching([](const FunctionDecl &Callee) {
         return nameOf(Callee) == "cudaDestroyTextureObject";
       })) {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Body->function());
    const ValueDecl *Handle =
        Call->getNumArgs() == 1 ? namedDecl(*Call->getArg(0)) : nullptr;
    if (!Method || !isa_and_nonnull<FieldDecl>(Handle) ||
        !isUnconditional(*Call, Handle, *Body))
      continue;
    if (isa<CXXDestructorDecl>(Method)) {
      Destructions.try_emplace(asWritten(*Method), Call);
      continue;
    }
    for (const auto &[Inner, Caller] : Code.callsTo(*Method))
      if (isa<CXXDestructorDecl>(Caller->function()) &&
          isUnconditional(*Inner, Handle, *Caller))
        Destructions.try_emplace(asWritten(Caller->function()), Call);
  }
}

const CallExpr *Owners::destructionIn(const CXXRecordDecl &Class) {
  const CXXDestructorDecl *Destructor =
      Class.hasDefinition() ? Class.getDestructor() : nullptr;
  return Destructor ? Destructions.lookup(asWritten(*Destructor)) : nullptr;
}

const CallExpr *Owners::destructionBy(QualType Type) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return nullptr;
  if (const auto [Entry, IsNew] = Known.try_emplace(Class); !IsNew)
    return Entry->second;
  if (const CallExpr *Own = destructionIn(*Class)) {
    // Up to the statement that destroys it.
    bool Waits = false;
    const auto IsDestruction = [&](const Stmt &S) {
      return isa<CallExpr>(S) && S.getBeginLoc() == Own->getBeginLoc();
    };
    anyStatement(
        asWritten(*Class->getDestructor())->getBody(), [&](const Stmt &S) {
          if (const auto *Call = dyn_cast<CallExpr>(&S);
              Call && !anyStatement(Call, IsDestruction))
            Waits |= waitsForDevice(calleeName(*Call)) ||
                     llvm::any_of(llvm::make_pointee_range(possibleCallees(
                                      *Call, Class->getASTContext())),
                                  mayWaitWithin);
          return IsDestruction(S);
        });
    return Known[Class] = Waits ? nullptr : Own;
  }
  SmallVector<QualType> Parts;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Instance && Class->isInStdNamespace()) {
    if (nameOf(*Class) == "shared_ptr" || nameOf(*Class) == "unique_ptr")
      Parts.push_back(Instance->getTemplateArgs()[0].getAsType());
  } else if (!Class->hasUserDeclaredDestructor()) {
    for (const FieldDecl *Field : Class->fields())
      Parts.push_back(Field->getType());
    for (const CXXBaseSpecifier &Base : Class->bases())
      Parts.push_back(Base.getType());
  }
  for (const QualType Part : Parts)
    if (const CallExpr *Inner = destructionBy(Part))
      return Known[Class] = Inner;
  return nullptr;
}

const CallExpr *Owners::destructionOfCopy(const CXXRecordDecl &Class) {
  if (!Class.hasDefinition() ||
      llvm::any_of(Class.ctors(), [](const CXXConstructorDecl *One) {
        return One->isCopyOrMoveConstructor() && One->isUserProvided();
      }))
    return nullptr;
  const CallExpr *Found = destructionIn(Class);
  const auto Add = [&](QualType Type) {
    if (const CXXRecordDecl *Part =
            Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
        Part && !Found)
      Found = destructionOfCopy(*Part);
  };
  for (const FieldDecl *Field : Class.fields())
    Add(Field->getType());
  for (const CXXBaseSpecifier &Base : Class.bases())
    Add(Base.getType());
  return Found;
}

} // namespace clang::tidy::cuda
