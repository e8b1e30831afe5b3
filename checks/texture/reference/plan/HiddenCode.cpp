#include "checks/base/cuda/TextureApi.h"
#include "checks/texture/reference/SpelledDeclaration.h"
#include "checks/texture/reference/plan/Plan.h"

namespace clang::tidy::cuda::texture {
namespace {

/// After `name::`, with no space; `return ::texture` is not.
bool followsScope(Cursor At) {
  return (At - 1).is(tok::coloncolon) && (At - 2).isIdentifier() &&
         At[-2].end() == At[-1].Offset;
}

/// Whether a statement or a macro's body starts there.
bool startsStatement(Cursor At) {
  return !At.sharesLineWith(At - 1) || !(At - 1).isCode() ||
         (At - 1).is(tok::eof, tok::semi, tok::l_brace, tok::r_brace,
                     tok::r_paren, tok::colon);
}

/// Whether the code may copy the expression that starts there, with whatever
/// type it has: to `printf`, to a template, to `auto`, or beside a `?`.
bool mayBeCopied(Cursor At) {
  const Cursor Before = At - 1;
  if (Before.is(tok::l_paren))
    return (Before - 1).isName() && !(Before - 1).is(Before[-1].Text.upper()) &&
           !(Before - 1).is("if", "while", "switch", "int", "bool");
  return Before.is(tok::comma, tok::question) ||
         (Before.is(tok::equal) && (Before - 2).is("auto"));
}

/// The last token of a field of `At`, if the code may copy that field.
Cursor findCopiedField(Cursor At) {
  Cursor Last = At + 2;
  if (!Last.isMember() || !mayBeCopied(At))
    return {};
  if ((Last + 1).is(tok::l_square))
    Last = (Last + 1).skipBrackets();
  else if ((Last + 1).is(tok::period))
    Last += 2;
  else if (Last.is("channelDesc"))
    return {};
  return (Last + 1).is(tok::comma, tok::r_paren, tok::semi, tok::colon)
             ? Last
             : Cursor();
}

NodeId nodeAt(StringRef Kind, Cursor At) {
  return (Kind + "@" + Place::of(At).key()).str();
}

class HiddenCodeReader {
public:
  HiddenCodeReader(ProjectFacts &Sources, Rewrite &Parts)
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
      for (const Cursor At : Sources.hiddenSpellings(One.Name))
        if (isUnseenUse(At, One.Where.File) && Sources.isAnalysed(At)) {
          if (const Cursor Last = findCopiedField(At))
            insert(One.Id, At, Last->end(), ".get()", Rank::Closing);
          if (One.IsMember)
            readMemberFetch(One, At);
        }
    for (const Alias &Handle : Parts.Handles)
      if (Done.insert(Handle.Node + Handle.Name + Handle.File).second)
        readFieldsOf(Handle);
    for (const StringRef Function : legacyFunctionNames()) {
      forEach(Function, &HiddenCodeReader::readCall);
      forEach(Function.substr(StringRef("cuda").size()),
              &HiddenCodeReader::readPastedCall);
    }
  }

private:
  void forEach(StringRef Name, void (HiddenCodeReader::*Read)(Cursor)) {
    for (const Cursor At : Sources.hiddenSpellings(Name))
      if (!Sources.wasSeen(At) && Sources.isAnalysed(At) && !At.isMember() &&
          !followsScope(At) && At.isCode())
        (this->*Read)(At);
  }

  bool isUnseenUse(Cursor At, StringRef Home) {
    return !Sources.wasSeen(At) && !At.isMember() && Sources.isNear(At, Home);
  }

  /// In a branch that the project keeps for old toolkits, or for HIP.
  bool isForAnotherToolkit(Cursor At) {
    return Sources.Whole.looksGuarded(At, {ReferencesRemovedIn});
  }

