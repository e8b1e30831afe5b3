#include "checks/base/frontend/RemovedMembers.h"
#include "checks/base/frontend/Adaptations.h"
#include "checks/base/frontend/Prelude.h"
#include "checks/base/frontend/SharedPreamble.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda {
namespace {

/// The outermost namespace, which names the library.
StringRef libraryOf(const Decl &Inner) {
  const auto *Namespace = dyn_cast<NamespaceDecl>(&outermost(Inner));
  return Namespace ? Namespace->getName() : "";
}

Owner ownerOfClass(const TagDecl &Class) {
  return ownerOf(Class.getLocation(), Class.getASTContext().getSourceManager());
}

void addField(TagDecl &Class, const IdentifierInfo &Name) {
  ASTContext &Context = Class.getASTContext();
  const SourceLocation Loc = Class.getLocation();
  FieldDecl *Field =
      FieldDecl::Create(Context, &Class, Loc, Loc, &Name, Context.IntTy,
                        Context.getTrivialTypeSourceInfo(Context.IntTy),
                        /*BW=*/nullptr, /*Mutable=*/false, ICIS_NoInit);
  Field->setAccess(AS_public);
  Class.addDecl(Field);
}

void addFunctorTypedef(ClassTemplateSpecializationDecl &Functor,
                       const IdentifierInfo &Name) {
  ASTContext &Context = Functor.getASTContext();
  const StringRef Class = Functor.getName();
  const bool IsResult = Name.isStr("result_type");
  const bool IsTest = Class.ends_with("equal_to") ||
                      Class.starts_with("greater") ||
                      Class.starts_with("less") || Class.starts_with("logical");
  const bool IsSecond =
      IsResult ? Class == "project2nd" : Name.getName().starts_with("second");
  const ArrayRef<TemplateArgument> Operands =
      Functor.getTemplateArgs().asArray();
  const TemplateArgument &Operand =
      IsSecond ? Operands.back() : Operands.front();
  if (Operand.getKind() != TemplateArgument::Type ||
      Operand.getAsType()->isVoidType())
    return;
  const SourceLocation Loc = Functor.getLocation();
  TypedefDecl *Alias = TypedefDecl::Create(
      Context, &Functor, Loc, Loc, &Name,
      Context.getTrivialTypeSourceInfo(
          IsResult && IsTest ? Context.BoolTy : Operand.getAsType(), Loc));
  Alias->setAccess(AS_public);
  Functor.addDecl(Alias);
}

/// A static function for both sides. With no parameters, it takes anything.
CXXMethodDecl &addFunction(CXXRecordDecl &Class, DeclarationName Name,
                           QualType Result, ArrayRef<QualType> Types) {
  ASTContext &Context = Class.getASTContext();
  const SourceLocation Loc = Class.getLocation();
  FunctionProtoType::ExtProtoInfo Form;
  Form.Variadic = Types.empty();
  CXXMethodDecl *Function = CXXMethodDecl::Create(
      Context, &Class, Loc, {Name, Loc},
      Context.getFunctionType(Result, Types, Form), /*TInfo=*/nullptr,
      SC_Static, /*UsesFPIntrin=*/false, /*isInline=*/false,
      ConstexprSpecKind::Unspecified, Loc);
  SmallVector<ParmVarDecl *> Parameters;
  for (const auto [Index, Type] : llvm::enumerate(Types)) {
    Parameters.push_back(ParmVarDecl::Create(
        Context, Function, Loc, Loc, nullptr, Type,
        Context.getTrivialTypeSourceInfo(Type, Loc), SC_None, nullptr));
    Parameters.back()->setScopeInfo(0, Index);
  }
  Function->setParams(Parameters);
  Function->setAccess(AS_public);
  Function->addAttr(CUDAHostAttr::CreateImplicit(Context));
  Function->addAttr(CUDADeviceAttr::CreateImplicit(Context));
  Class.addDecl(Function);
  return *Function;
}

/// Beside each function that ends with a stream, one that takes the flag too.
/// Its other arguments need a conversion, so it never outranks a real one.
void addDebugOverloads(CXXRecordDecl &Class) {
  ASTContext &Context = Class.getASTContext();
  const auto *Anything = Context.getTranslationUnitDecl()
                             ->lookup(&Context.Idents.get(AnyValueClass))
                             .find_first<CXXRecordDecl>();
  SmallVector<const FunctionDecl *> Current;
  llvm::DenseSet<std::pair<DeclarationName, unsigned>> Forms;
  for (const Decl *Member : Class.decls())
    if (const FunctionDecl *Function = Member->getAsFunction();
        Anything && Function && !Function->param_empty() &&
        Function->parameters().back()->getName() == "stream" &&
        Forms.insert({Function->getDeclName(), Function->getNumParams()})
            .second)
      Current.push_back(Function);
  for (const FunctionDecl *Function : Current) {
    SmallVector<QualType> Types(Function->getNumParams() - 1,
                                Context.getCanonicalTagType(Anything));
    llvm::append_values(Types, Function->parameters().back()->getType(),
                        Context.BoolTy);
    if (!Function->getReturnType()->isDependentType() &&
        !Types.end()[-2]->isDependentType())
      addFunction(Class, Function->getDeclName(), Function->getReturnType(),
                  Types)
          .parameters()
          .back()
          ->setDeclName(&Context.Idents.get(DebugFlag));
  }
}

class MemberRestorer : public ASTConsumer {
public:
  MemberRestorer() {
    for (const RemovedApi &Api : removedApis())
      if (Api.Parsed.Part == AsField || Api.Parsed.Part == AsMember)
        Members.push_back(&Api);
  }

private:
  /// Clang also calls this for each class that it instantiates.
  void HandleTagDeclDefinition(TagDecl *Class) override {
    if (!Class->getIdentifier() || Class->isDependentContext())
      return;
    if (auto *Functions = dyn_cast<CXXRecordDecl>(Class);
        Functions && Class->getName().starts_with("Device") &&
        libraryOf(*Class) == "cub" && ownerOfClass(*Class) == Owner::Library &&
        hasCubThree(Class->getASTContext()))
      addDebugOverloads(*Functions);
    if (Class->getName() == "cudaDeviceProp" ||
        isa<ClassTemplateSpecializationDecl>(Class))
      for (const RemovedApi *Member : Members)
        if (hasLost(*Class, *Member))
          restore(*Class, *Member);
  }

