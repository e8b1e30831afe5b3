#include "checks/texture/plan/Project.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::texture {
namespace {

namespace path = llvm::sys::path;

ArrayRef<Spelling> lookUp(const llvm::StringMap<std::vector<Spelling>> &Index,
                          StringRef Name) {
  const auto Found = Index.find(Name);
  return Found == Index.end() ? ArrayRef<Spelling>() : ArrayRef(Found->second);
}

bool isMacroParameter(const TokenizedFile &File, const RawDirective &Define,
                      StringRef Name) {
  size_t I = Define.FirstToken + 3;
  if (File[I].Kind != tok::l_paren || File[I].Offset != File[I - 1].end())
    return false;
  for (; I < Define.EndToken && File[I].Kind != tok::r_paren; ++I)
    if (File[I].Text == Name)
      return true;
  return false;
}

/// The identifiers in `"name"`, `"ns::name<int>"` or `"_Z4namev"`.
SmallVector<StringRef> namesInString(StringRef Literal) {
  StringRef Text = Literal.trim('"');
  SmallVector<StringRef> Names;
  if (!Text.consume_front("_Z")) {
    Text = Text.take_until([](char C) { return C == '<'; });
    Text = Text.substr(Text.rfind(':') + 1);
    if (isValidAsciiIdentifier(Text))
      Names.push_back(Text);
    return Names;
  }
  size_t Length = 0;
  while (!(Text = Text.drop_until(isDigit)).consumeInteger(10, Length)) {
    Names.push_back(Text.take_front(Length));
    Text = Text.substr(Length);
  }
  return Names;
}

bool isLookup(StringRef Name) {
  return llvm::is_contained(TextureLookups, Name) ||
         llvm::is_contained(RuntimeLookups, Name) ||
         llvm::is_contained(KernelLookups, Name);
}

size_t commonPrefix(StringRef A, StringRef B) {
  return std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first -
         A.begin();
}

} // namespace

const TokenizedFile &ProjectFile::tokens() const {
  if (!Tokens)
    Tokens = std::make_unique<TokenizedFile>(Text);
  return *Tokens;
}

bool ProjectFile::sharesUnitWith(const ProjectFile &Other) const {
  return llvm::any_of(Units, [&](unsigned Index) {
    return llvm::binary_search(Other.Units, Index);
  });
}

bool ProjectFile::isSilenced(unsigned Offset) const {
  if (!Comments)
    Comments = Text.contains("NOLINT") ? std::make_unique<NoLintComments>(Text)
                                       : nullptr;
  return *Comments && (*Comments)->silences(CheckName, Offset);
}

Project::Project(const ProjectInput &Input) : Input(Input) {
  const auto Know = [&](const std::string &Path) {
    std::vector<std::string> &Paths = PathsByFileName[path::filename(Path)];
    if (!llvm::is_contained(Paths, Path))
      Paths.push_back(Path);
  };
  llvm::for_each(Input.OtherFiles, Know);
  for (const UnitFacts &Facts : Input.Units)
    for (const SourceFile &File : Facts.Files)
      Know(File.Path);

  addParsedUnits();
  for (const std::string &Path : Input.FailedFiles)
    addUnparsedUnit(Path, UnitState::Failed);
  for (const std::string &Path : Input.OtherFiles)
    if (const ProjectFile *File = open(Path); File && File->Units.empty())
      addUnparsedUnit(Path, UnitState::Unread);
}

ProjectFile *Project::open(const std::string &Path) {
  if (const auto Known = Files.find(Path); Known != Files.end())
    return &Known->second;
  const std::optional<StringRef> Text = Input.Read(Path);
  if (!Text)
    return nullptr;
  ProjectFile &File = Files[Path];
  File.Path = Path;
  File.Text = *Text;
  File.IsEditable = Input.IsEditable(Path);
  return &File;
}

void Project::addParsedUnits() {
  std::vector<std::vector<ProjectFile *>> Parsed;
  for (const UnitFacts &Facts : Input.Units) {
    const auto [Entry, IsNew] =
        UnitIndices.try_emplace(Facts.MainFile, Units.size());
    if (IsNew) {
      Units.push_back({Facts.MainFile});
      Parsed.emplace_back();
    }
    for (const SourceFile &Source : Facts.Files) {
      ProjectFile *File = open(Source.Path);
      if (!File)
        continue;
      std::vector<unsigned> Seen;
      std::set_union(File->Seen.begin(), File->Seen.end(), Source.Seen.begin(),
                     Source.Seen.end(), std::back_inserter(Seen));
      File->Seen = std::move(Seen);
      File->HasOwnTemplates |= Facts.HasOwnTemplates;
      File->IncludeLimit = std::min(File->IncludeLimit, Source.IncludeLimit);
      if (Source.IncludeFrom.isValid() &&
          !llvm::is_contained(File->IncludeFrom, Source.IncludeFrom))
        File->IncludeFrom.push_back(Source.IncludeFrom);
      Parsed[Entry->second].push_back(File);
    }
  }
  for (unsigned Index = 0; Index < Parsed.size(); ++Index)
    followIncludes(Index, std::move(Parsed[Index]));
}

