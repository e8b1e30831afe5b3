#include "checks/base/flow/trace/Memory.h"

namespace clang::tidy::cuda {

const ParmVarDecl *Object::parameter() const {
  const Object *Holder = Origin ? Origin->Base : nullptr;
  return Holder && Holder->Space == Parameter
             ? cast<ParmVarDecl>(Holder->Variable)
             : nullptr;
}

const std::pair<const int64_t, Cell> *Object::cellAt(int64_t Offset) const {
  const auto Next = Cells.upper_bound(Offset);
  if (Next == Cells.begin())
    return nullptr;
  const auto &Found = *std::prev(Next);
  return Offset < Found.first + Found.second.Bytes ? &Found : nullptr;
}

} // namespace clang::tidy::cuda
