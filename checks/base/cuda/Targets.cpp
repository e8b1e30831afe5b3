#include "checks/base/cuda/Targets.h"
#include "checks/base/source/Conditions.h"
#include "clang/Basic/OffloadArch.h"

namespace clang::tidy::cuda {
namespace {

/// Each target, and the toolkit that brought it.
constexpr std::pair<unsigned, unsigned> FirstToolkits[] = {
    {35, 0},      {37, 0},      {50, 0},      {52, 0},      {53, 0},
    {60, 0},      {61, 0},      {62, 0},      {70, 0},      {72, 0},
    {75, 0},      {80, 0},      {86, 0},      {87, 0},      {88, 13000},
    {89, 0},      {90, 11080},  {100, 12080}, {101, 12080}, {103, 12090},
    {110, 13000}, {120, 12080}, {121, 12090}};

constexpr StringRef Mentions[] = {"__CUDA_ARCH", "PTX_ARCH", "NV_PROVIDES_SM",
                                  "NV_IS_EXACTLY_SM", "NV_HAS_FEATURE_SM"};

/// A number, or a macro that its file defines once, as one.
std::optional<int64_t> numberAt(Cursor At) {
  if (At.isIdentifier()) {
    std::vector<Cursor> Definitions = At.file().spellings(At->Text);
    llvm::erase_if(Definitions,
                   [](Cursor Name) { return !(Name - 1).is("define"); });
    if (Definitions.size() != 1 || !Definitions[0]->InDirective ||
        Definitions[0] + 2 != Definitions[0]->InDirective->End)
      return std::nullopt;
    At = Definitions[0] + 1;
  }
  return integerLiteral(At->Text);
}

/// The steps that the comparison of `At` with a number makes, if that is all.
SmallVector<int64_t, 2> stepsAt(Cursor At) {
  const Directive &Line = *At->InDirective;
  const auto IsBound = [&](Cursor Next) {
    return Next < Line.subject() || Next >= Line.End ||
           Next.is(tok::l_paren, tok::r_paren, tok::ampamp, tok::pipepipe);
  };
  for (const int Way : {1, -1}) {
    Cursor Near = At + Way, Far = At - Way;
    if ((At - 1).is(tok::l_paren) && (At + 1).is(tok::r_paren)) {
      Near += Way;
      Far -= Way;
    }
    const std::optional<int64_t> Number = numberAt(Near + Way);
    if (!Number || !IsBound(Far) || !IsBound(Near + Way + Way))
      continue;
    if (Near.is(tok::equalequal, tok::exclaimequal))
      return {*Number, *Number + 1};
    if (Near.is(tok::less, tok::greaterequal))
      return {*Number + (Way < 0)};
    if (Near.is(tok::greater, tok::lessequal))
      return {*Number + (Way > 0)};
  }
  return {};
}

} // namespace

std::string DeviceTarget::name() const {
  return "sm_" + std::to_string(Number) + std::string(Suffix != 0, Suffix);
}

bool DeviceTarget::isReadable(const Toolkit &Cuda) const {
  // Clang rejects inline assembly in the headers of CUDA 12.0 for sm_90.
  if (Number >= 90 && Cuda.Version >= 12000 && Cuda.Version < 12040)
    return false;
  return Number >= Cuda.oldestArchitecture() &&
         llvm::any_of(FirstToolkits, [&](const auto &Known) {
           return Known.first == Number && Known.second <= Cuda.Version;
         });
}

std::vector<std::string> DeviceTarget::arguments() const {
  const bool IsKnown = StringToOffloadArch(name()) != OffloadArch::UNKNOWN;
  std::vector<std::string> Flags{
      "--cuda-gpu-arch=" + (IsKnown ? *this : DeviceTarget{Number}).name()};
  const auto Define = [&](const Twine &Name) {
    Flags.insert(Flags.end(), {"-Xarch_device",
                               ("-D" + Name + "=" + Twine(Number * 10)).str()});
  };
  if (Suffix)
    Define("__CUDA_ARCH_FAMILY_SPECIFIC__");
  if (Suffix == 'a')
    Define("__CUDA_ARCH_SPECIFIC__");
  return Flags;
}

std::vector<DeviceTarget> plainTargets(const Toolkit &Cuda) {
  std::vector<DeviceTarget> All;
  for (const unsigned Number : llvm::make_first_range(FirstToolkits))
    if (DeviceTarget{Number}.isReadable(Cuda))
      All.push_back({Number});
  return All;
}

std::set<DeviceTarget> readableTargets(const std::set<DeviceTarget> &Asked,
                                       const Toolkit &Cuda) {
  std::set<DeviceTarget> Readable;
  const std::vector<DeviceTarget> Plain = plainTargets(Cuda);
  for (const DeviceTarget One : Asked)
    if (One.isReadable(Cuda))
      Readable.insert(One);
    else if (One.Number > Plain.back().Number)
      Readable.insert(Plain.back());
  if (Readable.empty())
    Readable.insert({80});
  return Readable;
}

TargetTests::TargetTests(StringRef Path, FileStore &Files) {
  const StringRef Text = Files.text(Path);
  if (llvm::any_of(Mentions,
                   [&](StringRef Word) { return Text.contains(Word); }))
    read(TokenizedFile(Text, Path));
}

void TargetTests::read(const TokenizedFile &File) {
  for (Cursor At = File.begin(); At; ++At) {
    if (!At.isIdentifier() || At.isDead() || At.is("__CUDA_ARCH_LIST__") ||
        llvm::none_of(Mentions,
                      [&](StringRef Word) { return At->Text.contains(Word); }))
      continue;
    const Directive *Line = At->InDirective;
    const bool IsTested = Line && Line->isCondition();
    const bool AsksIfDefined =
        IsTested && (Line->Name.ends_with("def") || (At - 1).is("defined") ||
                     (At - 2).is("defined"));
    if (At->Text.contains("FEAT") || At->Text.contains("SPECIFIC")) {
      OfSuffix = File.path();
    } else if (!AsksIfDefined) {
      const auto Found = IsTested ? stepsAt(At) : SmallVector<int64_t, 2>();
      if (Found.empty())
        Unknown = File.path();
      for (const int64_t Step : Found)
        Steps.try_emplace(Step, File.path());
    }
  }
}

void TargetTests::add(const TargetTests &Other) {
  Steps.insert(Other.Steps.begin(), Other.Steps.end());
  if (OfSuffix.empty())
    OfSuffix = Other.OfSuffix;
  if (Unknown.empty())
    Unknown = Other.Unknown;
}

StringRef TargetTests::tellApart(DeviceTarget A, DeviceTarget B) const {
  if (B < A)
    std::swap(A, B);
  if (!(A < B))
    return "";
  if (const auto Step = Steps.upper_bound(A.Number * 10L);
      Step != Steps.end() && Step->first <= B.Number * 10L)
    return Step->second;
  if (!OfSuffix.empty() && (A.Suffix || B.Suffix))
    return OfSuffix;
  return A.Number == B.Number ? "" : StringRef(Unknown);
}

} // namespace clang::tidy::cuda
