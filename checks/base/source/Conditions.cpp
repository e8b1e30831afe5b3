#include "checks/base/source/Conditions.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::tidy::cuda {

using Value = Conditions::Value;

/// These bound the work and the recursion, whatever the input.
constexpr unsigned MaxSteps = 2000, MaxNesting = 64, MaxBranches = 128;

Value integerLiteral(StringRef Text) {
  int64_t Number = 0;
  return Text.rtrim("uUlL").getAsInteger(0, Number) ? std::nullopt
                                                    : Value(Number);
}

static Value combine(tok::TokenKind Operator, Value Left, Value Right) {
  if (Operator == tok::ampamp && (Left == 0 || Right == 0))
    return 0;
  if (Operator == tok::pipepipe && (Left.value_or(0) || Right.value_or(0)))
    return 1;
  // No version number is this large, and smaller ones cannot overflow.
  if (!Left || !Right || !llvm::isInt<32>(*Left) || !llvm::isInt<32>(*Right))
    return std::nullopt;
  const int64_t A = *Left, B = *Right;
  switch (Operator) {
  case tok::ampamp:
  case tok::pipepipe:
    return Operator == tok::ampamp;
  case tok::less:
    return A < B;
  case tok::lessequal:
    return A <= B;
  case tok::greater:
    return A > B;
  case tok::greaterequal:
    return A >= B;
  case tok::equalequal:
    return A == B;
  case tok::exclaimequal:
    return A != B;
  case tok::plus:
    return A + B;
  case tok::minus:
    return A - B;
  case tok::star:
    return A * B;
  case tok::slash:
    return B ? Value(A / B) : std::nullopt;
  case tok::percent:
    return B ? Value(A % B) : std::nullopt;
  default:
    return std::nullopt;
  }
}

static Value negate(Value Operand) {
  return combine(tok::equalequal, Operand, 0);
}

void UnitText::add(const TokenizedFile &File, Cursor IncludedAt) {
  const auto [Entry, IsNew] = Includes.try_emplace(&File);
  if (!llvm::is_contained(Entry->second, IncludedAt))
    Entry->second.push_back(IncludedAt);
  if (!IsNew)
    return;
  Files.push_back(&File);
  for (const Directive &Line : File.directives())
    if (Line.Name == "define" && !Line.Hash.isDead())
      Definitions[Line.subject()->Text].push_back(Line.subject());
    else if (Line.Name == "undef")
      Undefined[Line.subject()->Text].push_back(Line.subject());
}

SmallVector<Cursor, 1> UnitText::changesOf(StringRef Name) const {
  SmallVector<Cursor, 1> All = definitions(Name);
  llvm::copy_if(Undefined.lookup(Name), std::back_inserter(All),
                [](Cursor At) { return !At.isDead(); });
  return All;
}

bool UnitText::isChosenMacro(StringRef Name) const {
  return llvm::any_of(definitions(Name), [](Cursor Macro) {
    return Macro->InBranch && !Macro->InBranch->opening().IsIncludeGuard;
  });
}

bool UnitText::anyToken(TokenRange Tokens,
                        llvm::function_ref<bool(Cursor)> Holds) const {
  llvm::StringSet<> Entered;
  for (SmallVector<TokenRange> Pending{Tokens}; !Pending.empty();) {
    const TokenRange Next = Pending.pop_back_val();
    for (Cursor At = Next.begin(); At < Next.end(); ++At) {
      if (Holds(At))
        return true;
      if (Definitions.contains(At->Text) && Entered.insert(At->Text).second)
        for (const Cursor Macro : definitions(At->Text))
          Pending.emplace_back(Macro + 1, Macro->InDirective->End);
    }
  }
  return false;
}

Value Conditions::of(const Directive &Line) {
  if (Line.Name == "else" || Line.IsIncludeGuard)
    return 1;
  if (!Line.Name.ends_with("def"))
    return restOfLine(Line.subject(), Line);
  const Value IsDefined = lookUp(Line.subject()).IsDefined;
  return Line.Name.ends_with("ndef") ? negate(IsDefined) : IsDefined;
}

