#include "checks/base/frontend/Adaptations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {
namespace {

/// A lambda with no attribute has both, implicitly.
template <class Target> bool isMarked(const FunctionDecl &Call) {
  return llvm::any_of(Call.specific_attrs<Target>(),
                      [](const Attr *One) { return !One->isImplicit(); });
}

class LambdaTraitFiller : public ASTConsumer {
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Traits = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
    if (!Traits || Traits->getName() != "__cuda_tidy_lambda" ||
        Traits->isDependentType())
      return;
    const CXXRecordDecl *Closure =
        Traits->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
    if (!Closure || !Closure->isLambda())
      return;
    const FunctionDecl &Call = *Closure->getLambdaCallOperator();
    if (!isMarked<CUDADeviceAttr>(Call))
      return;
    if (isMarked<CUDAHostAttr>(Call))
      return setTrue(*Traits, "__on_both");
    setTrue(*Traits, "__on_device");
    if (!Call.getDeclaredReturnType()->getContainedAutoType())
      setTrue(*Traits, "__names_its_result");
  }

  static void setTrue(const CXXRecordDecl &Traits, StringRef Name) {
    ASTContext &Context = Traits.getASTContext();
    auto *Trait =
        Traits.lookup(&Context.Idents.get(Name)).find_first<EnumConstantDecl>();
    Trait->setInitVal(Context, ++Trait->getInitVal());
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createLambdaTraitFiller() {
  return std::make_unique<LambdaTraitFiller>();
}

} // namespace clang::tidy::cuda
