#include "checks/base/frontend/Adaptations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

struct MemberName {
  std::string Class, Member;
};

/// `Class<T>::member`, if the declaration that goes on after `Loc` names one.
MemberName readMemberName(SourceLocation Loc, const Preprocessor &PP) {
  MemberName Name;
  std::string Last;
  int Angles = 0;
  while (const std::optional<Token> Next = Lexer::findNextToken(
             Loc, PP.getSourceManager(), PP.getLangOpts())) {
    Loc = Next->getLocation();
    const bool IsOperator = StringRef(Name.Member).starts_with("operator");
    if (Next->isOneOf(tok::eof, tok::semi, tok::l_brace) ||
        (Next->is(tok::equal) && !IsOperator))
      break;
    if (Next->is(tok::l_paren) && Name.Member != "operator")
      return Name;
    const std::string Spelling = PP.getSpelling(*Next);
    if (IsOperator || Name.Member == "~") {
      Name.Member += Spelling;
    } else if (Angles > 0 || Next->is(tok::less)) {
      Angles += Next->is(tok::less) - Next->is(tok::greater) -
                2 * Next->is(tok::greatergreater);
    } else if (Next->is(tok::coloncolon)) {
      Name = {Last, ""};
    } else {
      Name =
          Name.Member.empty() ? MemberName{Name.Class, Spelling} : MemberName();
      Last = Spelling;
    }
  }
  return {};
}

bool isNamed(const FunctionDecl &Method, const MemberName &Name) {
  if (isa<CXXConstructorDecl>(Method))
    return Name.Member == Name.Class;
  if (isa<CXXDestructorDecl>(Method))
    return Name.Member == "~" + Name.Class;
  std::string Own = Method.getNameAsString();
  llvm::erase(Own, ' ');
  return Own == Name.Member;
}

class MemberTargetCopier : public ASTConsumer {
public:
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (Class && Class->getIdentifier() &&
        !Class->getTemplateInstantiationPattern())
      if (const auto [Known, IsNew] =
              Classes.try_emplace(Class->getName(), Class);
          !IsNew)
        Known->second = nullptr;
  }

  /// Touches only members that the definition could not otherwise match.
  template <class Target> void copy(const MemberName &Name) {
    const CXXRecordDecl *Class = Classes.lookup(Name.Class);
    if (!Class)
      return;
    SmallVector<FunctionDecl *> Plain;
    for (Decl *Member : Class->decls()) {
      FunctionDecl *Method = Member->getAsFunction();
      if (!Method || Method->isImplicit() || !isNamed(*Method, Name))
        continue;
      if (!Changed.contains(Method) && (Method->hasAttr<CUDADeviceAttr>() ||
                                        Method->hasAttr<CUDAHostAttr>()))
        return;
      if (!Method->isDefined() && !Method->hasAttr<Target>())
        Plain.push_back(Method);
    }
    for (FunctionDecl *Method : Plain) {
      Method->addAttr(Target::Create(Class->getASTContext()));
      Changed.insert(Method);
    }
  }

private:
  /// Null for a name that several classes have.
  llvm::StringMap<const CXXRecordDecl *> Classes;
  llvm::DenseSet<const FunctionDecl *> Changed;
};

class WatchTargetMacros : public PPCallbacks {
public:
  WatchTargetMacros(MemberTargetCopier &Copier, const Preprocessor &PP)
      : Copier(Copier), PP(PP) {}

  void MacroExpands(const Token &Macro, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    const bool IsDevice = Macro.getIdentifierInfo()->isStr("__device__");
    if (!IsDevice && !Macro.getIdentifierInfo()->isStr("__host__"))
      return;
    const SourceManager &SM = PP.getSourceManager();
    const SourceLocation End =
        SM.getExpansionRange(Macro.getLocation()).getEnd();
    if (SM.isInSystemHeader(End))
      return;
    if (IsDevice)
      Copier.copy<CUDADeviceAttr>(readMemberName(End, PP));
    else
      Copier.copy<CUDAHostAttr>(readMemberName(End, PP));
  }

private:
  MemberTargetCopier &Copier;
  const Preprocessor &PP;
};

} // namespace

std::unique_ptr<ASTConsumer> createMemberTargetCopier(Preprocessor &PP) {
  auto Copier = std::make_unique<MemberTargetCopier>();
  PP.addPPCallbacks(std::make_unique<WatchTargetMacros>(*Copier, PP));
  return Copier;
}

} // namespace clang::tidy::cuda
