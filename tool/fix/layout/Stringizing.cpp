#include "tool/fix/layout/Stringizing.h"
#include "checks/base/source/Ownership.h"
#include "tool/fix/layout/Passage.h"
#include "clang/Basic/CharInfo.h"

namespace clang::tidy::cuda::tool {

/// Whether the macro that holds this name gets it from its arguments.
static bool isMadeOfArguments(Cursor Name) {
  return Name->InDirective &&
         (Name->InDirective->hasParameter(Name->Text) ||
          Name.is("__VA_ARGS__") || (Name - 1).is(tok::hashhash));
}

bool Stringizing::mayQuote(Cursor First, Cursor Last, NameSet &Seen) {
  // The space around all arguments is no part of them.
  for (Cursor Open = enclosing(Last); Open; Open = enclosing(Open))
    if (Open != First && Open.closing() != Last && mayQuoteArguments(Open))
      return true;

  if (!First.isInMacroBody())
    return false;
  const Cursor Defined = First->InDirective->subject();
  if (!Seen.insert(Defined->Text.str()).second)
    return false;
  // A macro that is defined twice must have its spaces in the same places.
  return llvm::any_of(Whole.spellings(Defined->Text), [&](Cursor Use) {
    return (Use - 1).is("define") ? Use != Defined && Seen.size() == 1
                                  : mayQuote(Use, Use, Seen);
  });
}

bool Stringizing::mayQuoteArguments(Cursor Open) {
  readMacros();
  const Cursor Name = Open - 1;
  // `CHOOSE(a)(b)` may call any macro.
  if (Name.is(tok::r_paren))
    return Macros.contains((Name.opening() - 1)->Text) &&
           !(Name.opening() - 1).definesFunctionMacro();
  NameSet Seen;
  return Name.isIdentifier() &&
         (isMadeOfArguments(Name) || mayQuoteArguments(Name->Text, Seen));
}

bool Stringizing::mayQuoteArguments(StringRef Name, NameSet &Seen) {
  if (!Seen.insert(Name.str()).second)
    return false;
  if (Name == "assert")
    return true;
  const auto Known = Macros.find(Name);
  // The toolkit's and the C++ library's macros, which are not read.
  if (Known == Macros.end())
    return llvm::none_of(Name, isLowercase);
  return Known->second.Quotes ||
         llvm::any_of(Known->second.Callees, [&](const std::string &Callee) {
           return mayQuoteArguments(Callee, Seen);
         });
}

Cursor Stringizing::enclosing(Cursor At) {
  const TokenizedFile &File = At.file();
  std::vector<Cursor> &Known = Parentheses[&File];
  if (Known.empty()) {
    std::vector<Cursor> InCode, InDirective;
    for (Cursor Next = File.begin(); Next; ++Next) {
      if (!Next.sharesLineWith(Next - 1))
        InDirective.clear();
      std::vector<Cursor> &Open = Next->InDirective ? InDirective : InCode;
      Known.push_back(Open.empty() ? Cursor() : Open.back());
      if (Next.is(tok::l_paren))
        Open.push_back(Next);
      else if (Next.is(tok::r_paren) && !Open.empty())
        Open.pop_back();
    }
  }
  return At ? Known[At - File.begin()] : Cursor();
}

void Stringizing::readMacros() {
  if (std::exchange(IsRead, true))
    return;
  llvm::StringSet<> Read;
  for (const Job &Work : Jobs) {
    for (StringRef Flag : Work.Command.Flags)
      if (Flag.consume_front("-D"))
        readMacros(TokenizedFile(
            ("#define " + Flag.split('=').first + " " + Flag.split('=').second)
                .str()));

    SearchPath Folders = Work.Command.Folders;
    for (const char *Folder : {"/usr/local/include", "/usr/include"})
      Folders.emplace_back("-isystem", Folder);
    std::vector<std::string> Pending(Work.ProjectHeaders.begin(),
                                     Work.ProjectHeaders.end());
    Pending.push_back(Work.File);
    while (!Pending.empty()) {
      const std::string Path = std::move(Pending.back());
      Pending.pop_back();
      if (Path.empty() || !Read.insert(Path).second ||
          (Work.Cuda.Headers != "/usr/include" &&
           isWithin(Path, Work.Cuda.Headers)))
        continue;
      readMacros(TokenizedFile(Whole.Files.text(Path)));
      for (const Include &Line : Graph.outline(Path).Includes)
        Pending.push_back(Graph.resolve(Line, Path, Folders).Path);
    }
  }
}

void Stringizing::readMacros(const TokenizedFile &File) {
  for (const Directive &Line : File.directives()) {
    if (Line.Name != "define" || Line.subject() == Line.End)
      continue;
    Macro &Own = Macros[Line.subject()->Text];
    for (Cursor At = bodyOf(Line); At < Line.End; ++At) {
      // A name at the end takes the arguments that follow the macro.
      const bool IsLast = At + 1 == Line.End;
      const bool IsCalled = !IsLast && (At + 1).is(tok::l_paren);
      Own.Quotes |=
          At.is(tok::hash) || (IsCalled && isMadeOfArguments(At)) ||
          (IsCalled && At.is(tok::r_paren) && (At.opening() - 1).isName() &&
           bodyOf(Line) < At.opening());
      if (At.isIdentifier() && (IsCalled || IsLast))
        Own.Callees.insert(At->Text.str());
    }
  }
}

} // namespace clang::tidy::cuda::tool
