#include "checks/texture/plan/HiddenCode.h"
#include "checks/texture/LegacyApi.h"
#include "checks/texture/SpelledDeclaration.h"

namespace clang::tidy::cuda::texture {
namespace {

bool isToolkitVersion(StringRef Word) {
  return Word.starts_with("__CUDACC_VER") ||
         (Word.contains("CUDA") && Word.rtrim('_').ends_with("_VERSION"));
}

/// Whether `Condition`, or else its negation, holds only for old toolkits or
/// for HIP.
bool selectsAnotherToolkit(const TokenizedFile &File,
                           const RawDirective &Condition, bool IsNegated) {
  for (size_t I = Condition.FirstToken; I < Condition.EndToken; ++I) {
    if (File[I].Text.starts_with("__HIP"))
      return IsNegated == (Condition.Name == "ifndef" ||
                           File[Condition.FirstToken + 2].Kind == tok::exclaim);
    if (!isToolkitVersion(File[I].Text))
      continue;
    const StringRef Before = File[I - 1].Text, After = File[I + 1].Text;
    const bool IsBelow =
        After.starts_with("<") || After == "==" || Before.starts_with(">");
    if (IsNegated ? After.starts_with(">") || Before.starts_with("<") : IsBelow)
      return true;
  }
  return false;
}

/// In a branch that the project keeps for old toolkits, or for HIP.
bool isForAnotherToolkit(const Spelling &Found) {
  const TokenizedFile &File = Found.File->tokens();
  for (unsigned Branch = Found.token().Branch; Branch != 0;
       Branch = File.branches()[Branch].Parent) {
    const std::vector<unsigned> &Conditions =
        File.branches()[Branch].Conditions;
    for (const unsigned Index : Conditions)
      if (selectsAnotherToolkit(File, File.directives()[Index],
                                Index != Conditions.back()))
        return true;
  }
  return false;
}

bool isQualified(const Spelling &Found) {
  return Found.isMember() || (Found.token(-1).Kind == tok::coloncolon &&
                              Found.token(-2).isIdentifier() &&
                              Found.token(-2).end() == Found.token(-1).Offset);
}

/// Whether a statement or a macro's body starts at `Index`.
bool startsStatement(const TokenizedFile &File, size_t Index) {
  if (File[Index - 1].Directive != File[Index].Directive)
    return true;
  if (File[Index].Directive && !File.isInMacroBody(Index - 1))
    return true;
  return llvm::is_contained({tok::eof, tok::semi, tok::l_brace, tok::r_brace,
                             tok::r_paren, tok::colon},
                            File[Index - 1].Kind);
}

class HiddenCodeReader {
public:
  HiddenCodeReader(const Project &Sources, Rewrite &Parts)
      : Sources(Sources), Parts(Parts) {
    for (size_t I = 0; I < Parts.Textures.size(); ++I)
      TexturesByName[Parts.Textures[I].Name].push_back(I);
  }

  void run() {
    forEach("texture", &HiddenCodeReader::readTemplate);
    forEach("surface", &HiddenCodeReader::readTemplate);
    // Reading one alias may add another.
    llvm::StringSet<> Done;
    for (size_t I = 0; I < Parts.Aliases.size(); ++I)
      if (const Alias Known = Parts.Aliases[I];
          Done.insert(Known.Node + Known.Name).second)
        readUsesOf(Known);
    forEach("textureReference", &HiddenCodeReader::readBaseClass);
    forEach("surfaceReference", &HiddenCodeReader::readBaseClass);
    for (const Texture &One : Parts.Textures)
      readUsesOf(One);
    for (const StringRef Function : legacyFunctionNames()) {
      forEach(Function, &HiddenCodeReader::readCall);
      forEach(Function.substr(StringRef("cuda").size()),
              &HiddenCodeReader::readPastedCall);
    }
  }

private:
  void forEach(StringRef Name,
               void (HiddenCodeReader::*Read)(const Spelling &)) {
    for (const Spelling &Found : Sources.hiddenSpellings(Name))
      if (isRewritable(Found))
        (this->*Read)(Found);
  }

  static bool isRewritable(const Spelling &Found) {
    return !Found.WasSeen && Found.File->IsAnalysed && !isQualified(Found) &&
           (!Found.token().Directive ||
            Found.File->tokens().isInMacroBody(Found.Index));
  }

