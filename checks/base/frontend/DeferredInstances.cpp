#include "checks/base/frontend/DeferredInstances.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"

namespace clang::tidy::cuda {

static thread_local InstanceDeferrer *Current = nullptr;

InstanceDeferrer::InstanceDeferrer() { Current = this; }
InstanceDeferrer::~InstanceDeferrer() { Current = nullptr; }

const FunctionDecl *definitionOf(const FunctionDecl &Function) {
  const FunctionDecl *Definition = nullptr;
  if (Function.getBody(Definition))
    return Definition;
  if (Current && Current->Deferred.erase(Function.getCanonicalDecl()))
    Current->Wanted.insert(const_cast<FunctionDecl *>(&Function));
  return nullptr;
}

void InstanceDeferrer::HandleCXXImplicitFunctionInstantiation(
    FunctionDecl *Instance) {
  // Clang has just queued it. The checks follow device code everywhere.
  auto &Queue = Semantics->PendingInstantiations;
  if (Queue.empty() || Queue.back().first != Instance ||
      (Instance->hasAttr<CUDADeviceAttr>() &&
       !Instance->hasAttr<CUDAHostAttr>()) ||
      !isLibrarys(*Instance))
    return;
  Queue.pop_back();
  Deferred.insert(Instance->getCanonicalDecl());
}

bool InstanceDeferrer::supplyWanted() {
  if (Wanted.empty())
    return false;
  // A check that follows one call follows the next, so it gets them all now.
  while (!Wanted.empty()) {
    FunctionDecl *Next = Wanted.pop_back_val();
    Semantics->InstantiateFunctionDefinition(Next->getPointOfInstantiation(),
                                             Next, /*Recursive=*/true);
    if (Next->getBody())
      addCallees(*Next->getBody());
  }
  return true;
}

void InstanceDeferrer::addCallees(const Stmt &Code) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Code);
  const auto *Member = dyn_cast<MemberExpr>(&Code);
  const auto *Made = dyn_cast<CXXConstructExpr>(&Code);
  if (const auto *Callee =
          dyn_cast_or_null<FunctionDecl>(Name     ? Name->getDecl()
                                         : Member ? Member->getMemberDecl()
                                         : Made   ? Made->getConstructor()
                                                  : nullptr);
      Callee && !Callee->hasAttr<CUDAGlobalAttr>())
    definitionOf(*Callee);
  for (const Stmt *Child : Code.children())
    if (Child)
      addCallees(*Child);
}

bool InstanceDeferrer::isLibrarys(const Decl &Declared) {
  if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(Declared))
    return true;
  if (const auto Known = IsLibrarys.find(&Declared); Known != IsLibrarys.end())
    return Known->second;
  const auto *Function = dyn_cast<FunctionDecl>(&Declared);
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declared);
  const TemplateArgumentList *Arguments =
      Function ? Function->getTemplateSpecializationArgs()
      : Class  ? &Class->getTemplateArgs()
               : nullptr;
  const Owner Whose =
      ownerOf(Declared.getLocation(), Semantics->getSourceManager());
  const bool Is = (Whose == Owner::Library || Whose == Owner::Toolkit) &&
                  (!Arguments || isLibrarys(Arguments->asArray())) &&
                  isLibrarys(*cast<Decl>(Declared.getDeclContext()));
  return IsLibrarys[&Declared] = Is;
}

bool InstanceDeferrer::isLibrarys(QualType Written) {
  const Type *Plain = Written.getCanonicalType()->getBaseElementTypeUnsafe();
  if (Plain->isPointerType() || Plain->isReferenceType())
    return isLibrarys(Plain->getPointeeType());
  if (const auto *Function = dyn_cast<FunctionProtoType>(Plain))
    return isLibrarys(Function->getReturnType()) &&
           llvm::all_of(Function->param_types(),
                        [&](QualType One) { return isLibrarys(One); });
  const TagDecl *Tag = Plain->getAsTagDecl();
  // A function of a type with no linkage has to be defined.
  return Tag ? Tag->isExternallyVisible() && isLibrarys(*Tag)
             : Plain->isBuiltinType();
}

bool InstanceDeferrer::isLibrarys(ArrayRef<TemplateArgument> Arguments) {
  return llvm::all_of(Arguments, [&](const TemplateArgument &One) {
    switch (One.getKind()) {
    case TemplateArgument::Type:
      return isLibrarys(One.getAsType());
    case TemplateArgument::Integral:
      return isLibrarys(One.getIntegralType());
    case TemplateArgument::Pack:
      return isLibrarys(One.pack_elements());
    case TemplateArgument::Template: {
      const TemplateDecl *Template = One.getAsTemplate().getAsTemplateDecl();
      return Template && isLibrarys(*Template);
    }
    default:
      return false;
    }
  });
}

} // namespace clang::tidy::cuda
