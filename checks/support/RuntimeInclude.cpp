#include "checks/support/RuntimeInclude.h"
#include "checks/support/Preamble.h"
#include "checks/support/RuntimeFiles.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::tidy::cuda {
namespace {

/// The innermost branch that holds every use and opens outside all braces.
unsigned commonBranch(const TokenizedFile &File, ArrayRef<unsigned> Uses) {
  const auto BranchAt = [&](unsigned Use) {
    return File[File.indexAt(Use)].Branch;
  };
  unsigned Branch = Uses.empty() ? 0 : BranchAt(Uses.front());
  for (; Branch != 0; Branch = File.branches()[Branch].Parent) {
    const size_t Opening =
        File.directives()[File.branches()[Branch].Conditions.back()].FirstToken;
    size_t Before = Opening;
    while (Before > 0 && File[Before - 1].Directive)
      --Before;
    const bool IsBetweenDeclarations =
        File[Opening].Depth == 0 &&
        llvm::is_contained({tok::eof, tok::semi, tok::r_brace},
                           File[Before - 1].Kind);
    if (IsBetweenDeclarations && llvm::all_of(Uses, [&](unsigned Use) {
          return File.encloses(Branch, BranchAt(Use));
        }))
      break;
  }
  return Branch;
}

bool isIncluded(const TokenizedFile &File, StringRef Header,
                ArrayRef<unsigned> Uses, unsigned Limit) {
  return llvm::any_of(File.directives(), [&](const RawDirective &Directive) {
    const RawToken &Hash = File[Directive.FirstToken];
    return File.includedName(Directive).ends_with(Header) &&
           Hash.Offset <= Limit && llvm::all_of(Uses, [&](unsigned Use) {
             return Hash.Offset < Use &&
                    File.encloses(Hash.Branch, File[File.indexAt(Use)].Branch);
           });
  });
}

/// Just after the comment that heads the file, if a blank line ends it.
unsigned topOfFile(const TokenizedFile &File) {
  const unsigned Start = File.text().starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const StringRef Heading = File.text().take_front(File[0].Offset);
  const std::string Blank = (File.newline() + File.newline()).str();
  const size_t Gap = Heading.rfind(Blank);
  const auto IsInComment = [&](size_t At) {
    const size_t Opened = Heading.take_front(At).rfind("/*");
    return Opened != StringRef::npos && Heading.find("*/", Opened) > At;
  };
  if (Gap != StringRef::npos && !IsInComment(Gap))
    return Gap + Blank.size();
  return Heading.ends_with("\n") && File[0].Directive ? Heading.size() : Start;
}

/// A guard, or a switch that the headers which follow must see.
bool mustPrecedeIncludes(const TokenizedFile &File,
                         const RawDirective &Directive) {
  const StringRef Subject = File[Directive.FirstToken + 2].Text;
  if (Directive.Name == "pragma")
    return Subject == "once";
  return Directive.Name == "define" &&
         (Subject.starts_with("_") || Subject == "NOMINMAX" ||
          Subject.starts_with("CUDA_API_") ||
          (File[Directive.FirstToken - 2].Text == "ifndef" &&
           File[Directive.FirstToken - 1].Text == Subject));
}

/// The standard headers' names are in lower case, and CUDA's use `T`.
bool isHazardous(StringRef Name) {
  if (Name.starts_with("_") || Name.starts_with("CUDA") || Name == "min" ||
      Name == "max")
    return false;
  return Name == "T" || llvm::none_of(Name, isUppercase) ||
         runtimeUsesName(Name);
}

} // namespace

std::optional<IncludeLine> placeInclude(const TokenizedFile &File,
                                        StringRef Header,
                                        ArrayRef<unsigned> Uses,
                                        unsigned Limit) {
  if (isIncluded(File, Header, Uses, Limit))
    return std::nullopt;
  for (const unsigned Use : Uses)
    Limit = std::min(Limit, Use);

  unsigned Branch = commonBranch(File, Uses);
  const auto Opening = [&]() -> const RawDirective & {
    return File.directives()[File.branches()[Branch].Conditions.back()];
  };
  while (Branch != 0 && Opening().NextLine > Limit)
    Branch = File.branches()[Branch].Parent;

  unsigned Offset = Branch ? Opening().NextLine : topOfFile(File);
  bool FollowsInclude = false;
  for (size_t I = Branch ? Opening().EndToken : 0;;) {
    const std::optional<unsigned> Index = File[I].Directive;
    if (!Index || File.directives()[*Index].NextLine > Limit)
      break;
    const RawDirective &Directive = File.directives()[*Index];
    // It may be in a branch that this parse did not take.
    if (Directive.Name == "define" && !mustPrecedeIncludes(File, Directive) &&
        isHazardous(File[I + 2].Text))
      break;
    const bool IsInclude = Directive.Name == "include";
    if (File[I].Branch == Branch &&
        (IsInclude ||
         (!FollowsInclude && mustPrecedeIncludes(File, Directive)))) {
      Offset = Directive.NextLine;
      FollowsInclude = IsInclude;
    }
    I = Directive.EndToken;
  }
  return IncludeLine{Offset,
                     ("#include <" + Header + ">" + File.newline()).str()};
}

SourceLocation firstHazardousMacro(const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation First;
  const bool HasPreamble = !preambleNotes(PP).Files.empty();
  for (const auto &[Name, State] : PP.macros(HasPreamble))
    for (const MacroDirective *Step = PP.getLocalMacroDirectiveHistory(Name);
         Step; Step = Step->getPrevious()) {
      const auto *Definition = dyn_cast<DefMacroDirective>(Step);
      const SourceLocation Loc = Step->getLocation();
      if (Definition && Loc.isValid() && !SM.isInSystemHeader(Loc) &&
          SM.getFileEntryRefForID(SM.getFileID(Loc)) &&
          isHazardous(Name->getName()) &&
          (First.isInvalid() || SM.isBeforeInTranslationUnit(Loc, First)))
        First = Loc;
    }
  return outOfPreamble(First, SM);
}

FixItHint includeRuntimeHeader(StringRef Header, SourceLocation Use,
                               const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  const auto [ID, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Use));
  SourceLocation Hazard = firstHazardousMacro(PP);
  while (Hazard.isValid() && SM.getFileID(Hazard) != ID)
    Hazard = includeLocation(SM.getFileID(Hazard), SM);

  const std::optional<IncludeLine> Line =
      placeInclude(TokenizedFile(SM.getBufferData(ID)), Header, Offset,
                   Hazard.isValid() ? SM.getFileOffset(Hazard) : ~0U);
  return Line ? FixItHint::CreateInsertion(SM.getComposedLoc(ID, Line->Offset),
                                           Line->Text)
              : FixItHint();
}

} // namespace clang::tidy::cuda
