// The named form leaves a module's code as it is. The module gains the
// runtime's `texture<>`, and each declaration a mark that keeps it.
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/base/edit/ChangeSet.h"
#include "checks/texture/reference/plan/Modules.h"
#include "checks/texture/reference/plan/Plan.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::texture {
namespace {

StringRef runtimeText(StringRef Name) {
  const auto *Found = llvm::find_if(
      runtimeFiles(), [&](const auto &One) { return One.Name == Name; });
  CUDA_TIDY_ASSERT(Found != runtimeFiles().end(), "the runtime is embedded");
  return Found->Contents;
}

/// `ModuleHeader`, with the `Wanted` of its parts in place of their includes.
std::string pastedHeader(const std::set<StringRef> &Wanted, StringRef Newline) {
  const StringRef Folder = llvm::sys::path::parent_path(ModuleHeader);
  std::string Text;
  for (StringRef Line : llvm::split(runtimeText(ModuleHeader).rtrim(), '\n'))
    if (!Line.consume_front("#include \""))
      Text += Line.str() + "\n";
    else if (Wanted.count(llvm::sys::path::stem(Line)))
      // Less the comment that heads it.
      Text += runtimeText((Folder + "/" + Line.rtrim('"')).str())
                  .split("\n\n")
                  .second;
  return llvm::join(llvm::split(Text + "\n", '\n'), Newline);
}

class NamedFormPlanner {
public:
  NamedFormPlanner(ProjectFacts &Sources, const ModuleGroup &Group,
                   StringRef CheckName)
      : Sources(Sources), Whole(Sources.Whole), Group(Group),
        CheckName(CheckName) {
    for (const Module &One : Group)
      llvm::append_range(Units, One.Units);
  }

  std::vector<Finding> run(Rewrite &Parts) {
    take(Parts);
    for (const Module &One : Group) {
      addDefinitions(One);
      Sources.namedModules().insert(One.MainFile);
    }
    addMarks();
    // At one place, the pasted text's opening comment sorts before a mark.
    llvm::sort(Repair->Edits);
    Repair->Edits = joinAtOnePlace(Repair->Edits);
    listReselected();

    // The driver drops a finding in a file that it may not edit.
    const auto IsEditable = [&](const Texture &One) {
      return Whole.isEditable(One.Where.File);
    };
    std::vector<Finding> Findings;
    for (const Texture &One : Textures)
      if (!Whole.Comments.silence(CheckName, One.Where))
        Findings.push_back(describe(
            One, IsEditable(One) ? One.Where : topOf(homeOf(One).MainFile)));
    return Findings;
  }

private:
  bool isOwn(const Place &Where) const {
    return Sources.isReadBy(Units, Where.File);
  }

  Place topOf(StringRef File) const {
    return Place::of(Whole.Files.tokens(File).begin());
  }

  const Module &homeOf(const Texture &One) const {
    return *llvm::find_if(Group, [&](const Module &Each) {
      return Sources.declares(Each.Units, One);
    });
  }

  void take(Rewrite &Parts) {
    const auto IsDeclared = [&](const Texture &One) {
      return Sources.declares(Units, One);
    };
    const auto IsOwn = [&](const auto &One) { return isOwn(One.Where); };
    llvm::copy_if(Parts.Textures, std::back_inserter(Textures), IsDeclared);
    llvm::copy_if(Parts.Edits, std::back_inserter(Edits), IsOwn);
    // Those in system headers.
    for (const UnitFacts *Facts : Units)
      llvm::copy_if(Facts->Parts.Edits, std::back_inserter(Edits),
                    std::not_fn(IsOwn));

    for (const Texture &One : Textures)
      Needed.insert(One.IsSurface ? "surfaces" : "textures");
    for (const NodeEdit &One : Edits)
      noteNeed(Sources.replacedText(One));
    if (llvm::any_of(Parts.LegacyCalls, IsOwn))
      Needed.insert("binds");

    llvm::erase_if(Parts.Textures, IsDeclared);
    llvm::erase_if(Parts.Edits, IsOwn);
    llvm::erase_if(Parts.LegacyCalls, IsOwn);
    llvm::erase_if(Parts.LibraryUses, IsOwn);
  }

