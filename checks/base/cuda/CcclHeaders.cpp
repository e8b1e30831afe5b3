// Reads `lists/cccl_headers.txt`, whose lines are
//
//   header NAME INCLUDED...
//   names NAME... : HOME SOURCE...

#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/cuda/removed/Rows.h"

namespace clang::tidy::cuda {
namespace {

struct HeaderMap {
  llvm::StringMap<SmallVector<StringRef>> Includes;
  llvm::StringMap<CcclName> Names;
  std::vector<StringRef> Homes;
};

const HeaderMap &headerMap() {
  static const HeaderMap Map = [] {
    HeaderMap Read;
    for (const ArrayRef<StringRef> Line : listedLines("cccl_headers")) {
      if (Line.front() == "header") {
        llvm::append_range(Read.Includes[Line[1]], Line.drop_front(2));
        continue;
      }
      const StringRef *Colon = llvm::find(Line, ":");
      if (!llvm::is_contained(Read.Homes, Colon[1]))
        Read.Homes.push_back(Colon[1]);
      for (const StringRef Name : ArrayRef(Line.begin() + 1, Colon))
        Read.Names[Name] = {Colon[1], {Colon + 2, Line.end()}};
    }
    return Read;
  }();
  return Map;
}

} // namespace

const CcclName *findCcclName(StringRef Scope, StringRef Name) {
  if (Scope != "thrust" && Scope != "cub")
    return nullptr;
  const auto Found = headerMap().Names.find((Scope + "::" + Name).str());
  return Found == headerMap().Names.end() ? nullptr : &Found->second;
}

std::vector<StringRef> ccclHomes() { return headerMap().Homes; }

bool isCcclHeader(StringRef Header) {
  return Header.starts_with("thrust/") || Header.starts_with("cub/");
}

void CcclIncludes::add(StringRef Header) {
  if (!isCcclHeader(Header) || !Reached.insert(Header).second)
    return;
  const auto Known = headerMap().Includes.find(Header);
  if (Known == headerMap().Includes.end())
    HasUnknown |= !findRemovedApi(Header);
  else
    for (const StringRef Included : Known->second)
      add(Included);
}

bool CcclIncludes::lacks(const CcclName &Name) const {
  return !HasUnknown && llvm::none_of(Name.Sources, [&](StringRef Source) {
    return Reached.contains(Source);
  });
}

} // namespace clang::tidy::cuda
