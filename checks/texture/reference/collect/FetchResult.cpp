#include "checks/texture/reference/collect/FetchResult.h"
#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/collect/Recorder.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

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

/// CUDA's and the system's. Another library's may depend on its options.
bool isFixed(const TypedefNameDecl &Typedef) {
  static const llvm::Regex Standard("^(u?int[0-9]+_t|uint|ushort|uchar)$");
  return isFromToolkit(Typedef) ||
         (!isProjectCode(Typedef.getLocation(),
                         Typedef.getASTContext().getSourceManager()) &&
          Standard.match(Typedef.getName()));
}

/// Null unless `Written` names a typedef of a scope around `User`. A qualifier
/// or a `using` may lead elsewhere in another configuration.
const TypedefNameDecl *plainTypedef(TypeLoc Written, const Decl &User) {
  const auto Alias = Written.getUnqualifiedLoc().getAs<TypedefTypeLoc>();
  if (!Alias || Alias.getQualifierLoc())
    return nullptr;
  const TypedefNameDecl *Typedef = Alias.getDecl();
  return isAround(*Typedef, *User.getDeclContext()) &&
                 !hasDirective(Typedef->getSourceRange(),
                               User.getASTContext().getSourceManager())
             ? Typedef
             : nullptr;
}

} // namespace

std::optional<FetchResult>
fetchResult(const VarDecl &Texture, bool IsGather, const DeclContext &Reader,
            llvm::function_ref<bool(StringRef)> IsUniqueName) {
  if (!Texture.getTypeSourceInfo())
    return std::nullopt;
  FetchResult Result;
  const Decl *User = &Texture;
  TypeLoc Written = Texture.getTypeSourceInfo()->getTypeLoc();
  const auto LookThrough = [&](const TypedefNameDecl &Typedef) {
    User = Result.Typedefs.emplace_back(&Typedef);
    Written = Typedef.getTypeSourceInfo()->getTypeLoc();
  };
  while (const TypedefNameDecl *Typedef = plainTypedef(Written, *User))
    LookThrough(*Typedef);
  const auto Spelled =
      Written.getUnqualifiedLoc().getAs<TemplateSpecializationTypeLoc>();
  if (!Spelled || Spelled.getTypePtr()->isTypeAlias() ||
      Spelled.getType()->isDependentType() ||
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

  Written = Spelled.getArgLoc(0).getTypeSourceInfo()->getTypeLoc();
  while (!hasMacro(Written.getSourceRange())) {
    const TypedefNameDecl *Typedef = plainTypedef(Written, *User);
    if (Typedef ? isFixed(*Typedef)
                : isa<BuiltinType, RecordType>(Written.getTypePtr())) {
      Result.Spelling = resultName(canonicalName(Written.getType(), Context),
                                   IsNormalized, IsGather);
      return Result;
    }
    // Only a normalized result is the same whatever the typedef stands for.
    if (!Typedef ||
        (IsNormalized ? !isProjectCode(Typedef->getLocation(), SM) : IsGather))
      break;
    if (IsNormalized) {
      LookThrough(*Typedef);
      continue;
    }
    const StringRef Name = Typedef->getName();
    if (isAround(*Typedef, Reader) && IsUniqueName(Name))
      Result.Spelling = Name;
    else if (Typedef->isCXXClassMember() || Typedef->isInAnonymousNamespace())
      break;
    else
      Result.Spelling =
          " ::" + namespacePath(Typedef->getDeclContext()) + Name.str();
    Result.IsProjects = true;
    return Result;
  }
  return std::nullopt;
}

} // namespace clang::tidy::cuda::texture
