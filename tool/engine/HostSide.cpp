#include "tool/engine/HostSide.h"
#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/flow/Expressions.h"
#include "checks/base/frontend/MacroValues.h"

namespace clang::tidy::cuda::tool {
namespace {

constexpr StringRef SideMacro = "__CUDA_ARCH";
/// The libraries' own ways to ask.
constexpr StringRef Dispatchers[] = {"NV_IF_", "NV_DISPATCH_TARGET",
                                     "PTX_ARCH"};

bool hasDispatcher(StringRef Text) {
  return llvm::any_of(Dispatchers,
                      [&](StringRef Word) { return Text.contains(Word); });
}

class HostCodeFinder {
public:
  explicit HostCodeFinder(Unit &Code) : Code(Code), Text(Code.text()) {
    for (const FunctionDecl *Function : Code.functions())
      if (Function->isTemplated())
        Templates.insert(nameOf(*Function));
    for (const FunctionDecl *Function : Code.functions())
      if (!Function->isTemplateInstantiation() && runsOnDeviceAlone(*Function))
        if (const TokenRange Body =
                Code.tokensOf(Function->getBody()->getSourceRange());
            !Body.empty())
          DeviceBodies[Place::of(Body.begin())] = Body.end();
  }

  bool run() {
    for (const TokenizedFile *File : Text.files())
      if (hasDispatcher(File->text()))
        for (Cursor At = File->begin(); At; ++At)
          if (hasDispatcher(At->Text) && !isInDeviceBody(At))
            return true;
    findSidedMacros();
    return llvm::any_of(Code.Notes.Skipped, [&](SourceRange Range) {
      return isProjectCode(Range.getBegin(), Code.SM) &&
             showsHostCode(Code.tokensOf(Range));
    });
  }

private:
  bool spellsSided(const Directive *Line) const {
    return llvm::any_of(Line->tokens(), [&](const RawToken &Token) {
      return Token.Text.starts_with(SideMacro) || Sided.contains(Token.Text) ||
             hasDispatcher(Token.Text);
    });
  }

  bool isUnderSidedTest(Cursor At) const {
    for (const Branch *In = At->InBranch; In; In = In->Parent)
      if (llvm::any_of(In->Conditions, [&](const Directive *Line) {
            return spellsSided(Line);
          }))
        return true;
    return false;
  }

  void findSidedMacros() {
    for (bool HasGrown = true; std::exchange(HasGrown, false);)
      for (const TokenizedFile *File : Text.files()) {
        const bool IsSidedFile =
            llvm::any_of(Text.includesOf(*File),
                         [&](Cursor At) { return isUnderSidedTest(At); });
        for (const Directive &Line : File->directives())
          if ((Line.Name == "define" || Line.Name == "undef") &&
              (IsSidedFile || spellsSided(&Line) ||
               isUnderSidedTest(Line.Hash)))
            HasGrown |= Sided.insert(Line.subject()->Text).second;
      }
  }

  /// A macro stands as the device side left it, unless the side may decide it.
  std::optional<Conditions::Macro> onHost(StringRef Name) const {
    if (Name.starts_with(SideMacro) && Name != "__CUDA_ARCH_LIST__")
      return {{0, 0}};
    if (hasDispatcher(Name))
      return Conditions::Macro();
    if (Sided.contains(Name) || Text.changesOf(Name).size() > 1)
      return std::nullopt;
    return macroAtEnd(Name, Code.PP);
  }

  bool isInDeviceBody(Cursor At) const {
    const auto Next = DeviceBodies.upper_bound(Place::of(At));
    return Next != DeviceBodies.begin() &&
           &std::prev(Next)->second.file() == &At.file() &&
           At < std::prev(Next)->second;
  }

  /// The end of the device function whose definition starts at `At`, if one
  /// does.
  static Cursor endOfDeviceFunction(Cursor At) {
    bool IsDevice = false;
    for (; At && !At.is(tok::l_brace, tok::semi, "__host__"); ++At)
      IsDevice |= At.is("__device__", "__global__");
    return IsDevice && At.is(tok::l_brace) ? At.closing() : Cursor();
  }

