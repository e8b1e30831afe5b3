// cuda-texture-descriptor: texture objects whose descriptors are incomplete, or
// do not fit the fetch.

#include "checks/base/check/Check.h"
#include "checks/base/flow/trace/Handles.h"
#include "checks/base/flow/trace/Traces.h"
#include "checks/texture/descriptor/Description.h"

namespace clang::tidy::cuda {
namespace {

constexpr Violation Uninitialised{
    "uninitialised", "the descriptor's '{0}' is never set, so the object gets "
                     "whatever the stack held, or is not created"},
    AxisWraps{
        "axis-wraps",
        "'addressMode[{0}]' is left at 0, which wraps, while the first "
        "axis does not; a fetch past that edge reads from the other side"},
    WrapIgnored{"wrap-ignored", "this address mode needs normalized "
                                "coordinates, so the texture clamps instead"},
    FiltersIntegers{"filter", "integers that are read as such cannot be "
                              "filtered, so the object is not created"},
    CannotNormalize{"read-mode",
                    "only integers of 8 or 16 bits can be read as "
                    "normalized floats, so the object is not created"},
    OddPitch{"pitch",
             "this pitch is {0} bytes, and not a multiple of 32, so the "
             "object is not created"},
    UnpaddedPitch{"unpadded-pitch",
                  "this pitch is the bare width, so the object is not created "
                  "unless that is a multiple of 32 bytes"},
    OtherFormat{"format", "this texture gives {0}, but '{1}' reads it as {2}, "
                          "and so returns other numbers"},
    OtherShape{"shape", "this texture is over {0}, which '{1}' cannot read"};

/// The least of any card.
constexpr int64_t PitchAlignment = 32;

struct Settings {
  bool IgnoredWrap, UnpaddedPitch;
};

/// 0 for a fetch that has no address modes.
unsigned axesOf(StringRef Fetch) {
  return Fetch.starts_with("tex3D") ? 3 : Fetch.starts_with("tex2D") ? 2 : 0;
}

/// One form of fetch takes the address for its result first.
unsigned handleIndex(const Event &Fetch) {
  return Fetch.Source->getType()->isVoidType();
}

class CreationReview {
public:
  CreationReview(const Event &Creation, Trace &Run, Settings Wanted, Unit &Code)
      : Creation(Creation), Run(Run), Wanted(Wanted), Code(Code),
        Given(Creation, Run) {}

  void run() {
    if (findUnset() || findRefusal())
      return;
    findIgnoredWrap();
    for (const Event &Launch : Run.Events)
      if (Launch.Kind == Event::Launch && &Launch > &Creation)
        followLaunch(Launch);
  }

private:
  void note(Draft &Found, const Field &Set, const Twine &Text) const {
    if (isProjectCode(Set.place(), Code.SM) && Set.place() != Found.Loc)
      Found.note(Set.place(), Text);
  }

  /// Reports where the field is set, or else at the call.
  template <class... Details>
  void reportAt(const Field &Set, const Violation &Fault,
                const Details &...More) {
    const bool IsWritten = isProjectCode(Set.place(), Code.SM);
    Draft Found(Code, Fault, IsWritten ? Set.place() : Creation.Loc, More...);
    if (IsWritten)
      Found.note(Creation.Loc, "the object is created here");
    Code.report(std::move(Found));
  }

  bool findUnset() {
    for (const auto &[Name, Part] : Given.neededFields()) {
      if (!Part.isUnset())
        continue;
      Draft Found(Code, Uninitialised, Creation.Loc, Name);
      if (const VarDecl *Variable = Part.variable()) {
        Found.suggest(Variable->getLocation(), "zero it first");
        const auto *Made =
            dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
        if (Made && Made->getSourceRange() == Variable->getLocation() &&
            Made->getNumArgs() == 0)
          Found.Repair.insertAfter(Variable->getLocation(), " = {}");
      }
      Code.report(std::move(Found));
      return true;
    }
    return false;
  }

