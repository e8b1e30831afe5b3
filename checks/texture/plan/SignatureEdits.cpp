#include "checks/texture/plan/SignatureEdits.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::texture {

/// Puts `Items` first in the list that opens at `Open`.
static Edit prepend(const Project &Sources, const NodeId &Node,
                    const Place &Open, std::string Items) {
  const TokenizedFile &File = Sources.find(Open.File)->tokens();
  const size_t Index = File.indexAt(Open.Offset);
  const RawToken &First = File[Index + 1];
  const unsigned AfterOpen = File[Index].end();
  Edit Made{Node, When::Always,     {Open.File, AfterOpen},
            0,    std::move(Items), Rank::Storage};
  if (First.Kind == tok::r_paren)
    return Made;
  if (First.Text == "void" && File[Index + 2].Kind == tok::r_paren) {
    Made.Where.Offset = First.Offset;
    Made.Length = First.Text.size();
    return Made;
  }

  // A comment before the first item belongs to it.
  const StringRef Gap = File.text().slice(AfterOpen, First.Offset);
  const StringRef Rest = Gap.ltrim(" \t");
  if (Rest.starts_with("\n") || Rest.starts_with("\r") ||
      Rest.starts_with("//")) {
    Made.Text += ",";
  } else {
    Made.Where.Offset += Gap.size() - Rest.size();
    Made.Text += ", ";
  }
  return Made;
}

static std::string nameAtLaunch(const Texture &One, const Call &Launch) {
  if (One.HasNamesake)
    return "::" + One.Scope + One.Name;
  return StringRef(Launch.Scope).starts_with(One.Scope) ? One.Name
                                                        : One.Scope + One.Name;
}

std::vector<Edit> signatureEdits(const Project &Sources, const CallGraph &Graph,
                                 ArrayRef<Texture> Textures,
                                 const TextureNeeds &Needs) {
  std::vector<Edit> Edits;
  for (const auto &Entry : Needs) {
    const NodeId &Id = Entry.first;
    const auto Add = [&](const Place &Open, auto Spell) {
      SmallVector<std::string> Items;
      Items.reserve(Entry.second.size());
      for (const size_t Index : Entry.second)
        Items.push_back(Spell(Textures[Index]));
      Edits.push_back(prepend(Sources, Id, Open, llvm::join(Items, ", ")));
    };
    for (const Place &List : Graph[Id].Merged.ParameterLists)
      Add(List, [](const Texture &One) {
        return (One.IsSurface ? "cudaSurfaceObject_t "
                              : "cudaTextureObject_t ") +
               One.Name;
      });
    for (const UnitCall &Site : Graph[Id].Calls)
      Add(Site.Made->Arguments, [&](const Texture &One) {
        return Site.Made->Caller.empty()
                   ? nameAtLaunch(One, *Site.Made) + ".object()"
                   : One.Name;
      });
  }
  return Edits;
}

} // namespace clang::tidy::cuda::texture
