#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/ASTContext.h"

namespace clang::tidy::cuda {
namespace {

class FieldRestorer : public ASTConsumer {
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (!Tag->getIdentifier() || Tag->getName() != "cudaDeviceProp")
      return;
    ASTContext &Context = Tag->getASTContext();
    const SourceLocation Loc = Tag->getLocation();
    if (ownerOf(Loc, Context.getSourceManager()) != Owner::Toolkit)
      return;
    for (const RemovedApi &Api : removedApis()) {
      if (Api.Parsed.Part != AsField)
        continue;
      const IdentifierInfo *Name = &Context.Idents.get(Api.Name);
      if (!Tag->lookup(Name).empty())
        continue;
      FieldDecl *Field =
          FieldDecl::Create(Context, Tag, Loc, Loc, Name, Context.IntTy,
                            Context.getTrivialTypeSourceInfo(Context.IntTy),
                            /*BW=*/nullptr, /*Mutable=*/false, ICIS_NoInit);
      Field->setAccess(AS_public);
      Tag->addDecl(Field);
    }
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createFieldRestorer() {
  return std::make_unique<FieldRestorer>();
}

} // namespace clang::tidy::cuda
