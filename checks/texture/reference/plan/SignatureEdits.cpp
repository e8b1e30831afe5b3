#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {

/// Puts `Items` first in the list that opens at `Open`.
static Edit prepend(Cursor Open, const std::string &Items) {
  const Cursor First = Open + 1;
  if (First.is(tok::r_paren))
    return Edit::insert(Open.file(), Open->end(), Items);
  if (First.is("void") && (First + 1).is(tok::r_paren))
    return Edit::replace(First, First, Items);
  // A comment before the first item belongs to it.
  const StringRef Gap = Open.file().text().slice(Open->end(), First->Offset);
  const StringRef Rest = Gap.ltrim(" \t");
  if (Rest.starts_with("\n") || Rest.starts_with("\r") ||
      Rest.starts_with("//"))
    return Edit::insert(Open.file(), Open->end(), Items + ",");
  return Edit::insert(Open.file(), First->Offset - Rest.size(), Items + ", ");
}

static std::string nameAtLaunch(const Texture &One, const Call &Launch) {
  // A namespace around the launch may have a namesake of the texture's.
  return One.HasNamesake || !StringRef(Launch.Scope).starts_with(One.Scope)
             ? "::" + One.Scope + One.Name
             : One.Name;
}

std::vector<NodeEdit> signatureEdits(FileStore &Files, const CallGraph &Graph,
                                     ArrayRef<Texture> Textures,
                                     const TextureNeeds &Needs) {
  std::vector<NodeEdit> Edits;
  for (const auto &Entry : Needs) {
    const NodeId &Id = Entry.first;
    const auto Add = [&](const Place &Open, auto Spell) {
      const auto Items = llvm::map_range(
          Entry.second, [&](size_t Index) { return Spell(Textures[Index]); });
      Edits.push_back({prepend(Files.tokens(Open.File).at(Open.Offset),
                               llvm::join(llvm::to_vector(Items), ", ")),
                       Id, When::Always, Rank::Storage});
    };
    for (const Place &List : Graph[Id].Merged.ParameterLists)
      Add(List, [](const Texture &One) {
        return (One.IsSurface ? "cudaSurfaceObject_t "
                              : "cudaTextureObject_t ") +
               One.Name;
      });
    for (const UnitCall &Use : Graph[Id].Calls)
      Add(Use.Described->Arguments, [&](const Texture &One) {
        return Use.Described->Caller.empty()
                   ? nameAtLaunch(One, *Use.Described) + ".object()"
                   : One.Name;
      });
  }
  return Edits;
}

} // namespace clang::tidy::cuda::texture
