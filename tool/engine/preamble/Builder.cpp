#include "tool/engine/preamble/Builder.h"
#include "checks/base/frontend/Prelude.h"
#include "checks/base/source/Paths.h"
#include "checks/base/source/TokenizedFile.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "clang/Tooling/Tooling.h"

namespace clang::tidy::cuda::tool {
namespace {

/// Each failure costs a parse.
constexpr unsigned MaxAttempts = 4;

/// One try at a preamble.
struct Attempt {
  Contents Described;
  std::shared_ptr<PCHBuffer> Image = std::make_shared<PCHBuffer>();
  llvm::DenseMap<const FileEntry *, unsigned> HeaderIndices;
  /// The last of the recipe's headers that was begun with no error.
  std::string LastBegun;
  bool HasProjectFile = false;
  ArrayRef<std::string> ProjectFolders;
};

bool mentionsTextures(StringRef Text) {
  const auto IsTelling = [](const RawToken &Token) {
    return llvm::is_contained({"texture", "surface", "textureReference",
                               "surfaceReference", "__constant__"},
                              Token.Text);
  };
  return (Text.contains("texture") || Text.contains("surface") ||
          Text.contains("__constant__")) &&
         llvm::any_of(TokenizedFile(Text), IsTelling);
}

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(Preprocessor &PP, Attempt &Out)
      : PP(PP), SM(PP.getSourceManager()), Out(Out) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    const FileID From = SM.getFileID(Hash);
    if (From == SM.getMainFileID() && !PP.getDiagnostics().hasErrorOccurred())
      Out.LastBegun = Name;
    if (!File)
      return;
    Out.HasProjectFile |=
        Kind == SrcMgr::C_User && !File->getName().starts_with(PreludeFolder);
    const unsigned Included = indexOf(*File);
    const OptionalFileEntryRef Includer = SM.getFileEntryRefForID(From);
    if (!Includer)
      headers()[Included].IsImplicit = true;
    else if (From != SM.getMainFileID())
      addEdge(indexOf(*Includer), Included);
    // A quoted name that lies beside its includer is never searched for.
    if (IsAngled || !Includer ||
        File->getName() != (Includer->getDir().getName() + "/" + Name).str())
      if (!Name.starts_with("/") && From != SM.getMainFileID())
        seek(Name, Hash);
  }

  void HasInclude(SourceLocation Loc, StringRef Name, bool,
                  OptionalFileEntryRef, SrcMgr::CharacteristicKind) override {
    if (!SM.isInMainFile(Loc))
      seek(Name, Loc);
  }

  /// The prelude enters `after/NAME` where NAME ends, with no `#include`.
  void LexedFileChanged(FileID Entered, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(Entered);
    if (Reason != LexedFileChangeReason::EnterFile || !File ||
        Entered == SM.getMainFileID())
      return;
    const unsigned Index = indexOf(*File);
    headers()[Index].MentionsTextures =
        mentionsTextures(SM.getBufferData(Entered));
    if (StringRef Name = File->getName();
        Name.consume_front(PreludeFolder) && Name.consume_front("/after"))
      for (unsigned Other = 0; Other < Index; ++Other)
        if (StringRef(headers()[Other].Path).ends_with(Name))
          addEdge(Other, Index);
  }

  /// Finds `#ifndef X` and `#define X`, where another header has defined X.
  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    const auto [ID, Begin] = SM.getDecomposedLoc(Range.getBegin());
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
    StringRef Rest =
        SM.getBufferData(ID).slice(Begin, SM.getFileOffset(Range.getEnd()));
    while (File && !(Rest = Rest.split("define").second).empty()) {
      const StringRef Name = Rest.ltrim(" \t").take_while(
          [](char C) { return isAsciiIdentifierContinue(C); });
      const auto Known = PP.getIdentifierTable().find(Name);
      if (Known != PP.getIdentifierTable().end() &&
          Known->second->hasMacroDefinition()) {
        const unsigned Index = indexOf(*File);
        headers()[Index].SkippedMacros.push_back(hashOfName(Name));
      }
    }
  }

  void If(SourceLocation Loc, SourceRange, ConditionValueKind) override {
    noteTest(Loc);
  }
  void Elif(SourceLocation Loc, SourceRange, ConditionValueKind Value,
            SourceLocation) override {
    if (Value != CVK_NotEvaluated)
      noteTest(Loc);
  }
  void Ifdef(SourceLocation Loc, const Token &,
             const MacroDefinition &) override {
    noteTest(Loc);
  }
  void Ifndef(SourceLocation Loc, const Token &,
              const MacroDefinition &) override {
    noteTest(Loc);
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    const auto Testers = TestedInVain.find(Name.getIdentifierInfo());
    const OptionalFileEntryRef File =
        SM.getFileEntryRefForID(SM.getFileID(Name.getLocation()));
    if (Testers == TestedInVain.end() || !File)
      return;
    const unsigned Definer = indexOf(*File);
    // A header that supplies a default tests its own macro.
    if (!llvm::is_contained(Testers->second, Definer))
      for (const unsigned Tester : Testers->second)
        headers()[Tester].Later.push_back(Definer);
    TestedInVain.erase(Testers);
  }

