// cuda-const-unsafe-load: loads that drop const, or treat written memory as
// read-only.

#include "checks/memory/const-unsafe-load/Findings.h"

namespace clang::tidy::cuda {
namespace {

class ConstUnsafeLoadCheck : public DeclarationCheck {
public:
  explicit ConstUnsafeLoadCheck(CheckOptions &Options)
      : DeclarationCheck(Options),
        EarlyReads(Options.flag("EarlyReads", false)) {}

private:
  bool supports(const LangOptions &Language) const override {
    return Language.CUDA;
  }

  void check(Unit &Code) override {
    findMutableSources(Code);
    findConstCasts(Code);
    findHostCasts(Code);
    findStaleLoads(Code);
    findAliasedArguments(Code);
    findUnorderedLoads(Code, EarlyReads);
  }

  const bool EarlyReads;
};

} // namespace

std::unique_ptr<Check> createConstUnsafeLoad(CheckOptions &Options) {
  return std::make_unique<ConstUnsafeLoadCheck>(Options);
}

} // namespace clang::tidy::cuda
