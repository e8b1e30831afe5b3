// A signature may change only if every caller changes with it.
#include "checks/base/source/Paths.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

bool isExported(const GraphFunction &Node) {
  return Node.Merged.HasExternalLinkage &&
         (Node.Merged.IsKernel || Node.Merged.RunsOnHost || Node.IsRelocatable);
}

/// Directly in a class, where it declares a member.
bool isInClass(Cursor At) {
  const unsigned Depth = At->Depth;
  if (At->BodyDepth == 0 || At->InDirective)
    return false;
  while (At && At->Depth >= Depth)
    --At;
  for (--At;
       !At.is(tok::eof, tok::semi, tok::l_brace, tok::r_brace, tok::r_paren);
       --At)
    if (At.is("struct", "class", "union"))
      return true;
  return false;
}

/// A kernel is no member, though it may be a friend.
bool mayNameKernel(Cursor Name) {
  Cursor First = Name;
  while (!(First - 1).is(tok::eof, tok::semi, tok::l_brace, tok::r_brace) &&
         !First.is("friend"))
    --First;
  return !Name.isMember() && (!(Name + 1).is(tok::l_paren) ||
                              First.is("friend") || !isInClass(Name));
}

/// A file that shares no header with a function must declare it to use it.
bool mayDeclare(const Function &Changed, const Cursor Found) {
  const Cursor Next = Found + 1;
  if (!Changed.IsKernel)
    return Next.is(tok::l_paren, tok::less) &&
           (Changed.RunsOnHost || Found.file().text().contains("__device__"));
  return Next.is(tok::lessless) ||
         (Next.is(tok::l_paren) &&
          (Found - 1).is("void", "__global__", tok::r_paren));
}

std::optional<Note> findOutsideCaller(ProjectFacts &Sources,
                                      const CallGraph &Graph,
                                      const GraphFunction &Node) {
  const Function &Changed = Node.Merged;
  const std::string Name = "'" + Changed.Name + "'";
  const bool IsOffered =
      llvm::any_of(Changed.ParameterLists,
                   [](const List &One) { return !isSource(One.Site.File); });
  const bool IsCalled = !Node.Calls.empty() || !Node.UnparsedCallers.empty() ||
                        llvm::any_of(Node.Peers, [&](const NodeId &Other) {
                          return !Graph[Other].Calls.empty();
                        });
  if (!IsCalled && IsOffered &&
      (!Changed.IsKernel || Changed.HasExternalLinkage))
    return Note{Changed.Where, "a header offers " + Name +
                                   " to callers that are not in sight"};
  if (!isExported(Node))
    return std::nullopt;
  if (const Place *Use = Graph.findUnfollowedUse(Changed))
    return Note{*Use, "another file uses " + Name + ", which reads it"};
  // Its callers elsewhere need a definition, which they would have shown.
  if (!Changed.IsKernel && !Node.IsRelocatable &&
      (Changed.IsTemplate || Sources.SeesAllCallers))
    return std::nullopt;
  if (const std::optional<Place> Lookup = findKernelLookup(Sources, Changed))
    return Note{*Lookup, Name + ", which reads it, is looked up by name"};
  if (!Sources.SeesAllCallers ||
      (!IsCalled &&
       (Changed.IsExternC || !Sources.Whole.strings(Changed.Name).empty())))
    return Note{
        Changed.Where,
        Name + ", which reads it, may be used by a file that is not in sight"};
  // The linker would not notice a caller with the old parameters.
  if (Changed.IsExternC)
    return Note{Changed.Where, Name + ", which reads it, is 'extern \"C\"'"};
  return std::nullopt;
}

} // namespace

std::optional<Restriction> findUnseenCaller(ProjectFacts &Sources,
                                            const CallGraph &Graph,
                                            const GraphFunction &Node) {
  const Function &Changed = Node.Merged;
  const std::string Name = "'" + Changed.Name + "', which reads it";
  const std::string &Home = Changed.Where.File;
  const auto Lasting = [](Note Why) {
    return Restriction{{}, Limit::SlotOnly, std::move(Why)};
  };
  if (const std::optional<Note> Why = findOutsideCaller(Sources, Graph, Node))
    return Lasting(*Why);
  if (Sources.Whole.unitsOf(Home).empty())
    return Lasting({Changed.Where, Name + ", is outside the project"});

  if (const ProjectUnit *Other =
          Sources.Whole.findUnit(Home, ProjectUnit::Unread);
      Other && Changed.Name == "operator()")
    return Lasting(
        {{Other->MainFile, 0}, "a file that was not parsed may call " + Name});

  std::optional<Restriction> Found = Node.Unseen;
  const auto Require = [&](Cursor At, const std::string &Why) {
    if (!Found)
      Found = Lasting({Place::of(At), Why});
    Found->Unread.push_back(Place::of(At));
  };
  for (const Cursor Paste : Sources.Whole.pastings(Changed.Name, Home))
    for (const Cursor Use : Sources.unexpandedUses(Paste))
      for (const Cursor Part : {Paste, Use})
        Require(Part, "a macro may paste the name of " + Name);
  const std::vector<Cursor> Spellings = Sources.Whole.spellings(Changed.Name);
  // A second definition belongs to another program.
  const auto HasOwn = [&](Cursor At) {
    return llvm::any_of(Spellings, [&](Cursor Other) {
      return Other.startsDefinition() &&
             Sources.isNear(Other, At.file().path()) &&
             !Sources.isNear(Other, Home);
    });
  };
  for (const Cursor At : Spellings) {
    const bool IsOnHost = Sources.isOnlyOnHost(At);
    if ((!IsOnHost && Sources.wasSeen(At)) ||
        (Changed.IsKernel && !mayNameKernel(At)) ||
        (!Sources.isNear(At, Home) &&
         (!isExported(Node) || (!IsOnHost && !mayDeclare(Changed, At)) ||
          HasOwn(At))) ||
        (At.isInMacroBody() && !IsOnHost && Sources.usesReaching(At).empty()))
      continue;
    if (IsOnHost && Node.HasHostCopy && Sources.isNear(At, Home))
      continue;
    if (IsOnHost)
      return Lasting({Place::of(At), "a host-only file names " + Name});
    const std::string Why = "code that was not compiled names " + Name;
    if (!Sources.isAnalysed(At))
      return Lasting({Place::of(At), Why});
    Require(At, Why);
    if (At->InDirective)
      for (const Cursor Use : Sources.usesReaching(At))
        Require(Use, Why);
  }
  return Found;
}

} // namespace clang::tidy::cuda::texture
