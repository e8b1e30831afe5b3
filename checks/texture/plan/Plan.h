// The second stage: picks a form for each texture of a project, or finds why it
// must stay as it is.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_PLAN_PLAN_H
#define CUDA_TIDY_CHECKS_TEXTURE_PLAN_PLAN_H

#include "checks/texture/plan/Project.h"

namespace clang::tidy::cuda::texture {

/// Edits that are applied together or not at all.
struct Group {
  std::vector<Edit> Edits;
  /// Calls that keep their old names.
  std::vector<Place> LegacyCalls;
};

enum class Outcome {
  Parameter,
  Slot,
  /// Code that handles textures which are declared elsewhere.
  Helper,
  Left,
};

struct Finding {
  Place Where;
  std::string Message;
  std::vector<Reason> Notes;
  Outcome Result = Outcome::Left;
  /// The key of its fix in `Plan::Groups`, unless it is left.
  unsigned Fix = 0;
};

struct Plan {
  std::vector<Finding> Findings;
  std::map<unsigned, Group> Groups;
};

Plan makePlan(const Project &Sources);

} // namespace clang::tidy::cuda::texture

#endif
