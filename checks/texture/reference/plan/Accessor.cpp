#include "checks/texture/reference/plan/Accessor.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::texture {

/// The `;` or `}` that ends a declaration, if nothing but keywords precedes the
/// name: a macro there may export the kernel from a library.
static Cursor endOfPlainKernel(Cursor Open) {
  Cursor First = Open - 1;
  while ((First - 1).is("static", "extern", "__global__", "void") ||
         ((First - 1).is(tok::r_paren) &&
          ((First - 1).opening() - 1).is("__launch_bounds__")))
    First =
        (First - 1).is(tok::r_paren) ? (First - 1).opening() - 1 : First - 1;
  const Cursor Last = (Open.closing() + 1).skipBrackets();
  const bool IsPlain =
      ((First - 1)->InDirective ||
       (First - 1).is(tok::eof, tok::semi, tok::l_brace, tok::r_brace)) &&
      Open.closing() && Last.is(tok::semi, tok::r_brace) &&
      Open->BodyDepth == 0 && Last->InBranch == First->InBranch;
  return IsPlain ? Last : Cursor();
}

/// After the rest of its line, if that is a comment.
static Edit lineAfter(Cursor Last, const Twine &Text) {
  const TokenizedFile &File = Last.file();
  const StringRef Rest =
      File.text().substr(Last->end()).take_until(isVerticalWhitespace);
  const bool IsLast = Rest.trim().empty() ||
                      (Rest.ltrim().starts_with("//") && !Rest.ends_with("\\"));
  return Edit::insert(File, Last->end() + (IsLast ? Rest.size() : 0),
                      File.newline() + Text);
}

std::optional<Accessor> planAccessor(ProjectFacts &Sources,
                                     const CallGraph &Graph,
                                     const GraphFunction &Launched,
                                     const Texture &One) {
  const GraphFunction &Defined =
      Launched.Definition.empty() ? Launched : Graph[Launched.Definition];
  const Function &Kernel = Defined.Merged;
  Accessor Planned{Kernel.Name + "_" + One.Name, {}};
  if (Kernel.IsTemplate || !Defined.Rivals.empty() ||
      Kernel.Definitions.size() != 1 || Defined.DefiningUnits.size() != 1 ||
      !Sources.Whole.spellings(Planned.Name).empty())
    return std::nullopt;

  const Place &Body = Kernel.Definitions.front().second;
  const ArrayRef<ProjectUnit *> Readers = Sources.Whole.unitsOf(Body.File);
  if (Readers.size() != 1 ||
      !llvm::is_contained(Sources.Whole.unitsOf(One.Where.File), Readers[0]))
    return std::nullopt;
  PremiseReader &Logic = Sources.premisesIn(*Readers[0]);
  const Cursor Name = Sources.tokenAt(One.Where), End = Sources.tokenAt(Body);
  if (!Logic.precedes(Name, End) ||
      !Cases(Logic.waysTo(Name), Logic.of(End)).isAlways())
    return std::nullopt;

  const std::string Head = llvm::formatv(
      "{0}cuda{1}Object_t {2}()", Kernel.HasExternalLinkage ? "" : "static ",
      One.IsSurface ? "Surface" : "Texture", Planned.Name);
  for (const GraphFunction *Node : {&Launched, &Defined})
    for (const List &Parameters : Node->Merged.ParameterLists) {
      const Cursor Last = endOfPlainKernel(Sources.tokenAt(Parameters.Mark));
      if (Parameters.IsInMacro || !Last)
        return std::nullopt;
      Planned.Edits.push_back(
          lineAfter(Last, Last.is(tok::semi) ? Head + ";"
                                             : Head + " { return " +
                                                   nameIn(Kernel.Scope, One) +
                                                   ".object(); }"));
    }
  return Planned;
}

} // namespace clang::tidy::cuda::texture