  /// The textures of this name that its file can see.
  SmallVector<NodeId> texturesNamed(StringRef Name, Cursor At) {
    SmallVector<NodeId> Nodes;
    for (const size_t Index : TexturesByName.lookup(Name))
      if (Sources.isNear(At, Parts.Textures[Index].Where.File))
        Nodes.push_back(Parts.Textures[Index].Id);
    return Nodes;
  }

  void rename(const NodeId &Node, Cursor At, StringRef Text) {
    Parts.Edits.push_back({Edit::replace(At, At, Text), Node, When::Always,
                           Rank::Text, Purpose::NamesRuntime});
  }

  void insert(const NodeId &Node, Cursor Near, unsigned Offset, StringRef Text,
              Rank Order) {
    Parts.Edits.push_back(
        {Edit::insert(Near.file(), Offset, Text), Node, When::Always, Order});
  }

  void restrict(const NodeId &Node, Limit Kind, Cursor At, StringRef Why) {
    Parts.Restrictions.push_back({Node, Kind, {Place::of(At), Why.str()}});
    if (Kind == Limit::SlotOnly)
      Parts.Restrictions.back().Unread = {Place::of(At)};
  }

  void readTemplate(Cursor At) {
    const Cursor Close = (At + 1).is(tok::less) ? (At + 1).closing() : Cursor();
    // `texture < count && n > 0` compares a variable.
    if (!Close || Sources.hasOwnTemplates(At) ||
        std::any_of(At, Close, [](const RawToken &Token) {
          return Token.Kind == tok::ampamp || Token.Kind == tok::pipepipe;
        }))
      return;
    if (const std::optional<bool> IsSlot =
            readUseOfType(At, Close + 1, nodeAt("type", At)))
      rename(nodeAt("type", At), At, newTypeName(At->Text, *IsSlot));
  }

  /// The name may mean something else there, which `valueOf` lets pass.
  void readFieldsOf(const Alias &Handle) {
    for (const Cursor At :
         Sources.Whole.Files.tokens(Handle.File).spellings(Handle.Name))
      if (const Cursor Last = findCopiedField(At);
          Last && isSamplerField(At[2].Text) && isUnseenUse(At, Handle.File) &&
          texturesNamed(Handle.Name, At).empty() && !isForAnotherToolkit(At)) {
        insert(Handle.Node, At, At->Offset, "cufetch::valueOf(", Rank::Opening);
        Parts.Edits.back().Role = Purpose::NamesRuntime;
        insert(Handle.Node, At, Last->end(), ")", Rank::Closing);
      }
  }

  void readMemberFetch(const Texture &One, Cursor At) {
    Cursor First = At;
    while (!(First - 1).is(tok::l_paren, tok::semi, tok::eof))
      --First;
    if (!(At + 1).is(tok::comma) || !First[-2].Text.starts_with("tex") ||
        !isAccessName(First[-2].Text) ||
        (First != At && !(At - 1).is(tok::coloncolon)))
      return;
    insert(One.Id, At, First->Offset, "decltype(", Rank::Opening);
    Parts.Edits.back().Condition = When::Slot;
    insert(One.Id, At, At->end(), ")::slot()", Rank::Closing);
    Parts.Edits.back().Condition = When::Slot;
  }

  void readUsesOf(const Alias &Known) {
    for (const Cursor At : Sources.hiddenSpellings(Known.Name)) {
      if (!isUnseenUse(At, Known.File))
        continue;
      restrict(Known.Node, Limit::SlotOnly, At,
               "code that was not compiled names its type");
      const Cursor End = (At + 1).is(tok::less, tok::l_paren)
                             ? (At + 1).skipBrackets() + 1
                             : At + 1;
      // The AST has no macro's name, but it has the name that follows.
      if (Sources.isAnalysed(At) && At.isCode() && !Sources.wasSeen(End) &&
          llvm::is_contained(Sources.hiddenSpellings(End->Text), End))
        readUseOfType(At, End, Known.Node);
    }
  }

