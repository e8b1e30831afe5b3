#include "checks/texture/reference/collect/TypeCollector.h"
#include "checks/base/cuda/Guards.h"
#include "checks/base/cuda/TextureApi.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda::texture {

static TemplateSpecializationTypeLoc
findInTypedef(const TypedefNameDecl *Alias) {
  const TypeSourceInfo *Source = Alias ? Alias->getTypeSourceInfo() : nullptr;
  return Source ? findSpelledTemplate(Source->getTypeLoc())
                : TemplateSpecializationTypeLoc();
}

TemplateSpecializationTypeLoc findSpelledTemplate(TypeLoc Written) {
  Written = Written.getUnqualifiedLoc().IgnoreParens();
  if (const auto Spelled = Written.getAs<TemplateSpecializationTypeLoc>()) {
    const TemplateDecl *Template =
        Spelled.getTypePtr()->getTemplateName().getAsTemplateDecl();
    if (isLegacyTemplate(Template))
      return Spelled;
    const auto *Alias = dyn_cast_or_null<TypeAliasTemplateDecl>(Template);
    return findInTypedef(Alias ? Alias->getTemplatedDecl() : nullptr);
  }
  const auto *Typedef = Written.getType()->getAs<TypedefType>();
  return findInTypedef(Typedef ? Typedef->getDecl() : nullptr);
}

/// From `auto` or a template's parameter, and no pointer.
static bool isDeduced(QualType Type) {
  Type = Type.getNonReferenceType();
  return !Type->isPointerType() &&
         isa<SubstTemplateTypeParmType, AutoType>(Type.getTypePtr());
}

/// Whether an overload of `Function` takes any type in this place. A slot would
/// match that better than a reference to its base class.
static bool hasGenericOverload(const ParmVarDecl &Parameter) {
  const auto *Function = dyn_cast<FunctionDecl>(Parameter.getDeclContext());
  if (!Function)
    return false;
  const unsigned Position = Parameter.getFunctionScopeIndex();
  return llvm::any_of(
      Function->getDeclContext()->getRedeclContext()->lookup(
          Function->getDeclName()),
      [&](const NamedDecl *Candidate) {
        const FunctionDecl *Other = Candidate->getAsFunction();
        if (!Other || Position >= Other->getNumParams())
          return false;
        const QualType Pointee =
            Other->getParamDecl(Position)->getType()->getPointeeType();
        return !Pointee.isNull() && Pointee->isTemplateTypeParmType();
      });
}

/// The project's `#include` of `Header`, or else the top of the main file. A
/// shared preamble keeps no way back to the line.
static Place findInclude(StringRef Header, Recorder &Out) {
  for (const ParsedFile &File : Out.Code.Record.Files)
    for (const Directive &Line :
         Out.Places.Files.tokens(File.Path).directives())
      if (Line.Name == "include" &&
          Header.ends_with(("/" + Line.includedName()).str()))
        return Place::of(Line.Hash);
  return Place::of(Out.Places.Files.tokens(Out.Facts.MainFile).begin());
}

NodeId TypeCollector::nodeOf(SourceLocation Name) {
  return "type@" + Out.Places.spelled(Name).key();
}

TypeCollector::TypeName &
TypeCollector::typeName(TemplateSpecializationTypeLoc Spelled) {
  TypeName &Found = TypeNames[nodeOf(Spelled.getTemplateNameLoc())];
  Found.Name = Spelled.getTemplateNameLoc();
  Found.Class = legacyClassName(Spelled.getType());
  Found.Type = Spelled.getType()->getCanonicalTypeUnqualified();
  return Found;
}

NodeId TypeCollector::declareWith(TemplateSpecializationTypeLoc Spelled) {
  TypeName &Found = typeName(Spelled);
  Found.DecidesForm = Found.HasKnownUse = true;
  return nodeOf(Found.Name);
}

