#ifndef CUDA_TIDY_CHECKS_LOAD_NONDEDUCIBLETEMPLATEPARAMETERCHECK_H
#define CUDA_TIDY_CHECKS_LOAD_NONDEDUCIBLETEMPLATEPARAMETERCHECK_H

#include "checks/analysis/ProgramCheck.h"

namespace clang::tidy::cuda {

/// Finds function templates that no call can select.
class NonDeducibleTemplateParameterCheck : public analysis::ProgramCheck {
public:
  using ProgramCheck::ProgramCheck;
  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

private:
  void analyze(analysis::Program &Code) override;
};

} // namespace clang::tidy::cuda

#endif