  bool readsElements() const {
    return Given.Sampler["readMode"].enumerator() == "cudaReadModeElementType";
  }
  bool normalizes() const {
    return Given.Sampler["readMode"].enumerator() ==
           "cudaReadModeNormalizedFloat";
  }

  bool findRefusal() {
    const Field Filter = Given.Sampler["filterMode"],
                Pitch = Given.Kind == "Pitch2D"
                            ? Given.Resource["res"]["pitch2D"]["pitchInBytes"]
                            : Field();
    const int64_t Bytes = Pitch.number().value_or(0);
    if (Given.IsInteger && readsElements() && Given.Kind != "Linear" &&
        Filter.enumerator() == "cudaFilterModeLinear")
      reportAt(Filter, FiltersIntegers);
    else if (normalizes() && Given.IsInteger && Given.Bits == 32)
      reportAt(Given.Sampler["readMode"], CannotNormalize);
    else if (Bytes % PitchAlignment != 0)
      reportAt(Pitch, OddPitch, Bytes);
    else {
      const Value Width = Given.Resource["res"]["pitch2D"]["width"].value(),
                  Held = Pitch.value();
      if (Wanted.UnpaddedPitch && Held && Width && Width->atom() &&
          Held->Terms.size() == 1 && Held->Terms[0].Of == Width->atom() &&
          Held->Terms[0].Factor % PitchAlignment != 0)
        reportAt(Pitch, UnpaddedPitch);
      return false;
    }
    return true;
  }

  void findIgnoredWrap() {
    if (!Wanted.IgnoredWrap || Given.Sampler["normalizedCoords"].number() != 0)
      return;
    for (const unsigned Axis : {0, 1, 2})
      if (const Field Mode = Given.Sampler["addressMode"][Axis];
          !Mode.isLeftZero() && (Mode.enumerator() == "cudaAddressModeWrap" ||
                                 Mode.enumerator() == "cudaAddressModeMirror"))
        reportAt(Mode, WrapIgnored);
  }

  /// What the launch gives for the handle of a kernel's fetch.
  static Value argumentFor(const Event &Fetch, const Event &Launch) {
    const Atom *Held =
        Fetch.Arguments.size() > handleIndex(Fetch)
            ? Fetch.Arguments[handleIndex(Fetch)]->as(Operation::Content)
            : nullptr;
    const Value Address = Held ? Held->Operands[0] : nullptr;
    if (!Address || Address->Base->Space != Object::Parameter ||
        !Address->Terms.empty())
      return nullptr;
    const auto &Parameter = *cast<ParmVarDecl>(Address->Base->Variable);
    if (Parameter.getFunctionScopeIndex() >= Launch.Arguments.size())
      return nullptr;
    const Value Argument = Launch.Arguments[Parameter.getFunctionScopeIndex()];
    if (!Parameter.getType()->isRecordType())
      return Argument;
    const auto *Part =
        Argument->Base
            ? Argument->Base->cellAt(Argument->Constant + Address->Constant)
            : nullptr;
    return Part && !Part->second.IsSpan ? Part->second.Held : nullptr;
  }

  void followLaunch(const Event &Launch) {
    const FunctionDecl *Callee = Launch.call().getDirectCallee();
    const Trace *Kernel = Callee ? Code.traces().of(*Callee) : nullptr;
    if (!Kernel)
      return;
    for (const Event &Fetch : Kernel->Events) {
      const Value Handle =
          Fetch.Kind == Event::Call ? argumentFor(Fetch, Launch) : nullptr;
      // An argument may tell the kernel which kind of texture it has.
      const auto IsChosen = [&] {
        for (const Path *Step = Fetch.When; Step; Step = Step->Outer)
          if (Step->Kind == Path::Branch && !(Step->Condition->From & MayVary))
            return true;
        return false;
      };
      if (Handle && !IsChosen() &&
          Trace::canHold(Run.Build.all(
              {isCreatedBy(Handle, Creation, Run), Run.conditionOf(Launch.When),
               Run.conditionOf(Creation.When)})) == true)
        reviewFetch(Fetch, Launch);
    }
  }

