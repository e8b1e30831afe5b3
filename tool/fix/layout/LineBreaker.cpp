#include "tool/fix/layout/LineBreaker.h"
#include "clang/Basic/OperatorPrecedence.h"

namespace clang::tidy::cuda::tool {
namespace {

constexpr size_t None = SIZE_MAX;

/// The last token of the brackets that open here; false if none do.
Cursor closeOf(Cursor At) {
  if ((At - 1).opensLaunch())
    return endOfLaunch(At - 1);
  return !At.is(tok::less) || (At - 1).isIdentifier() ? At.closing() : Cursor();
}

/// Breaks the lines of one passage. Tokens go by their indices in it.
class PassageBreaker {
public:
  PassageBreaker(Passage &Lines, GapRules &Rules, const Habits &Usual,
                 Margins Room)
      : Lines(Lines), Rules(Rules), Usual(Usual), Room(Room) {
    std::vector<std::pair<size_t, Cursor>> Open;
    for (size_t Index = 0; Index < Lines.size(); ++Index) {
      const Cursor At = Lines.token(Index);
      while (!Open.empty() && Open.back().second < At)
        Open.pop_back();
      const bool IsInBlock =
          Open.empty() || opensBlock(Lines.token(Open.back().first));
      Openers.push_back(IsInBlock ? None : Open.back().first);
      if (const Cursor Close = closeOf(At))
        Open.emplace_back(Index, Close);
    }
  }

  void run() {
    // The tokens before this one come from a line that was too long.
    size_t BrokenUpTo = 0;
    for (size_t First = 0; First < Lines.size();) {
      size_t Last = First;
      while (!Lines.endsLine(Last))
        ++Last;
      if (widthWithComment(Last) >
              (First < BrokenUpTo ? Room.Target : Room.Limit) &&
          (splitStatements(First, Last) || breakStatement(First, Last)))
        BrokenUpTo = std::max(BrokenUpTo, Last + 1);
      else
        First = Last + 1;
    }
  }

private:
  unsigned width(const Twine &Text) const {
    return widthOf(Text.str(), Room.TabWidth);
  }

  /// Of the line, if it ended with this token.
  unsigned widthUpTo(size_t Index) const {
    const Cursor At = Lines.token(Index);
    const bool GoesOn = At->InDirective && At.sharesLineWith(At + 1);
    return width(Lines.lineBefore(Index) + At->Text.rsplit('\n').first) +
           (GoesOn ? 2 : 0);
  }

  unsigned widthWithComment(size_t Last) const {
    return widthUpTo(Last) +
           width(
               StringRef(Lines.Gaps[Last]).split('\n').first.rtrim("\\ \t\r"));
  }

  std::string gapFor(size_t Index, StringRef Indentation) const {
    const Cursor At = Lines.token(Index);
    return ((At->InDirective ? " \\" : "") + At.file().newlineAt(At->end()) +
            Indentation + StringRef(Lines.Gaps[Index]).ltrim())
        .str();
  }

  bool breakAfter(size_t Index, StringRef Indentation) {
    std::string Gap = gapFor(Index, Indentation);
    if (Lines.endsLine(Index) || !Rules.allows(Lines, Index, Gap))
      return false;
    Lines.Gaps[Index] = std::move(Gap);
    return true;
  }

  /// Gives lines of their own to a macro's body, to what a block holds, or to
  /// each statement.
  bool splitStatements(size_t First, size_t Last) {
    if (widthUpTo(Last) <= Room.Target)
      return false;
    const std::string Outer = Lines.indentation(First),
                      Inner = Outer + Usual.Step;
    const Cursor Start = Lines.token(First), End = Lines.token(Last);
    const auto IndexOf = [&](Cursor At) -> size_t { return At - Lines.First; };
    if (const Directive *Macro = Start->InDirective;
        Macro && Macro->Hash == Start && bodyOf(*Macro) <= End &&
        breakAfter(IndexOf(bodyOf(*Macro) - 1), Inner))
      return true;

    bool IsSplit = false;
    for (Cursor At = Start; At < End;
         At = At.is(tok::less) ? At + 1 : At.skipBrackets() + 1)
      if (At.is(tok::semi) && !(At + 1).is(tok::r_brace) &&
          startsStatement(At + 1))
        IsSplit |= breakAfter(IndexOf(At), Outer);
    if (IsSplit)
      return true;

    for (Cursor At = Start; At < End; ++At) {
      const Cursor Close = At.closing();
      if (opensBlock(At) && Close && Close <= End && At + 1 < Close &&
          breakAfter(IndexOf(At), Inner)) {
        breakAfter(IndexOf(Close - 1), Outer);
        return true;
      }
      if (At.is(tok::r_paren, "else") && startsStatement(At + 1) &&
          !(At + 1).is(tok::l_brace, tok::r_brace, tok::semi, "if") &&
          breakAfter(IndexOf(At), Inner))
        return true;
    }
    return false;
  }

