// Inline PTX can name a reference, as in `tex.1d ... [rows, {%4}]`. Its
// object becomes one more operand.
#include "checks/texture/reference/plan/Plan.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::texture {
namespace {

/// A word in one of an `asm`'s strings.
struct Word {
  Place Where;
  StringRef Text;
  /// It is first in square brackets, where an instruction takes a texture.
  bool IsOperand;
};

class Assembly {
public:
  Assembly(Cursor Open, ProjectFacts &Sources)
      : Sources(Sources), Open(Open), Close(Open.closing()) {
    unsigned Section = 0;
    for (Cursor At = Open + 1; At < Close; At = At.skipBrackets() + 1) {
      const unsigned Colons = At.is(tok::colon) + 2 * At.is(tok::coloncolon);
      Section += Colons;
      if (Section == 0) {
        readText(At);
      } else if (Section > 0 && Section < 3 && !Colons) {
        Operands += At.is(tok::l_paren);
        if (Section == 2)
          LastInput = At.skipBrackets();
      }
      IsPlain &= At.sharesLineWith(Open) &&
                 (Colons || Section > 2 || !At.isIdentifier());
    }
  }

  void rewrite(ArrayRef<const Texture *> Visible, Rewrite &Parts,
               std::vector<std::pair<NodeId, Cursor>> &Reads) const {
    // Each branch of an `#if` may declare the texture, and they are one
    // operand.
    llvm::StringMap<unsigned> Numbers;
    SmallVector<const Texture *> Added;
    for (const Texture *One : Visible) {
      const auto Uses = llvm::make_filter_range(
          Words, [&](const Word &Each) { return names(Each.Text, *One); });
      if (Blank && HasTextureInstruction && mayFillBlank(*One))
        Parts.Restrictions.push_back(
            {One->Id,
             Limit::NoRewrite,
             {Place::of(Blank), "a macro may put its name into inline PTX"}});
      if (Uses.empty() || Registers.contains(One->Name))
        continue;
      const bool Fits =
          IsPlain && LastInput && !One->IsMember &&
          !(Open->InDirective && Open->InDirective->hasParameter(One->Name)) &&
          llvm::all_of(Uses, std::mem_fn(&Word::IsOperand));
      if (!Fits) {
        Parts.Restrictions.push_back(
            {One->Id,
             Limit::NoRewrite,
             {Uses.begin()->Where, "inline PTX names it"}});
        continue;
      }
      Reads.emplace_back(One->Id, Open);
      const auto [Number, IsNew] = Numbers.try_emplace(
          One->Scope + One->Name, Operands + Numbers.size());
      for (const Word &Use : Uses)
        Parts.Edits.push_back({{Use.Where, unsigned(Use.Text.size()),
                                "%" + std::to_string(Number->second)},
                               One->Id});
      if (IsNew)
        Added.push_back(One);
      Parts.Links.push_back({Added.front()->Id, One->Id, /*SameForm=*/true});
    }
    if (Added.empty())
      return;
    const auto AddOperands = [&](When Condition, StringRef Suffix) {
      std::string Text;
      for (const Texture *One : Added)
        Text += llvm::formatv(", \"l\"({0}{1}{2})",
                              Condition == When::Slot ? "::" + One->Scope : "",
                              One->Name, Suffix);
      Parts.Edits.push_back({Edit::insert(Open.file(), LastInput->end(), Text),
                             Added.front()->Id, Condition, Rank::Closing});
    };
    AddOperands(When::Slot, ".object()");
    AddOperands(When::TypedParameter, ".object()");
    AddOperands(When::BareParameter, "");
    // One edit holds all of its operands.
    if (Added.size() > 1)
      for (const Texture *One : Added)
        Parts.Restrictions.push_back(
            {One->Id,
             One->IsSurface ? Limit::SlotOnly : Limit::TypedOnly,
             {Place::of(Open), "inline PTX names it, and another"}});
  }

private:
  /// In a namespace, the name is mangled.
  static bool names(StringRef Text, const Texture &One) {
    return One.Scope.empty()
               ? Text == One.Name
               : Text.starts_with("_ZN") &&
                     Text.ends_with(std::to_string(One.Name.size()) + One.Name +
                                    "E");
  }

  bool mayFillBlank(const Texture &One) const {
    const auto IsNear = [&](Cursor At) {
      return Sources.isNear(At, Open.file().path());
    };
    return llvm::any_of(Sources.hiddenSpellings(One.Name), IsNear) ||
           llvm::any_of(Sources.Whole.strings(One.Name), IsNear);
  }

  /// A string, or a macro that may hold some.
  void readText(Cursor At) {
    if (At.is(tok::string_literal))
      return readString(At);
    if (Before == '[')
      Blank = At;
    if (!At.isIdentifier() || !Followed.insert(At->Text).second)
      return;
    for (const Cursor Macro : Sources.definitions(At))
      for (Cursor Part = Macro + 1; Part < Macro->InDirective->End; ++Part)
        readText(Part);
  }

  void readString(Cursor String) {
    const auto IsInWord = [](char C) { return isAsciiIdentifierContinue(C); };
    for (StringRef Rest = String->Text.drop_front(); Rest.size() > 1;) {
      const StringRef Text = Rest.take_while(IsInWord);
      if (Text.empty()) {
        const bool IsEscape = Rest.front() == '\\';
        if (!IsEscape && !isWhitespace(Rest.front()))
          Before = Rest.front();
        IsDeclaring &= Before != ';';
        Rest = Rest.drop_front(1 + IsEscape);
        continue;
      }
      Rest = Rest.drop_front(Text.size());
      const unsigned Offset = Text.begin() - String.file().text().begin();
      HasTextureInstruction |= llvm::is_contained<StringRef>(
          {"tex", "tld4", "txq", "suld", "sust", "sured", "suq"}, Text);
      if (Before == '.')
        IsDeclaring |= Text == "reg";
      else if (IsDeclaring)
        Registers.insert(Text);
      else if (Before != '%' && !Rest.starts_with("."))
        Words.push_back({{String.file().path(), Offset}, Text, Before == '['});
      Before = ' ';
    }
  }

  ProjectFacts &Sources;
  const Cursor Open, Close;
  Cursor LastInput;
  /// Something other than a string that follows a `[`.
  Cursor Blank;
  bool HasTextureInstruction = false;
  llvm::StringSet<> Followed;
  unsigned Operands = 0;
  /// No macro or `#if` adds to it.
  bool IsPlain = true;
  std::vector<Word> Words;
  llvm::StringSet<> Registers;
  /// While the strings are read: the last sign, and whether a `.reg` is open.
  char Before = ' ';
  bool IsDeclaring = false;
};

} // namespace

std::vector<std::pair<NodeId, Cursor>> addInlinePtx(ProjectFacts &Sources,
                                                    Rewrite &Parts) {
  std::vector<std::pair<NodeId, Cursor>> Reads;
  for (const StringRef Keyword : {"asm", "__asm", "__asm__"})
    for (const Cursor At : Sources.Whole.spellings(Keyword)) {
      const Cursor Open = At + 1 + (At + 1).isIdentifier();
      if (!Open.is(tok::l_paren) || !Open.closing())
        continue;
      SmallVector<const Texture *> Visible;
      for (const Texture &One : Parts.Textures)
        if (Sources.isNear(At, One.Where.File))
          Visible.push_back(&One);
      Assembly(Open, Sources).rewrite(Visible, Parts, Reads);
    }
  return Reads;
}

} // namespace clang::tidy::cuda::texture
