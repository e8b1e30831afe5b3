// What `collect/` learns from one translation unit, as plain data.

#pragma once

#include "checks/base/edit/Finding.h"

namespace clang::tidy::cuda::texture {

/// Names a thing that has a form or a fate: a texture, a spelling of its type,
/// a call or a function. It is the same in every unit that sees the thing.
using NodeId = std::string;

enum class Limit {
  /// As a parameter it must have its texture's type, since some fetch cannot be
  /// given its result's.
  TypedOnly,
  SlotOnly,
  /// Neither form can express it.
  NoRewrite,
  /// A function has callers that keep their references. It is `NoRewrite`,
  /// unless an old copy can stand beside the new one.
  OldCallers,
};

struct Restriction {
  NodeId Node;
  Limit Kind = Limit::SlotOnly;
  /// A clause, such as "a macro fetches it".
  Note Why;
  /// It may be lifted once a parse has compiled these.
  std::vector<Place> Unread = {};
  CUDA_TIDY_FIELDS(Node, Kind, Why, Unread)
};

/// Two nodes that are rewritten together or not at all.
struct Link {
  NodeId First, Second;
  bool SameForm = false;
  CUDA_TIDY_FIELDS(First, Second, SameForm)
};

enum class When {
  Always,
  Parameter,
  /// A parameter that is a `cudaTextureObject_t`, and one with a type.
  BareParameter,
  TypedParameter,
  Slot,
  /// A slot, without and with a `CUFETCH_SLOT_DEFAULTS` that announces its
  /// type.
  QuietSlot,
  AnnouncedSlot,
};

/// Insertions at one place appear in this order.
enum class Rank { Closing, Storage, Opening, Text };

enum class Purpose {
  Plain,
  /// The file must include the runtime.
  NamesRuntime,
  /// It declares one of the runtime's classes ahead.
  DeclaresAhead,
  /// `__constant__`, which becomes `__device__` where constant memory is full.
  SlotStorage,
  /// It repeats a function's old text.
  OldCopy,
};

/// An edit that is made if its node is rewritten, in the right form.
struct NodeEdit : Edit {
  NodeId Node;
  When Condition = When::Always;
  Rank Order = Rank::Text;
  Purpose Role = Purpose::Plain;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): more fields
  CUDA_TIDY_FIELDS(Where, Length, Text, Node, Condition, Order, Role)
};

/// The order of edits in the text. Equal edits are unordered.
inline bool precedes(const NodeEdit &A, const NodeEdit &B) {
  return std::tie(A.Where, A.Length, A.Order, A.Text) <
         std::tie(B.Where, B.Length, B.Order, B.Text);
}

struct Texture {
  NodeId Id;
  std::string Name;
  /// With a trailing `::`; empty in the global namespace. That of a member
  /// which can be a parameter ends with its class.
  std::string Scope;
  Place Where;
  bool IsSurface = false;
  bool IsMember = false;
  bool HasExternalLinkage = false;
  bool IsDeclaredExtern = false;
  /// Something else in the unit has its name.
  bool HasNamesake = false;
  bool IsUsed = false, IsUsedOnHost = false;
  /// Host code that the linker merges across units names it.
  bool IsUsedInMergedCode = false;
  /// A source's own code names one of its fields.
  bool IsTunedInSource = false;
  /// If a macro pastes its name: how, and where in the macro.
  std::string Pasting;
  Place PastedAt;
  /// Typedefs on which a fetch's spelled-out result type depends.
  std::vector<Place> ResultTypedefs;
  /// Where the AST has its name.
  std::vector<Place> Spellings;
  CUDA_TIDY_FIELDS(Id, Name, Scope, Where, IsSurface, IsMember,
                   HasExternalLinkage, IsDeclaredExtern, HasNamesake, IsUsed,
                   IsUsedOnHost, IsUsedInMergedCode, IsTunedInSource, Pasting,
                   PastedAt, ResultTypedefs, Spellings)
};