void Project::addUnparsedUnit(const std::string &MainFile, UnitState State) {
  if (ProjectFile *File = open(MainFile)) {
    Units.push_back({MainFile, State});
    followIncludes(Units.size() - 1, {File});
  }
}

/// Adds unit `Index` to `Reached`, and to what they include in any branch.
void Project::followIncludes(unsigned Index,
                             std::vector<ProjectFile *> Reached) {
  std::vector<ProjectFile *> Pending;
  llvm::StringMap<std::vector<StringRef>> ReachedByFileName;
  const auto Reach = [&](ProjectFile *File) {
    if (!File || (!File->Units.empty() && File->Units.back() == Index))
      return;
    File->IsAnalysed |= Units[Index].State == UnitState::Parsed;
    if (File->Units.empty())
      index(*File);
    File->Units.push_back(Index);
    ReachedByFileName[path::filename(File->Path)].push_back(File->Path);
    Pending.push_back(File);
  };
  llvm::for_each(Reached, Reach);
  while (!Pending.empty()) {
    const ProjectFile *File = Pending.back();
    Pending.pop_back();
    for (const std::string &Name : File->IncludedNames)
      if (llvm::none_of(ReachedByFileName[path::filename(Name)],
                        [&](StringRef Path) {
                          return Units[Index].State == UnitState::Parsed &&
                                 Path.ends_with("/" + Name);
                        }))
        Reach(resolve(*File, Name));
  }
}

/// Without the flags, the nearest file of that name is the best guess.
ProjectFile *Project::resolve(const ProjectFile &Includer, StringRef Name) {
  SmallString<256> Beside = path::parent_path(Includer.Path), Real;
  path::append(Beside, Name);
  if (llvm::sys::fs::exists(Beside) && !llvm::sys::fs::real_path(Beside, Real))
    return open(Real.str().str());

  while (Name.consume_front("../") || Name.consume_front("./")) {
  }
  const std::string *Nearest = nullptr;
  for (const std::string &Path : PathsByFileName[path::filename(Name)])
    if (StringRef(Path).ends_with(("/" + Name).str()) &&
        (!Nearest || commonPrefix(Path, Includer.Path) >
                         commonPrefix(*Nearest, Includer.Path)))
      Nearest = &Path;
  return Nearest ? open(*Nearest) : nullptr;
}

void Project::index(ProjectFile &File) {
  const TokenizedFile &Tokens = File.tokens();
  const auto IsDead = [&](const RawToken &Token) {
    return Tokens.branches()[Token.Branch].IsDead;
  };
  for (const RawDirective &Directive : Tokens.directives())
    if (const StringRef Name = Tokens.includedName(Directive);
        !Name.empty() && !IsDead(Tokens[Directive.FirstToken]))
      File.IncludedNames.push_back(
          path::convert_to_slash(Name, path::Style::windows));

  for (unsigned I = 0; I < Tokens.tokens().size(); ++I) {
    const RawToken &Token = Tokens[I];
    const RawDirective *Holder =
        Token.Directive ? &Tokens.directives()[*Token.Directive] : nullptr;
    if (IsDead(Token) || (Holder && Holder->Name != "define"))
      continue;
    const Spelling Here{&File, I, File.wasSeen(Token.Offset)};
    if (Token.Kind == tok::string_literal)
      for (const StringRef Name : namesInString(Token.Text))
        Strings[Name].push_back(Here);
    if (!Token.isIdentifier() ||
        (Holder ? isMacroParameter(Tokens, *Holder, Token.Text)
                : Here.WasSeen && !isLookup(Token.Text)))
      continue;
    if (Tokens[I + 1].Kind == tok::hashhash)
      Prefixes[Token.Text].push_back(Here);
    else if (Tokens[size_t(I) - 1].Kind == tok::hashhash)
      Suffixes[Token.Text].push_back(Here);
    else
      Hidden[Token.Text].push_back(Here);
  }
  // Most files are never looked at again.
  File.Tokens.reset();
}

const ProjectFile *Project::find(const std::string &Path) const {
  const auto Found = Files.find(Path);
  return Found == Files.end() ? nullptr : &Found->second;
}

bool Project::isEditable(const Place &Where) const {
  const ProjectFile *File = find(Where.File);
  return File && File->IsEditable;
}

ArrayRef<Spelling> Project::hiddenSpellings(StringRef Name) const {
  return lookUp(Hidden, Name);
}

ArrayRef<Spelling> Project::strings(StringRef Name) const {
  return lookUp(Strings, Name);
}

std::optional<Place> Project::findPasting(StringRef Name,
                                          const ProjectFile &File) const {
  for (size_t Split = 1; Split < Name.size(); ++Split)
    for (const ArrayRef<Spelling> Parts :
         {lookUp(Prefixes, Name.take_front(Split)),
          lookUp(Suffixes, Name.substr(Split))})
      for (const Spelling &Part : Parts)
        if (Part.token().Text.trim('_').size() > 1 &&
            Part.File->sharesUnitWith(File))
          return Part.place();
  return std::nullopt;
}

} // namespace clang::tidy::cuda::texture