  /// Lower for a better place to break; nothing for no place.
  std::optional<unsigned> costOfBreak(size_t Index) const {
    const Cursor At = Lines.token(Index);
    unsigned Depth = 0;
    for (size_t Open = Openers[Index + 1]; Open != None; Open = Openers[Open])
      Depth += Lines.token(Open).is(tok::less) ? 8 : 2;
    if (!At.isCode() || (At + 1).is(tok::r_paren))
      return std::nullopt;
    if (At.is(tok::comma))
      return Depth;
    if (At.is(tok::semi, tok::ampamp, tok::pipepipe, tok::question))
      return Depth + 1;
    if (At.is(tok::l_paren))
      return Depth + 7;
    const prec::Level Level = getBinOpPrecedence(At->Kind, true, true);
    const bool IsSpaced =
        !Lines.Gaps[Index].empty() && !gapAfter(At - 1).empty();
    const bool FollowsValue =
        (At - 1).isName() ||
        (At - 1).is(tok::r_paren, tok::r_square, tok::numeric_constant);
    if (Level == prec::Additive && FollowsValue)
      return Depth + 1;
    if (At.is(tok::less, tok::greater, tok::greatergreater) || At.opensLaunch())
      return std::nullopt;
    if (Level == prec::Assignment)
      return Depth + 5;
    if (IsSpaced && (Level != prec::Unknown || At.is(tok::colon)))
      return Depth + 3;
    return std::nullopt;
  }

  /// Whether each argument has room below the first.
  bool canAlign(size_t Open, unsigned Column) const {
    unsigned Widest = 0, Current = 0;
    for (size_t Index = Open + 1; Index < Lines.size() && isIn(Index, Open);
         ++Index) {
      Current += Lines.token(Index)->Text.size();
      Widest = std::max(Widest, Current);
      Current = Lines.token(Index).is(tok::comma) && Openers[Index] == Open
                    ? 0
                    : Current + !Lines.Gaps[Index].empty();
    }
    // One that must be broken anyway needs only some.
    return Column + std::min(Widest + 2, Room.Target / 2) <= Room.Target &&
           3 * Column <= 2 * Room.Target;
  }

  bool isIn(size_t Index, size_t Open) const {
    while (Index != None && Index != Open)
      Index = Openers[Index];
    return Index == Open;
  }

  /// Outside all brackets: as the statement's other lines, or below its value.
  std::string indentationInStatement(size_t Index) const {
    size_t First = Index;
    while (First > 0 && !startsStatement(Lines.token(First)))
      --First;
    const std::string Base = Lines.indentation(First);
    size_t Value = None;
    for (size_t At = First + 1;
         At < Lines.size() && !startsStatement(Lines.token(At)); ++At) {
      if (Openers[At] != None)
        continue;
      const Cursor Before = Lines.token(At - 1);
      if (Lines.endsLine(At - 1) && Lines.indentation(At).size() > Base.size())
        return Lines.indentation(At);
      if (Value == None && At <= Index &&
          (Before.is("return") ||
           getBinOpPrecedence(Before->Kind, true, true) == prec::Assignment))
        Value = At;
    }
    if (Value != None && Usual.AlignsArguments &&
        !Lines.token(Index).is(tok::comma))
      if (const unsigned Column = width(Lines.lineBefore(Value));
          Column > width(Base) && 3 * Column <= Room.Target)
        return Base + std::string(Column - width(Base), ' ');
    return Base + Usual.Continuation;
  }

  /// For a line that starts after this token.
  std::string indentationAfter(size_t Index) const {
    const size_t Open = Openers[Index + 1];
    if (Open == None)
      return indentationInStatement(Index);
    for (size_t Other = Open + 1; Other < Lines.size() && isIn(Other, Open);
         ++Other)
      if (Openers[Other] == Open && Lines.endsLine(Other - 1) &&
          !Lines.token(Other).is(tok::r_paren, tok::r_brace))
        return Lines.indentation(Other);

    const std::string Base = Lines.indentation(Open);
    const unsigned Column = width(Lines.lineBefore(Open + 1));
    const bool IsCondition = (Lines.token(Open) - 1).is("if", "for", "while");
    if (Index != Open && (Usual.AlignsArguments || IsCondition) &&
        canAlign(Open, Column))
      return Base + std::string(Column - width(Base), ' ');
    return Base + Usual.Continuation;
  }

  /// At the best place that leaves a line which fits, and else at the first.
  bool breakStatement(size_t First, size_t Last) {
    constexpr unsigned LeastGain = 4;
    const bool IsCommentAtFault = widthUpTo(Last) <= Room.Target;
    const unsigned Total = widthWithComment(Last);
    size_t Best = None;
    unsigned Least = ~0U;
    for (size_t Index = First; Index < Last; ++Index) {
      if (Best != None && widthUpTo(Index) > Room.Target)
        break;
      const std::optional<unsigned> Cost = costOfBreak(Index);
      if (!Cost || *Cost > Least)
        continue;
      const std::string Indentation = indentationAfter(Index);
      const unsigned From = width(Lines.lineBefore(Index + 1)),
                     To = width(Indentation);
      if (To + LeastGain <= From &&
          (!IsCommentAtFault ||
           (Total > Room.Limit && Total - From + To <= Room.Limit)) &&
          Rules.allows(Lines, Index, gapFor(Index, Indentation)))
        std::tie(Best, Least) = std::pair(Index, *Cost);
    }
    return Best != None && breakAfter(Best, indentationAfter(Best));
  }

  Passage &Lines;
  GapRules &Rules;
  const Habits &Usual;
  const Margins Room;
  /// For each token, the bracket that holds it within its statement, or `None`.
  std::vector<size_t> Openers;
};

} // namespace

void LineBreaker::breakLines(Passage &Lines, Margins Room) {
  const std::string Text = Lines.lineBefore(0) + Lines.text();
  if (llvm::none_of(llvm::split(Text, '\n'), [&](StringRef Line) {
        return widthOf(Line.rtrim('\r'), Room.TabWidth) > Room.Limit;
      }))
    return;
  if (!Usual)
    Usual = Habits::of(TokenizedFile(OldText), Room.TabWidth);
  PassageBreaker(Lines, Rules, *Usual, Room).run();
}

} // namespace clang::tidy::cuda::tool
