// The one table of what CUDA removed, from a comparison of the headers of 11.8,
// 12 and 13. The prelude declares each row again, and `cuda-removed-api`
// reports it. Texture references have a table of their own.

#pragma once

#include "checks/base/cuda/Guards.h"

namespace clang::tidy::cuda {

enum class ApiKind {
  /// A function, type or macro.
  Name,
  /// An enumerator, replaced by its value.
  Constant,
  /// A field of `cudaDeviceProp`, replaced by a device attribute.
  DeviceProperty,
  /// A shuffle or a vote that takes no mask.
  WarpFunction,
  /// The same in inline PTX.
  WarpInstruction,
  /// A function that is still there, with other parameters.
  Signature,
  /// A base class that only held typedefs.
  FunctorBase,
  /// A template whose second argument, an identifier for a texture, must go.
  TextureIterator,
  /// A function that took a symbol's name as a string.
  SymbolByString,
  /// A typedef or a function in some of a library's classes.
  Member,
  /// A function that device code can no longer call.
  HostOnly,
  Header,
};

/// How a use still parses under a toolkit that lacks the name.
struct Declaration {
  /// The prelude's `rows/PART.inc` that holds `Text`; or one of the next five.
  StringRef Part;
  /// `$` stands for the name.
  std::string Text;
};
/// Every toolkit or clang still declares it.
inline constexpr llvm::StringLiteral
    StillDeclared = "toolkit",
    /// RemovedMembers.cpp adds it to `cudaDeviceProp`.
    AsField = "field",
    /// RemovedMembers.cpp adds it to the classes that `Text` lists.
    AsMember = "member",
    /// OnDemand.cpp has `Text` read in a unit that spells the name.
    OnDemand = "demand",
    /// `Text` is the whole of a header that stands in for it.
    AsHeader = "header";

struct RemovedApi {
  RemovedApi(ApiKind Kind, unsigned RemovedIn, StringRef Name,
             Declaration Parsed)
      : Kind(Kind), RemovedIn(RemovedIn), Name(Name),
        Parsed(std::move(Parsed)) {}

  ApiKind Kind;
  /// The first major version of CUDA without it.
  unsigned RemovedIn;
  StringRef Name;
  Declaration Parsed;
  /// What the fix writes. It builds on 11.8 too. Empty if there is no fix.
  StringRef Replacement;
  /// What to do, where that is not just to use `Replacement`.
  StringRef Advice;
  /// What a person must confirm. Such a fix hangs on a note.
  StringRef Judgement;
  /// Its namespace.
  StringRef Scope;
  /// The header that `Replacement` needs.
  StringRef Header;
  /// Stands for `Replacement` where the result is unsigned.
  StringRef UnsignedReplacement;
  /// It stands in the runtime's `cufetch::cccl` too, for the uses that
  /// `Replacement` does not fit.
  bool HasStandIn = false;
  /// `Signature`: how many parameters the old form has. `SymbolByString`: the
  /// symbol's position, from 1. `Name`: the arguments that `Replacement` takes.
  unsigned Arguments = 0;
  /// Programs use this name for things of their own.
  bool IsCommonWord = false;
  /// C++ still has it, where the macro `KeptUnder` is defined.
  bool IsOnlyGoneInC = false;
  StringRef KeptUnder = "__cplusplus";
  /// Without its namespace, the name finds something else in a new toolkit.
  bool NeedsScope = false;
  bool IsMacro = false;
  /// `Signature`: no current form takes as many arguments.
  bool IsToldByCount = false;
  /// `Signature`: the current form takes a call that leaves out the last
  /// argument, or gives null for it.
  bool NeedsLastArgument = false;
  /// `Signature`: in C++ the current form takes the same call, if the count
  /// before the last argument is 0, and reads that as a pointer.
  bool HasAmbiguousZero = false;
  /// `Signature`: CUDA 11 had another form, so its prelude declares this too.
  bool IsFromTwelve = false;
  /// Programs also look it up in the library by name, so only a call is fixed.
  bool IsFixedOnlyInCalls = false;

  /// As a message shows it.
  std::string fullName() const {
    return Scope.empty() || Kind == ApiKind::Member
               ? Name.rtrim('.').str()
               : (Scope + "::" + Name).str();
  }

  Removal removal() const {
    return {RemovedIn,
            Kind == ApiKind::WarpFunction || Kind == ApiKind::WarpInstruction};
  }
};

ArrayRef<RemovedApi> removedApis();

/// A name has several rows if it had several forms, or is in two namespaces.
ArrayRef<const RemovedApi *> removedApisNamed(StringRef Name);

/// The first of them in this namespace; null if there is none.
const RemovedApi *findRemovedApi(StringRef Name, StringRef Scope = {});

} // namespace clang::tidy::cuda
