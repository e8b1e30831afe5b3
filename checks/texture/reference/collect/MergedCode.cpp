#include "checks/texture/reference/collect/MergedCode.h"
#include "checks/base/source/Ownership.h"

namespace clang::tidy::cuda::texture {

/// A lambda and a local class are parts of the function around them.
static const FunctionDecl *holderOf(const Surroundings &Around) {
  for (const Decl *Enclosing : Around.Declarations)
    if (const auto *Function = dyn_cast<FunctionDecl>(Enclosing))
      return Function->getCanonicalDecl();
  return nullptr;
}

static bool isEmittedOnUse(const FunctionDecl &Function) {
  const FunctionDecl &Latest = *Function.getMostRecentDecl();
  return Latest.isInlined() || Latest.isTemplateInstantiation();
}

void MergedCode::addUse(const FunctionDecl &Callee,
                        const Surroundings &Around) {
  const FunctionDecl *User = holderOf(Around);
  if (!isProjectCode(Callee.getLocation(),
                     Callee.getASTContext().getSourceManager()))
    return;
  Nodes[Callee.getCanonicalDecl()].Users.insert(User);
  if (User)
    Nodes[User].Callees.insert(Callee.getCanonicalDecl());
}

void MergedCode::addTexture(const NodeId &Texture, const Surroundings &Around) {
  if (const FunctionDecl *Holder = holderOf(Around))
    Nodes[Holder].Textures.insert(Texture);
}

void MergedCode::addLaunch(const NodeId &Kernel, const Surroundings &Around) {
  if (const FunctionDecl *Holder = holderOf(Around))
    Nodes[Holder].Kernels.insert(Kernel);
}

bool MergedCode::isEmitted(const FunctionDecl *Function, Visited &Open) const {
  if (!Function)
    return true;
  if (Function->isTemplated() || !Open.insert(Function).second)
    return false;
  if (!isEmittedOnUse(*Function) || Function->getTemplateSpecializationKind() ==
                                        TSK_ExplicitInstantiationDefinition)
    return true;
  // No name stands where a constructor, a destructor or an override is used.
  const auto &Users = Nodes.find(Function)->second.Users;
  return Users.empty() ? Function->isUsed()
                       : llvm::any_of(Users, [&](const FunctionDecl *User) {
                           return isEmitted(User, Open);
                         });
}

void MergedCode::gather(const FunctionDecl *Function, MergedFunction &Into,
                        Visited &Done) const {
  if (!Done.insert(Function).second)
    return;
  const Node &Own = Nodes.find(Function)->second;
  llvm::append_range(Into.Textures, Own.Textures);
  llvm::append_range(Into.Kernels, Own.Kernels);
  for (const FunctionDecl *Callee : Own.Callees)
    if (!Callee->isExternallyVisible())
      gather(Callee, Into, Done);
}

std::vector<MergedFunction> MergedCode::list(Locator &Places) const {
  std::vector<MergedFunction> Found;
  for (const FunctionDecl *Function : llvm::make_first_range(Nodes)) {
    if (!Function->isExternallyVisible() || !isEmittedOnUse(*Function))
      continue;
    MergedFunction Own;
    Visited Done, Open;
    gather(Function, Own, Done);
    if ((Own.Textures.empty() && Own.Kernels.empty()) ||
        !isEmitted(Function, Open))
      continue;
    Own.Name = Function->getNameAsString();
    Own.Where = Places.reported(Function->getLocation());
    llvm::raw_string_ostream Id(Own.Id);
    Function->getNameForDiagnostic(
        Id, Function->getASTContext().getPrintingPolicy(), /*Qualified=*/true);
    Id << Own.Where.key();
    Found.push_back(std::move(Own));
  }
  return Found;
}

} // namespace clang::tidy::cuda::texture