  /// The textures called `Name` that `File` can see.
  SmallVector<NodeId> texturesNamed(StringRef Name, const ProjectFile &File) {
    SmallVector<NodeId> Nodes;
    for (const size_t Index : TexturesByName.lookup(Name))
      if (const ProjectFile *Home =
              Sources.find(Parts.Textures[Index].Where.File);
          Home && Home->sharesUnitWith(File))
        Nodes.push_back(Parts.Textures[Index].Id);
    return Nodes;
  }

  void linkIndirectly(const NodeId &Node, const ProjectFile &File) {
    for (const unsigned Index : File.Units)
      Parts.Links.push_back(
          {Node, indirectNode(Sources.units()[Index].MainFile)});
  }

  void replace(const NodeId &Node, const Spelling &Found, StringRef Text) {
    Parts.Edits.push_back({Node, When::Always, Found.place(),
                           unsigned(Found.token().Text.size()), Text.str()});
  }

  void restrict(const NodeId &Node, Limit Kind, const Spelling &Found,
                StringRef Why) {
    Parts.Restrictions.push_back({Node, Kind, {Found.place(), Why.str()}});
  }

  void readTemplate(const Spelling &Found) {
    const TokenizedFile &File = Found.File->tokens();
    if (Found.token(1).Kind != tok::less || Found.File->HasOwnTemplates)
      return;
    const std::optional<size_t> Close = File.closing(Found.Index + 1);
    // `texture < count && n > 0` compares a variable.
    if (!Close ||
        llvm::any_of(File.tokens().slice(Found.Index, *Close - Found.Index),
                     [](const RawToken &Token) {
                       return Token.Kind == tok::ampamp ||
                              Token.Kind == tok::pipepipe;
                     }))
      return;
    const NodeId Node = "type@" + Found.place().key();
    if (const std::optional<bool> IsSlot =
            readUseOfType(Found, *Close + 1, Node))
      replace(Node, Found, newTypeName(Found.token().Text, *IsSlot));
  }

  void readUsesOf(const Texture &One) {
    const ProjectFile *Home = Sources.find(One.Where.File);
    for (const Spelling &Found : Sources.hiddenSpellings(One.Name))
      if (Home && !Found.WasSeen && Found.File->IsAnalysed &&
          !Found.isMember() && Home->sharesUnitWith(*Found.File)) {
        readField(One, Found);
        if (One.IsMember)
          readMemberFetch(One, Found);
      }
  }

  void insert(const NodeId &Node, const Spelling &Near, unsigned Offset,
              StringRef Text, Rank Order) {
    Parts.Edits.push_back(
        {Node, When::Always, {Near.File->Path, Offset}, 0, Text.str(), Order});
  }

  /// A field that is a whole argument may be going to `printf`.
  void readField(const Texture &One, const Spelling &Found) {
    const TokenizedFile &File = Found.File->tokens();
    size_t Last = Found.Index + 2;
    if (Found.token(1).Kind != tok::period ||
        Found.token(-1).Kind != tok::comma)
      return;
    if (File[Last + 1].Kind == tok::l_square)
      Last = File.closing(Last + 1).value_or(Last);
    else if (File[Last + 1].Kind == tok::period)
      Last += 2;
    else if (File[Last].Text == "channelDesc")
      return;
    if (File[Last + 1].Kind == tok::comma ||
        File[Last + 1].Kind == tok::r_paren)
      insert(One.Id, Found, File[Last].end(), ".get()", Rank::Closing);
  }

  void readMemberFetch(const Texture &One, const Spelling &Found) {
    const TokenizedFile &File = Found.File->tokens();
    size_t First = Found.Index;
    while (!llvm::is_contained({tok::l_paren, tok::semi, tok::eof},
                               File[First - 1].Kind))
      --First;
    if (Found.token(1).Kind != tok::comma ||
        !File[First - 2].Text.starts_with("tex") ||
        !isAccessName(File[First - 2].Text) ||
        (First != Found.Index && Found.token(-1).Kind != tok::coloncolon))
      return;
    insert(One.Id, Found, File[First].Offset, "decltype(", Rank::Opening);
    insert(One.Id, Found, Found.token().end(), ")::slot()", Rank::Closing);
  }

