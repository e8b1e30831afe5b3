#include "checks/port/removed-api/LostIncludes.h"
#include "checks/base/cuda/CcclHeaders.h"
#include "checks/base/cuda/RemovedSpellings.h"
#include "checks/base/flow/Expressions.h"
#include "checks/port/removed-api/NeededHeaders.h"
#include "checks/port/removed-api/Uses.h"
#include "checks/port/removed-api/Violations.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace clang::tidy::cuda::removed {
namespace {

constexpr Removal InVersionThree{13};

class LostIncludeFinder {
public:
  explicit LostIncludeFinder(Unit &Code)
      : Code(Code), Text(Code.text()), Graph(Code.Places.Files) {
    const std::vector<Cursor> Skipped = Code.inactiveSpellings("include");
    for (const TokenizedFile *File : Text.files())
      for (const Directive &Line : File->directives())
        if (Line.Name == "include" &&
            (llvm::is_contained(Skipped, Line.Hash + 1)
                 ? isOnlyForNewToolkits(Line.Hash, Text)
                 : !isGuarded(Line.Hash, InVersionThree, Text)))
          Lines.push_back(&Line);
  }

  std::vector<Finding> find() {
    // A macro may name any header.
    if (llvm::any_of(Lines, [](const Directive *Line) {
          return Line->includedName().empty();
        }))
      return {};
    const auto Bare = findBareNames();
    for (const TokenizedFile *File : Text.files())
      for (Cursor At = File->begin(); At; ++At)
        if (At.isIdentifier() && !At.isDead())
          check(At, (At - 1).is(tok::coloncolon) ? qualifier(At)
                                                 : Bare.lookup(&*At));
    return std::move(Findings);
  }

private:
  /// The library of each name that has no qualifier.
  llvm::DenseMap<const RawToken *, StringRef> findBareNames() {
    llvm::DenseMap<const RawToken *, StringRef> Libraries;
    const auto Add = [&](SourceLocation Loc, const NamedDecl &Named) {
      for (const StringRef Library : {"cub", "thrust"})
        if (Named.getDeclContext()->getRedeclContext()->isFileContext() &&
            isInNamespace(Named, Library) &&
            !isProjectCode(Named.getLocation(), Code.SM))
          Libraries[&*projectToken(Code, Loc)] = Library;
    };
    Search Walk = Code.search();
    Walk.on<DeclRefExpr>([&](const DeclRefExpr &Name) {
      // An argument's namespace offers these by chance, and so does another's.
      if (!llvm::is_contained({"swap", "get", "min", "max", "distance"},
                              nameOf(*Name.getDecl())))
        Add(Name.getLocation(), *Name.getDecl());
    });
    Walk.on<TypeLoc>([&](TypeLoc Type) {
      if (const auto [Named, Loc] = namedType(Type); Named)
        Add(Loc, *Named);
    });
    Walk.run(Code.declarations());
    return Libraries;
  }

  void check(Cursor At, StringRef Library) {
    const CcclName *Name = findCcclName(Library, At->Text);
    const std::pair Key(&At.file(), Name);
    if (!Name || Settled.contains(Key) ||
        Reported.contains({&At.file(), Name->Home}))
      return;
    if (!includedBefore(At, /*Deeply=*/false).lacks(*Name) ||
        !includedBefore(At, /*Deeply=*/true).lacks(*Name)) {
      if (!At->InDirective)
        Settled.insert(Key);
      return;
    }
    if (!isCompiled(At) || hasOwnCopy(Library, Code) ||
        isGuarded(At, InVersionThree, Text) ||
        Code.isSilenced(Code.Places.locate(Place::of(At))))
      return;
    Reported.insert({&At.file(), Name->Home});
    Finding &Found = Findings.emplace_back(
        LostInclude, Place::of(At), (Library + "::" + At->Text).str(), 13,
        ("include <" + Name->Home + ">").str());
    Found.Repair = std::make_shared<Fix>(Fix{{}, {}, false, FixBasis::Text});
    requireHeader(*Found.Repair, Name->Home, At, Text);
  }

  bool isCompiled(Cursor At) const {
    if (!At.isCode() ||
        llvm::is_contained(Code.inactiveSpellings(At->Text), At))
      return false;
    // A macro that the unit never names needs nothing.
    const Directive *Macro = At->InDirective;
    return !Macro || llvm::any_of(Text.files(), [&](const TokenizedFile *File) {
      return llvm::any_of(File->spellings(Macro->subject()->Text),
                          std::mem_fn(&Cursor::isCode));
    });
  }

  /// A macro's body counts as standing at the end of the unit. `Deeply` also
  /// reads other libraries' headers, which takes time.
  CcclIncludes includedBefore(Cursor Use, bool Deeply) {
    CcclIncludes Included;
    llvm::StringSet<> Read;
    for (const std::string &Forced : Code.PP.getPreprocessorOpts().Includes)
      add({Forced}, Code.Record.MainFile, Deeply ? &Read : nullptr, Included);
    const SourceLocation Loc = Code.Places.locate(Place::of(Use));
    for (const Directive *Line : Lines)
      if ((Deeply || isCcclHeader(Line->includedName())) &&
          (Use->InDirective ||
           Code.SM.isBeforeInTranslationUnit(
               Code.Places.locate(Place::of(Line->Hash)), Loc)))
        add({Line->includedName().str(), Line->subject().is(tok::less)},
            Line->Hash.file().path(), Deeply ? &Read : nullptr, Included);
    return Included;
  }

  void add(const Include &Line, StringRef Includer, llvm::StringSet<> *Read,
           CcclIncludes &Included) {
    Included.add(Line.Name);
    // The standard library's headers have no extension.
    if (!Read || isCcclHeader(Line.Name) || !StringRef(Line.Name).contains('.'))
      return;
    const std::string Path =
        Graph.resolve(Line, Includer, Code.Record.Folders).Path;
    const auto IsProjects = [&](const TokenizedFile *File) {
      return File->path() == Path;
    };
    if (Path.empty() || ownerOf(Path) == Owner::Toolkit ||
        llvm::any_of(Text.files(), IsProjects) || !Read->insert(Path).second)
      return;
    for (const Include &Inner : Graph.outline(Path).Includes)
      add(Inner, Path, Read, Included);
  }

  Unit &Code;
  const UnitText &Text;
  IncludeGraph Graph;
  /// The project's `#include` lines that CUDA 13 would read.
  std::vector<const Directive *> Lines;
  /// Names that are declared from some point of a file on.
  llvm::DenseSet<std::pair<const TokenizedFile *, const CcclName *>> Settled;
  llvm::DenseSet<std::pair<const TokenizedFile *, StringRef>> Reported;
  std::vector<Finding> Findings;
};

} // namespace

std::vector<Finding> findLostIncludes(Unit &Code) {
  if (!findMacro("CUB_VERSION", Code.PP) &&
      !findMacro("THRUST_VERSION", Code.PP))
    return {};
  return LostIncludeFinder(Code).find();
}

} // namespace clang::tidy::cuda::removed
