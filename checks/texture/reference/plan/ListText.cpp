#include "checks/texture/reference/plan/ListText.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::texture {

static StringRef lineBefore(const TokenizedFile &File, unsigned Offset) {
  const StringRef Above = File.text().take_front(Offset);
  return Above.substr(Above.rfind('\n') + 1);
}

static StringRef indentationOf(Cursor At) {
  return lineBefore(At.file(), At->Offset).take_while(isHorizontalWhitespace);
}

static bool startsLine(Cursor At) {
  return lineBefore(At.file(), At->Offset) == indentationOf(At);
}

bool isEmptyList(Cursor Mark) {
  return (Mark + 1 + (Mark + 1).is("void")).is(tok::r_paren);
}

static Edit prependOnLine(Cursor Mark, const std::string &Items) {
  const Cursor First = Mark + 1;
  if (isEmptyList(Mark))
    return First.is("void") ? Edit::replace(First, First, Items)
                            : Edit::insert(Mark.file(), Mark->end(), Items);
  // A comment before the first item belongs to it.
  const StringRef Gap = Mark.file().text().slice(Mark->end(), First->Offset);
  const StringRef Rest = Gap.ltrim(" \t");
  if (Rest.empty() || Rest.starts_with("/*"))
    return Edit::insert(Mark.file(), First->Offset - Rest.size(), Items + ", ");
  // Items that start on a line of their own stay so.
  if (startsLine(First) && !First->InDirective && Gap.trim().empty())
    return Edit::insert(Mark.file(), First->Offset,
                        Items + "," + Mark.file().newline() +
                            indentationOf(First));
  return Edit::insert(Mark.file(), Mark->end(),
                      (Mark.is(tok::comma) ? " " : "") + Items + ",");
}

Edit prependItems(Cursor Mark, ArrayRef<ListItem> Items) {
  const auto TextOf = [](ArrayRef<ListItem> Some) {
    return llvm::join(llvm::map_range(Some, std::mem_fn(&ListItem::Text)),
                      ", ");
  };
  if (llvm::all_of(Items,
                   [](const auto &One) { return One.Condition.empty(); }))
    return prependOnLine(Mark, TextOf(Items));

  const TokenizedFile &File = Mark.file();
  const Cursor First = Mark + 1;
  const StringRef Gap = File.text().slice(Mark->end(), First->Offset);
  const bool IsBroken = Gap.contains('\n'), IsEmpty = isEmptyList(Mark);
  std::string Margin(IsBroken && !First->InDirective
                         ? indentationOf(First)
                         : lineBefore(File, Mark->end()));
  for (char &Letter : Margin)
    Letter = Letter == '\t' ? '\t' : ' ';

  std::string Text;
  const std::string Break(File.newline());
  for (bool IsFirst = true; !Items.empty(); IsFirst = false) {
    const std::string &Condition = Items.front().Condition;
    const ArrayRef<ListItem> Run = Items.take_while(
        [&](const ListItem &One) { return One.Condition == Condition; });
    Items = Items.drop_front(Run.size());
    const std::string Line =
        TextOf(Run) + (IsEmpty && Items.empty() ? "" : ",");
    if (!Condition.empty())
      Text += llvm::join_items(Break, "", Condition, Margin + Line, "#endif");
    else
      Text += IsFirst && !IsBroken ? Line
                                   : llvm::join_items("", Break, Margin, Line);
  }
  // Nothing may follow an `#endif` on its line, not even a comment's start.
  const StringRef Blanks = Gap.take_while(isHorizontalWhitespace);
  const bool EndsLine = IsBroken && isVerticalWhitespace(Gap[Blanks.size()]);
  return {{File.path(), Mark->end()},
          unsigned(First.is("void") && IsEmpty ? First->end() - Mark->end()
                                               : Blanks.size()),
          EndsLine ? Text : Text + Break + Margin};
}

Edit removeWord(Cursor Word) {
  const StringRef Text = Word.file().text();
  const unsigned Begin =
                     startsLine(Word)
                         ? Word->Offset
                         : Text.take_front(Word->Offset).rtrim(" \t").size(),
                 End = startsLine(Word)
                           ? Text.find_first_not_of(" \t", Word->end())
                           : Word->end();
  return {{Word.file().path(), Begin}, End - Begin, ""};
}

Edit appendMembers(Cursor Brace, ArrayRef<ListItem> Items) {
  const TokenizedFile &File = Brace.file();
  const bool HasConditions = llvm::any_of(
      Items, [](const auto &One) { return !One.Condition.empty(); });
  std::string Text;
  if (!startsLine(Brace) && !HasConditions) {
    for (const ListItem &One : Items)
      Text += One.Text + "; ";
    return Edit::insert(File, Brace->Offset, Text);
  }
  const std::string Break =
      ((Brace->InDirective ? " \\" : "") + File.newline()).str();
  Cursor Last = Brace - 1;
  while (!Last.sharesLineWith(Brace))
    --Last;
  for (const ListItem &One : Items) {
    const std::string Line = (indentationOf(Last) + One.Text + ";").str();
    Text += One.Condition.empty()
                ? llvm::join_items(Break, Line, "")
                : llvm::join_items(Break, One.Condition, Line, "#endif", "");
  }
  return startsLine(Brace)
             ? Edit::insert(File, Brace->Offset - indentationOf(Brace).size(),
                            Text)
             : Edit::insert(File, Brace->Offset, Break + Text);
}

} // namespace clang::tidy::cuda::texture