  /// What the texture gives, if the fetch's type is something else.
  std::string mismatchWith(QualType Texel) const {
    if (const RecordDecl *Vector = Texel->getAsRecordDecl();
        Vector && !Vector->field_empty())
      Texel = Vector->field_begin()->getType();
    if (!Texel->isArithmeticType() || Given.Bits == 0)
      return "";
    if (Given.IsFloat || (Given.IsInteger && normalizes()))
      return Texel->isFloatingType() || Given.Bits == 16 ? "" : "floats";
    return Given.IsInteger && readsElements() &&
                   (Texel->isFloatingType() ||
                    sizeInBytes(Texel, Code.Context) * CHAR_BIT < Given.Bits)
               ? "integers of " + std::to_string(Given.Bits) + " bits"
               : "";
  }

  void reviewFetch(const Event &Fetch, const Event &Launch) {
    const StringRef Name = Fetch.callee();
    const unsigned Axes = axesOf(Name);
    const auto Finish = [&](Draft Found, const Field &Set, const Twine &Text) {
      note(Found, Set, Text);
      if (Found.Loc != Creation.Loc)
        Found.note(Creation.Loc, "the object is created here");
      if (Found.Loc != Launch.Loc)
        Found.note(Launch.Loc, "it is passed to the kernel here");
      Found.note(Fetch.inUserCode(), "the fetch is here");
      Code.report(std::move(Found));
    };
    const bool IsPitched = Given.Kind == "Pitch2D",
               IsLinear = Given.Kind == "Linear";
    if (Name == "tex1Dfetch"
            ? !Given.Kind.empty() && !IsLinear
            : (IsLinear && Axes > 0) || (IsPitched && Axes == 3))
      return Finish({Code, OtherShape, Launch.Loc,
                     IsLinear    ? "linear memory"
                     : IsPitched ? "pitched memory"
                                 : "an array",
                     Name},
                    Given.Resource["resType"], "its kind is set here");
    const QualType Texel =
        handleIndex(Fetch) ? Fetch.call().getArg(0)->getType()->getPointeeType()
                           : Fetch.Source->getType();
    if (Texel.isNull())
      return;
    if (const std::string Gives = mismatchWith(Texel); !Gives.empty())
      return Finish({Code, OtherFormat, Launch.Loc, Gives, Name,
                     quoted(Texel, Code.Context)},
                    Given.Format["x"], "its format is set here");

    const Field Modes = Given.Sampler["addressMode"];
    for (unsigned Axis = 1; Axis < Axes; ++Axis)
      if (Modes[Axis].isUnset())
        return Finish({Code, Uninitialised, Creation.Loc,
                       "addressMode[" + std::to_string(Axis) + "]"},
                      Field(), "");
    if (Given.Sampler["normalizedCoords"].number().value_or(0) == 0 ||
        Modes[0U].number().value_or(0) == 0)
      return;
    for (unsigned Axis = 1; Axis < Axes; ++Axis)
      if (Modes[Axis].isLeftZero() &&
          !(IsPitched &&
            Given.Resource["res"]["pitch2D"]["height"].number() == 1))
        return Finish({Code, AxisWraps, Creation.Loc, Axis}, Modes[0U],
                      "the first axis is set here");
  }

  const Event &Creation;
  Trace &Run;
  const Settings Wanted;
  Unit &Code;
  const Description Given;
};

class TextureDescriptorCheck : public UnitCheck {
public:
  explicit TextureDescriptorCheck(CheckOptions &Options)
      : UnitCheck(Options), Wanted{Options.flag("IgnoredWrap", false),
                                   Options.flag("UnpaddedPitch", false)} {}

private:
  bool supports(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  void check(Unit &Code) override {
    for (Trace *Run : Code.traces().withTextureObjects())
      for (const Event *Creation : callsOf("cudaCreateTextureObject", *Run))
        CreationReview(*Creation, *Run, Wanted, Code).run();
  }

  const Settings Wanted;
};

} // namespace

std::unique_ptr<Check> createTextureDescriptor(CheckOptions &Options) {
  return std::make_unique<TextureDescriptorCheck>(Options);
}

} // namespace clang::tidy::cuda