/// How code in the namespace `Scope` names it. A namespace around that may have
/// a namesake of the texture's.
inline std::string nameIn(StringRef Scope, const Texture &One) {
  return One.HasNamesake || !Scope.starts_with(One.Scope)
             ? "::" + One.Scope + One.Name
             : One.Name;
}

/// A name that stands for a texture, or for a texture's type.
struct Alias {
  NodeId Node;
  std::string Name, File;

  CUDA_TIDY_FIELDS(Node, Name, File)
};

/// One of several functions with one name.
struct Namesake {
  NodeId Id;
  unsigned MinArity = 0, MaxArity = 0;
  bool IsKernel = false, IsProjectDeviceCode = false;
  /// For a member: its class's name, and whether that also takes this name from
  /// a base.
  std::optional<std::string> Class;
  bool IsAlsoInherited = false;
  CUDA_TIDY_FIELDS(Id, MinArity, MaxArity, IsKernel, IsProjectDeviceCode, Class,
                   IsAlsoInherited)

  /// One name may find both: in the same overload set, or in another
  /// specialization of the class.
  bool isCloseTo(const Namesake &Other) const {
    return Class == Other.Class ||
           (Class && Other.Class && (IsAlsoInherited || Other.IsAlsoInherited));
  }
  /// Whether a call of `Other` might select this instead.
  bool isRivalOf(const Namesake &Other) const {
    return IsKernel == Other.IsKernel &&
           (IsProjectDeviceCode || isCloseTo(Other));
  }
};

/// Where parameters, arguments or members can be added.
struct List {
  /// The `(` or `,` before the first item, or a class's `}`.
  Place Mark;
  /// The same, or else the use of the macro whose body has that.
  Place Site;
  /// In a macro's body or among its arguments, where no `#if` can stand.
  bool IsInMacro = false;

  CUDA_TIDY_FIELDS(Mark, Site, IsInMacro)
  friend bool operator<(const List &A, const List &B) {
    return std::tie(A.Mark, A.Site) < std::tie(B.Mark, B.Site);
  }
};

/// A kernel or a device function, with its redeclarations and specializations.
struct Function {
  NodeId Id;
  std::string Name, QualifiedName;
  /// As `Texture::Scope`.
  std::string Scope;
  /// For a kernel: its canonical type.
  std::string Signature;
  Place Where;
  bool IsKernel = false, IsTemplate = false, IsInline = false;
  bool HasExternalLinkage = false, IsExternC = false, RunsOnHost = false;
  unsigned MinArity = 0, MaxArity = 0, ParameterCount = 0, ParameterBytes = 0;
  /// One for each declaration.
  std::vector<List> ParameterLists;
  /// The first and last token of each definition.
  std::vector<std::pair<Place, Place>> Definitions;
  std::vector<NodeId> Reads;
  /// If it has namesakes: itself as one, and their index in
  /// `UnitFacts::Namesakes`.
  std::optional<std::pair<Namesake, size_t>> Among;
  /// Why its signature must stay.
  std::optional<Note> Obstacle;
  CUDA_TIDY_FIELDS(Id, Name, QualifiedName, Scope, Signature, Where, IsKernel,
                   IsTemplate, IsInline, HasExternalLinkage, IsExternC,
                   RunsOnHost, MinArity, MaxArity, ParameterCount,
                   ParameterBytes, ParameterLists, Definitions, Reads, Among,
                   Obstacle)
};

/// A call or launch of a `Function`.
struct Call {
  /// The caller is empty for a launch from the host.
  NodeId Caller, Callee;
  /// Invalid if the callee's name is pasted.
  Place Name;
  List Arguments;
  /// No configuration can make it select another overload.
  bool IsSettled = false;
  /// For a launch: its namespace, as `Texture::Scope`.
  std::string Scope;
  /// For a launch: the unit's textures that are not declared by then.
  std::vector<NodeId> LaterTextures;
  /// For a launch: its arguments call functions of these names, whose bodies
  /// other units may have.
  std::vector<std::string> ForeignCallees;
  bool IsInMergedCode = false;
  CUDA_TIDY_FIELDS(Caller, Callee, Name, Arguments, IsSettled, Scope,
                   LaterTextures, ForeignCallees, IsInMergedCode)
};

