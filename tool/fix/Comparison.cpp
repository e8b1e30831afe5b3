#include "tool/fix/Comparison.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::tool {

static Place declarationOf(const NameMeaning &Name, const Meanings &In) {
  return Name.File ? Place{In.Files[Name.File - 1].Path, Name.Declared}
                   : Place();
}

Comparison::Comparison(FileStore &Files, const Revision &Edited,
                       ArrayRef<const Fix *> Fixes,
                       const std::set<Place> &Ported)
    : Files(Files), Edited(Edited), Ported(Ported) {
  for (const Fix *One : Fixes) {
    Reselected.insert(One->Reselected.begin(), One->Reselected.end());
    if (One->IsUnsafe)
      for (const Edit &Part : One->Edits)
        ReviewedLines.insert(lineOf(Part.Where));
  }
}

Place Comparison::lineOf(Place Old) {
  Old.Offset = Files.text(Old.File).take_front(Old.Offset).rfind('\n') + 1;
  return Old;
}

StringRef Comparison::wordAt(const Place &New) const {
  const auto Found = Edited.texts().find(New.File);
  return (Found == Edited.texts().end() ? Files.text(New.File) : *Found->second)
      .substr(New.Offset)
      .take_while([](char C) { return isAsciiIdentifierContinue(C); });
}

/// An error's words may change with the types in it, so its line stands for it.
void Comparison::compareErrors(ArrayRef<ParseError> Before,
                               ArrayRef<ParseError> After) {
  std::set<Place> Lines;
  std::set<StringRef> Placeless;
  for (const ParseError &Error : Before)
    if (Error.Places.empty())
      Placeless.insert(Error.Message);
    else
      Lines.insert(lineOf(Error.Places.front()));

  for (const ParseError &Error : After) {
    Fault Found{{{}, "the result would not compile (" + Error.Message + ")"}};
    for (const Place &Where : Error.Places)
      Found.Related.push_back(Edited.backward(Where));
    if (!Found.Related.empty())
      Found.Why.Where = Found.Related.front();
    Found.MayBeOld =
        Found.Related.size() == 1 &&
        StringRef(Error.Message).starts_with("use of undeclared") &&
        llvm::none_of(Edited.editsOf(Found.Why.Where.File),
                      [&](const Edit &One) {
                        return lineOf(One.Where) == lineOf(Found.Why.Where);
                      });
    if (Found.Related.empty() ? !Placeless.count(Error.Message)
                              : !Lines.count(lineOf(Found.Why.Where)))
      Faults.push_back(std::move(Found));
  }
}

void Comparison::compareNames(const Meanings &Before, const Meanings &After,
                              const FileMeanings &Old,
                              const FileMeanings &New) {
  llvm::DenseMap<unsigned, SmallVector<const NameMeaning *, 1>> Earlier;
  for (const NameMeaning &Name : Old.Names)
    Earlier[Name.Offset].push_back(&Name);
  std::map<unsigned, SmallVector<const NameMeaning *, 1>> Later;
  for (const NameMeaning &Name : New.Names)
    Later[Name.Offset].push_back(&Name);

  // A texture's name may come to mean the parameter that stands for it.
  const auto IsSame = [&](const NameMeaning *Was, const NameMeaning *Is) {
    const Place Declared = declarationOf(*Is, After);
    return Edited.isNewText(Declared)
               ? Was->IsRemoved
               : declarationOf(*Was, Before) == Edited.backward(Declared);
  };
  for (const auto &[Offset, Names] : Later) {
    const Place Now{New.Path, Offset}, Then = Edited.backward(Now);
    const auto Add = [&](StringRef Clause, const Place &Declared) {
      Faults.push_back(
          {{Then, ("'" + wordAt(Now) + "' " + Clause).str()}, {Declared}});
    };
    const bool IsNew = Edited.isNewText(Now);
    const ArrayRef<const NameMeaning *> Former =
        IsNew || Reselected.count(wordAt(Now)) ? ArrayRef<const NameMeaning *>()
                                               : Earlier[Then.Offset];
    for (const NameMeaning *Is : Names) {
      const Place Declared = Edited.backward(declarationOf(*Is, After));
      if (Is->IsRemoved && Ported.count(Then))
        Add("would still need the removed API", Declared);
      else if (IsNew && Is->HidesCuda)
        Add("would mean the project's own, and not CUDA's", Declared);
      else if (!Former.empty() && llvm::none_of(Former, [&](const auto *Was) {
                 return IsSame(Was, Is);
               }))
        Add("would mean something else", Declared);
    }
    // In a template or a macro, one use may go over to another's meaning.
    for (const NameMeaning *Was : Former)
      if (!Was->IsRemoved &&
          llvm::none_of(Names, [&](const auto *Is) { return IsSame(Was, Is); }))
        Add("would mean something else", declarationOf(*Was, Before));
  }
}

