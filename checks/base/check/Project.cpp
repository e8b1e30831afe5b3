#include "checks/base/check/Project.h"
#include "checks/base/check/Check.h"
#include "checks/base/source/Paths.h"

namespace clang::tidy::cuda {

/// The identifiers in `"name"`, `"ns::name<int>"` or `"_Z4namev"`.
static SmallVector<StringRef> namesInString(StringRef Literal) {
  StringRef Text = Literal.trim('"');
  SmallVector<StringRef> Names;
  if (!Text.consume_front("_Z")) {
    Text = Text.take_until([](char C) { return C == '<'; });
    Text = Text.substr(Text.rfind(':') + 1);
    if (isValidAsciiIdentifier(Text))
      Names.push_back(Text);
    return Names;
  }
  return namesInSymbol(Text);
}

Project::Project(ProjectInput Described, FileStore &Files, IncludeGraph &Graph)
    : Input(std::move(Described)), Files(Files),
      Includes(Files, Input.IsEditable), Comments(Files), Graph(Graph) {
  for (const UnitRecord &Record : Input.Parsed) {
    ProjectUnit *&Own = ParsedUnits[Record.MainFile];
    if (!Own)
      Own = &Units.emplace_back(
          ProjectUnit{ProjectUnit::Parsed, Record.MainFile});
    Own->Records.push_back(&Record);
    for (const ParsedFile &File : Record.Files)
      Includes.add(File, Record.Folders);
  }
}

std::vector<Finding> Project::decide(Check &Decider) {
  std::vector<StringRef> Facts;
  for (ProjectUnit &One : Units)
    if (!One.Records.empty())
      One.State = ProjectUnit::Unread;
  for (const UnitRecord &Record : Input.Parsed)
    for (const auto &[Name, Bytes] : Record.Facts) {
      if (Name != Decider.name())
        continue;
      ParsedUnits[Record.MainFile]->State = ProjectUnit::Parsed;
      Facts.emplace_back(Bytes);
      if (Input.Debug)
        *Input.Debug << llvm::formatv("Facts of {0} in {1}: {2:2}\n", Name,
                                      Record.MainFile, Decider.asJson(Bytes));
    }
  std::vector<Finding> Findings = Decider.decideBytes(Facts, *this);
  for (Finding &One : Findings) {
    CUDA_TIDY_ASSERT(One.Where.isValid() && !One.Kind.empty(),
                     "a finding has a place and a kind");
    One.Check = Decider.name();
  }
  llvm::DenseMap<const Fix *, const Setback *> Withdrawn;
  for (const Setback &Failed : Setbacks)
    for (const Finding &One : Findings)
      if (Failed.IsFinal && One.Repair && One.Where == Failed.Where &&
          One.Check == Failed.Check)
        Withdrawn[One.Repair.get()] = &Failed;
  for (Finding &One : Findings)
    if (const Setback *Failed = Withdrawn.lookup(One.Repair.get())) {
      One.Repair = nullptr;
      One.Notes.push_back(
          {Failed->Why.Where, "there is no fix, as " + Failed->Why.Message});
    }
  llvm::sort(Findings);
  return Findings;
}

const Build &Project::build() {
  if (!BuildFiles)
    BuildFiles.emplace(Input.BuildFiles, Files, Input.ToolkitVersion);
  return *BuildFiles;
}

std::set<std::string> Project::reach(const ProjectUnit &From,
                                     IncludeGraph::EdgeVisitor Visit) {
  std::set<std::string> Reached;
  const auto Follow = [&](const std::string &File, const SearchPath &Folders) {
    Reached.insert(File);
    Reached.merge(Graph.closure(File, Folders, {}, Visit).Included);
  };
  if (From.Records.empty())
    Follow(From.MainFile, {});
  for (const UnitRecord *Record : From.Records) {
    Follow(From.MainFile, Record->Folders);
    // A flag or a macro may name a header too.
    for (const ParsedFile &File : Record->Files)
      if (!Reached.count(File.Path))
        Follow(File.Path, Record->Folders);
  }
  return Reached;
}

bool Project::mentionsReferences() {
  return llvm::any_of(Units, [&](const ProjectUnit &One) {
    return One.State == ProjectUnit::Parsed &&
           llvm::any_of(reach(One), [&](const std::string &File) {
             return Graph.outline(File).MentionsReferences &&
                    ownerOf(File) == Owner::Project;
           });
  });
}

void Project::read() {
  if (std::exchange(IsRead, true))
    return;
  Listing = Input.ListFiles ? Input.ListFiles() : nullptr;
  for (const std::string &Path : Input.FailedFiles)
    Units.push_back({ProjectUnit::Failed, Path});
  for (ProjectUnit &One : Units)
    add(One);
  for (const std::string &Path : Input.Outsiders)
    addUnread(Path);
  // The listing knows only its own files, as they are on disk.
  for (const StringRef Path : Files.replaced().keys())
    if (ownerOf(Path) == Owner::Project)
      index(Path);
}

void Project::addUnread(StringRef Path) {
  if (!UnitsByFile.contains(Path))
    add(Units.emplace_back(ProjectUnit{ProjectUnit::Unread, Path.str()}));
}

void Project::add(ProjectUnit &Added) {
  for (const std::string &Path : reach(Added)) {
    if (ownerOf(Path) != Owner::Project)
      continue;
    Added.HasComputedInclude |= Graph.outline(Path).HasComputedInclude;
    // A list that has been handed out must not move.
    if (!Settled.contains(Path))
      UnitsByFile[Path].push_back(&Added);
    if (!Listing || !llvm::binary_search(Listing->Files.Code, Path))
      index(Path);
  }
}

void Project::index(StringRef Lexed) {
  const auto [Entry, IsNew] = Indexed.insert(Lexed);
  if (!IsNew)
    return;
  const StringRef Path = Entry->getKey();
  const TokenizedFile File(Files.text(Path));
  for (Cursor At = File.begin(); At; ++At) {
    const Directive *Line = At->InDirective;
    if (At.isDead() || (Line && Line->Name != "define"))
      continue;
    if (At.is(tok::string_literal))
      for (const StringRef Name : namesInString(At->Text))
        Strings[Name].emplace_back(Path, At->Offset);
    if (At.isIdentifier() && !(Line && Line->hasParameter(At->Text)))
      ((At + 1).is(tok::hashhash)   ? Prefixes
       : (At - 1).is(tok::hashhash) ? Suffixes
                                    : Names)[At->Text]
          .emplace_back(Path, At->Offset);
  }
}

std::vector<Cursor> Project::lookUp(const Index &In, StringRef Name) {
  read();
  if (Listing && Sought.insert(Name).second)
    for (const StringRef Path : Listing->maySpell(Name))
      index(Path);
  // What the parsed units read comes first.
  std::vector<std::tuple<bool, StringRef, unsigned>> Places;
  for (const auto &[Path, Offset] : In.lookup(Name))
    if (const ArrayRef<ProjectUnit *> Readers = unitsOf(Path); !Readers.empty())
      Places.emplace_back(Readers.front()->Records.empty(), Path, Offset);
  llvm::sort(Places);
  std::vector<Cursor> Found;
  Found.reserve(Places.size());
  for (const auto &[IsUnparsed, Path, Offset] : Places)
    Found.push_back(Files.tokens(Path).at(Offset));
  return Found;
}

ArrayRef<ProjectUnit *> Project::unitsOf(StringRef File) {
  read();
  if (Listing && !Settled.contains(File)) {
    // A listed file that no earlier unit reaches is a unit of its own.
    for (const StringRef Path : Listing->withIncluders({File}))
      if (llvm::binary_search(Listing->Files.Code, Path))
        addUnread(Path);
    Settled.insert(File);
  }
  const auto Found = UnitsByFile.find(File);
  return Found == UnitsByFile.end() ? ArrayRef<ProjectUnit *>()
                                    : ArrayRef(Found->second);
}

const ProjectUnit *Project::findUnit(StringRef File,
                                     decltype(ProjectUnit::State) State) {
  for (const ProjectUnit *One : unitsOf(File))
    if (One->State == State)
      return One;
  return nullptr;
}

bool Project::shareUnit(StringRef File, StringRef Other) {
  const ArrayRef<ProjectUnit *> Own = unitsOf(File), Others = unitsOf(Other);
  return llvm::any_of(Others, [&](const ProjectUnit *Reader) {
    return llvm::is_contained(Own, Reader) ||
           (Reader->HasComputedInclude && !Own.empty() &&
            llvm::none_of(Own, [](const ProjectUnit *One) {
              return isSource(One->MainFile);
            }));
  });
}

std::vector<Cursor> Project::pastings(StringRef Name, StringRef File) {
  std::vector<Cursor> Found;
  for (size_t Split = 1; Split < Name.size(); ++Split)
    for (const std::vector<Cursor> &Parts :
         {lookUp(Prefixes, Name.take_front(Split)),
          lookUp(Suffixes, Name.substr(Split))})
      for (const Cursor Part : Parts)
        if (Part->Text.trim('_').size() > 1 &&
            shareUnit(Part.file().path(), File))
          Found.push_back(Part);
  return Found;
}

const UnitText &Project::textOf(ProjectUnit &Reader) {
  if (Reader.Text)
    return *Reader.Text;
  UnitText &Text = Reader.Text.emplace();
  const auto Reached = reach(
      Reader, [&](StringRef Includer, const Include &Line, StringRef Included) {
        Text.add(Files.tokens(Included),
                 Files.tokens(Includer).at(Line.Offset));
      });
  for (const std::string &Path : Reached)
    if (Path == Reader.MainFile ||
        !llvm::is_contained(Text.files(), &Files.tokens(Path)))
      Text.add(Files.tokens(Path));
  return Text;
}

bool Project::looksGuarded(Cursor Use, Removal Gone) {
  return llvm::all_of(unitsOf(Use.file().path()), [&](ProjectUnit *One) {
    return One->State != ProjectUnit::Parsed ||
           cuda::looksGuarded(Use, Gone, textOf(*One));
  });
}

} // namespace clang::tidy::cuda
