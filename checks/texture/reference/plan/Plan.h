// Picks a form for each texture of a project, or finds why it must stay as it
// is.

#pragma once

#include "checks/texture/reference/plan/CallGraph.h"
#include "checks/texture/reference/plan/Verdicts.h"

namespace clang::tidy::cuda::texture {

// Each takes `texture` or `surface`, the name, and what forced the outcome.
inline constexpr Violation ParameterForm{
    "parameter-form", "{0} reference '{1}' needs an API that CUDA 12 removed; "
                      "it becomes an object in parameter form"},
    SlotForm{"slot-form", "{0} reference '{1}' needs an API that CUDA 12 "
                          "removed; it becomes an object in slot form, {2}"},
    NamedForm{"named-form",
              "{0} reference '{1}' needs an API that CUDA 12 removed; it can "
              "stay in named form, for a host that looks it up"},
    NoForm{"no-form", "{0} reference '{1}' needs an API that CUDA 12 removed; "
                      "it cannot be rewritten, {2}"},
    Helper{"helper", "this code needs the texture reference API, which CUDA 12 "
                     "removed; cufetch has the same operations"},
    BlockedHelper{"blocked-helper",
                  "this code needs the texture reference API, which CUDA 12 "
                  "removed; it cannot be rewritten, {2}"},
    LibraryHeader{"library-header",
                  "{0} needs the texture reference API, which CUDA 12 removed, "
                  "and may not be edited; include a version that does without "
                  "it, or fix that header too"},
    DriverCall{
        "driver-call",
        "'{0}' needs a reference, which nvcc 12 and later cannot declare; "
        "create an object with '{1}' and pass it to the kernel as a parameter"};

std::vector<Finding> makePlan(ProjectFacts &Sources, StringRef CheckName);

// Its steps, in order. Each has a file of its name. Those of Modules.h follow
// `addInlinePtx`.

/// Adds the declarations and calls that stand in inactive branches and unused
/// macros, from their tokens alone. Their textures become slots.
void addHiddenCode(ProjectFacts &Sources, Rewrite &Parts);

/// Adds the edits of each `asm` whose text names a texture, and returns where
/// each is named.
std::vector<std::pair<NodeId, Cursor>> addInlinePtx(ProjectFacts &Sources,
                                                    Rewrite &Parts);

/// Adds the reads and calls that some configuration may have and no parse has
/// shown, by the functions in which their tokens stand.
void addUnparsedUses(ProjectFacts &Sources, CallGraph &Graph, Rewrite &Parts,
                     ArrayRef<std::pair<NodeId, Cursor>> InPtx);

/// Adds the links and restrictions that no single unit shows: linkage, uses in
/// code that was not compiled, lookups by name, and files that did not parse.
void addHazards(ProjectFacts &Sources, Rewrite &Parts);
/// Whether a file that was not parsed may mean this texture, or define it.
bool isSharedWithUnreadFile(ProjectFacts &Sources, const Texture &One);
/// A string that may be passed to the driver's lookup of a kernel.
std::optional<Place> findKernelLookup(ProjectFacts &Sources,
                                      const Function &Kernel);

/// Turns handovers into links, blocks what leads to code that may not be
/// edited, and keeps an old copy of each helper that such code calls.
void linkHandlers(ProjectFacts &Sources, Rewrite &Parts);

/// Blocks the textures for which the linker picks one file's copy. `Needs` is
/// for all textures.
void checkOneDefinition(ProjectFacts &Sources, const CallGraph &Graph,
                        ArrayRef<Texture> Textures, const TextureNeeds &Needs,
                        Verdicts &Decided);

/// Restricts each texture for which the parameter form cannot be proved right,
/// and returns the edits that pass the others.
std::vector<NodeEdit> proveParameterForm(ProjectFacts &Sources,
                                         const CallGraph &Graph,
                                         ArrayRef<Texture> Textures,
                                         Verdicts &Decided);

/// For each texture that a loop binds in a program with streams, one such bind.
std::map<NodeId, Place> findOrderingRebinds(ProjectFacts &Sources);

/// Why a function's signature must stay, if a caller may be out of sight. The
/// restriction has no node.
std::optional<Restriction> findUnseenCaller(ProjectFacts &Sources,
                                            const CallGraph &Graph,
                                            const GraphFunction &Node);

/// Puts each function's textures in front of its parameters, and of the
/// arguments of every call and launch. If that fails for a texture, it is
/// restricted and there is no result.
std::optional<std::vector<NodeEdit>> signatureEdits(ProjectFacts &Sources,
                                                    const CallGraph &Graph,
                                                    ArrayRef<Texture> Textures,
                                                    const TextureNeeds &Needs,
                                                    Verdicts &Decided);

} // namespace clang::tidy::cuda::texture
