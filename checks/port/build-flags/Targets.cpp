#include "checks/port/build-flags/Targets.h"
#include "checks/port/build-flags/TargetTests.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::flags {
namespace {

WordRange rangeOf(StringRef Part, const BuildWord &Word) {
  const unsigned Begin = Word.Offset + (Part.begin() - Word.Text.begin());
  return {Begin, unsigned(Begin + Part.size())};
}

std::optional<Target::Spelling> formOfFlag(StringRef Flag) {
  return llvm::StringSwitch<std::optional<Target::Spelling>>(Flag)
      .Cases({"-arch", "--gpu-architecture"}, Target::Architecture)
      .Cases({"-code", "--gpu-code"}, Target::Code)
      .Cases(
          {"-gencode", "--generate-code", "--cuda-gpu-arch", "--offload-arch"},
          Target::Pair)
      .Default(std::nullopt);
}

std::optional<Target::Spelling> formOfList(StringRef Variable) {
  if (llvm::is_contained(
          {"CMAKE_CUDA_ARCHITECTURES", "CUDA_ARCHITECTURES", "CUDAARCHS"},
          Variable))
    return Target::CMakeItem;
  if (Variable == "cuda_select_nvcc_arch_flags" ||
      Variable == "TORCH_CUDA_ARCH_LIST")
    return Target::DottedItem;
  return std::nullopt;
}

/// The names in a flag's value.
void readValue(StringRef Value, const BuildWord &Word, Target &Into) {
  static const llvm::Regex Name("(sm|compute|lto)_(([0-9]+)[af]?|%|\\$+[({][^)}"
                                "]*[)}]|[$@]+[A-Za-z0-9_@]*|$)");
  const size_t Code = Value.find("code="), Architecture = Value.find("arch=");
  SmallVector<StringRef> Parts;
  for (StringRef Rest = Value; Name.match(Rest, &Parts);
       Rest = Rest.substr(Parts[0].end() - Rest.begin())) {
    const size_t At = Parts[0].begin() - Value.begin();
    TargetName Found{rangeOf(Parts[0], Word),
                     rangeOf(Parts[3].empty() ? Parts[2] : Parts[3], Word)};
    // A variable may supply the last digit alone.
    if (Parts[3].size() < 2 || Parts[3].getAsInteger(10, Found.Number))
      Found.Number = 0;
    Found.IsVirtual = Parts[1] == "compute";
    Found.IsArchitecture =
        Into.Form == Target::Architecture ||
        (Architecture < At && (Code > At || Code < Architecture));
    Into.HasPtx |= Into.Form == Target::Architecture ||
                   (Found.IsVirtual && !Found.IsArchitecture);
    Into.Names.push_back(Found);
  }
  Into.HasPtx |= Into.Names.empty() && Into.Form == Target::Architecture;
}

std::optional<Target> readItem(const BuildStatement &In, const BuildWord &Word,
                               Target::Spelling Form) {
  static const llvm::Regex Item(
      "^(sm_|compute_)?([1-9][0-9]?\\.?[0-9]|Fermi|Kepler|Maxwell|Pascal|Volta|"
      "Turing|Ampere|Ada|Hopper)[af]?(\\([0-9.]+\\)|\\+Te[a-z]+)?"
      "(-real|-virtual|\\+PTX)?$");
  SmallVector<StringRef> Parts;
  if (Word.IsVariableName || !Item.match(Word.Text, &Parts))
    return std::nullopt;
  std::string Digits = Parts[2].str();
  llvm::erase(Digits, '.');
  TargetName Name{rangeOf(Word.Text, Word), rangeOf(Parts[2], Word)};
  Name.IsVirtual = Parts[1] == "compute_" || Parts[4] == "-virtual";
  if (StringRef(Digits).getAsInteger(10, Name.Number)) {
    if (Form != Target::DottedItem)
      return std::nullopt;
    Name.Number = llvm::StringSwitch<unsigned>(Digits)
                      .Case("Fermi", 20)
                      .Case("Kepler", 35)
                      .Case("Maxwell", 52)
                      .Case("Pascal", 61)
                      .Case("Volta", 70)
                      .Case("Turing", 75)
                      .Case("Ampere", 80)
                      .Case("Ada", 89)
                      .Default(90);
  }
  const bool HasPtx = Form == Target::CMakeItem
                          ? Parts[4] != "-real"
                          : Parts[4] == "+PTX" || !isDigit(Digits[0]);
  return Target{Form, &In, Name.Whole, Word.Offset, {Name}, HasPtx};
}

class TargetFinder {
public:
  explicit TargetFinder(const Build &Files) : Files(Files) {}

  std::deque<Target> run() {
    for (const BuildStatement *One : Files.statements()) {
      if (!isInEffect(*One) || runsAnotherTool(*One))
        continue;
      if (const auto Form = formOfList(One->Name); Form && One->setsVariable())
        readList(*One, One->Words, *Form, std::nullopt);
      for (size_t Index = 0; Index < One->Words.size(); ++Index)
        readFlag(*One, ArrayRef(One->Words).drop_front(Index));
    }
    const TargetTests Tests(Files);
    std::deque<Target> All;
    std::map<Key, Target *> Placed;
    for (auto &[Where, One] : Found)
      if (!Tests.leaveOut(One))
        Placed[Where] = &All.emplace_back(std::move(One));
    for (const auto &[Flag, Item] : Links)
      if (Placed.count(Flag) && Placed.count(Item)) {
        Placed[Flag]->Linked.push_back(Placed[Item]);
        Placed[Item]->Linked.push_back(Placed[Flag]);
      }
    return All;
  }

private:
  using Key = std::pair<StringRef, unsigned>;