Value Conditions::takes(const Branch &Taken) {
  Value Result = of(Taken.opening());
  if (Taken.Conditions.size() > MaxBranches)
    return combine(tok::ampamp, Result, std::nullopt);
  for (const Directive *Earlier : ArrayRef(Taken.Conditions).drop_back())
    Result = combine(tok::ampamp, Result,
                     Earlier->IsIncludeGuard ? Value() : negate(of(*Earlier)));
  return Result;
}

Value Conditions::compiles(Cursor At) {
  if (!At)
    return 1;
  if (++Steps > MaxSteps)
    return std::nullopt;
  Value Result = 1;
  for (const Branch *In = At->InBranch; In && Result != 0; In = In->Parent)
    Result = combine(tok::ampamp, Result, takes(*In));
  const auto Includes = Text.Includes.find(&At.file());
  if (Result == 0 || Includes == Text.Includes.end())
    return Result;
  if (!OpenFiles.insert(&At.file()).second)
    return std::nullopt;
  Value IsIncluded = 0;
  for (const Cursor Include : Includes->second)
    if (IsIncluded != 1)
      IsIncluded = combine(tok::pipepipe, IsIncluded, compiles(Include));
  OpenFiles.erase(&At.file());
  return combine(tok::ampamp, Result, IsIncluded);
}

Conditions::Macro Conditions::lookUp(Cursor Name) {
  if (const std::optional<Macro> Found = Known(Name->Text))
    return ++KnownUses, *Found;
  if (OpenMacros.size() >= MaxNesting || !OpenMacros.insert(Name->Text).second)
    return {};
  const llvm::scope_exit Close([&] { OpenMacros.erase(Name->Text); });
  const llvm::SaveAndRestore Fresh(OpenFiles, {});
  const unsigned Before = KnownUses;
  const Macro Derived = derive(Name);
  return KnownUses > Before ? Derived : Macro();
}

Conditions::Macro Conditions::derive(Cursor Name) {
  SmallVector<Cursor, 1> Live;
  bool IsSure = false;
  for (const Cursor At : Text.definitions(Name->Text))
    if (const Value IsCompiled = compiles(At); IsCompiled != 0) {
      Live.push_back(At);
      IsSure |= IsCompiled && (&At.file() != &Name.file() || At < Name);
    }
  if (Live.empty())
    return {0, 0};
  Macro Result;
  if (IsSure && !Text.Undefined.contains(Name->Text))
    Result.IsDefined = 1;
  const unsigned Before = KnownUses;
  if (Live.size() == 1)
    Result.Expansion = restOfLine(Live[0] + 1, *Live[0]->InDirective);
  // A lone `#define FAST 0` is a setting, wherever it stands.
  if (KnownUses == Before && Text.definitions(Name->Text).size() == 1)
    Result.Expansion.reset();
  return Result;
}

Value Conditions::restOfLine(Cursor At, const Directive &Line) {
  const Value Result = binary(At, Line, prec::LogicalOr);
  return At == Line.End ? Result : std::nullopt;
}

Value Conditions::binary(Cursor &At, const Directive &Line, int Lowest) {
  Value Left = operand(At, Line);
  while (At < Line.End) {
    const tok::TokenKind Operator = At->Kind;
    const int Level = getBinOpPrecedence(Operator, true, true);
    if (Level < Lowest)
      break;
    Left = combine(Operator, Left, binary(++At, Line, Level + 1));
  }
  return Left;
}

Value Conditions::operand(Cursor &At, const Directive &Line) {
  const Cursor First = At++;
  if (First >= Line.End || Nesting >= MaxNesting)
    return std::nullopt;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (First.is(tok::exclaim))
    return negate(operand(At, Line));
  if (First.is(tok::l_paren)) {
    const Value Inner = binary(At, Line, prec::LogicalOr);
    const bool IsWhole = At == First.closing();
    At = First.skipBrackets() + 1;
    return IsWhole ? Inner : std::nullopt;
  }
  if (First.is(tok::numeric_constant))
    return integerLiteral(First->Text);
  const bool IsCall = At < Line.End && At.is(tok::l_paren);
  if (IsCall || First.is("defined"))
    At = At.skipBrackets() + 1;
  if (First.is("defined"))
    return lookUp(First + 1 + IsCall).IsDefined;
  return IsCall ? std::nullopt : lookUp(First).Expansion;
}

} // namespace clang::tidy::cuda
