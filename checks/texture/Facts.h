// What Collect learns from one translation unit, as plain data. `members` lists
// each record's fields, so that the tool can pass it between processes.

#ifndef CUDA_TIDY_CHECKS_TEXTURE_FACTS_H
#define CUDA_TIDY_CHECKS_TEXTURE_FACTS_H

#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clang::tidy::cuda::texture {

/// A byte in a file, which is named by its real path.
struct Place {
  std::string File;
  unsigned Offset = 0;

  bool isValid() const { return !File.empty(); }
  std::string key() const { return File + ":" + std::to_string(Offset); }
  auto members() { return std::tie(File, Offset); }
  friend bool operator<(const Place &A, const Place &B) {
    return std::tie(A.File, A.Offset) < std::tie(B.File, B.Offset);
  }
  friend bool operator==(const Place &A, const Place &B) {
    return A.Offset == B.Offset && A.File == B.File;
  }
};

/// Names a thing that has a form or a fate: a texture, a spelling of its type,
/// a call or a function. It is the same in every unit that sees the thing.
using NodeId = std::string;

/// A clause that says why, such as "it is fetched in a macro", and where.
struct Reason {
  Place Where;
  std::string Text;
  auto members() { return std::tie(Where, Text); }
};

enum class Limit {
  SlotOnly,
  /// Neither form can express it.
  NoRewrite,
};

struct Restriction {
  NodeId Node;
  Limit Kind = Limit::SlotOnly;
  Reason Why;
  auto members() { return std::tie(Node, Kind, Why); }
};

/// Two nodes that are rewritten together or not at all.
struct Link {
  NodeId First, Second;
  bool SameForm = false;
  auto members() { return std::tie(First, Second, SameForm); }
};

enum class When {
  Always,
  Parameter,
  Slot,
  /// A slot, without and with a `CUFETCH_SLOT_DEFAULTS` that announces its
  /// type.
  QuietSlot,
  AnnouncedSlot,
};

/// Insertions at one place appear in this order.
enum class Rank { Closing, Include, Storage, Opening, Text };

/// The plan changes it to `__device__` where constant memory is full.
inline constexpr const char *SlotStorage = "__constant__ ";

struct Edit {
  NodeId Node;
  When Condition = When::Always;
  Place Where;
  unsigned Length = 0;
  std::string Text;
  Rank Order = Rank::Text;
  auto members() {
    return std::tie(Node, Condition, Where, Length, Text, Order);
  }
};

/// The order of edits in the text. Equal edits are unordered.
inline bool precedes(const Edit &A, const Edit &B) {
  return std::tie(A.Where, A.Length, A.Order, A.Text) <
         std::tie(B.Where, B.Length, B.Order, B.Text);
}

struct Texture {
  NodeId Id;
  std::string Name;
  /// With a trailing `::`; empty in the global namespace.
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
  /// The `#if` conditions under which it is declared.
  std::vector<std::string> Conditions;
  /// Typedefs on which a fetch's spelled-out result type depends.
  std::vector<std::string> ResultTypedefs;
  /// Where the AST has its name.
  std::vector<Place> Spellings;
  auto members() {
    return std::tie(Id, Name, Scope, Where, IsSurface, IsMember,
                    HasExternalLinkage, IsDeclaredExtern, HasNamesake, IsUsed,
                    IsUsedOnHost, IsUsedInMergedCode, Conditions,
                    ResultTypedefs, Spellings);
  }
};

/// A typedef or a macro that stands for a texture type.
struct Alias {
  NodeId Node;
  std::string Name;
  auto members() { return std::tie(Node, Name); }
};

/// Another function that a call might select instead.
struct Rival {
  NodeId Id;
  unsigned MinArity = 0, MaxArity = 0;
  /// In the same overload set, or in another specialization of the class.
  bool IsClose = false;
  auto members() { return std::tie(Id, MinArity, MaxArity, IsClose); }
};

