// A parameter has its texture's name, so code that reads the texture is right
// in any configuration once its function takes it. That needs no parse.
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// It is bound or tuned there, which is the same in both forms.
bool isHostUse(Cursor Name) {
  return (Name + 1).is(tok::period) ||
         !newFunctionName(Name.enclosingParenthesis()[-1].Text).empty();
}

/// An argument, or all of a macro's body.
bool looksLikeRead(Cursor Name, const Texture &One) {
  if (One.IsSurface)
    return isAccessName(Name.enclosingParenthesis()[-1].Text) &&
           (Name - 1).is(tok::l_paren, tok::comma);
  if (const Directive *Line = Name->InDirective;
      Line && Name == Line->subject() + 1)
    return Name + 1 == Line->End;
  return (Name - 1).is(tok::l_paren, tok::comma) &&
         (Name + 1).is(tok::comma, tok::r_paren);
}

std::vector<Place> placesOf(Cursor Inner, ArrayRef<Cursor> Uses) {
  std::vector<Place> All{Place::of(Inner)};
  llvm::append_range(All, llvm::map_range(Uses, Place::of));
  return All;
}

class UnparsedUseFinder {
public:
  UnparsedUseFinder(ProjectFacts &Sources, CallGraph &Graph, Rewrite &Parts)
      : Sources(Sources), Graph(Graph), Parts(Parts) {}

  void run(ArrayRef<std::pair<NodeId, Cursor>> InPtx) {
    for (const Texture &One : Parts.Textures) {
      Parsed.insert(One.Spellings.begin(), One.Spellings.end());
      if (One.Spellings.empty())
        Parsed.insert(One.Where);
    }
    for (Texture &One : Parts.Textures) {
      if (Sources.Whole.unitsOf(One.Where.File).empty())
        continue;
      for (const Cursor Paste :
           Sources.Whole.pastings(One.Name, One.Where.File))
        requireExpansions(One.Id, Paste, "a macro may paste its name");
      for (const Cursor Name : Sources.hiddenSpellings(One.Name))
        if (!Name.isMember() && Sources.isAnalysed(Name) &&
            Sources.isNear(Name, One.Where.File))
          readSpelling(One, Name);
      sortAndUnique(One.Spellings);
    }
    for (const auto &[Node, Assembly] : InPtx)
      addReads(Node, Assembly, allUses(Assembly),
               "inline PTX names it in code that was not compiled");
    for (const NodeEdit &One : Parts.Edits)
      if (const Cursor At = Sources.tokenAt(One.Where);
          One.Condition == When::Parameter && At->InDirective)
        requireExpansions(One.Node, At,
                          "code that was not compiled uses the macro that "
                          "declares or names it");
    if (!Parts.Textures.empty())
      checkLists();
  }

private:
  std::vector<Cursor> allUses(Cursor At) {
    return At->InDirective ? Sources.usesReaching(At) : std::vector{At};
  }

  void requireParse(const NodeId &Node, Limit Kind, Cursor Inner,
                    ArrayRef<Cursor> Uses, StringRef Why) {
    if (!Uses.empty())
      Parts.Restrictions.push_back({Node,
                                    Kind,
                                    {Place::of(Uses.front()), Why.str()},
                                    placesOf(Inner, Uses)});
  }

  void requireExpansions(const NodeId &Node, Cursor Inner, StringRef Why) {
    requireParse(Node, Limit::SlotOnly, Inner, Sources.unexpandedUses(Inner),
                 Why);
  }

  void addReads(const NodeId &Node, Cursor Inner, std::vector<Cursor> Uses,
                StringRef Why) {
    llvm::erase_if(Uses, [&](Cursor Use) {
      const auto Readers = Graph.functionsAround(Place::of(Use));
      for (GraphFunction *Reader : Readers) {
        Reader->Merged.Reads.push_back(Node);
        Parts.Links.push_back({Node, Reader->Merged.Id});
      }
      return !Readers.empty();
    });
    requireParse(Node, Limit::SlotOnly, Inner, Uses, Why);
  }

