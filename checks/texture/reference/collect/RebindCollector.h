// Where a texture is bound again and again. A slot then orders all streams.

#pragma once

#include "checks/texture/reference/collect/HandlerCollector.h"

namespace clang::tidy::cuda::texture {

class RebindCollector {
public:
  RebindCollector(Recorder &Out, HandlerCollector &Handlers)
      : Out(Out), Handlers(Handlers) {}

  void visit(const CallExpr &Invocation, const Surroundings &Around);
  void finish();

private:
  Recorder &Out;
  HandlerCollector &Handlers;
  /// By names. The caller is empty for a call in a loop.
  std::set<std::pair<StringRef, StringRef>> Calls;
};

} // namespace clang::tidy::cuda::texture