/// A class whose methods read textures. If the host builds it just before the
/// launch, it can carry them as members, and no signature need change.
struct Functor {
  NodeId Id;
  std::string Name, Scope;
  Place Where;
  List Members;
  std::vector<NodeId> Methods;
  /// The `__device__` of each constructor, which members rule out.
  std::vector<Place> DeviceMarks;
  /// The unit builds one; and nothing there rules members out.
  bool IsBuilt = false, CanCarry = false;
  bool HasExternalLinkage = false;
  /// As those of a `Call`, for the code in which one lives.
  std::vector<std::string> ForeignCallees;
  CUDA_TIDY_FIELDS(Id, Name, Scope, Where, Members, Methods, DeviceMarks,
                   IsBuilt, CanCarry, HasExternalLinkage, ForeignCallees)
};

struct Bind {
  NodeId Texture;
  /// The name of the function that it is in; empty in a loop.
  std::string Function;
  Place Where;
  CUDA_TIDY_FIELDS(Texture, Function, Where)
};

/// A `#define` was expanded for a macro's use that stands outside all macros.
struct Expansion {
  Place Definition, Use;
  CUDA_TIDY_FIELDS(Definition, Use)
};

/// Host code of which the linker keeps one copy for all units.
struct MergedFunction {
  std::string Id, Name;
  Place Where;
  /// What it names and launches.
  std::vector<NodeId> Textures, Kernels;

  CUDA_TIDY_FIELDS(Id, Name, Where, Textures, Kernels)
};

/// A word and its place: a string's contents, or a function's name.
struct Mention {
  std::string Text;
  Place Where;
  CUDA_TIDY_FIELDS(Text, Where)
};

/// A function, class, variable or typedef at namespace scope. Its node stands
/// for all that it does to textures without naming them, in one unit.
struct Handler {
  NodeId Node;
  std::string Name, MainFile;
  Place Where;
  bool IsDefinedFunction = false;
  /// A function template whose signature names none of the removed classes.
  bool IsGeneric = false;
  /// The first and last token of each declaration, for a function whose old
  /// text could stand beside the new as an overload.
  std::vector<std::pair<Place, Place>> Declarations = {};

  CUDA_TIDY_FIELDS(Node, Name, MainFile, Where, IsDefinedFunction, IsGeneric,
                   Declarations)
};

/// A texture, or a handler, passes a reference to a handler in a call.
struct Handover {
  NodeId From, To;

  CUDA_TIDY_FIELDS(From, To)
};

/// A function that takes or returns a texture, and that other files can use.
struct TextureTaker {
  NodeId Handler;
  std::string Name, DeclaringFile;
  bool IsDefinition = false;
  /// They can do so without its header.
  bool IsLinked = false;

  CUDA_TIDY_FIELDS(Handler, Name, DeclaringFile, IsDefinition, IsLinked)
};

/// A function, of any kind, that the linker sees and whose first parameter has
/// the type of a texture object. A changed signature might become its own.
struct ObjectTaker {
  std::string QualifiedName;
  unsigned ParameterCount = 0;
  Place Where;

  CUDA_TIDY_FIELDS(QualifiedName, ParameterCount, Where)
};

/// A place that needs the runtime though no edit there says so.
struct LegacyCall {
  NodeId Node;
  Place Where;
  CUDA_TIDY_FIELDS(Node, Where)
};

/// The names in one file that the AST accounts for.
struct SeenNames {
  std::string Path;
  std::vector<unsigned> Offsets;
  /// The project's functions, in a unit that is not CUDA. It cannot tell which
  /// of them are kernels or run on the device too.
  std::vector<unsigned> HostFunctions;

