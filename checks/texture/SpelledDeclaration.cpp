#include "checks/texture/SpelledDeclaration.h"
#include "llvm/ADT/STLExtras.h"

namespace clang::tidy::cuda::texture {
namespace {

using llvm::StringRef;

bool isSpecifier(const RawToken &Token) {
  return llvm::is_contained({"static", "extern", "const", "typedef", "struct",
                             "class", "typename", "__device__", "__constant__"},
                            Token.Text);
}

class DeclarationReader {
public:
  DeclarationReader(const TokenizedFile &File, size_t Begin)
      : File(File), At(Begin), Holder(File[Begin].Directive) {}

  std::optional<SpelledDeclaration> read() {
    Result.Begin = At;
    readSpecifiers();
    if (!readType())
      return std::nullopt;
    readSpecifiers();
    do {
      if (!readDeclarator())
        return std::nullopt;
    } while (accept(tok::comma));
    if (peek() != tok::semi && (peek() != tok::eof || !Holder))
      return std::nullopt;
    return Result;
  }

private:
  tok::TokenKind peek() const {
    return File[At].Directive == Holder ? File[At].Kind : tok::eof;
  }

  bool accept(tok::TokenKind Kind) {
    const bool Matches = peek() == Kind;
    At += Matches;
    return Matches;
  }

  bool skipBrackets() {
    const std::optional<size_t> Close = File.closing(At);
    At = Close.value_or(At) + 1;
    return Close.has_value();
  }

  bool readName() {
    do {
      if (!accept(tok::raw_identifier) && !accept(tok::numeric_constant))
        return false;
    } while (accept(tok::hashhash));
    return true;
  }

  void readSpecifiers() {
    for (; peek() == tok::raw_identifier && isSpecifier(File[At]); ++At) {
      const StringRef Word = File[At].Text;
      if (Word == "const")
        Result.Const = At;
      Result.IsTypedef |= Word == "typedef";
      Result.IsExtern |= Word == "extern";
      Result.HasMemorySpace |= Word.starts_with("__");
      At += File[At + 1].Kind == tok::string_literal;
    }
  }

  bool readType() {
    accept(tok::coloncolon);
    do {
      if (!readName() ||
          ((peek() == tok::less || peek() == tok::l_paren) && !skipBrackets()))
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
    Added.NameEnd = Added.Arguments = Added.ArgumentsEnd = At;

    const bool HasEquals = accept(tok::equal);
    // `= texture<float>(1)` holds its arguments in the brackets too.
    if (HasEquals && File[At + 1].Kind == tok::less) {
      ++At;
      if (!skipBrackets())
        return false;
    }
    if (peek() == tok::l_paren || peek() == tok::l_brace) {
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

  const TokenizedFile &File;
  size_t At;
  std::optional<unsigned> Holder;
  SpelledDeclaration Result;
};

StringRef spelling(const TokenizedFile &File, size_t Begin, size_t End) {
  return Begin == End
             ? StringRef()
             : File.text().slice(File[Begin].Offset, File[End - 1].end());
}

} // namespace

size_t firstSpecifier(const TokenizedFile &File, size_t Type) {
  Type -= File[Type - 1].Kind == tok::coloncolon;
  const auto Continues = [&](size_t Index) {
    return File[Index].Directive == File[Type].Directive &&
           isSpecifier(File[Index]);
  };
  while (true) {
    if (Continues(Type - 1))
      --Type;
    else if (File[Type - 1].Kind == tok::string_literal && Continues(Type - 2))
      Type -= 2;
    else
      return Type;
  }
}

unsigned storageOffset(const TokenizedFile &File, size_t Begin) {
  size_t At =
      Begin + (File[Begin].Text == "static" || File[Begin].Text == "extern");
  At += File[At].Kind == tok::string_literal;
  return File[File[At].Directive == File[Begin].Directive ? At : Begin].Offset;
}

std::optional<SpelledDeclaration> readDeclaration(const TokenizedFile &File,
                                                  size_t Begin) {
  if (auto Read = DeclarationReader(File, Begin).read())
    return Read;
  // A macro such as `STATIC` may lead.
  return File[Begin].isIdentifier() && File[Begin + 1].isIdentifier() &&
                 File[Begin + 1].Directive == File[Begin].Directive &&
                 File[Begin].Text.upper() == File[Begin].Text
             ? DeclarationReader(File, Begin + 1).read()
             : std::nullopt;
}

static void addSlotEdits(const TokenizedFile &File, const std::string &Path,
                         const SpelledDeclaration &Declaration,
                         const NodeId &Node, When Variant,
                         std::vector<Edit> &Edits) {
  const auto Replace = [&](unsigned Begin, unsigned End, std::string Text) {
    Edits.push_back(
        {Node, Variant, {Path, Begin}, End - Begin, std::move(Text)});
  };
  // A const slot would bind, and then read zeros.
  if (const std::optional<size_t> Const = Declaration.Const) {
    const unsigned End = File[*Const].end();
    Replace(File[*Const].Offset, End + (File.text()[End] == ' '), "");
  }

  std::string Moved;
  for (const SpelledDeclarator &One : Declaration.Declarators) {
    const StringRef Arguments = spelling(File, One.Arguments, One.ArgumentsEnd);
    const bool IsLast = &One == &Declaration.Declarators.back();
    const unsigned NameEnd = File[One.NameEnd - 1].end();
    const unsigned End = File[One.End - 1].end();
    const std::string Opening =
        ("; CUFETCH_SLOT_DEFAULTS(" + spelling(File, One.Name, One.NameEnd))
            .str();
    // The last declarator's arguments stay where they are, with their comments.
    if (IsLast && !Arguments.empty()) {
      Replace(NameEnd, File[One.Arguments].Offset, Moved + Opening + ", ");
      if (File[One.End - 1].Kind != tok::r_paren)
        Replace(File[One.ArgumentsEnd - 1].end(), End, ")");
      break;
    }
    if (!Arguments.empty())
      Moved += Opening + ", " + Arguments.str() + ")";
    else if (Variant == When::AnnouncedSlot && !Declaration.IsExtern)
      Moved += Opening + ")";
    if (One.hasInitializer() || (IsLast && !Moved.empty()))
      Replace(NameEnd, End, IsLast ? Moved : "");
  }
}

std::vector<Edit> slotEdits(const TokenizedFile &File, const std::string &Path,
                            const SpelledDeclaration &Declaration,
                            const NodeId &Node) {
  std::vector<Edit> Edits;
  for (const When Variant : {When::QuietSlot, When::AnnouncedSlot})
    addSlotEdits(File, Path, Declaration, Node, Variant, Edits);
  return Edits;
}

} // namespace clang::tidy::cuda::texture