void Comparison::compareValues(const FileMeanings &Old,
                               const FileMeanings &New) {
  std::map<unsigned, std::array<std::set<std::string>, 2>> Values;
  for (const auto &[Offset, Value] : Old.Values)
    Values[Offset][0].insert(Value);
  for (const auto &[Offset, Value] : New.Values)
    if (const Place Now{New.Path, Offset}; !Edited.isNewText(Now))
      Values[Edited.backward(Now).Offset][1].insert(Value);

  for (const auto &[Offset, Both] : Values) {
    const auto &[Was, Is] = Both;
    const Place Then{Old.Path, Offset};
    if (Was == Is || Was.empty() || Is.empty() ||
        ReviewedLines.count(lineOf(Then)))
      continue;
    const Cursor At = Files.tokens(Then.File).at(Then.Offset);
    const std::string What = At.is(tok::r_paren) ? "this call's types"
                             : At.is("sizeof")   ? "this size"
                                                 : "'" + At->Text.str() + "'";
    if (!Reselected.count(At.opening()[-1].Text))
      Faults.push_back(
          {{Then, What + " would change from '" + llvm::join(Was, "' and '") +
                      "' to '" + llvm::join(Is, "' and '") + "'"}});
  }
}

std::vector<Fault> Comparison::faultsIn(const Meanings &Before,
                                        const Meanings &After) {
  compareErrors(Before.Errors, After.Errors);
  compareErrors(Before.HostCalls, After.HostCalls);
  // What follows from an error says no more.
  if (!Faults.empty())
    return std::exchange(Faults, {});

  for (const FileMeanings &New : After.Files)
    if (const FileMeanings *Old = Before.find(New.Path)) {
      compareNames(Before, After, *Old, New);
      compareValues(*Old, New);
    }
  if (After.UsesToolkit && !Before.UsesToolkit && Before.Errors.empty() &&
      !Before.Files.empty())
    Faults.push_back({{{Before.Files.front().Path, 0},
                       "this file needs no header of CUDA, and then would"}});
  return std::exchange(Faults, {});
}

std::vector<Fault> Comparison::faultsAcross(
    ArrayRef<std::pair<const Meanings *, const Meanings *>> Units) {
  std::map<std::pair<StringRef, StringRef>, Place> DefinedBefore, DefinedAfter;
  for (const auto &[Before, After] : Units)
    for (const auto &[Parsed, Defined] :
         {std::pair(Before, &DefinedBefore), std::pair(After, &DefinedAfter)})
      for (const Symbol &One : Parsed->Symbols)
        if (One.IsDefined)
          Defined->try_emplace({One.Name, One.Type}, One.Where);

  std::vector<Fault> Found;
  for (const auto &[Before, After] : Units) {
    // Only what the project defined in full tells a lost definition.
    std::map<Place, const Place *> Definitions;
    for (const Symbol &One : Before->Symbols) {
      const auto Definition = DefinedBefore.find({One.Name, One.Type});
      const auto [Entry, IsNew] = Definitions.try_emplace(One.Where);
      if (IsNew || Entry->second)
        Entry->second =
            Definition == DefinedBefore.end() ? nullptr : &Definition->second;
    }
    for (const Symbol &One : After->Symbols) {
      const Place Then = Edited.backward(One.Where);
      if (!DefinedAfter.count({One.Name, One.Type}) && Definitions[Then])
        Found.push_back({{Then, "this declaration of '" + One.Name +
                                    "' would not match its definition"},
                         {*Definitions[Then]}});
    }
  }
  return Found;
}

} // namespace clang::tidy::cuda::tool
