#include "checks/texture/reference/SpelledDeclaration.h"

namespace clang::tidy::cuda::texture {
namespace {

bool isSpecifier(Cursor At) {
  return At.is("static", "extern", "const", "typedef", "struct", "class",
               "typename", "__device__", "__constant__");
}

class DeclarationReader {
public:
  DeclarationReader(Cursor Begin, llvm::function_ref<bool(StringRef)> IsMacro)
      : At(Begin), IsMacro(IsMacro) {
    Result.Begin = Begin;
  }

  std::optional<SpelledDeclaration> read() {
    readSpecifiers();
    if (!readType())
      return std::nullopt;
    readSpecifiers();
    do {
      if (!readDeclarator())
        return std::nullopt;
    } while (accept(tok::comma));
    if (!peek().is(tok::semi) && (peek() || !Result.Begin->InDirective))
      return std::nullopt;
    return Result;
  }

private:
  Cursor peek() const {
    return At.sharesLineWith(Result.Begin) ? At : Cursor();
  }

  bool accept(tok::TokenKind Kind) {
    const bool Matches = peek().is(Kind);
    At += Matches;
    return Matches;
  }

  bool skipBrackets() {
    const bool Closes = bool(At.closing());
    At = At.skipBrackets() + 1;
    return Closes;
  }

  bool readName() {
    do {
      if (!accept(tok::raw_identifier) && !accept(tok::numeric_constant))
        return false;
    } while (accept(tok::hashhash));
    return true;
  }

  void readSpecifiers() {
    for (; isSpecifier(peek()); At += 1 + (At + 1).is(tok::string_literal)) {
      if (At.is("const"))
        Result.Const = At;
      Result.IsTypedef |= At.is("typedef");
      Result.IsExtern |= At.is("extern");
      Result.HasMemorySpace |= At.is("__device__", "__constant__");
    }
  }

  bool readType() {
    accept(tok::coloncolon);
    do {
      if (!readName() ||
          (peek().is(tok::less, tok::l_paren) && !skipBrackets()))
        return false;
    } while (accept(tok::coloncolon));
    return true;
  }

  bool readDeclarator() {
    SpelledDeclarator &Added = Result.Declarators.emplace_back();
    Added.Name = At;
    do {
      if (!readName())
        return false;
    } while (accept(tok::coloncolon));
    if (peek().is(tok::l_paren) && IsMacro(At[-1].Text) && !skipBrackets())
      return false;
    Added.NameEnd = Added.Arguments = Added.ArgumentsEnd = At;

    const bool HasEquals = accept(tok::equal);
    // `= texture<float>(1)` holds its arguments in the brackets too.
    if (HasEquals && (At + 1).is(tok::less)) {
      ++At;
      if (!skipBrackets())
        return false;
    }
    if (peek().is(tok::l_paren, tok::l_brace)) {
      Added.Arguments = At + 1;
      if (!skipBrackets())
        return false;
      Added.ArgumentsEnd = At - 1;
    } else if (HasEquals) {
      Added.Arguments = At;
      if (!readName())
        return false;
      Added.ArgumentsEnd = At;
    }
    Added.End = At;
    return true;
  }

  Cursor At;
  llvm::function_ref<bool(StringRef)> IsMacro;
  SpelledDeclaration Result;
};

void addSlotEdits(const SpelledDeclaration &Declaration, const NodeId &Node,
                  When Variant, std::vector<NodeEdit> &Edits) {
  const TokenizedFile &File = Declaration.Begin.file();
  const auto Replace = [&](unsigned Begin, unsigned End, std::string Text,
                           bool NamesRuntime = false) {
    Edits.push_back({{{File.path(), Begin}, End - Begin, std::move(Text)},
                     Node,
                     Variant,
                     Rank::Text,
                     NamesRuntime ? Purpose::NamesRuntime : Purpose::Plain});
  };
  // A const slot would bind, and then read zeros.
  if (const Cursor Const = Declaration.Const)
    Replace(Const->Offset, Const->end() + (File.text()[Const->end()] == ' '),
            "");

  std::string Moved;
  for (const SpelledDeclarator &One : Declaration.Declarators) {
    const StringRef Arguments = One.Arguments.textUpTo(One.ArgumentsEnd);
    const bool IsLast = &One == &Declaration.Declarators.back();
    const unsigned NameEnd = (One.NameEnd - 1)->end(),
                   End = (One.End - 1)->end();
    const std::string Opening =
        ("; CUFETCH_SLOT_DEFAULTS(" + One.Name.textUpTo(One.NameEnd)).str();
    // The last declarator's arguments stay where they are, with their comments.
    if (IsLast && !Arguments.empty()) {
      Replace(NameEnd, One.Arguments->Offset, Moved + Opening + ", ",
              /*NamesRuntime=*/true);
      if (!(One.End - 1).is(tok::r_paren))
        Replace((One.ArgumentsEnd - 1)->end(), End, ")");
      break;
    }
    if (!Arguments.empty())
      Moved += Opening + ", " + Arguments.str() + ")";
    else if (Variant == When::AnnouncedSlot && !Declaration.IsExtern)
      Moved += Opening + ")";
    if (IsLast && !Moved.empty())
      Replace(NameEnd, End, Moved, /*NamesRuntime=*/true);
    else if (One.hasInitializer())
      Replace(NameEnd, End, "");
  }
}

} // namespace

Cursor firstSpecifier(Cursor Type) {
  Type -= (Type - 1).is(tok::coloncolon);
  while (true) {
    const Cursor Before = Type - 1 - (Type - 1).is(tok::string_literal);
    if (!isSpecifier(Before) || !Before.sharesLineWith(Type))
      return Type;
    Type = Before;
  }
}

NodeEdit storageEdit(Cursor Begin, const NodeId &Node) {
  Cursor At = Begin + Begin.is("static", "extern");
  At += At.is(tok::string_literal);
  return {
      {Place::of(At.sharesLineWith(Begin) ? At : Begin), 0, "__constant__ "},
      Node,
      When::Slot,
      Rank::Storage,
      Purpose::SlotStorage};
}

std::optional<SpelledDeclaration>
readDeclaration(Cursor Begin, llvm::function_ref<bool(StringRef)> IsMacro) {
  if (auto Read = DeclarationReader(Begin, IsMacro).read())
    return Read;
  // A macro such as `STATIC` may lead.
  return Begin.isIdentifier() && (Begin + 1).isIdentifier() &&
                 Begin.sharesLineWith(Begin + 1) &&
                 Begin.is(Begin->Text.upper())
             ? DeclarationReader(Begin + 1, IsMacro).read()
             : std::nullopt;
}

std::vector<NodeEdit> slotEdits(const SpelledDeclaration &Declaration,
                                const NodeId &Node) {
  std::vector<NodeEdit> Edits;
  for (const When Variant : {When::QuietSlot, When::AnnouncedSlot})
    addSlotEdits(Declaration, Node, Variant, Edits);
  return Edits;
}

} // namespace clang::tidy::cuda::texture
