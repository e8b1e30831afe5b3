// nvcc never runs the constructor of a `__shared__` object, and only warns of
// it. Clang makes the variable invalid, and drops each use. So the prelude's
// `__shared__` is an attribute of ours, and to clang such an object is a static
// `__device__` variable.

#include "checks/base/frontend/SharedVariables.h"
#include "checks/base/frontend/Adaptations.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "clang/Sema/SemaConsumer.h"

namespace clang::tidy::cuda {
namespace {

constexpr const char *Mark = "cuda_tidy_shared";

bool mayHaveConstructor(const VarDecl &Variable) {
  const Type *Element = Variable.getType()->getBaseElementTypeUnsafe();
  return !Variable.hasExternalStorage() &&
         (Element->isDependentType() || Element->isRecordType());
}

struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, Mark}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declared,
                                   const ParsedAttr &Written) const override {
    auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable || isa<ParmVarDecl>(Variable))
      return AttributeApplied;
    if (!mayHaveConstructor(*Variable)) {
      Variable->addAttr(CUDASharedAttr::Create(S.Context, Written.getRange()));
      return AttributeApplied;
    }
    Variable->addAttr(AnnotateAttr::CreateImplicit(S.Context, Mark, nullptr, 0,
                                                   Written.getRange()));
    Variable->addAttr(CUDADeviceAttr::Create(S.Context, Written.getRange()));
    if (Variable->isLocalVarDecl())
      Variable->setStorageClass(SC_Static);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<SharedAttribute>
    Registration(Mark, "CUDA's __shared__, as nvcc takes it");

/// The licence that those objects need holds for all device variables, so this
/// applies the rule to the real ones.
class InitializerChecker : public SemaConsumer {
public:
  void InitializeSema(Sema &S) override { Analysis = &S; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declared : Group)
      check(*Declared);
    return true;
  }

private:
  void check(Decl &Declared) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      for (Decl *Member : cast<DeclContext>(Declared).noload_decls())
        check(*Member);
    auto *Variable = dyn_cast<VarDecl>(&Declared);
    // Clang makes every `const` variable `__constant__` once it has checked it.
    const auto IsWritten = [](const Attr *One) {
      return isa<CUDADeviceAttr, CUDAConstantAttr>(One) && !One->isImplicit();
    };
    if (!Analysis || !Variable || isShared(*Variable) ||
        llvm::none_of(Variable->attrs(), IsWritten))
      return;
    auto &Language = const_cast<LangOptions &>(Analysis->getLangOpts());
    Language.GPUAllowDeviceInit = false;
    Analysis->CUDA().checkAllowedInitializer(Variable);
    Language.GPUAllowDeviceInit = true;
  }

  Sema *Analysis = nullptr;
};

} // namespace

bool isShared(const VarDecl &Variable) {
  return Variable.hasAttr<CUDASharedAttr>() ||
         llvm::any_of(Variable.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *One) {
                        return One->getAnnotation() == Mark;
                      });
}

std::unique_ptr<ASTConsumer> allowSharedObjects(LangOptions &Language) {
  Language.GPUAllowDeviceInit = true;
  return std::make_unique<InitializerChecker>();
}

} // namespace clang::tidy::cuda