  /// What the other forms would have renamed tells which parts the code needs.
  void noteNeed(StringRef Word) {
    if (!newFunctionName(Word).empty())
      Needed.insert("binds");
    else if (!newTypeName(Word).empty())
      Needed.insert(Word.starts_with("surface") ? "surfaces" : "textures");
  }

  /// Above all else, since any header may have references.
  void addDefinitions(const Module &One) {
    const IncludeNeed Need{ModuleHeader.str(), topOf(One.MainFile),
                           /*ToleratesMacros=*/true};
    if (!Whole.isEditable(One.MainFile))
      Obstacle = {Need.Use, "the module " + quotedFileName(One.MainFile) +
                                " may not be edited"};
    if (One.CanInclude) {
      Repair->Includes.push_back(Need);
      return;
    }
    for (const Edit &Line : Whole.Includes.linesFor({Need}, {}))
      Repair->Edits.push_back(
          {Line.Where, 0,
           pastedHeader(Needed, Whole.Files.tokens(One.MainFile).newline())});
  }

  /// The mark goes where a slot's `__constant__` would.
  void addMarks() {
    std::set<Place> Marks;
    for (const NodeEdit &One : Edits)
      if (One.Role == Purpose::SlotStorage &&
          Whole.isEditable(One.Where.File) &&
          !Whole.Comments.silence(CheckName, One.Where))
        Marks.insert(One.Where);
    for (const Place &Where : Marks)
      Repair->Edits.push_back({Where, 0, (NamedFormMacro + " ").str()});
  }

  /// The names that the pasted text declares again.
  void listReselected() {
    if (llvm::all_of(Group, std::mem_fn(&Module::CanInclude)))
      return;
    std::set<StringRef> Names;
    for (const UnitFacts *Facts : Units)
      for (const SeenNames &File : Facts->Files)
        for (const RawToken &Token : Whole.Files.tokens(File.Path))
          if (isAccessName(Token.Text) || isSamplerField(Token.Text) ||
              !newTypeName(Token.Text).empty())
            Names.insert(Token.Text);
    Repair->Reselected = {Names.begin(), Names.end()};
  }

  Finding describe(const Texture &One, const Place &Where) const {
    Finding Found(Obstacle ? NoForm : NamedForm, Where,
                  One.IsSurface ? "surface" : "texture", One.Name,
                  Obstacle ? "because " + Obstacle->Message : "");
    Found.Concerns = One.Spellings;
    Found.Concerns.push_back(Where);
    if (Obstacle) {
      Found.Notes.push_back(*Obstacle);
      return Found;
    }
    const Module &Home = homeOf(One);
    Found.Repair = Repair;
    Found.Notes.push_back(
        {Where,
         llvm::formatv(
             "the named form leans on undocumented compiler features, and "
             "cannot be linked into a program; {0}",
             Home.CanInclude
                 ? "a host that compiles " + quotedFileName(Home.MainFile) +
                       " at run time must be told where <" +
                       ModuleHeader.str() + "> is"
                 : "check that " + quotedFileName(Home.MainFile) +
                       " is only loaded as a module")});
    return Found;
  }

  ProjectFacts &Sources;
  Project &Whole;
  const ModuleGroup &Group;
  const StringRef CheckName;
  std::vector<const UnitFacts *> Units;
  std::vector<Texture> Textures;
  /// Those of the other forms.
  std::vector<NodeEdit> Edits;
  /// The header's parts, by their files' stems.
  std::set<StringRef> Needed;
  std::optional<Note> Obstacle;
  const std::shared_ptr<Fix> Repair = std::make_shared<Fix>(
      Fix{{}, {}, /*IsUnsafe=*/true, FixBasis::WholeSource});
};

} // namespace

std::vector<Finding> planNamedForm(ProjectFacts &Sources,
                                   const ModuleGroup &Group,
                                   StringRef CheckName, Rewrite &Parts) {
  return NamedFormPlanner(Sources, Group, CheckName).run(Parts);
}

} // namespace clang::tidy::cuda::texture
