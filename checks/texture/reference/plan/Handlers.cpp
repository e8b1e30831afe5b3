// Code that takes textures by pointer or reference shares one fate in each
// unit. The exception is code that may not be edited, and all that leads to it:
// that stays as it is, and the rest goes on without it.
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// Nodes that links join, before any handover does.
struct Cluster {
  SmallVector<const Handler *, 1> Handlers;
  std::vector<Place> Edits;
  SmallVector<Cluster *> Callees;
  /// It holds a texture, or code that could not be followed.
  bool IsOpen = false;
  bool OnlyRenamesCalls = true;
  /// Why it stays as it is.
  std::optional<Note> Stuck;
  /// Code that stays as it is calls it.
  bool HasOldCallers = false;

  /// A template takes both kinds, if its calls keep their old names.
  bool needsCopy() const {
    return !Edits.empty() &&
           !(OnlyRenamesCalls &&
             llvm::all_of(Handlers, std::mem_fn(&Handler::IsGeneric)));
  }
};

bool holds(const Handler &One, const Place &Where) {
  return llvm::any_of(One.Declarations, [&](const auto &Range) {
    return !(Where < Range.first) && !(Range.second < Where);
  });
}

/// Whether it can take references and objects alike: as it is, or beside a copy
/// of its old text.
bool canServeBoth(const Cluster &Own, std::set<const Cluster *> Seen = {}) {
  if (!Seen.insert(&Own).second)
    return true;
  const auto IsCopied = [&](const Place &Where) {
    return llvm::any_of(Own.Handlers,
                        [&](const Handler *One) { return holds(*One, Where); });
  };
  return !Own.IsOpen && !Own.Stuck &&
         (!Own.needsCopy() || llvm::all_of(Own.Edits, IsCopied)) &&
         llvm::any_of(Own.Handlers, std::mem_fn(&Handler::IsDefinedFunction)) &&
         llvm::all_of(Own.Handlers,
                      [&](const Handler *One) {
                        return One->Name == Own.Handlers.front()->Name &&
                               (!Own.needsCopy() || !One->Declarations.empty());
                      }) &&
         llvm::all_of(Own.Callees, [&](const Cluster *Callee) {
           return canServeBoth(*Callee, Seen);
         });
}

void markOldCallers(Cluster &Own) {
  if (!std::exchange(Own.HasOldCallers, true))
    for (Cluster *Callee : Own.Callees)
      markOldCallers(*Callee);
}

Edit oldCopy(Cursor First, Cursor Last) {
  const TokenizedFile &File = First.file();
  const StringRef Before = File.text().take_front(First->Offset),
                  After = File.text().substr(Last->end()).ltrim(" \t");
  const StringRef Indent = Before.substr(Before.rtrim(" \t").size());
  return Edit::insert(
      File, Last->end(),
      llvm::formatv("{0}#if CUDART_VERSION < {1}000 || defined({2}){0}"
                    "{3}// For callers that still have references.{0}"
                    "{3}{4}{0}#endif{5}",
                    File.newline(), ReferencesRemovedIn, AnalysisMacro, Indent,
                    First.textUpTo(Last + 1),
                    After.starts_with(File.newline()) ? "" : File.newline()));
}

class HandlerLinker {
public:
  HandlerLinker(ProjectFacts &Sources, Rewrite &Parts)
      : Sources(Sources), Parts(Parts) {}

  void run() {
    findClusters();
    findUneditable();
    spreadObstacles();
    findUnreadCallers();
    for (const auto &[From, To] : Parts.Handovers)
      if (clusterOf(From).Stuck && !clusterOf(To).Stuck)
        markOldCallers(clusterOf(To));
      else
        Parts.Links.push_back({From, To});
    keepCallNames();
    for (const Handler &One : Parts.Handlers)
      settle(One);
  }

private:
  Cluster &clusterOf(const NodeId &Node) {
    return Clusters[Linked.groupOf(Node)];
  }

  void findClusters() {
    for (const Link &One : Parts.Links)
      Linked.add(One);
    for (const Handler &One : Parts.Handlers)
      clusterOf(One.Node).Handlers.push_back(&One);
    for (const NodeEdit &One : Parts.Edits) {
      Cluster &Own = clusterOf(One.Node);
      Own.Edits.push_back(One.Where);
      Own.OnlyRenamesCalls &=
          !newFunctionName(Sources.replacedText(One)).empty();
    }
    for (const Texture &One : Parts.Textures)
      clusterOf(One.Id).IsOpen = true;
    for (const UnitFacts &Facts : Sources.Units)
      clusterOf(indirectNode(Facts.MainFile)).IsOpen = true;
    for (const auto &[From, To] : Parts.Handovers)
      clusterOf(From).Callees.push_back(&clusterOf(To));
  }

