// cuda-build-flags: what the toolkit in use rejects in a project's build.

#include "checks/port/build-flags/Findings.h"
#include "clang/Lex/HeaderSearch.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda {
namespace flags {
namespace {

constexpr Violation UnreadFile{
    "unread-file", "this build file is not understood, as {0}; look in it for "
                   "targets below sm_{1} by hand"},
    WindowsInclude{"windows-include",
                   "only Windows finds '{0}'; the file is '{1}'"};

/// The family of cards with this `sm_` number.
StringRef familyOf(unsigned Number) {
  return Number < 20   ? "Tesla"
         : Number < 30 ? "Fermi"
         : Number < 50 ? "Kepler"
         : Number < 60 ? "Maxwell"
         : Number < 70 ? "Pascal"
                       : "Volta";
}

void findUnreadFiles(const Build &Files, std::vector<Finding> &Into) {
  static const llvm::Regex Target(
      "(sm|compute)_([1-7][0-9]([^0-9]|$)|[$@])|CUDA_?ARCH",
      llvm::Regex::Newline);
  for (const BuildFile &File : Files.files())
    if (File.Problem && Target.match(File.Text))
      Into.emplace_back(
          UnreadFile, File.Problem->Where, File.Problem->Message,
          Toolkit{"", "", Files.ToolkitVersion}.oldestArchitecture());
}

class BuildFlagsCheck : public UnitCheck {
public:
  using UnitCheck::UnitCheck;

private:
  bool toleratesErrors() const override { return true; }

  /// The parse was told what each such include means.
  void check(Unit &Code) override {
    HeaderSearch &Headers = Code.PP.getHeaderSearchInfo();
    if (!Headers.HasIncludeAliasMap())
      return;
    for (const TokenizedFile *File : Code.text().files())
      for (const Directive &Line : File->directives()) {
        const StringRef Name = Line.includedName();
        if (Name.empty())
          continue;
        const StringRef Meant = Headers.MapHeaderToIncludeAlias(
            StringRef(Name.data() - 1, Name.size() + 2));
        const SourceLocation Loc =
            Code.Places.locate(Place::of(Line.subject()));
        if (Meant.empty() ||
            llvm::any_of(Code.Notes.Skipped, [&](SourceRange Inactive) {
              return Inactive.fullyContains(Loc);
            }))
          continue;
        Draft Found(Code, WindowsInclude, Loc, Name, Meant);
        Found.Repair.add({{File->path(), Line.subject()->Offset + 1},
                          unsigned(Name.size()),
                          Meant.str()});
        Code.report(std::move(Found));
      }
  }

  std::vector<Finding> examineBuild(const Build &Files) override {
    std::vector<Finding> Findings;
    findOldTargets(Files, {}, Findings);
    return Findings;
  }

  std::vector<Finding> decide(std::vector<UnitFindings> All,
                              Project &Whole) override {
    std::vector<Finding> Findings = UnitCheck::decide(std::move(All), Whole);
    const std::vector<const Job *> Jobs = Whole.Input.Jobs.lookup(name());
    findUnreadFiles(Whole.build(), Findings);
    findOldTargets(Whole.build(), Jobs, Findings);
    findOldStandards(Whole, Jobs, Findings);
    findFaultyLinks(Whole, Jobs, Findings);
    return Findings;
  }

  static std::set<unsigned> droppedTargets(ArrayRef<Finding> Fixed) {
    std::set<unsigned> Dropped;
    for (const Finding &One : Fixed)
      for (StringRef Cause : One.Causes)
        if (unsigned Number = 0;
            Cause.consume_front("sm_") && !Cause.getAsInteger(10, Number))
          Dropped.insert(Number);
    return Dropped;
  }

  bool endsLockstep(ArrayRef<Finding> Fixed,
                    unsigned ToolkitVersion) const override {
    const std::set<unsigned> Dropped = droppedTargets(Fixed);
    return !Dropped.empty() && *Dropped.begin() < 70 &&
           Toolkit{"", "", ToolkitVersion}.oldestArchitecture() >= 70;
  }

  std::vector<std::string> afterword(ArrayRef<Finding> Fixed) const override {
    std::vector<std::string> Sentences;
    const bool HasTemplate = llvm::any_of(Fixed, [](const Finding &One) {
      return buildLanguageOf(One.Where.File) == BuildLanguage::Autoconf ||
             StringRef(One.Where.File).ends_with(".am");
    });
    llvm::MapVector<StringRef, std::vector<std::string>> ByFamily;
    for (const unsigned Number : droppedTargets(Fixed))
      ByFamily[familyOf(Number)].push_back("sm_" + std::to_string(Number));
    std::vector<std::string> Cards;
    for (const auto &[Family, Names] : ByFamily)
      Cards.push_back(Family.str() + " (" + llvm::join(Names, ", ") + ")");
    if (!Cards.empty())
      Sentences.push_back("Cards that the build no longer serves: " +
                          llvm::join(Cards, ", ") + ".");
    if (HasTemplate)
      Sentences.emplace_back("Run 'autoreconf -i' to renew the files that are "
                             "made from the edited templates.");
    return Sentences;
  }
};

} // namespace
} // namespace flags

std::unique_ptr<Check> createBuildFlags(CheckOptions &Options) {
  return std::make_unique<flags::BuildFlagsCheck>(Options);
}

} // namespace clang::tidy::cuda