void TypeCollector::requireSlot(TemplateSpecializationTypeLoc Spelled,
                                const Twine &Why) {
  const NodeId Node = declareWith(Spelled);
  Out.restrict(Node, Limit::SlotOnly, Spelled.getBeginLoc(), Why);
  Out.link(Node, Out.indirect());
}

/// Lets `Written` become an object with a type, if it is `texture<...>` itself
/// or a reference to that.
bool TypeCollector::holdOnDevice(TypeLoc Written,
                                 const FunctionDecl &Function) {
  const auto Reference = Written.getAs<LValueReferenceTypeLoc>();
  const auto Spelled = (Reference ? Reference.getPointeeLoc() : Written)
                           .getUnqualifiedLoc()
                           .getAs<TemplateSpecializationTypeLoc>();
  if (!Spelled || findSpelledTemplate(Spelled) != Spelled ||
      legacyClassName(Spelled.getType()) != "texture" ||
      Function.hasAttr<CUDAHostAttr>() ||
      !isProjectCode(Spelled.getBeginLoc(), Out.SM))
    return false;
  TypeName &Found = typeName(Spelled);
  const NodeId Node = nodeOf(Found.Name);
  Found.HasKnownUse = true;
  Found.DecidesForm |= !Reference;
  if (!std::exchange(Found.IsOnDevice, true))
    Out.Facts.DeviceTypes.push_back({Node, Out.Places.spelled(Found.Name)});
  Out.link(Node, Out.passed(), /*SameForm=*/true);
  Out.link(Node, Out.indirect());
  return true;
}

void TypeCollector::visitResult(const FunctionDecl &Function) {
  const QualType Result = Function.getReturnType();
  if (!Function.hasAttr<CUDADeviceAttr>() || !refersToLegacyClass(Result))
    return;
  const FunctionTypeLoc Type = Function.getFunctionTypeLoc();
  if (Type && holdOnDevice(Type.getReturnLoc(), Function)) {
    // It would refer to the function's own parameter.
    if (const auto Reference = Type.getReturnLoc().getAs<ReferenceTypeLoc>())
      Out.remove(Out.passed(), When::Parameter, Reference.getSigilLoc(),
                 Reference.getSigilLoc());
  } else if (legacyClassName(Result).empty()) {
    Out.restrict(Out.passed(), Limit::SlotOnly, Function.getLocation(),
                 "a device function returns a reference to it");
  }
}

void TypeCollector::escape(const NodeId &Texture, QualType Type) {
  Escapes.emplace_back(Texture, Type->getCanonicalTypeUnqualified());
}

void TypeCollector::visitPointee(TypeLoc Pointee, const Surroundings &Around) {
  if (legacyClassName(Pointee.getType()).empty())
    return;
  const TemplateSpecializationTypeLoc Spelled = findSpelledTemplate(Pointee);
  if (!Spelled)
    return;
  // A template argument must have exactly its parameter's type.
  if (isa<NonTypeTemplateParmDecl>(Around.Declarations.back()))
    requireSlot(Spelled, "it is a template argument");
  TypeName &Found = typeName(Spelled);
  Found.HasKnownUse = true;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Around.Declarations.back()))
    Found.DecidesForm |= hasGenericOverload(*Parameter);
  Found.Pointees.push_back(Pointee.getType()->getCanonicalTypeUnqualified());
  Out.link(nodeOf(Found.Name), Out.indirect());
}

void TypeCollector::visitTypedef(const TypedefNameDecl &Typedef) {
  if (legacyClassName(Typedef.getUnderlyingType()).empty())
    return;
  if (const TemplateSpecializationTypeLoc Spelled = findInTypedef(&Typedef)) {
    typeName(Spelled).IsAlias = true;
    Out.Facts.Parts.Aliases.push_back(
        {declareWith(Spelled), Typedef.getName().str(),
         Out.Places.spelled(Spelled.getTemplateNameLoc()).File});
  }
}