  /// The type at `At` ends before `End`. Returns whether it must be a slot, or
  /// nothing if it is to be left alone.
  std::optional<bool> readUseOfType(Cursor At, Cursor End, const NodeId &Node) {
    Cursor Type = At;
    while (followsScope(Type))
      Type -= 2;
    const Cursor Begin = firstSpecifier(Type);
    const std::optional<SpelledDeclaration> Written =
        startsStatement(Begin)
            ? readDeclaration(Begin,
                              [&](StringRef Name) {
                                return llvm::any_of(
                                    Sources.Whole.spellings(Name),
                                    std::mem_fn(&Cursor::definesFunctionMacro));
                              })
            : std::nullopt;
    if (Written && !Written->IsTypedef)
      return readVariables(At, *Written, Node) ? std::optional(true)
                                               : std::nullopt;
    if (isForAnotherToolkit(At))
      return std::nullopt;

    End += End.is("const");
    const bool EndsMacro = At->InDirective && !End.sharesLineWith(At);
    const bool IsIndirect = !EndsMacro && End.is(tok::amp, tok::star);
    if (Written)
      for (const SpelledDeclarator &One : Written->Declarators)
        addAlias(Node, One.Name->Text, At);
    else if ((Begin - 1).is(tok::equal) && (Begin - 3).is("using"))
      addAlias(Node, Begin[-2].Text, At);
    else if (EndsMacro)
      addAlias(Node, At->InDirective->subject()->Text, At);
    else if (!IsIndirect && !(Begin - 1).is(tok::l_paren, tok::comma))
      restrict(Node, Limit::NoRewrite, At,
               "its type has an unusual use in code that was not compiled");
    if (!IsIndirect)
      restrict(Node, Limit::SlotOnly, At,
               "its type is in code that was not compiled");
    // It may be a device function's parameter.
    for (const ProjectUnit *Reader : Sources.Whole.unitsOf(At.file().path()))
      restrict(passedNode(Reader->MainFile), Limit::SlotOnly, At,
               "device code passes it on, and code that was not compiled may "
               "take it");
    Sources.linkIndirectly(Node, At, Parts);
    return !IsIndirect;
  }

  /// Compiled code may declare a variable with this alias, which then needs
  /// `__constant__` in this configuration only.
  void addAlias(const NodeId &Node, StringRef Name, Cursor At) {
    bool IsLegacyWhenCompiled = false;
    for (const Alias &Known : Parts.Aliases)
      if (Known.Name == Name) {
        Parts.Links.push_back({Node, Known.Node, /*SameForm=*/true});
        IsLegacyWhenCompiled = true;
      }
    Parts.Aliases.push_back({Node, Name.str(), At.file().path()});
    for (const Cursor Use : At.file().spellings(Name))
      if (!IsLegacyWhenCompiled && Use->BodyDepth == 0 &&
          (Use + 1).declaredType() == Use && (Use + 2).is(tok::semi) &&
          Sources.wasSeen(Use + 1))
        restrict(
            Node, Limit::NoRewrite, At,
            "a typedef is a texture reference in some configurations only");
  }

  bool readVariables(Cursor At, const SpelledDeclaration &Written,
                     const NodeId &Node) {
    const auto HasTwin = [&](const SpelledDeclarator &One) {
      return !texturesNamed(One.Name->Text, At).empty();
    };
    if (llvm::none_of(Written.Declarators, HasTwin) && isForAnotherToolkit(At))
      return false;
    for (const SpelledDeclarator &One : Written.Declarators) {
      Texture Added;
      Added.Where = Place::of(One.Name);
      Added.Name = One.Name.textUpTo(One.NameEnd);
      Added.Id = nodeAt(Added.Name, One.Name);
      Added.IsSurface = At.is("surface");
      Added.IsDeclaredExtern = Written.IsExtern;
      Added.HasExternalLinkage = !Written.Begin.is("static");
      Parts.Links.push_back({Added.Id, Node, /*SameForm=*/true});
      for (const NodeId &Twin : texturesNamed(Added.Name, At))
        Parts.Links.push_back({Added.Id, Twin, /*SameForm=*/true});
      if (At->BodyDepth > 0 || StringRef(Added.Name).contains("::"))
        restrict(Node, Limit::NoRewrite, At,
                 "it is a member or a local in code that was not compiled");
      TexturesByName[Added.Name].push_back(Parts.Textures.size());
      Parts.Textures.push_back(std::move(Added));
    }
    restrict(Node, Limit::SlotOnly, At,
             "it is declared in code that was not compiled");
    Sources.linkIndirectly(Node, At, Parts);
    if (!Written.HasMemorySpace)
      Parts.Edits.push_back(storageEdit(Written.Begin, Node));
    llvm::append_range(Parts.Edits, slotEdits(Written, Node));
    return true;
  }

