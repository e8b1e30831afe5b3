#include "checks/texture/reference/collect/Recorder.h"

namespace clang::tidy::cuda::texture {

/// The declaration at namespace scope that holds `Inner`, as it is written.
static const Decl &handlerDeclaration(const Decl &Inner) {
  const Decl *Outer = &Inner;
  while (!Outer->getDeclContext()->getRedeclContext()->isFileContext())
    Outer = cast<Decl>(Outer->getDeclContext());
  if (const auto *Template = dyn_cast<TemplateDecl>(Outer);
      Template && Template->getTemplatedDecl())
    Outer = Template->getTemplatedDecl();
  if (const auto *Function = dyn_cast<FunctionDecl>(Outer))
    return *asWritten(*Function);
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Outer))
    Outer = Class->getSpecializedTemplate()->getTemplatedDecl();
  return *Outer->getCanonicalDecl();
}

NodeId Recorder::handlerOf(const Decl &Inner) {
  const Decl &Outer = handlerDeclaration(Inner);
  std::vector<Handler> &All = Facts.Parts.Handlers;
  const auto [Entry, IsNew] = Handlers.try_emplace(&Outer, All.size());
  if (IsNew) {
    const auto *Named = dyn_cast<NamedDecl>(&Outer);
    const std::string Name = Named ? Named->getNameAsString() : "";
    const Place Where = Places.reported(Outer.getLocation());
    All.push_back({"handler " + Name + "@" + Where.key() + "@" + Facts.MainFile,
                   Name, Facts.MainFile, Where});
  }
  return All[Entry->second].Node;
}

NodeId Recorder::indirect() {
  for (const Decl *Enclosing : Around.Declarations)
    if (!isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(Enclosing))
      return handlerOf(*Enclosing);
  return wholeUnit();
}

void Recorder::link(const NodeId &First, const NodeId &Second, bool SameForm) {
  if (First != Second &&
      Recorded.insert(First + (SameForm ? "=" : "~") + Second).second)
    Facts.Parts.Links.push_back({First, Second, SameForm});
}

void Recorder::restrict(const NodeId &Node, Limit Kind, SourceLocation Loc,
                        const Twine &Why) {
  if (Recorded.insert(Node + "!" + std::to_string(int(Kind))).second)
    Facts.Parts.Restrictions.push_back(
        {Node, Kind, {Places.reported(Loc), Why.str()}});
}

void Recorder::add(NodeEdit Added, SourceLocation Loc) {
  followMacro(Added.Where);
  if (!Added.Where.isValid())
    restrict(Added.Node,
             Added.Condition == When::BareParameter ? Limit::TypedOnly
             : Added.Condition == When::Parameter   ? Limit::SlotOnly
                                                    : Limit::NoRewrite,
             Loc, "text that must change is pasted or comes from a flag");
  else if (Recorded
               .insert(Added.Node + Added.Where.key() +
                       std::to_string(int(Added.Condition)) + Added.Text)
               .second)
    Facts.Parts.Edits.push_back(std::move(Added));
}

void Recorder::rename(const NodeId &Node, When Condition, SourceLocation Token,
                      StringRef Name) {
  const Cursor At = Places.token(Token);
  add({Edit::replace(At, At, Name), Node, Condition, Rank::Text,
       Purpose::NamesRuntime},
      Token);
}

void Recorder::insertBefore(const NodeId &Node, When Condition,
                            SourceLocation Token, const Twine &Text, Rank Order,
                            Purpose Role) {
  add({{Places.spelled(Token), 0, Text.str()}, Node, Condition, Order, Role},
      Token);
}

void Recorder::insertAfter(const NodeId &Node, When Condition,
                           SourceLocation Token, const Twine &Text) {
  const Cursor At = Places.token(Token);
  add({Edit::insert(At.file(), At->end(), Text), Node, Condition,
       Rank::Closing},
      Token);
}

void Recorder::remove(const NodeId &Node, When Condition, SourceLocation First,
                      SourceLocation Last) {
  add({Edit::replace(Places.token(First), Places.token(Last), ""), Node,
       Condition},
      First);
}