private:
  /// Notes the macros in the directive at `Loc`.
  void noteTest(SourceLocation Loc) {
    const auto [ID, Offset] = SM.getDecomposedLoc(Loc);
    const OptionalFileEntryRef File = SM.getFileEntryRefForID(ID);
    if (!File || ID == SM.getMainFileID())
      return;
    const unsigned Tester = indexOf(*File);
    // The system's headers keep their own books in reserved names.
    const bool SkipsReserved =
        ownerOf(headers()[Tester].RealPath) != Owner::Project;
    const StringRef Text = SM.getBufferData(ID);
    Lexer Raw(SM.getLocForStartOfFile(ID), PP.getLangOpts(), Text.begin(),
              Text.begin() + Offset, Text.end());
    Token Word;
    Raw.LexFromRawLexer(Word);
    for (Raw.LexFromRawLexer(Word);
         Word.isNot(tok::eof) && !Word.isAtStartOfLine();
         Raw.LexFromRawLexer(Word)) {
      if (Word.isNot(tok::raw_identifier) ||
          (SkipsReserved && Word.getRawIdentifier().starts_with("_")))
        continue;
      const IdentifierInfo *Name =
          PP.getIdentifierInfo(Word.getRawIdentifier());
      const MacroInfo *Macro = PP.getMacroInfo(Name);
      if (!Macro)
        TestedInVain[Name].push_back(Tester);
      else if (const auto Home = SM.getFileEntryRefForID(
                   SM.getFileID(Macro->getDefinitionLoc()));
               Home && !Text.contains(("define " + Name->getName()).str())) {
        const unsigned Definer = indexOf(*Home);
        headers()[Tester].Earlier.push_back(Definer);
      }
    }
  }

  std::vector<PreambleHeader> &headers() { return Out.Described.Headers; }

  /// A fatal error ends the attempt early: clang then skips every `#include`.
  void seek(StringRef Name, SourceLocation Loc) {
    Out.Described.Basis.SoughtNames.push_back(Name.str());
    DiagnosticsEngine &Engine = PP.getDiagnostics();
    for (const std::string &Folder : Out.ProjectFolders)
      if (!Out.LastBegun.empty() &&
          llvm::sys::fs::is_regular_file(Folder + "/" + Name))
        Engine.Report(Loc, Engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                                  "the project hides it"));
  }

  unsigned indexOf(FileEntryRef File) {
    const auto [Entry, IsNew] =
        Out.HeaderIndices.try_emplace(File, headers().size());
    if (IsNew) {
      PreambleHeader &Added = headers().emplace_back();
      Added.Path = File.getName();
      Added.RealPath = realPath(Added.Path);
    }
    return Entry->second;
  }

  void addEdge(unsigned From, unsigned To) {
    headers()[From].Includes.push_back(To);
  }

  Preprocessor &PP;
  const SourceManager &SM;
  Attempt &Out;
  /// The headers that have found each macro undefined.
  llvm::DenseMap<const IdentifierInfo *, SmallVector<unsigned, 1>> TestedInVain;
};

/// Writes the image, and indexes its declarations.
class ImageWriter : public PCHGenerator {
public:
  ImageWriter(CompilerInstance &Compiler, Attempt &Out)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(),
                     PreambleImagePath, "", Out.Image,
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false),
        SM(Compiler.getSourceManager()), Out(Out) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    PCHGenerator::HandleTranslationUnit(Context);
    if (!isComplete())
      return;
    Contents &Described = Out.Described;
    Described.Standard = Context.getLangOpts().LangStd;
    for (const auto &[Word, Identifier] : Context.Idents) {
      Described.Words.push_back(hashOfName(Word));
      if (Identifier->hadMacroDefinition())
        Described.MacroNames.push_back(hashOfName(Word));
    }
    index(*Context.getTranslationUnitDecl());
    sortAndUnique(Described.Words);
    sortAndUnique(Described.MacroNames);
    sortAndUnique(Described.Functions);
    sortAndUnique(Described.Globals);
  }

