#include "checks/base/cuda/TextureApi.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Ownership.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::tidy::cuda {

static constexpr std::pair<StringRef, StringRef> FunctionNames[] = {
    {"cudaBindTexture", "cufetch::bind"},
    {"cudaBindTexture2D", "cufetch::bind2D"},
    {"cudaBindTextureToArray", "cufetch::bindToArray"},
    {"cudaBindTextureToMipmappedArray", "cufetch::bindToMipmappedArray"},
    {"cudaBindSurfaceToArray", "cufetch::bindSurfaceToArray"},
    {"cudaUnbindTexture", "cufetch::unbind"},
    {"cudaGetTextureAlignmentOffset", "cufetch::alignmentOffset"},
    {"cudaGetTextureReference", "cufetch::getTextureReference"},
    {"cudaGetSurfaceReference", "cufetch::getSurfaceReference"},
};

std::vector<StringRef> legacyFunctionNames() {
  const auto Names = llvm::make_first_range(FunctionNames);
  return {Names.begin(), Names.end()};
}

StringRef newFunctionName(StringRef Old) {
  for (const auto &[Name, Replacement] : FunctionNames)
    if (Name == Old)
      return Replacement;
  return {};
}

StringRef newTypeName(StringRef Old, bool AsSlot) {
  return llvm::StringSwitch<StringRef>(Old)
      .Case("texture", AsSlot ? "cufetch::TextureSlot" : "cufetch::Texture")
      .Case("surface", AsSlot ? "cufetch::SurfaceSlot" : "cufetch::Surface")
      .Case("textureReference", "cufetch::TextureReference")
      .Case("surfaceReference", "cufetch::SurfaceReference")
      .Default({});
}

bool isAccessName(StringRef Name) {
  const bool IsSurface = Name.consume_front("surf");
  if (!IsSurface && !Name.consume_front("tex"))
    return false;
  if (!Name.consume_front("1D") && !Name.consume_front("2D") &&
      !Name.consume_front("3D") && !Name.consume_front("Cubemap"))
    return false;
  Name.consume_front("Layered");
  return IsSurface
             ? Name == "read" || Name == "write"
             : llvm::is_contained({"", "fetch", "gather", "Lod", "Grad"}, Name);
}

bool isDriverReferenceName(StringRef Name) {
  return Name.starts_with("cuTexRef") || Name.starts_with("cuSurfRef") ||
         Name == "cuModuleGetTexRef" || Name == "cuModuleGetSurfRef" ||
         Name == "cuParamSetTexRef";
}

bool isFromToolkit(const Decl &Declaration) {
  const Owner Home = ownerOf(Declaration.getCanonicalDecl()->getLocation(),
                             Declaration.getASTContext().getSourceManager());
  return Home == Owner::Toolkit || Home == Owner::Prelude;
}

bool hasNamedForm(const ASTContext &Context) {
  return Context.Idents.get(NamedFormMacro).hasMacroDefinition();
}

static StringRef nameIfLegacy(const NamedDecl *Class) {
  if (!Class || !Class->getIdentifier() ||
      newTypeName(Class->getName()).empty())
    return {};
  const ASTContext &Context = Class->getASTContext();
  const Owner Home = ownerOf(Class->getCanonicalDecl()->getLocation(),
                             Context.getSourceManager());
  return Home == Owner::Prelude ||
                 (Home == Owner::Toolkit && !hasNamedForm(Context))
             ? Class->getName()
             : StringRef();
}

bool isLegacyTemplate(const TemplateDecl *Template) {
  return !nameIfLegacy(Template).empty();
}

StringRef legacyClassName(QualType Type) {
  if (Type.isNull())
    return {};
  const QualType Canonical = Type.getCanonicalType();
  if (const auto *Dependent = dyn_cast<TemplateSpecializationType>(Canonical))
    return nameIfLegacy(Dependent->getTemplateName().getAsTemplateDecl());
  const RecordDecl *Record = Canonical->getAsRecordDecl();
  if (const auto *Specialization =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Record))
    return nameIfLegacy(Specialization->getSpecializedTemplate());
  return nameIfLegacy(Record);
}

bool refersToLegacyClass(QualType Type) {
  while (!Type.isNull() && !Type->getPointeeType().isNull())
    Type = Type->getPointeeType();
  return !legacyClassName(Type).empty();
}

} // namespace clang::tidy::cuda
