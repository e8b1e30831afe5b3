// cuda-texture-offset: binds whose alignment offset is lost or misused.

#include "checks/base/flow/Alignment.h"
#include "checks/texture/offset/Findings.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation NullOffset{
    "null-offset", "the offset is null, so this bind fails unless its interior "
                   "pointer is a multiple of {0} bytes"};

bool hasNullOffset(const Bind &Use, ASTContext &Context) {
  return Use.Body->resolved(Use.offset())
      .isNullPointerConstant(Context, Expr::NPC_ValueDependentIsNotNull);
}

/// A name for the offset that the file does not use yet.
std::string offsetName(const Bind &Use, llvm::StringSet<> &Taken) {
  const ASTContext &Context = Use.Body->function().getASTContext();
  const std::string Stem =
      (Use.texture() ? nameOf(*Use.texture()) : "texture").str() + "Offset";
  std::string Name = Stem;
  for (unsigned Number = 2; Context.Idents.find(Name) != Context.Idents.end() ||
                            !Taken.insert(Name).second;
       ++Number)
    Name = Stem + std::to_string(Number);
  return Name;
}

Draft describeNullOffset(const Bind &Use, const Expr &Step, StringRef Name,
                         unsigned Alignment, Program &Code) {
  const SourceManager &SM = Code.SM;
  Draft Found(Code, NullOffset, Use.offset().getBeginLoc(), Alignment);
  if (!Use.Body->contains(*Use.Call, Step))
    Found.note(Step.getExprLoc(), "the pointer moves into its buffer here");
  Found.suggest(Use.offset().getBeginLoc(),
                "receive the offset, divide it by the size of a texel, and add "
                "it to the index of each fetch");

  const Stmt *Statement = Use.Call;
  for (const Stmt *Outer = Use.Body->parent(*Statement);
       Outer && (!isa<CompoundStmt>(Outer) || Outer->getBeginLoc().isMacroID());
       Outer = Use.Body->parent(*Outer))
    Statement = Outer;
  const SourceLocation Start = SM.getExpansionLoc(Statement->getBeginLoc());
  // With no initializer, a `goto` may still jump past it.
  Found.Repair.insertBefore(Start,
                            "size_t " + Name + ";" +
                                Code.Places.token(Start).file().newline() +
                                Lexer::getIndentationForLine(Start, SM));
  Found.Repair.replace(Use.offset().getSourceRange(), "&" + Name);
  if (!Use.IsEditable ||
      !Use.Body->contains(*Use.Body->function().getBody(), *Use.Call) ||
      Statement == Use.Body->function().getBody())
    Found.Repair.abandon();
  return Found;
}

class TextureOffsetCheck : public UnitCheck {
public:
  explicit TextureOffsetCheck(CheckOptions &Options)
      : UnitCheck(Options),
        Alignment(Options.number(
            "TextureAlignment", 512, "a power of two", [](uint64_t Value) {
              return llvm::isPowerOf2_64(Value) && llvm::isUInt<32>(Value);
            })) {}

private:
  void check(Unit &Code) override {
    const std::vector<Bind> Binds = findBinds(Code);
    llvm::DenseSet<SourceLocation> Reported;
    llvm::StringSet<> Taken;
    for (const Bind &Use : Binds) {
      // Sizes and constants are known only in an instantiation.
      const bool IsConcrete = !Use.isInTemplate();
      if (!hasNullOffset(Use, Code.Context)) {
        if (Use.Kind != Bind::OffsetQuery)
          findUnreadOffset(Use, Binds, Alignment, Code);
        if (IsConcrete)
          findByteIndex(Use, Code);
      } else if (IsConcrete && Use.Kind != Bind::OffsetQuery) {
        const Expr *Step = findUnalignedStep(Use, Alignment, Code);
        if (Step && Reported.insert(Use.Call->getRParenLoc()).second)
          Code.report(describeNullOffset(Use, *Step, offsetName(Use, Taken),
                                         Alignment, Code));
      }
    }
  }

  const unsigned Alignment;
};

} // namespace

std::unique_ptr<Check> createTextureOffset(CheckOptions &Options) {
  return std::make_unique<TextureOffsetCheck>(Options);
}

} // namespace clang::tidy::cuda
