#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/removed/Rows.h"

namespace clang::tidy::cuda {

ArrayRef<RemovedApi> removedApis() {
  static const Rows Table = [] {
    Rows All = runtimeRows();
    llvm::append_range(All, callRows());
    llvm::append_range(All, ccclRows());
    llvm::DenseSet<std::pair<StringRef, StringRef>> Written;
    for (const RemovedApi &Api : All)
      Written.insert({Api.Scope, Api.Name});
    for (RemovedApi &Api : listedRows())
      if (!Written.contains({Api.Scope, Api.Name}))
        All.push_back(std::move(Api));
    return All;
  }();
  return Table;
}

ArrayRef<const RemovedApi *> removedApisNamed(StringRef Name) {
  static const auto Index = [] {
    llvm::DenseMap<StringRef, SmallVector<const RemovedApi *, 1>> ByName;
    for (const RemovedApi &Api : removedApis())
      ByName[Api.Name].push_back(&Api);
    return ByName;
  }();
  const auto Found = Index.find(Name);
  return Found == Index.end() ? ArrayRef<const RemovedApi *>()
                              : ArrayRef(Found->second);
}

const RemovedApi *findRemovedApi(StringRef Name, StringRef Scope) {
  for (const RemovedApi *Api : removedApisNamed(Name))
    if (Api->Scope == Scope)
      return Api;
  return nullptr;
}

} // namespace clang::tidy::cuda
