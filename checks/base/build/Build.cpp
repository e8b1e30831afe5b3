#include "checks/base/build/Build.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda {

namespace path = llvm::sys::path;

static bool isGenerated(StringRef Path, FileStore &Store) {
  const auto Exists = [&](const Twine &Other) {
    return !Store.findFile(Other).empty();
  };
  const StringRef Head = Store.text(Path).take_front(300);
  return Exists(Path + ".in") || Exists(Path + ".am") || Exists(Path + ".ac") ||
         (Path.ends_with(".in") && Exists(Path.drop_back(3) + ".am")) ||
         Head.contains("generated automatically by") ||
         (Head.contains_insensitive("generated") &&
          Head.contains_insensitive("do not edit"));
}

Build::Build(ArrayRef<std::string> Paths, FileStore &Store,
             unsigned ToolkitVersion)
    : ToolkitVersion(ToolkitVersion) {
  for (const std::string &Path : Paths)
    add(Path, buildLanguageOf(Path).value_or(BuildLanguage::Shell), Store);
  // The list grows meanwhile.
  for (size_t Next = 0; Next < Files.size();)
    followIncludes(Files[Next++], Store);
  for (const BuildFile &File : Files)
    for (const BuildStatement &One : File.Statements) {
      Statements.push_back(&One);
      if (One.setsVariable())
        Setters[One.Name].push_back(&One);
      for (const BuildWord &Word : One.Words)
        for (const StringRef Name : Word.variables())
          if (Users[Name].empty() || Users[Name].back() != &One)
            Users[Name].push_back(&One);
    }
}

const BuildFile *Build::add(const std::string &Path, BuildLanguage Language,
                            FileStore &Store) {
  const auto [Entry, IsNew] = ByPath.try_emplace(Path);
  if (!IsNew || isGenerated(Path, Store))
    return Entry->second;
  BuildFile &Added = Files.emplace_back(Path, Store.text(Path), Language);
  if (Store.isUtf16(Path)) {
    Added.Statements.clear();
    Added.Problem = Note{Added.place(0), "it is UTF-16; convert it with 'iconv "
                                         "-f UTF-16 -t UTF-8'"};
  }
  return Entry->second = &Added;
}

void Build::followIncludes(const BuildFile &File, FileStore &Store) {
  const auto Link = [&](const BuildFile *Other) {
    if (Other && Other != &File) {
      Included[&File].push_back(Other);
      Includers[Other].push_back(&File);
    }
  };
  for (const BuildStatement &One : File.Statements)
    for (const BuildWord &Word : One.Kind == BuildStatement::Include
                                     ? ArrayRef(One.Words)
                                     : ArrayRef<BuildWord>()) {
      // A variable may name the folder: then it is this one, or one above.
      const StringRef Tail =
          Word.Text.substr(Word.Text.find_last_of(")}") + 1).ltrim('/');
      bool IsFound = false;
      for (StringRef Folder = path::parent_path(File.Path);
           !IsFound && !Tail.empty() && Folder.size() > 1;
           Folder = path::parent_path(Folder))
        for (const StringRef Suffix : {".in", ""})
          if (const std::string Path =
                  Store.findFile(Folder + "/" + Tail + Suffix);
              !IsFound && !Path.empty() && !Tail.ends_with(".d")) {
            Link(add(Path, File.Language, Store));
            IsFound = true;
          }
      // One whose name is computed may be any that is only ever included.
      if (!IsFound && Word.Text.contains('$') && !Tail.ends_with(".d") &&
          !Word.Text.contains_insensitive("dep"))
        for (const BuildFile &Other : Files)
          if (Other.Language == File.Language &&
              StringRef(Other.Path).ends_with(Tail) &&
              (!Tail.empty() || path::has_extension(Other.Path)))
            Link(&Other);
    }
}

/// The files that include it, and all that those include.
const std::set<const BuildFile *> &Build::family(const BuildFile &File) const {
  const auto [Entry, IsNew] = Families.try_emplace(&File);
  if (!IsNew)
    return Entry->second;
  llvm::SetVector<const BuildFile *> Reached;
  Reached.insert(&File);
  for (const auto *Edges : {&Includers, &Included})
    for (size_t Next = 0; Next < Reached.size(); ++Next)
      if (const auto Found = Edges->find(Reached[Next]); Found != Edges->end())
        Reached.insert_range(Found->second);
  Entry->second.insert(Reached.begin(), Reached.end());
  return Entry->second;
}

static bool isAbove(const BuildFile &Upper, const BuildFile &Lower) {
  return isWithin(Lower.Path, path::parent_path(Upper.Path));
}

/// What `Upper` sets is substituted into `Lower`, or inherited by it.
static bool passesDown(const BuildFile &Upper, const BuildFile &Lower) {
  const StringRef Extension = path::extension(Upper.Path);
  if (Upper.Language == BuildLanguage::CMake)
    return Lower.Language == BuildLanguage::CMake &&
           (isAbove(Upper, Lower) || !Extension.equals_insensitive(".txt"));
  return Upper.Language == BuildLanguage::Autoconf &&
         (Extension == ".m4" || isAbove(Upper, Lower)) &&
         (Lower.Language == BuildLanguage::Autoconf ||
          llvm::is_contained({".am", ".in"}, path::extension(Lower.Path)));
}

