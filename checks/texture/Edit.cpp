#include "checks/texture/Edit.h"
#include "checks/support/RuntimeInclude.h"

namespace clang::tidy::cuda::texture {
namespace {

constexpr StringRef TextureHeader = "cufetch/texture.cuh";
constexpr StringRef LegacyHeader = "cufetch/legacy.cuh";

struct RuntimeUses {
  std::vector<unsigned> Offsets;
  bool NeedsLegacy = false;
};

class IncludePlanner {
public:
  explicit IncludePlanner(const Project &Sources) : Sources(Sources) {}

  void addUse(const Place &Where, bool NeedsLegacy) {
    const ProjectFile *File = Sources.find(Where.File);
    if (!File || !File->IsEditable)
      return;
    const auto [Entry, IsNew] = Uses.try_emplace(File);
    const bool IsWider = NeedsLegacy && !Entry->second.NeedsLegacy;
    Entry->second.Offsets.push_back(Where.Offset);
    Entry->second.NeedsLegacy |= NeedsLegacy;
    if (IsNew || IsWider)
      for (const Place &Includer : File->IncludeFrom)
        addUse(Includer, NeedsLegacy);
  }

  void addLines(std::vector<Edit> &Edits) const {
    for (const auto &[File, Used] : Uses) {
      const auto Place = [&, File = File, &Used = Used](StringRef Header) {
        return placeInclude(File->tokens(), Header, Used.Offsets,
                            File->IncludeLimit);
      };
      // The legacy header includes the other.
      std::optional<IncludeLine> Line = Place(LegacyHeader);
      if (Line && !Used.NeedsLegacy)
        Line = Place(TextureHeader);
      if (Line)
        Edits.push_back({"",
                         When::Always,
                         {File->Path, Line->Offset},
                         0,
                         Line->Text,
                         Rank::Include});
    }
  }

private:
  const Project &Sources;
  std::map<const ProjectFile *, RuntimeUses> Uses;
};

} // namespace

std::vector<Edit> replacementsFor(const Project &Sources,
                                  ArrayRef<const Group *> Groups) {
  std::vector<Edit> Edits;
  IncludePlanner Includes(Sources);
  for (const Group *One : Groups) {
    llvm::append_range(Edits, One->Edits);
    for (const Place &Call : One->LegacyCalls)
      Includes.addUse(Call, /*NeedsLegacy=*/true);
  }
  for (const Edit &One : Edits)
    if (StringRef(One.Text).contains_insensitive("cufetch") &&
        !StringRef(One.Text).starts_with("namespace"))
      Includes.addUse(One.Where, /*NeedsLegacy=*/false);
  Includes.addLines(Edits);

  llvm::sort(Edits, precedes);
  std::vector<Edit> Joined;
  for (Edit &One : Edits)
    if (!Joined.empty() && Joined.back().Where == One.Where) {
      Joined.back().Text += One.Text;
      Joined.back().Length += One.Length;
    } else {
      Joined.push_back(std::move(One));
    }
  return Joined;
}

} // namespace clang::tidy::cuda::texture
