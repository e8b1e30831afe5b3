#ifndef CUDA_TIDY_CHECKS_TEXTURE_BIND_BINDTEXTURESIZECHECK_H
#define CUDA_TIDY_CHECKS_TEXTURE_BIND_BINDTEXTURESIZECHECK_H

#include "checks/analysis/ProgramCheck.h"

namespace clang::tidy::cuda {

/// Finds linear binds whose size is missing or wrong.
class BindTextureSizeCheck : public analysis::ProgramCheck {
public:
  BindTextureSizeCheck(StringRef Name, ClangTidyContext *Context)
      : ProgramCheck(Name, Context),
        MaxTexels(Options.get("MaxTexels", uint64_t{1} << 27)) {}
  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "MaxTexels", MaxTexels);
  }

private:
  void analyze(analysis::Program &Code) override;

  const uint64_t MaxTexels;
};

} // namespace clang::tidy::cuda

#endif