bool Build::share(const BuildFile &A, const BuildFile &B) const {
  return family(A).count(&B) || passesDown(A, B) || passesDown(B, A);
}

/// A script, or a Makefile above, may pass it on a command line or export it.
static bool mayPass(const BuildStatement &Setter, const BuildFile &To) {
  const BuildFile &From = *Setter.File;
  if (From.Language == BuildLanguage::CMake || &From == &To)
    return false;
  if (Setter.Kind == BuildStatement::Setting)
    return !llvm::isDigit(Setter.Name[0]);
  const StringRef Line =
      From.Text.slice(From.lineStart(Setter.Begin), Setter.End);
  return Line.ltrim().starts_with("export ") && isAbove(From, To);
}

std::vector<const BuildStatement *>
Build::settersOf(StringRef Name, const BuildFile &From) const {
  std::vector<const BuildStatement *> Found;
  if (const auto All = Setters.find(Name); All != Setters.end())
    llvm::copy_if(All->second, std::back_inserter(Found), [&](const auto *One) {
      return share(From, *One->File) || mayPass(*One, From);
    });
  return Found;
}

std::vector<const BuildStatement *>
Build::usersOf(const BuildStatement &Setter) const {
  std::vector<const BuildStatement *> Found;
  if (const auto All = Users.find(Setter.Name);
      All != Users.end() && Setter.setsVariable())
    llvm::copy_if(All->second, std::back_inserter(Found), [&](const auto *One) {
      return (!One->setsVariable() || One->Name != Setter.Name) &&
             (share(*One->File, *Setter.File) || mayPass(Setter, *One->File));
    });
  return Found;
}

Certainty Build::certainty(const BuildStatement &One) const {
  const auto TextOf = [&](StringRef Name) {
    const auto All = settersOf(Name, *One.File);
    return All.size() == 1 && !All[0]->Words.empty()
               ? All[0]->File->Text.slice(All[0]->Words.front().Offset,
                                          All[0]->End)
               : "";
  };
  const auto [Entry, IsNew] = Certainties.try_emplace(One.Branch);
  if (IsNew)
    Entry->second = certaintyOf(One.Branch, ToolkitVersion, TextOf);
  return Entry->second;
}

std::vector<PlacedWord> Build::expand(const BuildStatement &In,
                                      ArrayRef<BuildWord> Words) const {
  std::vector<PlacedWord> All;
  for (const BuildWord &Word : Words)
    All.push_back({&In, &Word});
  llvm::StringSet<> Seen;
  for (size_t Next = 0; Next < All.size(); ++Next)
    for (const StringRef Name : All[Next].Word->variables())
      if (Seen.insert(Name).second)
        for (const BuildStatement *Setter : settersOf(Name, *In.File))
          if (certainty(*Setter) != Certainty::Never)
            for (const BuildWord &Word : Setter->Words)
              All.push_back({Setter, &Word});
  return All;
}

std::vector<StringRef> Build::programsOf(const BuildStatement &Command) const {
  std::vector<StringRef> Programs;
  llvm::StringSet<> Seen;
  // Variables such as `$(QUIET)` and `$(EXEC)` may stand before the program.
  const auto Visit = [&](const auto &Self, ArrayRef<BuildWord> Words) -> void {
    for (const BuildWord &Word : Words) {
      const size_t Known = Programs.size();
      const auto Names = Word.variables();
      const StringRef Tail =
          Word.Text.substr(Word.Text.find_last_of("/)}@") + 1);
      if (Tail.starts_with("-"))
        return;
      if (!Tail.empty() && !Word.IsVariableName && !Tail.contains('$')) {
        if (Tail != "ccache" && Tail != "sccache")
          Programs.push_back(Tail);
      } else if (!Names.empty() && Seen.insert(Names.back()).second) {
        for (const auto *Setter : settersOf(Names.back(), *Command.File))
          if (Setter->Kind != BuildStatement::Addition)
            Self(Self, Setter->Words);
        if (Programs.size() == Known && Names.back().contains("NVCC"))
          Programs.emplace_back("nvcc");
        else if (Programs.size() == Known && Names.back() == "CC")
          Programs.emplace_back("cc");
        else if (Programs.size() == Known && Names.back() == "CXX")
          Programs.emplace_back("c++");
      }
      if (Programs.size() > Known)
        return;
    }
  };
  if (Command.Kind == BuildStatement::Command &&
      Command.File->Language != BuildLanguage::CMake)
    Visit(Visit, Command.Words);
  return Programs;
}

bool Build::runsNvcc(const BuildStatement &Command) const {
  return llvm::any_of(programsOf(Command), [](StringRef Program) {
    return Program.starts_with("nvcc");
  });
}

bool Build::mentions(StringRef Text) const {
  return llvm::any_of(Statements, [&](const BuildStatement *One) {
    return llvm::any_of(One->Words,
                        [&](const BuildWord &Word) {
                          return Word.Text.contains(Text);
                        }) &&
           certainty(*One) != Certainty::Never;
  });
}

} // namespace clang::tidy::cuda
