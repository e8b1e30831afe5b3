// Faults in the toolkit's own templates, which nvcc passes over as nothing
// instantiates them. A user cannot mend those.

#include "checks/base/frontend/Respelling.h"

namespace clang::tidy::cuda {

std::vector<Respelling> blankLibraryFaults(StringRef Text) {
  // Up to CUDA 12, `thrust::optional<T &>::emplace` ends with a call of a
  // member that the class lacks.
  constexpr StringRef Call = "this->construct(std::forward<Args>(args)...);";
  std::vector<Respelling> Blanks;
  for (size_t At = Text.find(Call); At != StringRef::npos;
       At = Text.find(Call, At + 1))
    if (Text.take_front(At).rtrim().ends_with("nullopt;") &&
        Text.substr(At + Call.size()).ltrim().starts_with("}"))
      Blanks.push_back({At, std::string(Call.size(), ' ')});
  return Blanks;
}

} // namespace clang::tidy::cuda
