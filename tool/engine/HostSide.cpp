#include "tool/engine/HostSide.h"
#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/flow/Expressions.h"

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
    return llvm::any_of(Code.Notes.Skipped, [&](SourceRange Range) {
      return isProjectCode(Range.getBegin(), Code.SM) &&
             showsHostCode(Code.tokensOf(Range));
    });
  }

private:
  /// A macro stands as the device side left it, unless the side may decide it.
  std::optional<Conditions::Macro> onHost(StringRef Name) const {
    if (Name.starts_with(SideMacro) && Name != "__CUDA_ARCH_LIST__")
      return {{0, 0}};
    if (hasDispatcher(Name))
      return Conditions::Macro();
    const MacroInfo *Macro =
        Code.PP.getMacroInfo(Code.PP.getIdentifierInfo(Name));
    if (Text.isChosenMacro(Name) || Text.changesOf(Name).size() > 1)
      return std::nullopt;
    if (!Macro)
      return {{0, 0}};
    int64_t Value = 0;
    if (Macro->getNumTokens() == 1 &&
        !StringRef(Code.PP.getSpelling(Macro->tokens().front()))
             .rtrim("uUlL")
             .getAsInteger(0, Value))
      return {{1, Value}};
    return {{1, std::nullopt}};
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

  bool showsHostCode(TokenRange Skipped) {
    const Directive *Opening = Skipped.begin()->InDirective;
    if (Skipped.empty() || (Opening && Opening->IsIncludeGuard))
      return false;
    const Branch *Judged = nullptr;
    bool IsCompiled = true;
    Cursor DeviceEnd;
    for (Cursor At = Skipped.begin(); At < Skipped.end(); ++At) {
      // Of the directives, only an include and a macro that calls bring code.
      const Directive *Line = At->InDirective;
      if (Line && Line->includedName().empty() &&
          !(At.isInMacroBody() && At.isIdentifier() &&
            ((At + 1).is(tok::l_paren, tok::less) || findRemovedApi(At->Text))))
        continue;
      if (std::exchange(Judged, At->InBranch) != At->InBranch)
        IsCompiled = Conditions(Text, [this](StringRef Name) {
                       return onHost(Name);
                     }).compiles(At) != 0;
      if (!IsCompiled)
        continue;
      // A port has to rewrite these wherever they stand.
      if (At.namesReference() || At->Text.starts_with("tex") ||
          At->Text.starts_with("surf") || findRemovedApi(At->Text))
        return true;
      if (isInDeviceBody(At) || (DeviceEnd && At <= DeviceEnd))
        continue;
      if (Line || !(DeviceEnd = endOfDeviceFunction(At)))
        return true;
    }
    return false;
  }

  Unit &Code;
  const UnitText &Text;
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
