#include "checks/texture/reference/collect/FetchResult.h"
#include "checks/texture/reference/collect/TypeCollector.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda::texture {
namespace {

bool hasMacro(SourceRange Range) {
  return Range.getBegin().isMacroID() || Range.getEnd().isMacroID();
}

/// An `#if` inside the range may choose other tokens.
bool hasDirective(SourceRange Range, const SourceManager &SM) {
  const auto [File, Begin] = SM.getDecomposedExpansionLoc(Range.getBegin());
  const auto [LastFile, End] = SM.getDecomposedExpansionLoc(Range.getEnd());
  return File != LastFile ||
         SM.getBufferData(File).slice(Begin, End).contains('#');
}

/// `unsigned char` or `uchar4`.
std::string canonicalName(QualType Texel, const ASTContext &Context) {
  if (const RecordDecl *Vector = Texel->getAsRecordDecl())
    return Vector->getName().str();
  return spellType(Texel.getCanonicalType(), Context);
}

std::string resultName(StringRef Texel, bool IsNormalized, bool IsGather) {
  const StringRef Scalar = Texel.rtrim("1234");
  if (IsNormalized)
    return ("float" + (IsGather ? "4" : Texel.substr(Scalar.size()))).str();
  if (!IsGather)
    return Texel.str();
  return (llvm::StringSwitch<StringRef>(Scalar)
              .Case("signed char", "char")
              .Case("unsigned char", "uchar")
              .Case("unsigned short", "ushort")
              .Case("unsigned int", "uint")
              .Default(Scalar) +
          "4")
      .str();
}

} // namespace

std::optional<FetchResult>
fetchResult(const VarDecl &Texture, bool IsGather, const DeclContext &Reader,
            llvm::function_ref<bool(StringRef)> IsUniqueName) {
  const TypeSourceInfo *Source = Texture.getTypeSourceInfo();
  const auto Spelled = Source ? findSpelledTemplate(Source->getTypeLoc())
                              : TemplateSpecializationTypeLoc();
  if (!Spelled || Spelled.getType()->isDependentType() ||
      !Spelled.getArgLoc(0).getTypeSourceInfo())
    return std::nullopt;

  const ASTContext &Context = Texture.getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  if (hasDirective(Spelled.getSourceRange(), SM))
    return std::nullopt;

  bool IsNormalized = false;
  if (Spelled.getNumArgs() > 2) {
    const auto *Mode = dyn_cast<DeclRefExpr>(
        Spelled.getArgLoc(2).getSourceExpression()->IgnoreParenImpCasts());
    if (!Mode || !isa<EnumConstantDecl>(Mode->getDecl()) ||
        hasMacro(Mode->getSourceRange()))
      return std::nullopt;
    IsNormalized = Mode->getDecl()->getName() == "cudaReadModeNormalizedFloat";
  }

  TypeLoc Texel = Spelled.getArgLoc(0).getTypeSourceInfo()->getTypeLoc();
  FetchResult Result;
  while (!hasMacro(Texel.getSourceRange())) {
    const auto Alias = Texel.getUnqualifiedLoc().getAs<TypedefTypeLoc>();
    // A qualifier, such as a traits class, may differ with the configuration.
    if (Alias && Alias.getQualifierLoc())
      break;
    const TypedefNameDecl *Typedef = Alias ? Alias.getDecl() : nullptr;
    if (Typedef && Result.Typedefs.empty() && !IsNormalized && !IsGather &&
        Typedef->getDeclContext()->getRedeclContext()->Encloses(&Reader) &&
        IsUniqueName(Typedef->getName()))
      return FetchResult{Typedef->getName().str(), {}, true};
    if (Typedef ? !isProjectCode(Typedef->getLocation(), SM)
                : isa<BuiltinType, RecordType>(Texel.getTypePtr())) {
      Result.Spelling = resultName(canonicalName(Texel.getType(), Context),
                                   IsNormalized, IsGather);
      return Result;
    }
    if (!Typedef || hasDirective(Typedef->getSourceRange(), SM))
      break;
    Result.Typedefs.push_back(Typedef->getName().str());
    Texel = Typedef->getTypeSourceInfo()->getTypeLoc();
  }
  return std::nullopt;
}

} // namespace clang::tidy::cuda::texture
