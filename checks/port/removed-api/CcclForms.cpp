#include "checks/port/removed-api/CcclForms.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/frontend/RemovedMembers.h"
#include "checks/port/removed-api/Uses.h"
#include "checks/port/removed-api/Violations.h"

namespace clang::tidy::cuda::removed {
namespace {

constexpr Removal InCubThree{13};

/// `Tokens` start with the comma before an argument.
void dropArgument(Finding &Found, TokenRange Tokens, StringRef Judgement) {
  Found.Repair = std::make_shared<Fix>(
      Fix{{Edit::replace(Tokens.begin(), Tokens.end() - 1, "")},
          {},
          !Judgement.empty(),
          FixBasis::Text});
  if (!Judgement.empty())
    Found.Notes.push_back({Found.Where, Judgement.str()});
}

Finding describeArchitecture(Cursor Name, TokenRange Argument) {
  Finding Found(OldSignature, Place::of(Name), "cub::" + Name->Text.str(), 13,
                "leave out the last template argument, the architecture");
  const bool IsDefault =
      llvm::size(Argument) == 2 && (Argument.begin() + 1).is("CUB_PTX_ARCH");
  dropArgument(Found, Argument,
               IsDefault ? ""
                         : "CUB 1 will tune it for the architecture that is "
                           "being compiled");
  return Found;
}

/// Whether it is one of a set of overloads, one for each size.
bool hasNineElementSibling(const UnitText &Text) {
  return llvm::any_of(Text.files(), [](const TokenizedFile *File) {
    return llvm::any_of(File->spellings("tuple"), [](Cursor At) {
      return (At + 1).arguments().size() == 10;
    });
  });
}

/// Templates that name ten parameters to make a tuple, and not to match one,
/// work as before.
bool isMatchedAgainst(Cursor Tuple) {
  for (Cursor At = Tuple; At && !At.is(tok::semi, tok::l_brace, tok::r_brace);
       --At) {
    if (At.is(tok::r_paren))
      At = At.opening();
    else if (At.is(tok::l_paren) ||
             (At.is(tok::less) && (At - 2).is("struct", "class")))
      return true;
  }
  return false;
}

void addSpelledForms(Unit &Code, std::vector<Finding> &All) {
  const UnitText &Text = Code.text();
  const bool HasOwnCub = hasOwnCopy("cub", Code),
             HasOwnThrust = hasOwnCopy("thrust", Code);
  for (const TokenizedFile *File : Text.files())
    for (Cursor At = File->begin(); At; ++At) {
      if (!(At + 1).is(tok::less) || At.isDead())
        continue;
      if (const TokenRange Argument = architectureArgument(At);
          !Argument.empty() && !HasOwnCub &&
          !looksGuarded(At, InCubThree, Text, At->Text))
        All.push_back(describeArchitecture(At, Argument));
      else if (isPaddedTuple(At) && isMatchedAgainst(At) && !HasOwnThrust &&
               !hasNineElementSibling(Text) && !looksGuarded(At, {13}, Text))
        All.emplace_back(OldSignature, Place::of(At), "thrust::tuple", 12,
                         PaddedTupleAdvice);
    }
}

/// The flag that the call gives, if it is one of CUB's and gives it.
const Expr *debugFlagOf(const CallExpr &Call, const SourceManager &SM) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Callee->param_empty() ||
      nameOf(*Callee->parameters().back()) != DebugFlag ||
      Call.getNumArgs() != Callee->getNumParams() ||
      !isInNamespace(*Callee, "cub") ||
      isProjectCode(Callee->getLocation(), SM))
    return nullptr;
  const Expr *Flag = Call.arguments().end()[-1];
  return isa<CXXDefaultArgExpr>(Flag) ? nullptr : Flag;
}

void addDebugFlags(Unit &Code, std::vector<Finding> &All) {
  Search Walk = Code.search();
  llvm::DenseSet<const RawToken *> Seen;
  Walk.on<CallExpr>([&](const CallExpr &Call) {
    const Expr *Flag = debugFlagOf(Call, Code.SM);
    const Cursor Name =
        Flag ? projectToken(Code, Call.getCallee()->getExprLoc()) : Cursor();
    if (!Name || !Seen.insert(&*Name).second ||
        isGuarded(Name, InCubThree, Code.text()))
      return;
    const auto *Callee = cast<NamedDecl>(Call.getCalleeDecl());
    const auto *Class = cast<NamedDecl>(Callee->getDeclContext());
    Finding &Found = All.emplace_back(
        OldSignature, Place::of(Name),
        ("cub::" + nameOf(*Class) + "::" + nameOf(*Callee)).str(), 13,
        "leave out the last argument, 'debug_synchronous'");

    const Cursor Close = projectToken(Code, Call.getRParenLoc());
    const std::vector<Cursor> Starts =
        Close ? Close.opening().arguments() : std::vector<Cursor>();
    if (Starts.size() < 3 || Flag->HasSideEffects(Code.Context))
      return;
    const Cursor First = Starts.end()[-2];
    const bool IsFlag = projectToken(Code, Flag->getBeginLoc()) == First ||
                        Starts.size() == Call.getNumArgs() + 1;
    if (IsFlag && !First.is("__VA_ARGS__") &&
        (First - 1)->InBranch == Close->InBranch)
      dropArgument(Found, {First - 1, Close},
                   First.is("false", "0") && First + 1 == Close
                       ? ""
                       : "CUB 1 will no longer wait for each kernel and print "
                         "its launch; later versions ignore the flag");
  });
  Walk.run(Code.declarations());
}

} // namespace

std::vector<Finding> findOldCcclForms(Unit &Code) {
  std::vector<Finding> All;
  if (!findMacro("CUB_VERSION", Code.PP) &&
      !findMacro("THRUST_VERSION", Code.PP))
    return All;
  addSpelledForms(Code, All);
  addDebugFlags(Code, All);
  return All;
}

} // namespace clang::tidy::cuda::removed
