#ifndef CUDA_TIDY_CHECKS_TEXTURE_BIND_TEXTUREOFFSETCHECK_H
#define CUDA_TIDY_CHECKS_TEXTURE_BIND_TEXTUREOFFSETCHECK_H

#include "checks/analysis/ProgramCheck.h"

namespace clang::tidy::cuda {

/// Finds binds whose alignment offset is lost or misused.
class TextureOffsetCheck : public analysis::ProgramCheck {
public:
  TextureOffsetCheck(StringRef Name, ClangTidyContext *Context);
  void storeOptions(ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "TextureAlignment", TextureAlignment);
  }

private:
  void analyze(analysis::Program &Code) override;

  unsigned TextureAlignment;
};

} // namespace clang::tidy::cuda

#endif