void TypeCollector::visitHolder(const DeclaratorDecl &Holder,
                                const Surroundings &Around) {
  const QualType Type = Holder.getType();
  if (isa<NonTypeTemplateParmDecl>(Holder) && Type->isPointerType() &&
      refersToLegacyClass(Type))
    Out.restrict(Out.indirect(), Limit::NoRewrite, Holder.getLocation(),
                 "its address is a template argument");
  if (refersToLegacyClass(Type->getPointeeType()) && Holder.getIdentifier() &&
      isProjectCode(Holder.getLocation(), Out.SM))
    Out.Facts.Parts.Handles.push_back(
        {Out.indirect(), Holder.getName().str(),
         Out.Places.reported(Holder.getLocation()).File});
  const auto *Function = dyn_cast<FunctionDecl>(Holder.getDeclContext());
  const TypeSourceInfo *Source = Holder.getTypeSourceInfo();
  const bool IsLocal = Function && Around.isOnDevice();
  const bool IsHeld = IsLocal && Source && refersToLegacyClass(Type) &&
                      holdOnDevice(Source->getTypeLoc(), *Function);
  if (!IsHeld && refersToLegacyClass(Type) &&
      (IsLocal ? !isDeduced(Type) : isa<FieldDecl>(Holder)))
    Out.restrict(Out.passed(), Limit::SlotOnly, Holder.getLocation(),
                 "device code passes it on, and '" + Holder.getNameAsString() +
                     "' could not take an object");
  if (legacyClassName(Out.Context.getBaseElementType(Type)).empty())
    return;

  // A parameter of a function type, such as a pointer's, has no function.
  const bool IsDeviceCopy =
      isa<VarDecl>(Holder) && !Type->isArrayType() &&
      (Function ? Around.isOnDevice() && !(isa<ParmVarDecl>(Holder) &&
                                           Function->hasAttr<CUDAGlobalAttr>())
                : isa<ParmVarDecl>(Holder));
  if (!IsDeviceCopy || legacyClassName(Type).ends_with("Reference"))
    Out.restrict(Out.indirect(), Limit::NoRewrite, Holder.getLocation(),
                 "a reference is copied or stored by value outside a device "
                 "function");
  if (Source && !IsHeld)
    if (const auto Spelled = findSpelledTemplate(Source->getTypeLoc())) {
      requireSlot(Spelled, "device code takes its type by value");
      Out.link(declareWith(Spelled), Out.passed(), /*SameForm=*/true);
    }
}

void TypeCollector::visit(TemplateSpecializationTypeLoc Spelled,
                          const Surroundings &Around) {
  const TemplateDecl *Template =
      Spelled.getTypePtr()->getTemplateName().getAsTemplateDecl();
  if (!isLegacyTemplate(Template))
    return;
  noteLibraryUse(Spelled.getTemplateNameLoc(), *Template);
  // `texture<float> t = texture<float>(1);` spells the type twice.
  const auto *Variable = dyn_cast<VarDecl>(Around.Declarations.back());
  if (Variable && Variable->isFileVarDecl() && Around.above(0) &&
      !legacyClassName(Variable->getType()).empty()) {
    // Only a slot's edits take the copy away.
    if (const auto Declared =
            findSpelledTemplate(Variable->getTypeSourceInfo()->getTypeLoc()))
      Out.restrict(declareWith(Declared),
                   Variable->isStaticDataMember() ? Limit::NoRewrite
                                                  : Limit::SlotOnly,
                   Spelled.getBeginLoc(), "it is initialized with a copy");
    return;
  }
  if (TypeName &Found = typeName(Spelled); !Found.HasKnownUse)
    Found.OddUsers.insert(Out.indirect());
}

void TypeCollector::noteLibraryUse(SourceLocation Name,
                                   const NamedDecl &Class) {
  if (ownerOf(Name, Out.SM) != Owner::Library)
    return;
  const Cursor At = Out.Places.token(Out.Places.reported(Name));
  // CUDA 11 compiles branches that later toolkits skip, and has its own CUB.
  if (ownerOf(Class.getLocation(), Out.SM) == Owner::Toolkit) {
    UnitText Text;
    Text.add(At.file());
    if (ownerOf(At.file().path()) != Owner::Project ||
        looksGuarded(At, {ReferencesRemovedIn}, Text))
      return;
  }
  const std::string &Header = At.file().path();
  if (LibraryHeaders.insert(Header).second)
    Out.Facts.Parts.LibraryUses.push_back({Header, findInclude(Header, Out)});
}

