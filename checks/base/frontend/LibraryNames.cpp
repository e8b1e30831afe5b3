#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/Prelude.h"
#include "clang/AST/ASTContext.h"

namespace clang::tidy::cuda {
namespace {

bool anyFileContains(const SourceManager &SM, StringRef Text) {
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (Entry.isFile() &&
        Entry.getFile().getFileCharacteristic() == SrcMgr::C_User &&
        Entry.getFile()
            .getContentCache()
            .getBufferDataIfLoaded()
            .value_or("")
            .contains(Text))
      return true;
  }
  return false;
}

void withdrawNamesake(const NamedDecl &Own) {
  const RemovedApi *Api = nullptr;
  for (const StringRef Library : {"cub", "thrust"})
    if (!Api && Own.getIdentifier())
      Api = findRemovedApi(Own.getName(), Library);
  ASTContext &Context = Own.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  if (!Api || !Own.getDeclContext()->isFileContext() ||
      SM.isInSystemHeader(Own.getLocation()) ||
      !anyFileContains(SM, ("using namespace " + Api->Scope).str()) ||
      anyFileContains(SM, (Api->Scope + "::" + Api->Name).str()))
    return;
  const auto *Library = Context.getTranslationUnitDecl()
                            ->lookup(&Context.Idents.get(
                                (FallbackNamespace + "_" + Api->Scope).str()))
                            .find_first<NamespaceDecl>();
  NamedDecl *Ours =
      Library ? Library->lookup(Own.getDeclName()).find_first<NamedDecl>()
              : nullptr;
  if (Ours && !Ours->isFromASTFile())
    Ours->getLexicalDeclContext()->removeDecl(Ours);
}

class Withdrawer : public ASTConsumer {
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    withdrawNamesake(*Tag);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *Declared : Group)
      if (const auto *Named = dyn_cast<NamedDecl>(Declared))
        withdrawNamesake(*Named);
    return true;
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createLibraryNameWithdrawer() {
  return std::make_unique<Withdrawer>();
}

} // namespace clang::tidy::cuda
