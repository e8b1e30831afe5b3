#include "checks/texture/reference/plan/ProjectFacts.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::texture {

std::string quotedFileName(StringRef Path) {
  return ("'" + llvm::sys::path::filename(Path) + "'").str();
}

Cursor findLiteral(Cursor Call) {
  const Cursor Last = (Call + 1).closing() - 1;
  return Last.is(tok::string_literal) ? Last : Cursor();
}

bool isSamplerField(StringRef Name) {
  return Name.contains_insensitive("mipmap") ||
         llvm::is_contained<StringRef>(
             {"normalized", "filterMode", "addressMode", "channelDesc", "sRGB",
              "maxAnisotropy", "disableTrilinearOptimization"},
             Name);
}

void ProjectFacts::linkIndirectly(const NodeId &Node, Cursor At,
                                  Rewrite &Parts) {
  const std::string &File = At.file().path();
  if (Whole.isEditable(File) || !isAnalysed(At)) {
    for (const ProjectUnit *Reader : Whole.unitsOf(File))
      Parts.Links.push_back({Node, indirectNode(Reader->MainFile)});
    return;
  }
  for (const Handler &One : Parts.Handlers)
    if (One.Where.File == File)
      Parts.Links.push_back({Node, One.Node});
}

PremiseReader &ProjectFacts::premisesIn(ProjectUnit &Reader) {
  return PremiseReaders
      .try_emplace(&Reader, Whole.textOf(Reader),
                   Whole.Files.tokens(Reader.MainFile))
      .first->second;
}

std::vector<Cursor> ProjectFacts::usesReaching(Cursor Inner) {
  const Directive &Own = *Inner->InDirective;
  const auto [Entry, IsNew] = MacroUses.try_emplace(&Own);
  if (!IsNew)
    return Entry->second;
  const std::string &Home = Inner.file().path();
  const auto MayMeet = [&](Cursor Use) {
    bool SharesUnit = false;
    for (ProjectUnit *Reader : Whole.unitsOf(Use.file().path()))
      if (llvm::is_contained(Whole.unitsOf(Home), Reader)) {
        SharesUnit = true;
        PremiseReader &Logic = premisesIn(*Reader);
        if (Use->InDirective ? !contradict(Logic.of(Inner), Logic.of(Use))
                             : Logic.mayBeInEffect(Own, Use))
          return true;
      }
    return !SharesUnit && isNear(Use, Home);
  };
  llvm::SetVector<StringRef> Names;
  Names.insert(Own.subject()->Text);
  for (size_t I = 0; I < Names.size(); ++I) {
    std::vector<Cursor> Uses = Whole.spellings(Names[I]);
    llvm::append_range(Uses, Whole.pastings(Names[I], Home));
    for (const Cursor Use : Uses) {
      if (!Use.isCode() || !MayMeet(Use))
        continue;
      if (Use->InDirective)
        Names.insert(Use->InDirective->subject()->Text);
      else
        Entry->second.push_back(Use);
    }
  }
  return Entry->second;
}

std::vector<Cursor> ProjectFacts::unexpandedUses(Cursor Inner) {
  std::vector<Cursor> Uses = usesReaching(Inner);
  llvm::erase_if(Uses, [&](Cursor Use) {
    return Expansions.count(
        {Place::of(Inner->InDirective->Hash), Place::of(Use)});
  });
  return Uses;
}

bool ProjectFacts::callsNothing(StringRef Function) {
  bool IsDefined = false;
  for (const Cursor Name : Whole.spellings(Function)) {
    Cursor Body = (Name + 1).closing() + 1;
    while (Body.is("const", "override", "final", "noexcept"))
      ++Body;
    if (!(Name + 1).is(tok::l_paren) || !Body.is(tok::l_brace))
      continue;
    IsDefined = true;
    // Only `return member;` and its like.
    const Cursor Value = Body + 2, End = Body.closing() - 1;
    bool IsPlain = (Body + 1).is("return") && End.is(tok::semi);
    for (Cursor At = Value; IsPlain && At < End; ++At)
      IsPlain = !At->InDirective &&
                (At.is(tok::period, tok::numeric_constant, "this") ||
                 (At.is(tok::arrow) && (At - 1).is("this")) ||
                 (At.isIdentifier() && definitions(At).empty()));
    if (!IsPlain)
      return false;
  }
  return IsDefined && SeesAllCallers;
}

bool ProjectFacts::isReadBy(ArrayRef<const UnitFacts *> Some, StringRef File) {
  return llvm::any_of(Whole.unitsOf(File), [&](const ProjectUnit *Reader) {
    return llvm::any_of(Some, [&](const UnitFacts *Facts) {
      return Facts->MainFile == Reader->MainFile;
    });
  });
}

bool ProjectFacts::declares(ArrayRef<const UnitFacts *> Some,
                            const Texture &One) {
  if (!Whole.unitsOf(One.Where.File).empty())
    return isReadBy(Some, One.Where.File);
  return llvm::any_of(Some, [&](const UnitFacts *Facts) {
    return llvm::any_of(Facts->Parts.Textures,
                        [&](const Texture &Own) { return Own.Id == One.Id; });
  });
}

std::set<std::string> &ProjectFacts::namedModules() {
  if (NamedModules)
    return *NamedModules;
  std::set<std::string> &Found = NamedModules.emplace();
  for (const UnitFacts &Facts : Units)
    if (Facts.HasNamedForm)
      Found.insert(Facts.MainFile);
  for (const Cursor Mark : Whole.spellings(NamedFormMacro))
    for (const ProjectUnit *Reader : Whole.unitsOf(Mark.file().path()))
      if (Reader->State != ProjectUnit::Parsed)
        Found.insert(Reader->MainFile);
  return Found;
}

std::optional<Place> ProjectFacts::findInScripts(StringRef Name) {
  if (!LookingScripts)
    llvm::copy_if(Whole.Input.Scripts,
                  std::back_inserter(LookingScripts.emplace()),
                  [&](StringRef Path) {
                    const StringRef Text = Whole.Files.text(Path);
                    return Text.contains_insensitive("texref") ||
                           Text.contains_insensitive("surfref");
                  });
  for (const StringRef Path : *LookingScripts)
    for (const char *Form : {"\"{0}\"", "'{0}'", "/{0}\"", "/{0}'"})
      if (const size_t At =
              Whole.Files.text(Path).find(llvm::formatv(Form, Name).str());
          At != StringRef::npos)
        return Place{Path.str(), unsigned(At)};
  return std::nullopt;
}

bool ProjectFacts::isInNamedModule(StringRef Name) {
  // No source spells a mangled name.
  if (Name.starts_with("_Z"))
    return !namedModules().empty();
  return llvm::any_of(namedModules(), [&](const std::string &File) {
    return Whole.findPasting(Name, File) ||
           llvm::any_of(Whole.spellings(Name),
                        [&](Cursor At) { return isNear(At, File); });
  });
}

} // namespace clang::tidy::cuda::texture