  void readUsesOf(const Alias &Known) {
    const ProjectFile *Home = Sources.find(
        StringRef(Known.Node).split('@').second.rsplit(':').first.str());
    for (const Spelling &Found : Sources.hiddenSpellings(Known.Name)) {
      if (!Home || !Home->sharesUnitWith(*Found.File) || Found.WasSeen ||
          Found.isMember())
        continue;
      restrict(Known.Node, Limit::SlotOnly, Found,
               "code that was not compiled names its type");
      size_t End = Found.Index + 1;
      if (const tok::TokenKind Next = Found.token(1).Kind;
          Next == tok::less || Next == tok::l_paren)
        End = Found.File->tokens().closing(End).value_or(End) + 1;
      // The AST has no macro's name, but it has the name that follows.
      const RawToken &Declared = Found.File->tokens()[End];
      if (Found.File->IsAnalysed && Declared.isIdentifier() &&
          (!Found.token().Directive ||
           Found.File->tokens().isInMacroBody(Found.Index)) &&
          llvm::any_of(Sources.hiddenSpellings(Declared.Text),
                       [&](const Spelling &Name) {
                         return Name.File == Found.File && Name.Index == End &&
                                !Name.WasSeen;
                       }))
        readUseOfType(Found, End, Known.Node);
    }
  }

  /// The type at `Found` ends before `End`. Returns whether it must be a slot,
  /// or nothing if it is to be left alone.
  std::optional<bool> readUseOfType(const Spelling &Found, size_t End,
                                    const NodeId &Node) {
    const TokenizedFile &File = Found.File->tokens();
    size_t Type = Found.Index;
    while (File[Type - 1].Kind == tok::coloncolon &&
           File[Type - 2].isIdentifier() &&
           File[Type - 2].end() == File[Type - 1].Offset)
      Type -= 2;
    const size_t Begin = firstSpecifier(File, Type);
    const std::optional<SpelledDeclaration> Written =
        startsStatement(File, Begin) ? readDeclaration(File, Begin)
                                     : std::nullopt;
    if (Written && !Written->IsTypedef)
      return readVariables(Found, *Written, Node) ? std::optional(true)
                                                  : std::nullopt;
    if (isForAnotherToolkit(Found))
      return std::nullopt;

    End += File[End].Text == "const";
    const bool EndsMacro = File[End].Directive != Found.token().Directive &&
                           Found.token().Directive;
    const bool IsIndirect = !EndsMacro && (File[End].Kind == tok::amp ||
                                           File[End].Kind == tok::star);
    if (Written)
      for (const SpelledDeclarator &One : Written->Declarators)
        addAlias(Node, File[One.Name].Text, Found);
    else if (File[Begin - 1].Kind == tok::equal &&
             File[Begin - 3].Text == "using")
      addAlias(Node, File[Begin - 2].Text, Found);
    else if (EndsMacro)
      addAlias(
          Node,
          File[File.directives()[*Found.token().Directive].FirstToken + 2].Text,
          Found);
    else if (!IsIndirect && File[Begin - 1].Kind != tok::l_paren &&
             File[Begin - 1].Kind != tok::comma)
      restrict(Node, Limit::NoRewrite, Found,
               "its type has an unusual use in code that was not compiled");
    if (!IsIndirect)
      restrict(Node, Limit::SlotOnly, Found,
               "its type is in code that was not compiled");
    linkIndirectly(Node, *Found.File);
    return !IsIndirect;
  }

  /// Compiled code may declare a variable with this alias, which then needs
  /// `__constant__` in this configuration only.
  void addAlias(const NodeId &Node, StringRef Name, const Spelling &Found) {
    bool IsLegacyWhenCompiled = false;
    for (const Alias &Known : std::vector(Parts.Aliases))
      if (Known.Name == Name) {
        Parts.Links.push_back({Node, Known.Node, /*SameForm=*/true});
        IsLegacyWhenCompiled = true;
      }
    Parts.Aliases.push_back({Node, Name.str()});
    if (IsLegacyWhenCompiled)
      return;
    const TokenizedFile &File = Found.File->tokens();
    for (size_t I = 0; I < File.tokens().size(); ++I)
      if (File[I].Text == Name && File[I].BodyDepth == 0 &&
          File[I + 1].isIdentifier() && File[I + 2].Kind == tok::semi &&
          Found.File->wasSeen(File[I + 1].Offset))
        restrict(
            Node, Limit::NoRewrite, Found,
            "a typedef is a texture reference in some configurations only");
  }