void TypeCollector::visit(RecordTypeLoc Spelled) {
  const StringRef Class = legacyClassName(Spelled.getType());
  const SourceLocation Name = Spelled.getNameLoc();
  // Types that clang made up point at some other token.
  if (!Class.ends_with("Reference") || Name.isInvalid() ||
      !StringRef(Out.SM.getCharacterData(Out.SM.getSpellingLoc(Name)),
                 Class.size() + 3)
           .ltrim("\\\r\n")
           .starts_with(Class))
    return;
  noteLibraryUse(Name, *Spelled.getType()->getAsRecordDecl());
  Out.rename(nodeOf(Name), When::Always, Name, newTypeName(Class));
  Out.link(nodeOf(Name), Out.indirect());
}

bool TypeCollector::visitArguments(ArrayRef<TemplateArgument> Arguments) {
  bool HasTexture = false;
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      HasTexture |= visitArguments(Argument.pack_elements());
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    QualType Type = Argument.getAsType();
    while (!Type->getPointeeType().isNull())
      Type = Type->getPointeeType();
    if (legacyClassName(Type).empty())
      continue;
    HasTexture = true;
    if (!llvm::is_contained(TemplateArguments,
                            Type->getCanonicalTypeUnqualified()))
      TemplateArguments.push_back(Type->getCanonicalTypeUnqualified());
  }
  return HasTexture;
}

/// The forms are two types, and a template can tell them apart.
void TypeCollector::keepTypesWhole() {
  for (const CanQualType Type : TemplateArguments) {
    const NodeId Whole =
        "argument@" + QualType(Type).getAsString() + Out.wholeUnit();
    for (const auto &[Texture, Escaped] : Escapes)
      if (Escaped == Type)
        Out.link(Texture, Whole, /*SameForm=*/true);
    for (const auto &[Node, Found] : TypeNames)
      if (Found.IsAlias && Found.Type == Type)
        Out.link(Node, Whole, /*SameForm=*/true);
  }
}

void TypeCollector::finish() {
  keepTypesWhole();
  for (const auto &[Texture, Name] : Choices)
    for (const Alias &One : Out.Facts.Parts.Aliases)
      if (One.Name == Name)
        Out.link(Texture, One.Node, /*SameForm=*/true);
  for (const auto &[Node, Found] : TypeNames) {
    if (!Found.HasKnownUse) {
      for (const NodeId &User : Found.OddUsers)
        Out.link(Node, User);
      Out.restrict(Node, Limit::NoRewrite, Found.Name,
                   "its type is used other than for a variable, a parameter or "
                   "a typedef");
    }
    // A slot is a `Texture` too, so a reference to that takes either form.
    Out.rename(Node, When::Parameter, Found.Name,
               Found.IsOnDevice ? "cufetch::TextureObject"
                                : newTypeName(Found.Class));
    Out.rename(Node, When::Slot, Found.Name,
               newTypeName(Found.Class, Found.DecidesForm));
    if (!Found.DecidesForm)
      continue;
    for (const auto &[Texture, Type] : Escapes)
      if (llvm::is_contained(Found.Pointees, Type))
        Out.link(Node, Texture, /*SameForm=*/true);
    if (const Directive *Define = Out.Places.token(Found.Name)->InDirective;
        Define && (Define->End - 1).is(tok::greater)) {
      Out.restrict(Node, Limit::SlotOnly, Found.Name,
                   "a macro spells its type");
      Out.Facts.Parts.Aliases.push_back(
          {Node, Define->subject()->Text.str(), Define->End.file().path()});
    }
  }
}

} // namespace clang::tidy::cuda::texture