  void readSpelling(Texture &One, Cursor Name) {
    const StringRef Why = "code that was not compiled names it";
    const bool IsKnown = Parsed.count(Place::of(Name));
    if (Sources.wasSeen(Name) && !IsKnown) {
      Parts.Restrictions.push_back(
          {One.Id,
           Limit::SlotOnly,
           {Place::of(Name), "its name has another meaning in a macro"}});
    } else if (Sources.wasSeen(Name)) {
      if (!isHostUse(Name))
        addReads(One.Id, Name, Sources.unexpandedUses(Name), Why);
    } else if (IsKnown || isHostUse(Name)) {
      // A declaration that was not compiled has a reason of its own.
      return;
    } else if (!looksLikeRead(Name, One)) {
      requireParse(One.Id, Limit::SlotOnly, Name, allUses(Name), Why);
    } else {
      addReads(One.Id, Name, allUses(Name), Why);
      if (!One.IsSurface)
        requireParse(One.Id, Limit::TypedOnly, Name, allUses(Name), Why);
      One.Spellings.push_back(Place::of(Name));
    }
  }

  void requireParse(GraphFunction &Node, Cursor Inner, ArrayRef<Cursor> Uses) {
    if (Uses.empty())
      return;
    if (!Node.Unseen)
      Node.Unseen = {{},
                     Limit::SlotOnly,
                     {Place::of(Uses.front()),
                      "a macro declares or calls '" + Node.Merged.Name +
                          "', which reads it, and may also mean something "
                          "else"}};
    llvm::append_range(Node.Unseen->Unread, placesOf(Inner, Uses));
  }

  /// Each use of a macro that holds a list gets the new items.
  void checkLists() {
    std::set<std::pair<Place, Place>> Known;
    for (const GraphFunction &Node : Graph.all()) {
      for (const List &One : Node.Merged.ParameterLists)
        Known.emplace(One.Mark, One.Site);
      for (const UnitCall &One : Node.Calls)
        Known.emplace(One.Described->Arguments.Mark,
                      One.Described->Arguments.Site);
    }
    const auto UnknownUses = [&](const List &One) {
      std::vector<Cursor> Uses;
      if (!(One.Mark == One.Site))
        Uses = Sources.usesReaching(Sources.tokenAt(One.Mark));
      llvm::erase_if(Uses, [&](Cursor Use) {
        return Known.count({One.Mark, Place::of(Use)});
      });
      return Uses;
    };

    for (GraphFunction &Node : Graph.all()) {
      for (const List &One : Node.Merged.ParameterLists)
        requireParse(Node, Sources.tokenAt(One.Mark), UnknownUses(One));
      std::set<std::pair<Place, Place>> Done;
      for (const UnitCall &One : Node.Calls)
        if (const Call &Made = *One.Described;
            Done.emplace(Made.Name, Made.Arguments.Mark).second)
          checkCall(Node, Made, UnknownUses(Made.Arguments));
    }
  }

  void checkCall(GraphFunction &Node, const Call &Made,
                 std::vector<Cursor> Uses) {
    const Cursor Name = Sources.tokenAt(Made.Name),
                 Mark = Sources.tokenAt(Made.Arguments.Mark);
    if (Name->InDirective && !Name.sharesLineWith(Mark))
      requireParse(Node, Name, Sources.unexpandedUses(Name));
    // With the callee in its body, the macro needs only the caller's textures.
    if (Name->InDirective && Name.sharesLineWith(Mark) && !Made.Caller.empty())
      llvm::erase_if(Uses, [&](Cursor Use) {
        const auto Callers = Graph.functionsAround(Place::of(Use));
        for (const GraphFunction *Caller : Callers)
          Node.UnparsedCallers.insert(Caller->Merged.Id);
        return !Callers.empty() && Node.Rivals.empty();
      });
    requireParse(Node, Mark, Uses);
  }

  ProjectFacts &Sources;
  CallGraph &Graph;
  Rewrite &Parts;
  /// Where a parse found a texture's name, or the tokens its declaration.
  std::set<Place> Parsed;
};

} // namespace

void addUnparsedUses(ProjectFacts &Sources, CallGraph &Graph, Rewrite &Parts,
                     ArrayRef<std::pair<NodeId, Cursor>> InPtx) {
  UnparsedUseFinder(Sources, Graph, Parts).run(InPtx);
}

} // namespace clang::tidy::cuda::texture
