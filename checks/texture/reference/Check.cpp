// cuda-texture-reference: finds texture and surface references, and rewrites
// them to objects. `collect/` reads each unit, and `plan/` decides for all.

#include "checks/texture/reference/collect/Collect.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda {
namespace texture {
namespace {

/// The functions of the unit that read a texture, or call one that does.
void addReaders(const UnitFacts &Own, NameSet &Words) {
  std::set<NodeId> Readers;
  for (bool HasGrown = true; std::exchange(HasGrown, false);) {
    for (const Function &One : Own.Functions)
      if (!One.Reads.empty() || Readers.count(One.Id) ||
          Words.count(One.Name)) {
        HasGrown |= Readers.insert(One.Id).second;
        Words.insert(One.Name);
      }
    for (const Call &One : Own.Calls)
      if (Readers.count(One.Callee))
        HasGrown |= Readers.insert(One.Caller).second;
  }
}

class TextureReferenceCheck : public ProjectCheck<UnitFacts> {
public:
  explicit TextureReferenceCheck(CheckOptions &Options)
      : ProjectCheck(Options),
        AssumeLocalLaunches(Options.flag("AssumeLocalLaunches", false)) {}

private:
  bool toleratesErrors() const override { return true; }

  UnitFacts collect(Unit &Code) override { return collectFacts(Code); }

  std::vector<Finding> decide(std::vector<UnitFacts> All,
                              Project &Whole) override {
    // Reading the rest of the project is wasted if no reference is in sight.
    if (llvm::all_of(All, std::mem_fn(&UnitFacts::isEmpty)) &&
        !Whole.mentionsReferences())
      return {};
    ProjectFacts Sources(std::move(All), Whole,
                         AssumeLocalLaunches || Whole.seesAllFiles());
    return makePlan(Sources, name());
  }

  std::string summarize(const llvm::StringMap<size_t> &ByKind) const override {
    const size_t Parameters = ByKind.lookup(ParameterForm.Name),
                 Slots = ByKind.lookup(SlotForm.Name);
    return Parameters + Slots == 0
               ? ""
               : llvm::formatv(
                     "{0} texture{1} in parameter form, {2} in slot form",
                     Parameters, Parameters == 1 ? "" : "s", Slots)
                     .str();
  }

  /// A texture's form depends on every unit that names it or its readers.
  void addReach(const UnitFacts &Own, FileStore &Store, NameSet &Files,
                NameSet &Words) override {
    const Rewrite &Parts = Own.Parts;
    NameSet Types{"texture", "surface", "textureReference", "surfaceReference"};
    for (const Texture &One : Parts.Textures) {
      Files.insert(One.Where.File);
      Words.insert(One.Name);
      Words.insert(std::begin(TextureLookups), std::end(TextureLookups));
      Words.insert(std::begin(RuntimeLookups), std::end(RuntimeLookups));
    }
    for (const Alias &One : Parts.Aliases)
      Words.insert(*Types.insert(One.Name).first);
    for (const TextureTaker &One : Own.TextureTakers)
      Words.insert(One.Name);
    addReaders(Own, Words);

    for (const NodeEdit &One : Parts.Edits)
      Files.insert(One.Where.File);
    for (const LegacyCall &One : Parts.LegacyCalls)
      Files.insert(One.Where.File);
    for (const Mention &One : Parts.LibraryUses)
      Files.insert(One.Where.File);
    // Any module may have the reference that such a call needs.
    for (const Mention &One : Own.DriverCalls) {
      Files.insert(One.Where.File);
      Words.insert({"texture", "surface"});
    }
    // A launch elsewhere shows that the unit is no module.
    for (const Function &One : Own.Functions)
      if (One.IsKernel && One.IsExternC && !Parts.Edits.empty())
        Words.insert(One.Name);
    // The plan also finds references, and pasted binds, in code that was not
    // compiled.
    for (const SeenNames &File : Own.Files)
      if (llvm::any_of(Store.tokens(File.Path), [&](const RawToken &Token) {
            return Types.count(Token.Text.str()) ||
                   (!Parts.Edits.empty() && Token.Kind == tok::raw_identifier &&
                    (Token.Text.contains("Texture") ||
                     Token.Text.contains("Surface")));
          }))
        Files.insert(File.Path);
  }

  const bool AssumeLocalLaunches;
};

} // namespace
} // namespace texture

std::unique_ptr<Check> createTextureReference(CheckOptions &Options) {
  return std::make_unique<texture::TextureReferenceCheck>(Options);
}

} // namespace clang::tidy::cuda
