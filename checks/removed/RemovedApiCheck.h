// cuda-removed-api: what CUDA 12 and 13 removed, besides texture references.

#ifndef CUDA_TIDY_CHECKS_REMOVED_REMOVEDAPICHECK_H
#define CUDA_TIDY_CHECKS_REMOVED_REMOVEDAPICHECK_H

#include "checks/removed/Rewrite.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace clang::tidy::cuda {

class RemovedApiCheck : public ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerPPCallbacks(const SourceManager &SM, Preprocessor *PP,
                           Preprocessor *) override;
  void registerMatchers(ast_matchers::MatchFinder *Finder) override;
  void check(const ast_matchers::MatchFinder::MatchResult &Result) override;

private:
  void addIncludes(ArrayRef<Finding> Findings,
                   MutableArrayRef<Rewrite> Rewrites,
                   const ProjectText &Project) const;
  void report(const Finding &Found, const Rewrite &Fix);

  Preprocessor *PP = nullptr;
  std::vector<FileID> Entered;
};

} // namespace clang::tidy::cuda

#endif