  Key add(const Target &One) {
    const Key Where(One.In->File->Path, One.Range.Begin);
    Found.try_emplace(Where, One);
    return Where;
  }

  /// One that reads old binaries, or another toolkit's nvcc.
  bool runsAnotherTool(const BuildStatement &One) const {
    static const llvm::Regex Path("^/.*cuda[-_/]?([0-9]+)[^$]*/nvcc$");
    SmallVector<StringRef> Parts;
    if (One.Kind == BuildStatement::Command && !One.Words.empty() &&
        Path.match(One.Words[0].Text, &Parts))
      return Parts[1] != std::to_string(Files.ToolkitVersion / 1000);
    return llvm::any_of(Files.programsOf(One), [](StringRef Program) {
      return llvm::is_contained({"cuobjdump", "nvdisasm", "nvprune"}, Program);
    });
  }

  bool isInEffect(const BuildStatement &One) const {
    return One.Kind != BuildStatement::Removal &&
           Files.certainty(One) != Certainty::Never;
  }

  /// As in `sm_$(MAJOR)$(MINOR)`.
  void joinDigits(StringRef Value, const BuildWord &Holder,
                  Target &Flag) const {
    std::string Digits;
    for (const StringRef Name : BuildWord{Value}.variables())
      if (const auto Setters = Files.settersOf(Name, *Flag.In->File);
          Digits.size() < 2 && Setters.size() == 1 &&
          Setters[0]->Words.size() == 1 &&
          Setters[0]->Words[0].Text.size() == 1)
        Digits += Setters[0]->Words[0].Text;
    if (unsigned Number = 0; Digits.size() == 2 && !Flag.Names.empty() &&
                             !StringRef(Digits).getAsInteger(10, Number)) {
      Flag.Names = {{rangeOf(Value, Holder), rangeOf(Value, Holder), Number}};
      Flag.IsComputed = true;
    }
  }

  void readFlag(const BuildStatement &In, ArrayRef<BuildWord> Words) {
    auto [Flag, Value] = Words[0].Text.split('=');
    // As in `-DCUDA_NVCC_FLAGS=-arch=sm_35`, the flag may be a value itself.
    unsigned Begin = Words[0].Offset;
    if (Value.starts_with("-")) {
      Begin += Flag.size() + 1;
      std::tie(Flag, Value) = Value.split('=');
    }
    std::optional<Target::Spelling> Form = formOfFlag(Flag);
    if (!Form)
      return;
    const bool IsApart = Value.empty();
    if (IsApart && Words.size() == 1)
      return;
    const BuildWord &Holder = Words[IsApart];
    if (IsApart)
      Value = Holder.Text;
    Target One{*Form, &In, {Begin, Holder.end()}, rangeOf(Value, Holder).Begin};
    readValue(Value, Holder, One);
    if (One.Names.empty() && Holder.variables().empty())
      return;
    joinDigits(Value, Holder, One);
    const Key Where = add(One);
    Visited.clear();
    for (const StringRef Name : Holder.variables())
      readVariable(In, Name, Target::Item, Where);
    // The default of `${ARCH:-sm_35}` is a word of its own.
    if (Holder.IsVariableName && Words.size() > 2)
      readList(In, Words[2], Target::Item, Where);
  }

  void readVariable(const BuildStatement &From, StringRef Name,
                    Target::Spelling Form, std::optional<Key> Flag) {
    for (const BuildStatement *Setter : Files.settersOf(Name, *From.File))
      if (isInEffect(*Setter) && (!isDigit(Name[0]) || calls(*Setter, From)) &&
          Visited.insert(Setter).second)
        readList(*Setter, Setter->Words, Form, Flag);
  }

  /// Whether the argument belongs to a `$(call ...)` of that function.
  static bool calls(const BuildStatement &Argument,
                    const BuildStatement &Function) {
    const StringRef Call =
        Argument.File->Text.take_front(Argument.Begin).rsplit("call ").second;
    return Call.split(',').first.trim() == Function.Name;
  }

  void readList(const BuildStatement &In, ArrayRef<BuildWord> Words,
                Target::Spelling Form, std::optional<Key> Flag) {
    for (const BuildWord &Word : Words) {
      for (const StringRef Part : llvm::split(Word.Text, ','))
        if (std::optional<Target> Item = readItem(
                In, {Part, rangeOf(Part, Word).Begin, Word.IsVariableName},
                Form)) {
          const Key Where = add(*Item);
          if (Flag)
            Links.emplace(*Flag, Where);
        }
      for (const StringRef Name : Word.variables())
        readVariable(In, Name, Form, Flag);
    }
  }

  const Build &Files;
  std::map<Key, Target> Found;
  std::set<std::pair<Key, Key>> Links;
  std::set<const BuildStatement *> Visited;
};

} // namespace

std::deque<Target> findTargets(const Build &Files) {
  return TargetFinder(Files).run();
}

} // namespace clang::tidy::cuda::flags
