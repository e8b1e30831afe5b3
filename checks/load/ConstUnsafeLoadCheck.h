#ifndef CUDA_TIDY_CHECKS_LOAD_CONSTUNSAFELOADCHECK_H
#define CUDA_TIDY_CHECKS_LOAD_CONSTUNSAFELOADCHECK_H

#include "checks/analysis/ProgramCheck.h"

namespace clang::tidy::cuda {

/// Finds loads that drop const, or treat written memory as read-only.
class ConstUnsafeLoadCheck : public analysis::ProgramCheck {
public:
  using ProgramCheck::ProgramCheck;
  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CUDA;
  }

private:
  void analyze(analysis::Program &Code) override;
};

} // namespace clang::tidy::cuda

#endif
