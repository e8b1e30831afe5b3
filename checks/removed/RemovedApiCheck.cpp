#include "checks/removed/RemovedApiCheck.h"
#include "checks/support/Preamble.h"
#include "checks/support/RuntimeInclude.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/Lex/Preprocessor.h"
#include <map>

namespace clang::tidy::cuda {
namespace {

class RecordFiles : public PPCallbacks {
public:
  explicit RecordFiles(std::vector<FileID> &Entered) : Entered(Entered) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile)
      Entered.push_back(File);
  }

private:
  std::vector<FileID> &Entered;
};

/// Errs towards yes.
bool mayBeSilenced(Site At) {
  const StringRef Text = At.File->Tokens.text();
  const StringRef Before = Text.take_front(Text.find('\n', At->Offset));
  const size_t Last = Before.rfind("NOLINT");
  return Last != StringRef::npos &&
         (Before.substr(Last).count('\n') < 2 ||
          Before.count("NOLINTBEGIN") > Before.count("NOLINTEND"));
}

/// Such as `#define count 64`.
bool definesPlainWord(const ProjectFile &File) {
  return llvm::any_of(File.Tokens.directives(), [&](const RawDirective &Line) {
    const StringRef Name = File.Tokens[Line.FirstToken + 2].Text;
    return Line.Name == "define" && llvm::all_of(Name, isLowercase) &&
           Name != "min" && Name != "max";
  });
}

/// A header must stand above the macros that could break it. Only plain words
/// can break the device header, which may so stay inside the uses' `#if`.
unsigned includeLimit(StringRef Header, const ProjectFile &File,
                      const ProjectText &Project) {
  if (Header == DeviceHeader &&
      llvm::none_of(Project.files(), definesPlainWord))
    return ~0U;
  const Preprocessor &PP = Project.preprocessor();
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation Hazard = firstHazardousMacro(PP);
  while (Hazard.isValid() && SM.getFileID(Hazard) != File.ID)
    Hazard = includeLocation(SM.getFileID(Hazard), SM);
  return Hazard.isValid() ? SM.getFileOffset(Hazard) : ~0U;
}

std::string describe(const RemovedApi &Api) {
  const std::string Name = ("'" + Api.Scope + (Api.Scope.empty() ? "" : "::") +
                            Api.Name.rtrim('.') + "'")
                               .str();
  const std::string Version = "CUDA " + std::to_string(Api.RemovedIn);
  switch (Api.Kind) {
  case ApiKind::WarpFunction:
  case ApiKind::WarpInstruction:
    return Name + " without a mask does not exist from sm_70 on";
  case ApiKind::Signature:
    return "this form of " + Name + " was removed in " + Version;
  case ApiKind::SymbolByString:
    return Name + " has not taken a symbol's name as a string since " + Version;
  case ApiKind::DeviceProperty:
    return Name + " was removed from 'cudaDeviceProp' in " + Version;
  default:
    return Name + " was removed in " + Version;
  }
}

std::string advise(const RemovedApi &Api, const Rewrite &Fix) {
  if (!Api.Advice.empty() && (Api.Kind != ApiKind::Name || Fix.Edits.empty()))
    return Api.Advice.str();
  if (Api.Kind == ApiKind::DeviceProperty)
    return ("read the device's attribute '" + Api.Replacement + "'").str();
  if (Fix.Replacement.empty() && !Api.UnsignedReplacement.empty())
    return ("use '" + Api.Replacement + "', or '" + Api.UnsignedReplacement +
            "' if an operand is unsigned")
        .str();
  return ("use '" + Fix.Replacement + "'").str();
}

} // namespace

void RemovedApiCheck::registerPPCallbacks(const SourceManager &SM,
                                          Preprocessor *PP, Preprocessor *) {
  this->PP = PP;
  Entered = {SM.getMainFileID()};
  PP->addPPCallbacks(std::make_unique<RecordFiles>(Entered));
}

void RemovedApiCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void RemovedApiCheck::check(
    const ast_matchers::MatchFinder::MatchResult &Result) {
  if (llvm::none_of(ArrayRef<StringRef>{"CUDART_VERSION", "CUDA_VERSION",
                                        "CUFFT_VERSION", "THRUST_VERSION",
                                        "NVTX_VERSION"},
                    [&](StringRef Name) { return PP->isMacroDefined(Name); }))
    return;
  llvm::append_range(Entered, preambleNotes(*PP).Files);
  const ProjectText Project(*PP, Entered);
  const std::vector<Finding> Findings =
      findRemovedUses(Project, findMeanings(*Result.Context, Project));

  // Once a program stores to a field, the device no longer has its value.
  llvm::DenseSet<const RemovedApi *> Stored;
  for (const Finding &Found : Findings)
    if (Found.Means.Api->Kind == ApiKind::DeviceProperty && needsLValue(Found))
      Stored.insert(Found.Means.Api);

  std::vector<Rewrite> Rewrites;
  for (const Finding &Found : Findings) {
    Rewrites.push_back(rewrite(Found, Project));
    if (Stored.contains(Found.Means.Api))
      Rewrites.back().Edits.clear();
  }
  addIncludes(Findings, Rewrites, Project);
  for (const auto [Found, Fix] : llvm::zip(Findings, Rewrites))
    report(Found, Fix);
}

void RemovedApiCheck::addIncludes(ArrayRef<Finding> Findings,
                                  MutableArrayRef<Rewrite> Rewrites,
                                  const ProjectText &Project) const {
  std::map<std::pair<const ProjectFile *, StringRef>, SmallVector<size_t>>
      Needs;
  for (const auto [Index, Found] : llvm::enumerate(Findings))
    if (!Found.Means.Api->Header.empty() && !Rewrites[Index].Edits.empty())
      Needs[{Found.At.File, Found.Means.Api->Header}].push_back(Index);

  for (const auto &[Need, Users] : Needs) {
    const auto [File, Header] = Need;
    // The fix of an earlier `#include` may bring the header in.
    if (llvm::any_of(Findings.take_front(Users.front()),
                     [&, &Need = Need](const Finding &Found) {
                       return Found.At.File == Need.first &&
                              Found.At->Branch == 0 &&
                              Found.Means.Api->Replacement == Need.second;
                     }))
      continue;
    SmallVector<unsigned> Offsets;
    for (const size_t Index : Users)
      Offsets.push_back(Findings[Index].At->Offset);
    const std::optional<IncludeLine> Line = placeInclude(
        File->Tokens, Header, Offsets, includeLimit(Header, *File, Project));
    if (!Line)
      continue;
    // clang-tidy would insert it once for each warning that carries it.
    const auto *Carrier = llvm::find_if_not(
        Users, [&](size_t Index) { return mayBeSilenced(Findings[Index].At); });
    const bool IsForAll = areDiagsSelfContained() || Carrier == Users.end();
    for (const size_t Index : IsForAll ? ArrayRef(Users) : ArrayRef(*Carrier))
      Rewrites[Index].Edits.push_back(FixItHint::CreateInsertion(
          File->Start.getLocWithOffset(int(Line->Offset)), Line->Text));
  }
}

void RemovedApiCheck::report(const Finding &Found, const Rewrite &Fix) {
  const RemovedApi &Api = *Found.Means.Api;
  const SourceLocation Loc =
      Found.At.begin().getLocWithOffset(int(Found.Column));
  const ArrayRef<FixItHint> Edits = Fix.Edits;
  diag(Loc, "%0; %1") << describe(Api) << advise(Api, Fix)
                      << (Fix.Judgement.empty() ? Edits : Edits.take_front(0));
  if (!Fix.Judgement.empty() && !Edits.empty())
    diag(Loc, "%0", DiagnosticIDs::Note) << Fix.Judgement << Edits;
}

} // namespace clang::tidy::cuda
