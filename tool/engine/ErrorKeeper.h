#pragma once

#include "checks/base/cuda/Toolkit.h"
#include "checks/base/edit/Locator.h"
#include "tool/engine/BrokenBodies.h"
#include "tool/engine/Meanings.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace clang::tidy::cuda::tool {

/// Takes down the errors of one parse.
class ErrorKeeper : public DiagnosticConsumer {
public:
  explicit ErrorKeeper(const Toolkit &Kit) : Major(Kit.Version / 1000) {}

  /// Set it before the parse starts.
  const CompilerInstance *Compiler = nullptr;
  /// These two have an entry for each error.
  std::vector<ParseError> All;
  std::vector<ErrorTrail> Trails;
  /// Of all errors and their notes.
  std::vector<SourceLocation> Locations;

  /// That error is not to fail the parse.
  void forgive(size_t Error) { Reported[Error].reset(); }
  /// Of those that count: the first that has a place, or else the first.
  std::optional<Note> first() const;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override;

private:
  std::vector<std::optional<Note>> Reported;
  /// Whether the last error has been tried as the result of a removal.
  bool IsExplained = false;
  const unsigned Major;
  const LangOptions Language;
  std::optional<Locator> Places;
};

} // namespace clang::tidy::cuda::tool