  void readBaseClass(Cursor At) {
    if (Sources.hasOwnTemplates(At) || isForAnotherToolkit(At))
      return;
    const NodeId Node = nodeAt("type", At);
    const StringRef Name = newTypeName(At->Text);
    Sources.linkIndirectly(Node, At, Parts);
    if ((At + 1).is(tok::amp) || (At + 2).is(tok::amp))
      Parts.Untyped.push_back(Node);
    if (!(At - 1).is("struct") || !(At + 1).is(tok::semi))
      return rename(Node, At, Name);
    Parts.Edits.push_back({Edit::replace(At - 1, At + 1,
                                         "namespace cufetch { struct " +
                                             Name.rsplit(':').second + "; }"),
                           Node, When::Always, Rank::Text,
                           Purpose::DeclaresAhead});
  }

  /// Ties `Node` to the textures that the tokens name, also through macros.
  void linkNamed(const NodeId &Node, Cursor First, Cursor End,
                 llvm::StringSet<> &Followed) {
    for (Cursor At = First; At < End; ++At) {
      if (!At.isIdentifier() || !Followed.insert(At->Text).second)
        continue;
      for (const NodeId &Named : texturesNamed(At->Text, At))
        Parts.Links.push_back({Node, Named});
      for (const Cursor Macro : Sources.definitions(At))
        linkNamed(Node, Macro + 1, Macro->InDirective->End, Followed);
    }
  }

  /// Ties the call at `At` to its textures. False if it is to be left alone.
  bool linkCall(const NodeId &Node, Cursor At) {
    const Cursor Close =
        (At + 1).is(tok::l_paren) ? (At + 1).closing() : Cursor();
    if (!Close || (At - 1).is("cudaError_t"))
      return false;
    const size_t Before = Parts.Links.size();
    llvm::StringSet<> Followed;
    linkNamed(Node, At + 2, Close, Followed);
    if (Parts.Links.size() > Before)
      return true;
    // Alone, a call with no reference in sight is not worth a finding.
    if (Sources.hasOwnTemplates(At) || isForAnotherToolkit(At) ||
        llvm::none_of(Parts.Edits, [&](const NodeEdit &Other) {
          return Sources.isNear(At, Other.Where.File);
        }))
      return false;
    Sources.linkIndirectly(Node, At, Parts);
    return true;
  }

  void readCall(Cursor At) {
    if (linkCall(nodeAt("call", At), At))
      rename(nodeAt("call", At), At, newFunctionName(At->Text));
  }

  /// `check(BindTexture(...))`, where the macro pastes `cuda` in front.
  void readPastedCall(Cursor At) {
    if ((At - 1).is(tok::l_paren) &&
        Sources.Whole.findPasting(("cuda" + At->Text).str(),
                                  At.file().path()) &&
        linkCall(nodeAt("call", At), At))
      Parts.LegacyCalls.push_back({nodeAt("call", At), Place::of(At)});
  }

  ProjectFacts &Sources;
  Rewrite &Parts;
  llvm::StringMap<SmallVector<size_t, 1>> TexturesByName;
};

} // namespace

void addHiddenCode(ProjectFacts &Sources, Rewrite &Parts) {
  HiddenCodeReader(Sources, Parts).run();
}

} // namespace clang::tidy::cuda::texture