  void checkEditable(const NodeId &Node, const Place &Where) {
    Cluster &Own = clusterOf(Node);
    if (Own.Stuck || Sources.Whole.isEditable(Where.File))
      return;
    const auto *Outside = llvm::find_if(Own.Handlers, [&](const Handler *One) {
      return One->Where.File == Where.File;
    });
    const std::string File = quotedFileName(Where.File);
    Own.Stuck = {
        Where, Outside == Own.Handlers.end()
                   ? "a file that may not be edited would have to change"
                   : "it depends on '" + (*Outside)->Name + "' in " + File +
                         ", which may not be edited; use a copy of '" +
                         (*Outside)->Name + "' in the project, or fix " + File +
                         " in the same run, with a --root that holds it and "
                         "-I for its folder"};
  }

  void findUneditable() {
    for (const NodeEdit &One : Parts.Edits)
      if (One.Condition != When::Parameter)
        checkEditable(One.Node, One.Where);
    for (const LegacyCall &One : Parts.LegacyCalls)
      checkEditable(One.Node, One.Where);
  }

  void spreadObstacles() {
    for (bool HasGrown = true; std::exchange(HasGrown, false);)
      for (const Handover &One : Parts.Handovers) {
        Cluster &From = clusterOf(One.From), &To = clusterOf(One.To);
        if (To.Stuck && !From.Stuck)
          From.Stuck = To.Stuck;
        else if (From.Stuck && !To.Stuck && !canServeBoth(To))
          To.Stuck = From.Stuck;
        else
          continue;
        HasGrown = true;
      }
  }

  void findUnreadCallers() {
    llvm::erase_if(Parts.Restrictions, [&](const Restriction &One) {
      if (One.Kind != Limit::OldCallers || !canServeBoth(clusterOf(One.Node)))
        return false;
      markOldCallers(clusterOf(One.Node));
      return true;
    });
    // `addHazards` knows only the functions whose signatures change.
    for (const Handler &One : Parts.Handlers)
      if (Cluster &Own = clusterOf(One.Node);
          One.IsGeneric && canServeBoth(Own) &&
          llvm::any_of(Sources.hiddenSpellings(One.Name), [&](Cursor At) {
            return !Sources.isAnalysed(At) &&
                   Sources.isNear(At, One.Where.File);
          }))
        markOldCallers(Own);
  }

  void keepCallNames() {
    llvm::erase_if(Parts.Edits, [&](const NodeEdit &One) {
      const Cluster &Own = clusterOf(One.Node);
      if (!Own.HasOldCallers || Own.needsCopy())
        return false;
      Parts.LegacyCalls.push_back({One.Node, One.Where});
      return true;
    });
  }

  /// Such code may pass it any texture of the unit.
  bool isNamedInHiddenCode(const Handler &One) {
    return llvm::any_of(Sources.hiddenSpellings(One.Name), [&](Cursor At) {
      return !Sources.wasSeen(At) && Sources.isNear(At, One.MainFile) &&
             Sources.Whole.isEditable(At.file().path());
    });
  }

  void settle(const Handler &One) {
    const Cluster &Own = clusterOf(One.Node);
    if (Own.Stuck)
      Parts.Restrictions.push_back({One.Node, Limit::NoRewrite, *Own.Stuck});
    if (!Own.Stuck || isNamedInHiddenCode(One))
      Parts.Links.push_back({One.Node, indirectNode(One.MainFile)});
    if (!Own.HasOldCallers || !Own.needsCopy())
      return;
    for (const auto &[First, Last] : One.Declarations) {
      const TokenizedFile &File = Sources.Whole.Files.tokens(First.File);
      Parts.Edits.push_back(
          {oldCopy(File.at(First.Offset), File.at(Last.Offset)), One.Node,
           When::Always, Rank::Closing, Purpose::OldCopy});
    }
    Parts.Overloaded.push_back(One.Name);
  }

  ProjectFacts &Sources;
  Rewrite &Parts;
  Verdicts Linked;
  /// By each one's leader.
  std::map<StringRef, Cluster> Clusters;
};

} // namespace

void linkHandlers(ProjectFacts &Sources, Rewrite &Parts) {
  HandlerLinker(Sources, Parts).run();
}

} // namespace clang::tidy::cuda::texture