  static bool hasCubThree(ASTContext &Context) {
    return !Context.getTranslationUnitDecl()
                ->lookup(&Context.Idents.get("__cuda_tidy_cub_three"))
                .empty();
  }

  static void restore(TagDecl &Class, const RemovedApi &Member) {
    ASTContext &Context = Class.getASTContext();
    const IdentifierInfo &Name = Context.Idents.get(Member.Name);
    auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
    if (!Class.lookup(&Name).empty())
      return;
    if (!Instance)
      addField(Class, Name);
    else if (Member.Name.ends_with("_type"))
      addFunctorTypedef(*Instance, Name);
    else
      addFunction(*Instance, &Name, Context.VoidTy, {});
  }

  std::vector<const RemovedApi *> Members;
};

} // namespace

bool hasLost(const TagDecl &Class, const RemovedApi &Member) {
  if (!Class.getIdentifier())
    return false;
  if (Member.Parsed.Part == AsField)
    return Class.getName() == "cudaDeviceProp" &&
           ownerOfClass(Class) == Owner::Toolkit;
  // Thrust 3's functors are aliases of those in `cuda`.
  const StringRef Library = libraryOf(Class);
  return (Library == Member.Scope ||
          (Library == "cuda" && Member.Scope == "thrust")) &&
         llvm::is_contained(llvm::split(Member.Parsed.Text, ' '),
                            Class.getName()) &&
         ownerOfClass(Class) == Owner::Library;
}

std::unique_ptr<ASTConsumer> createMemberRestorer() {
  return std::make_unique<MemberRestorer>();
}

} // namespace clang::tidy::cuda
