#include "checks/base/flow/Collectives.h"
#include "checks/base/flow/LibraryLoads.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::tidy::cuda {

bool Collective::usesStorage(const CXXMethodDecl &Method) const {
  return StorageBytes > 1 && !isa<CXXDestructorDecl>(Method) &&
         nameOf(Method) != "InitHistogram";
}

bool Collective::partsStorageByWarp(const CXXMethodDecl &Method) const {
  return !TakesTurns &&
         (KeepsToWarps || nameOf(Method).contains("WarpStriped"));
}

bool Collective::givesFirstThreadAlone(const CXXMethodDecl &Method) const {
  return Name.ends_with("Reduce") &&
         llvm::is_contained({"Sum", "Reduce", "Max", "Min"}, nameOf(Method));
}

/// Whether the algorithm, as CUB's enumerator names it, needs no storage.
static bool isDirect(StringRef Algorithm) {
  return Algorithm.ends_with("_DIRECT") || Algorithm.ends_with("_STRIPED") ||
         Algorithm.ends_with("_VECTORIZE") || Algorithm.ends_with("_ATOMIC");
}

std::optional<Collective> collectiveOf(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  StringRef Work = nameOf(Class);
  const bool IsForBlock = Work.consume_front("Block");
  if (!Instance || (!IsForBlock && !Work.consume_front("Warp")) ||
      !llvm::is_contained({"Reduce", "Scan", "Load", "Store", "Exchange",
                           "RadixSort", "Discontinuity", "AdjacentDifference",
                           "Shuffle", "Histogram"},
                          Work) ||
      !isInNamespace(Class, "cub"))
    return std::nullopt;

  Collective Found{nameOf(Class), IsForBlock};
  bool IsDirect = false;
  // The parameters' names have changed their case, but not their words.
  for (const auto &[Parameter, Argument] :
       llvm::zip(*Instance->getSpecializedTemplate()->getTemplateParameters(),
                 Instance->getTemplateArgs().asArray())) {
    if (Argument.getKind() != TemplateArgument::Integral)
      continue;
    std::string Name = nameOf(*Parameter).lower();
    llvm::erase(Name, '_');
    const auto Number = unsigned(Argument.getAsIntegral().getExtValue());
    if (Name.size() == 9 && StringRef(Name).starts_with("blockdim") &&
        Name.back() >= 'x' && Name.back() <= 'z')
      Found.Shape[Name.back() - 'x'] = Number;
    else if (Name == "logicalwarpthreads")
      Found.Shape[0] = Number;
    Found.TakesTurns |= (Name == "warptimeslicing" && Number) ||
                        enumeratorName(Argument).ends_with("_TIMESLICED");
    IsDirect |= isDirect(enumeratorName(Argument));
    Found.KeepsToWarps |= enumeratorName(Argument).contains("WARP_TRANSPOSE");
  }
  const ASTContext &Context = Class.getASTContext();
  if (const auto *Storage = Class.lookup(&Context.Idents.get("TempStorage"))
                                .find_first<TypeDecl>();
      Storage && !IsDirect)
    Found.StorageBytes = sizeInBytes(Context.getTypeDeclType(Storage), Context);
  return Found;
}

} // namespace clang::tidy::cuda
