#include "tool/engine/OtherConfigurations.h"

namespace clang::tidy::cuda::tool {

std::vector<UnitRecord> OtherConfigurations::readFor(ArrayRef<Finding> Findings,
                                                     Project &Whole) {
  const size_t Known = Wanted.size();
  for (const Finding &One : Findings)
    for (const Place &Where : One.Unread) {
      Wanted.insert(Where);
      Askers.insert(One.Check);
    }
  if (Wanted.size() == Known)
    return {};
  addReaders(Whole);

  // A variant may come to more `#if`s, so this goes by rounds.
  std::vector<UnitRecord> Units;
  for (auto Round = llvm::to_vector(llvm::make_pointer_range(Views));
       !Round.empty();) {
    std::vector<View> Next;
    llvm::erase_if(Round, [&](const View *One) {
      if (!One->Parsed->Meant)
        return true;
      std::vector<Variant> Found =
          finderOf(*One).next(One->Varied, *One->Parsed->Meant, *One->Work);
      for (Variant &Varied : Found)
        if (!Varied.isForOldToolkit())
          Next.push_back({One->Work, One->Seen, std::move(Varied)});
      return Found.empty();
    });
    for (View *One : parse(std::move(Next))) {
      Round.push_back(One);
      if (!One->Parsed->Error)
        llvm::append_range(Units, One->Parsed->Units);
    }
  }
  for (UnitRecord &Record : Units)
    llvm::erase_if(Record.Facts,
                   [&](const auto &Own) { return !Askers.count(Own.first); });
  return Units;
}

void OtherConfigurations::addReaders(Project &Whole) {
  std::set<StringRef> Sources;
  for (const Place &Where : Wanted) {
    Trail.add(Where.File);
    for (const ProjectUnit *User : Whole.unitsOf(Where.File))
      if (User->State == ProjectUnit::Parsed)
        Sources.insert(User->MainFile);
  }
  std::vector<View> Devices, Hosts;
  for (const Job &Work : Jobs)
    if (Sources.count(Work.File)) {
      Trail.addIncluders(Work.ProjectHeaders, Files);
      if (Readers.insert(&Work).second)
        Devices.push_back({&Work});
    }
  for (const View *One : parse(std::move(Devices)))
    if (One->Work->Kind == SourceKind::Cuda && One->Parsed->SidesMayDiffer)
      Hosts.push_back({One->Work, Side::Host});
  parse(std::move(Hosts));
}

std::vector<OtherConfigurations::View *>
OtherConfigurations::parse(std::vector<View> Added) {
  std::vector<Parse> Tasks;
  for (const View &One : Added) {
    Parse &Task =
        Tasks.emplace_back(Parser.parseOf(*One.Work, One.Seen, Edited));
    Task.IsThorough = true;
    One.Varied.applyTo(Task, Files, std::mem_fn(&Place::Offset));
  }
  std::vector<View *> Done;
  for (auto [One, Result] : llvm::zip(Added, Parser.analyse(Tasks))) {
    One.Parsed = Result;
    if (Result->Meant)
      finderOf(One).note(*Result->Meant);
    Done.push_back(&Views.emplace_back(std::move(One)));
  }
  return Done;
}

bool OtherConfigurations::holdsWanted(Cursor First, Cursor End) const {
  const auto Next = Wanted.lower_bound(Place::of(First));
  if (Next != Wanted.end() && *Next < Place::of(End))
    return true;
  for (Cursor At = First; At < End; ++At)
    if (Trail.startsAt(At))
      return true;
  return false;
}

VariantFinder &OtherConfigurations::finderOf(const View &One) {
  return Finders
      .try_emplace(
          One.Work->File, Files,
          [this](Cursor First, Cursor End) { return holdsWanted(First, End); },
          VariantFinder::OwnSide)
      .first->second;
}

} // namespace clang::tidy::cuda::tool