private:
  uint64_t idOf(const Decl &Declared) {
    return getWriter().getDeclID(&Declared).getRawValue();
  }

  bool isInTextureHeader(const Decl &Declared) const {
    const auto Found = Out.HeaderIndices.find(SM.getFileEntryForID(
        SM.getFileID(SM.getExpansionLoc(Declared.getLocation()))));
    return Found != Out.HeaderIndices.end() &&
           Out.Described.Headers[Found->second].MentionsTextures;
  }

  void index(const DeclContext &Scope) {
    for (const Decl *Member : Scope.decls()) {
      if (const auto *Friend = dyn_cast<FriendDecl>(Member))
        Member = Friend->getFriendDecl();
      if (!Member || Member->getLocation().isInvalid())
        continue;
      if (!isa<LinkageSpecDecl>(Member) && isInTextureHeader(*Member)) {
        Out.Described.TextureDeclarations.push_back(idOf(*Member));
        continue;
      }
      const auto *Named = dyn_cast<NamedDecl>(Member);
      if (Named && Named->getIdentifier()) {
        const std::pair Entry(hashOfName(Named->getName()), idOf(*Named));
        if (Named->getAsFunction())
          Out.Described.Functions.push_back(Entry);
        else if (Scope.getRedeclContext()->isTranslationUnit() &&
                 !isa<NamespaceDecl>(Named))
          Out.Described.Globals.push_back(Entry);
      }
      if (const auto *Template = dyn_cast<ClassTemplateDecl>(Member))
        Member = Template->getTemplatedDecl();
      if (isa<NamespaceDecl, LinkageSpecDecl, TagDecl>(Member))
        index(*cast<DeclContext>(Member));
    }
  }

  const SourceManager &SM;
  Attempt &Out;
};

class PrecompileAction : public ASTFrontendAction {
public:
  explicit PrecompileAction(Attempt &Out) : Out(Out) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().CompilingPCH = true;
    // Otherwise each unit would instantiate what the headers themselves use.
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    for (const auto &[Macro, IsUndefined] :
         Compiler.getPreprocessorOpts().Macros)
      Out.Described.Macros.push_back(Macro);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<IncludeRecorder>(PP, Out));
    return std::make_unique<ImageWriter>(Compiler, Out);
  }

  Attempt &Out;
};

Attempt precompile(const Recipe &Wanted, Observer &Log) {
  Preamble Unbuilt;
  for (const std::string &Header : Wanted.Headers)
    Unbuilt.Source += (Twine("#if __has_include(<") + Header +
                       ">)\n#include <" + Header + ">\n#endif\n")
                          .str();
  Attempt Built;
  Built.ProjectFolders = Wanted.ProjectFolders;
  Built.Described.Source = Unbuilt.Source;
  const auto Files = llvm::makeIntrusiveRefCnt<FileManager>(
      FileSystemOptions(), Unbuilt.mountOver(observedDisk(Log)));
  tooling::ToolInvocation Run(Wanted.Shared.arguments(),
                              std::make_unique<PrecompileAction>(Built),
                              Files.get());
  IgnoringDiagConsumer Silence;
  Run.setDiagnosticConsumer(&Silence);
  if (!Run.run() || Built.HasProjectFile)
    Built.Image->IsComplete = false;
  return Built;
}

} // namespace

std::string buildPreamble(const Recipe &Wanted) {
  std::ignore = llvm::sys::fs::set_current_path(Wanted.Shared.Work.Folder);
  Observer Log;
  Recipe Tried = Wanted;
  Attempt Built = precompile(Tried, Log);
  for (unsigned Count = 1; !Built.Image->IsComplete &&
                           !Built.LastBegun.empty() && Count < MaxAttempts;
       ++Count) {
    llvm::erase(Tried.Headers, Built.LastBegun);
    Built = precompile(Tried, Log);
  }
  Built.Described.Basis.Observed = Log.observations();
  sortAndUnique(Built.Described.Basis.SoughtNames);
  return Preamble::pack(
      Built.Described,
      Built.Image->IsComplete
          ? StringRef(Built.Image->Data.data(), Built.Image->Data.size())
          : StringRef());
}

} // namespace clang::tidy::cuda::tool