  /// A port has to rewrite these wherever they stand.
  static bool isRemoved(Cursor At) {
    return At.namesReference() || findRemovedApi(At->Text) ||
           ((At->Text.starts_with("tex") || At->Text.starts_with("surf")) &&
            (At + 1).is(tok::l_paren, tok::less));
  }

  /// A check is about CUDA, or about templates, which a call may instantiate.
  bool mayCauseFinding(TokenRange Tokens) const {
    return Text.anyToken(Tokens, [&](Cursor At) {
      return isCudaWord(At->Text) || At.opensLaunch() || At.is("template") ||
             (Templates.contains(At->Text) &&
              (At + 1).is(tok::l_paren, tok::less));
    });
  }

  /// The host's definition may keep an argument that the device's drops.
  bool isGivenSuchCode(Cursor Macro) const {
    const MacroInfo *Own =
        Code.PP.getMacroInfo(Code.PP.getIdentifierInfo(Macro->Text));
    const auto IsDropped = [&](size_t Position) {
      if (!Own || Own->params().empty())
        return true;
      const IdentifierInfo *Name =
          Own->params()[std::min(Position, Own->params().size() - 1)];
      return llvm::none_of(Own->tokens(), [&](const Token &One) {
        return One.getIdentifierInfo() == Name;
      });
    };
    const auto IsGiven = [&](Cursor Use) {
      const std::vector<Cursor> Starts = (Use + 1).arguments();
      for (size_t I = 0; I + 1 < Starts.size(); ++I)
        if (IsDropped(I) && mayCauseFinding({Starts[I], Starts[I + 1]}))
          return !isInDeviceBody(Use);
      return false;
    };
    return llvm::any_of(Text.files(), [&](const TokenizedFile *File) {
      return File->text().contains(Macro->Text) &&
             llvm::any_of(File->spellings(Macro->Text), IsGiven);
    });
  }

  bool showsHostCode(TokenRange Skipped) {
    const Directive *Opening = Skipped.begin()->InDirective;
    if (Skipped.empty() || (Opening && Opening->IsIncludeGuard))
      return false;
    const Branch *Judged = nullptr;
    bool IsCompiled = false;
    Cursor DeviceEnd;
    for (Cursor At = Skipped.begin(); At < Skipped.end(); ++At) {
      if (std::exchange(Judged, At->InBranch) != At->InBranch)
        IsCompiled =
            isUnderSidedTest(At) && Conditions(Text, [this](StringRef Name) {
                                      return onHost(Name);
                                    }).compiles(At) != 0;
      if (!IsCompiled)
        continue;
      if (At.isCode() && isRemoved(At))
        return true;
      if (isInDeviceBody(At) || (DeviceEnd && At <= DeviceEnd))
        continue;
      if (At.is("template", "__device__", "__global__") && !At->InDirective)
        DeviceEnd = endOfDeviceFunction(At);
      if (DeviceEnd && At <= DeviceEnd)
        continue;
      // A standard header, which has no extension, adds nothing.
      if (At.isCode() ? mayCauseFinding({At, At + 1})
                      : At->InDirective->includedName().contains('.'))
        return true;
      if (At.definesFunctionMacro() && isGivenSuchCode(At))
        return true;
    }
    return false;
  }

  Unit &Code;
  const UnitText &Text;
  /// The project's macros that may differ between the sides.
  llvm::StringSet<> Sided;
  /// The project's functions that are templates, or members of one.
  llvm::StringSet<> Templates;
  /// From the start of each to its end.
  std::map<Place, Cursor> DeviceBodies;
};

} // namespace

bool testsSide(Unit &Device) {
  return llvm::any_of(Device.Record.Files, [&](const ParsedFile &File) {
    const StringRef Text = Device.Places.Files.text(File.Path);
    return Text.contains(SideMacro) || hasDispatcher(Text);
  });
}

bool hostHasOtherCode(Unit &Device) { return HostCodeFinder(Device).run(); }

} // namespace clang::tidy::cuda::tool
