#include "checks/texture/descriptor/Description.h"
#include "checks/base/flow/Expressions.h"

namespace clang::tidy::cuda {

Field::Field(const Event &Call, unsigned Argument) {
  const FunctionDecl &Callee = *Call.call().getDirectCallee();
  if (Argument >= Call.Arguments.size() || Argument >= Callee.getNumParams())
    return;
  Context = &Callee.getASTContext();
  Holder = Call.Arguments[Argument]->Base;
  Type = Callee.getParamDecl(Argument)->getType()->getPointeeType();
}

Field Field::operator[](StringRef Member) const {
  const RecordDecl *Class =
      Holder && !Type.isNull() ? Type->getAsRecordDecl() : nullptr;
  const auto *Found =
      Class
          ? Class->lookup(&Context->Idents.get(Member)).find_first<FieldDecl>()
          : nullptr;
  if (!Found)
    return {};
  Field Part = *this;
  Part.Offset += int64_t(Context->getFieldOffset(Found) / CHAR_BIT);
  Part.Type = Found->getType();
  return Part;
}

Field Field::operator[](unsigned Index) const {
  if (!Holder || !Type->isArrayType())
    return {};
  Field Part = *this;
  Part.Type = Context->getBaseElementType(Type);
  Part.Offset += Index * sizeInBytes(Part.Type, *Context);
  return Part;
}

const Cell *Field::cell() const {
  const auto *Found = Holder ? Holder->cellAt(Offset) : nullptr;
  return Found && (Found->second.IsSpan || Found->first == Offset)
             ? &Found->second
             : nullptr;
}

Value Field::value() const {
  const Cell *Own = cell();
  return Own && (!Own->IsSpan || Own->Held->is(0)) ? Own->Held : nullptr;
}

std::optional<int64_t> Field::number() const {
  const Value Held = value();
  return Held && Held->isConstant() ? std::optional(Held->Constant)
                                    : std::nullopt;
}

StringRef Field::enumerator() const {
  const std::optional<int64_t> Number = number();
  if (const EnumDecl *Names = Number ? Type->getAsEnumDecl() : nullptr)
    for (const EnumConstantDecl *One : Names->enumerators())
      if (One->getInitVal().getExtValue() == Number)
        return One->getName();
  return {};
}

bool Field::isUnset() const {
  return cell() && cell()->Held->as(Operation::Unset);
}

bool Field::isLeftZero() const {
  return cell() && cell()->IsSpan && cell()->Held->is(0);
}

SourceLocation Field::place() const {
  return cell() ? cell()->Loc : SourceLocation();
}

const VarDecl *Field::variable() const {
  return Holder && Holder->Origin && Holder->Origin->Base
             ? Holder->Origin->Base->Variable
             : nullptr;
}

Description::Description(const Event &Creation, const Trace &Run)
    : Resource(Creation, 1), Sampler(Creation, 2) {
  Kind = Resource["resType"].enumerator();
  Kind.consume_front("cudaResourceType");
  const Field Parts = Resource["res"];
  const Value Array =
      Kind == "Array" ? Parts["array"]["array"].value() : nullptr;
  if (const Atom *Made = Array ? Array->as(Operation::Handle) : nullptr)
    Format = Field(Run.Events[Made->Number], 1);
  else if (Kind == "Linear" || Kind == "Pitch2D")
    Format = Parts[Kind == "Linear" ? "linear" : "pitch2D"]["desc"];
  // A view gives the texels another format.
  if (Creation.Arguments.size() > 3 && !Creation.Arguments[3]->is(0))
    Format = {};
  Bits = Format["x"].number().value_or(0);
  const StringRef Numbers = Format["f"].enumerator();
  IsInteger = Numbers == "cudaChannelFormatKindSigned" ||
              Numbers == "cudaChannelFormatKindUnsigned";
  IsFloat = Numbers == "cudaChannelFormatKindFloat";
}

std::vector<std::pair<std::string, Field>> Description::neededFields() const {
  std::vector<std::pair<std::string, Field>> Fields{
      {"resType", Resource["resType"]}};
  const auto Add = [&](const Field &Holder, ArrayRef<StringRef> Names) {
    for (const StringRef Name : Names)
      Fields.emplace_back(Name, Holder[Name]);
  };
  if (Kind == "Array")
    Add(Resource["res"]["array"], {"array"});
  if (Kind == "Linear")
    Add(Resource["res"]["linear"], {"devPtr", "sizeInBytes"});
  if (Kind == "Pitch2D")
    Add(Resource["res"]["pitch2D"],
        {"devPtr", "width", "height", "pitchInBytes"});
  if (Kind == "Linear" || Kind == "Pitch2D")
    for (const StringRef Name : {"x", "y", "z", "w", "f"})
      Fields.emplace_back("desc." + Name.str(), Format[Name]);
  Add(Sampler, {"readMode", "filterMode", "normalizedCoords", "sRGB"});
  Fields.emplace_back("addressMode[0]", Sampler["addressMode"][0U]);
  return Fields;
}

} // namespace clang::tidy::cuda
