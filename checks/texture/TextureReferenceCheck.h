#ifndef CUDA_TIDY_CHECKS_TEXTURE_TEXTUREREFERENCECHECK_H
#define CUDA_TIDY_CHECKS_TEXTURE_TEXTUREREFERENCECHECK_H

#include "checks/texture/Facts.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace clang::tidy::cuda {

/// Finds texture and surface references, and rewrites them to objects.
class TextureReferenceCheck : public ClangTidyCheck {
public:
  TextureReferenceCheck(StringRef Name, ClangTidyContext *Context);

  /// While set, the check only collects, and the receiver plans for all files.
  static std::function<void(texture::UnitFacts)> &factsReceiver();

  void storeOptions(ClangTidyOptions::OptionMap &Opts) override;
  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor *ModuleExpanderPP) override;
  void registerMatchers(ast_matchers::MatchFinder *Finder) override;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override;

private:
  void planAlone(texture::UnitFacts Facts, SourceManager &SM);

  const bool AssumeLocalLaunches;
  const Preprocessor *PP = nullptr;
};

} // namespace clang::tidy::cuda

#endif
