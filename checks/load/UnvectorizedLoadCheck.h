#ifndef CUDA_TIDY_CHECKS_LOAD_UNVECTORIZEDLOADCHECK_H
#define CUDA_TIDY_CHECKS_LOAD_UNVECTORIZEDLOADCHECK_H

#include "checks/analysis/ProgramCheck.h"

namespace clang::tidy::cuda {

/// Finds CUB loads and stores that ask for vectors and get scalars.
class UnvectorizedLoadCheck : public analysis::ProgramCheck {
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