void Recorder::see(SourceLocation Loc, const Decl *Named) {
  if (isProjectCode(SM.getSpellingLoc(Loc), SM)) {
    const Place Where = Places.spelled(Loc);
    const bool IsHostFunction = !Context.getLangOpts().CUDA && Named &&
                                Named->getAsFunction() &&
                                isProjectCode(Named->getLocation(), SM);
    (IsHostFunction ? HostFunctions : Seen)[Where.File].insert(Where.Offset);
  }
}

bool Recorder::shareText(SourceLocation First, SourceLocation Second) {
  const Cursor A = Places.token(First), B = Places.token(Second);
  return A && B && A.sharesLineWith(B);
}

bool Recorder::mayComeFromFlag(SourceLocation Name) {
  while (SM.isMacroArgExpansion(Name))
    Name = SM.getImmediateSpellingLoc(Name);
  if (!Name.isMacroID())
    return false;
  if (SM.isWrittenInCommandLineFile(SM.getSpellingLoc(Name)))
    return true;
  if (SM.isWrittenInScratchSpace(SM.getSpellingLoc(Name))) {
    // Only a macro that another expands can paste what a macro stood for.
    const SourceLocation Part = SM.getImmediateExpansionRange(Name).getBegin();
    const SourceLocation Use =
        Part.isMacroID() ? SM.getImmediateExpansionRange(Part).getBegin()
                         : Part;
    return !Places.isPlain(Use) &&
           Code.text().anyToken(Code.tokensOf(Name), [&](Cursor At) {
             return At.isIdentifier() && !(At + 1).is(tok::l_paren) &&
                    (!At->InDirective ||
                     !At->InDirective->hasParameter(At->Text)) &&
                    (Code.PP.getIdentifierInfo(At->Text)
                         ->hadMacroDefinition() ||
                     !Code.text().definitions(At->Text).empty());
           });
  }
  const Cursor Body = Places.token(Name);
  const Directive *Line = Body->InDirective;
  return Line && !Line->subject().definesFunctionMacro() && Body->InBranch &&
         Body->InBranch->opening().spells(Line->subject()->Text);
}

void Recorder::followMacro(const Place &Token) {
  if (Token.isValid())
    FollowedMacros.insert(Places.token(Token)->InDirective);
}

void Recorder::addExpansions() {
  // By the first token of each body; null for a macro of no interest.
  llvm::DenseMap<SourceLocation, const Directive *> Macros;
  llvm::DenseSet<std::pair<const Directive *, SourceLocation>> Added;
  for (unsigned I = 0; I < SM.local_sloc_entry_size(); ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isExpansion() || !Entry.getExpansion().isMacroBodyExpansion())
      continue;
    const SourceLocation Body = Entry.getExpansion().getSpellingLoc();
    const auto [Known, IsNew] = Macros.try_emplace(Body);
    if (IsNew && Body.isFileID() && isProjectCode(Body, SM))
      if (const Directive *Line = Places.token(Body)->InDirective;
          Line && (FollowedMacros.contains(Line) || Line->spells("##")))
        Known->second = Line;
    if (!Known->second)
      continue;
    const SourceLocation Use =
        SM.getFileLoc(Entry.getExpansion().getExpansionLocStart());
    if (Added.insert({Known->second, Use}).second)
      Facts.Expansions.push_back(
          {Place::of(Known->second->Hash), Places.spelled(Use)});
  }
}

bool isAround(const Decl &Named, const DeclContext &User) {
  const DeclContext *Scope = Named.getDeclContext()->getRedeclContext();
  while (Scope->isInlineNamespace() ||
         (Scope->isNamespace() &&
          cast<NamespaceDecl>(Scope)->isAnonymousNamespace()))
    Scope = Scope->getParent()->getRedeclContext();
  return Scope->Encloses(&User);
}

std::string namespacePath(const DeclContext *Context) {
  std::string Path;
  for (; Context; Context = Context->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Context))
      if (!Namespace->isAnonymousNamespace())
        Path.insert(0, (Namespace->getName() + "::").str());
  return Path;
}

} // namespace clang::tidy::cuda::texture