  bool readVariables(const Spelling &Found, const SpelledDeclaration &Written,
                     const NodeId &Node) {
    const TokenizedFile &File = Found.File->tokens();
    const auto HasTwin = [&](const SpelledDeclarator &One) {
      return !texturesNamed(File[One.Name].Text, *Found.File).empty();
    };
    if (isForAnotherToolkit(Found) &&
        llvm::none_of(Written.Declarators, HasTwin))
      return false;

    for (const SpelledDeclarator &One : Written.Declarators) {
      Texture Added;
      Added.Where = {Found.File->Path, File[One.Name].Offset};
      Added.Name = File.text()
                       .slice(Added.Where.Offset, File[One.NameEnd - 1].end())
                       .str();
      Added.Id = Added.Name + "@" + Added.Where.key();
      Added.IsSurface = Found.token().Text == "surface";
      Added.IsDeclaredExtern = Written.IsExtern;
      Added.HasExternalLinkage = File[Written.Begin].Text != "static";
      Parts.Links.push_back({Added.Id, Node, /*SameForm=*/true});
      for (const NodeId &Twin : texturesNamed(Added.Name, *Found.File))
        Parts.Links.push_back({Added.Id, Twin, /*SameForm=*/true});
      if (Found.token().BodyDepth > 0 || StringRef(Added.Name).contains("::"))
        restrict(Node, Limit::NoRewrite, Found,
                 "it is a member or a local in code that was not compiled");
      TexturesByName[Added.Name].push_back(Parts.Textures.size());
      Parts.Textures.push_back(std::move(Added));
    }

    restrict(Node, Limit::SlotOnly, Found,
             "it is declared in code that was not compiled");
    linkIndirectly(Node, *Found.File);
    if (!Written.HasMemorySpace)
      Parts.Edits.push_back(
          {Node,
           When::Slot,
           {Found.File->Path, storageOffset(File, Written.Begin)},
           0,
           SlotStorage,
           Rank::Storage});
    llvm::append_range(Parts.Edits,
                       slotEdits(File, Found.File->Path, Written, Node));
    return true;
  }

  void readBaseClass(const Spelling &Found) {
    if (isForAnotherToolkit(Found) || Found.File->HasOwnTemplates)
      return;
    const NodeId Node = "type@" + Found.place().key();
    const StringRef Name = newTypeName(Found.token().Text);
    linkIndirectly(Node, *Found.File);
    if (Found.token(1).Kind == tok::amp || Found.token(2).Kind == tok::amp)
      Parts.Untyped.push_back(Node);
    if (Found.token(-1).Text != "struct" || Found.token(1).Kind != tok::semi)
      return replace(Node, Found, Name);
    const unsigned Begin = Found.token(-1).Offset;
    Parts.Edits.push_back(
        {Node,
         When::Always,
         {Found.File->Path, Begin},
         Found.token(1).end() - Begin,
         ("namespace cufetch { struct " + Name.rsplit(':').second + "; }")
             .str()});
  }

  /// Ties the call at `Found` to its textures. False if it is to be left alone.
  bool linkCall(const NodeId &Node, const Spelling &Found) {
    const TokenizedFile &File = Found.File->tokens();
    const std::optional<size_t> Close = File.closing(Found.Index + 1);
    if (Found.token(1).Kind != tok::l_paren || !Close ||
        Found.token(-1).Text == "cudaError_t")
      return false;
    bool NamesTexture = false;
    for (size_t I = Found.Index + 2; I < *Close; ++I)
      for (const NodeId &Named : texturesNamed(File[I].Text, *Found.File)) {
        Parts.Links.push_back({Node, Named});
        NamesTexture = true;
      }
    if (NamesTexture)
      return true;
    // Alone, a call with no reference in sight is not worth a finding.
    const auto IsNear = [&](const Edit &Other) {
      const ProjectFile *Home = Sources.find(Other.Where.File);
      return Home && Home->sharesUnitWith(*Found.File);
    };
    if (isForAnotherToolkit(Found) || Found.File->HasOwnTemplates ||
        llvm::none_of(Parts.Edits, IsNear))
      return false;
    linkIndirectly(Node, *Found.File);
    return true;
  }

  void readCall(const Spelling &Found) {
    if (const NodeId Node = "call@" + Found.place().key();
        linkCall(Node, Found))
      replace(Node, Found, newFunctionName(Found.token().Text));
  }

  /// `check(BindTexture(...))`, where the macro pastes `cuda` in front.
  void readPastedCall(const Spelling &Found) {
    const NodeId Node = "call@" + Found.place().key();
    if (Found.token(-1).Kind == tok::l_paren &&
        Sources.findPasting(("cuda" + Found.token().Text).str(), *Found.File) &&
        linkCall(Node, Found))
      Parts.LegacyCalls.push_back({Node, Found.place()});
  }

  const Project &Sources;
  Rewrite &Parts;
  llvm::StringMap<SmallVector<size_t, 1>> TexturesByName;
};

} // namespace

void addHiddenCode(const Project &Sources, Rewrite &Parts) {
  HiddenCodeReader(Sources, Parts).run();
}

} // namespace clang::tidy::cuda::texture