/// A kernel or a device function, with its redeclarations and specializations.
struct Function {
  NodeId Id;
  std::string Name, QualifiedName;
  Place Where;
  bool IsKernel = false, IsTemplate = false;
  bool HasExternalLinkage = false, IsExternC = false;
  unsigned MinArity = 0, MaxArity = 0, ParameterBytes = 0;
  /// The `(` of each declaration.
  std::vector<Place> ParameterLists;
  /// The first and last token of each definition.
  std::vector<std::pair<Place, Place>> Definitions;
  std::vector<NodeId> Reads;
  std::vector<Rival> Rivals;
  /// Why its signature must stay.
  std::optional<Reason> Obstacle;
  auto members() {
    return std::tie(Id, Name, QualifiedName, Where, IsKernel, IsTemplate,
                    HasExternalLinkage, IsExternC, MinArity, MaxArity,
                    ParameterBytes, ParameterLists, Definitions, Reads, Rivals,
                    Obstacle);
  }
};

/// A call or launch of a `Function`.
struct Call {
  /// The caller is empty for a launch from the host.
  NodeId Caller, Callee;
  /// The `(` of its arguments.
  Place Arguments;
  /// For a launch: its namespace, as `Texture::Scope`.
  std::string Scope;
  /// For a launch: how many of the unit's textures are declared by then.
  unsigned VisibleTextures = 0;
  bool IsInMergedCode = false;
  /// For a launch: the `#if` conditions around it, and around its kernel.
  std::vector<std::string> Conditions;
  auto members() {
    return std::tie(Caller, Callee, Arguments, Scope, VisibleTextures,
                    IsInMergedCode, Conditions);
  }
};

/// A word and its place: a string's contents, or a function's name.
struct Mention {
  std::string Text;
  Place Where;
  auto members() { return std::tie(Text, Where); }
};

/// A function with external linkage that takes or returns a texture.
struct TextureTaker {
  std::string Name, DeclaringFile;
  bool IsDefinition = false;
  auto members() { return std::tie(Name, DeclaringFile, IsDefinition); }
};

/// A place that needs the runtime though no edit there says so.
struct LegacyCall {
  NodeId Node;
  Place Where;
  auto members() { return std::tie(Node, Where); }
};

struct SourceFile {
  std::string Path;
  /// The offsets of the names that the AST accounts for, in order.
  std::vector<unsigned> Seen;
  /// The runtime's header must be included before this offset.
  unsigned IncludeLimit = ~0U;
  /// Set if it must be included before this `#include` in another file.
  Place IncludeFrom;
  auto members() { return std::tie(Path, Seen, IncludeLimit, IncludeFrom); }
};

/// What a rewrite consists of, whichever form it takes.
struct Rewrite {
  std::vector<Texture> Textures;
  std::vector<Alias> Aliases;
  std::vector<Link> Links;
  std::vector<Restriction> Restrictions;
  std::vector<Edit> Edits;
  std::vector<LegacyCall> LegacyCalls;
  /// Code here reaches a texture's base class with no call that could tell the
  /// runtime a slot's type, so the declarations in its group must.
  std::vector<NodeId> Untyped;
  auto members() {
    return std::tie(Textures, Aliases, Links, Restrictions, Edits, LegacyCalls,
                    Untyped);
  }
};

struct UnitFacts {
  std::string MainFile;
  bool IsRelocatable = false;
  /// The program declares a `texture` or `surface` template of its own.
  bool HasOwnTemplates = false;
  unsigned ConstantBytes = 0;
  /// Every file but system headers.
  std::vector<SourceFile> Files;
  /// Its textures are in the order of their declarations.
  Rewrite Parts;
  std::vector<Function> Functions;
  std::vector<Call> Calls;

  std::vector<TextureTaker> TextureTakers;
  std::vector<Mention> DriverCalls;
  /// Strings that a macro made from a name.
  std::vector<Mention> StringifiedNames;
  auto members() {
    return std::tie(MainFile, IsRelocatable, HasOwnTemplates, ConstantBytes,
                    Files, Parts, Functions, Calls, TextureTakers, DriverCalls,
                    StringifiedNames);
  }
};

/// Stands for all that a unit does to textures through pointers, references
/// and parameters, where the code does not say which texture it is.
inline NodeId indirectNode(const std::string &MainFile) {
  return "indirect@" + MainFile;
}

} // namespace clang::tidy::cuda::texture

#endif