  CUDA_TIDY_FIELDS(Path, Offsets, HostFunctions)
};

/// What a rewrite consists of, whichever form it takes.
struct Rewrite {
  std::vector<Texture> Textures;
  /// Typedefs and macros; pointers and references.
  std::vector<Alias> Aliases, Handles;
  std::vector<Link> Links;
  std::vector<Restriction> Restrictions;
  std::vector<NodeEdit> Edits;
  std::vector<LegacyCall> LegacyCalls;
  /// Code here reaches a texture's base class with no call that could tell the
  /// runtime a slot's type, so the declarations in its group must.
  std::vector<NodeId> Untyped;
  /// Fields that are reached through a pointer, for which the class must be
  /// complete.
  std::vector<LegacyCall> FieldUses;
  std::vector<Handler> Handlers;
  std::vector<Handover> Handovers;
  /// Functions that have an overload for references, and one for objects.
  std::vector<std::string> Overloaded;
  /// System headers that name a removed class, each at the project's
  /// `#include`.
  std::vector<Mention> LibraryUses;

  CUDA_TIDY_FIELDS(Textures, Aliases, Handles, Links, Restrictions, Edits,
                   LegacyCalls, Untyped, FieldUses, Handlers, Handovers,
                   Overloaded, LibraryUses)
};

struct UnitFacts {
  std::string MainFile;
  bool IsCuda = false, IsRelocatable = false, HasMain = false;
  /// Host code launches one of the project's kernels, or takes its address.
  bool NamesKernelOnHost = false;
  bool HasNamedForm = false;
  /// The program declares a `texture` or `surface` template of its own.
  bool HasOwnTemplates = false;
  unsigned ConstantBytes = 0;
  /// One for each of the project's files.
  std::vector<SeenNames> Files;
  /// Its textures are in the order of their declarations.
  Rewrite Parts;
  std::vector<Function> Functions;
  /// One list for each name, as a list for each function would grow with the
  /// square.
  std::vector<std::vector<Namesake>> Namesakes;
  std::vector<Call> Calls;
  std::vector<Functor> Functors;
  /// Of the macros that paste, or that hold text which may have to change.
  std::vector<Expansion> Expansions;
  /// Where a device function spells a texture's type to take or keep one.
  std::vector<LegacyCall> DeviceTypes;
  bool PassesTexturesOnDevice = false;
  std::vector<Bind> Binds;
  /// Callers and callees by name, as `Bind::Function`.
  std::vector<std::pair<std::string, std::string>> HostCalls;
  bool LaunchesOnStream = false;
  std::vector<MergedFunction> MergedFunctions;

  std::vector<TextureTaker> TextureTakers;
  std::vector<ObjectTaker> ObjectTakers;
  std::vector<Mention> DriverCalls;
  /// Strings that a macro made from a name.
  std::vector<Mention> StringifiedNames;

  bool isEmpty() const {
    return Parts.Textures.empty() && Parts.Edits.empty() &&
           Parts.LegacyCalls.empty() && DriverCalls.empty();
  }
  CUDA_TIDY_FIELDS(MainFile, IsCuda, IsRelocatable, HasMain, NamesKernelOnHost,
                   HasNamedForm, MergedFunctions, HasOwnTemplates,
                   ConstantBytes, Files, Parts, Functions, Namesakes, Calls,
                   Functors, Expansions, DeviceTypes, PassesTexturesOnDevice,
                   Binds, HostCalls, LaunchesOnStream, TextureTakers,
                   ObjectTakers, DriverCalls, StringifiedNames)
};

/// Stands for all that a unit does to textures through pointers, references
/// and parameters, where it cannot be told which `Handler` does it.
inline NodeId indirectNode(const std::string &MainFile) {
  return "indirect@" + MainFile;
}

/// Has the form of the textures that a unit's device code passes on, and of the
/// types that take them.
inline NodeId passedNode(const std::string &MainFile) {
  return "passed@" + MainFile;
}

} // namespace clang::tidy::cuda::texture
