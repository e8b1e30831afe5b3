#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/cuda/RemovedApis.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::tidy::cuda {
namespace {

/// Where the architecture stood, from 1; 0 for any other name.
unsigned architecturePosition(StringRef Name) {
  return llvm::StringSwitch<unsigned>(Name)
      .Cases({"BlockRakingLayout", "WarpReduce", "WarpScan"}, 3)
      .Case("WarpExchange", 4)
      .Cases({"BlockAdjacentDifference", "BlockDiscontinuity", "BlockShuffle",
              "WarpLoad", "WarpMergeSort", "WarpStore"},
             5)
      .Cases({"BlockReduce", "BlockScan"}, 6)
      .Cases(
          {"BlockExchange", "BlockLoad", "BlockRadixRankMatch", "BlockStore"},
          7)
      .Case("BlockHistogram", 8)
      .Case("BlockRadixRank", 9)
      .Case("BlockRadixSort", 11)
      .Default(0);
}

bool isIn(Cursor Name, StringRef Scope) {
  return (Name - 1).is(tok::coloncolon)
             ? qualifier(Name) == Scope
             : !Name.isMember() && usesNamespace(Name.file(), Scope);
}

bool endsStatement(Cursor At) {
  return !At || At.is(tok::semi, tok::l_brace, tok::r_brace);
}

/// The prelude's stand-ins for these do not fit every use.
bool hasLooseStandIn(const RemovedApi &Api) {
  return Api.Parsed.Part == OnDemand || Api.Parsed.Part.ends_with("_names");
}

} // namespace

StringRef qualifier(Cursor Name) {
  const Cursor Scope = Name - 2;
  return (Name - 1).is(tok::coloncolon) && Scope.isName() ? Scope->Text : "";
}

bool usesNamespace(const TokenizedFile &File, StringRef Scope) {
  return llvm::any_of(File.spellings(Scope), [](Cursor At) {
    return (At - 1).is("namespace") && (At - 2).is("using");
  });
}

TokenRange architectureArgument(Cursor Name) {
  const TokenRange None(Name, Name);
  const unsigned Position =
      (Name + 1).is(tok::less) ? architecturePosition(Name->Text) : 0;
  if (Position == 0)
    return None;
  const std::vector<Cursor> Starts = (Name + 1).arguments();
  if (Starts.size() != Position + 1 || !isIn(Name, "cub"))
    return None;
  const Cursor First = Starts[Position - 1], Close = Starts.back() - 1;
  // The algorithm has that place now.
  if (Name.is("WarpExchange") && !First.is(tok::numeric_constant) &&
      !First->Text.contains("ARCH"))
    return None;
  // The closing `>>` may end the argument too.
  const bool IsPlain = std::none_of(First, Close, [&](const RawToken &Token) {
    return Token.Kind == tok::less || Token.InBranch != Name->InBranch ||
           Token.InDirective != Name->InDirective;
  });
  return IsPlain ? TokenRange(First - 1, Close) : None;
}

bool isPaddedTuple(Cursor Name) {
  const std::vector<Cursor> Starts =
      Name.is("tuple") ? (Name + 1).arguments() : std::vector<Cursor>();
  if (Starts.size() != 11 || !(Name + 1).is(tok::less) || !isIn(Name, "thrust"))
    return false;
  Cursor Start = Name;
  while (!endsStatement(Start - 1))
    --Start;
  return llvm::all_of(llvm::seq(10), [&](int Index) {
    const Cursor Argument = Starts[Index];
    return Starts[Index + 1] == Argument + 2 &&
           llvm::any_of(
               Name.file().spellings(Argument->Text, Start->Offset,
                                     Name->Offset),
               [](Cursor At) { return (At - 1).is("class", "typename"); });
  });
}

std::string explainByRemoval(Cursor At, unsigned Major) {
  constexpr StringRef WayOut =
      "give --cuda-path an older toolkit to have this file checked";
  while (!endsStatement(At - 1))
    --At;
  for (; !endsStatement(At); ++At) {
    if (Major >= 12 && isPaddedTuple(At))
      return ("'thrust::tuple' has changed: " + PaddedTupleAdvice + ", or " +
              WayOut)
          .str();
    for (const RemovedApi *Api : removedApisNamed(At->Text))
      if (Api->RemovedIn <= Major && hasLooseStandIn(*Api) &&
          (Api->Scope.empty() || isIn(At, Api->Scope)))
        return llvm::formatv("'{0}' was removed in CUDA {1}, so {2}",
                             Api->fullName(), Api->RemovedIn, WayOut);
  }
  return "";
}

} // namespace clang::tidy::cuda
