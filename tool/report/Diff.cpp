#include "tool/report/Diff.h"
#include "checks/base/source/Paths.h"

namespace clang::tidy::cuda::tool {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr size_t ContextLines = 3;

/// Each with its line end, if it has one.
std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.substr(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size() - 1) + 1));
  return Lines;
}

/// Old lines `[First, End)` become `Added`.
struct Block {
  size_t First, End;
  std::vector<std::string> Added;
};

std::vector<Block> findBlocks(const FileChange &Change,
                              ArrayRef<StringRef> Lines) {
  const StringRef Old = Change.Before.value_or("");
  const auto LineOf = [&](size_t Offset) -> size_t {
    return llvm::partition_point(Lines,
                                 [&](StringRef Line) {
                                   return Line.ends_with("\n") &&
                                          size_t(Line.end() - Old.begin()) <=
                                              Offset;
                                 }) -
           Lines.begin();
  };
  const auto StartOf = [&](size_t Line) -> size_t {
    return Line < Lines.size() ? Lines[Line].begin() - Old.begin() : Old.size();
  };

  std::vector<Block> Blocks;
  for (ArrayRef<Edit> Rest = Change.Edits; !Rest.empty();) {
    Block Changed{LineOf(Rest.front().Where.Offset), 0, {}};
    std::string New;
    size_t Copied = StartOf(Changed.First);
    do {
      const Edit &One = Rest.consume_front();
      New += Old.slice(Copied, One.Where.Offset).str() + One.Text;
      Copied = One.Where.Offset + One.Length;
      Changed.End = std::min(LineOf(Copied) + 1, Lines.size());
    } while (!Rest.empty() && LineOf(Rest.front().Where.Offset) <= Changed.End);
    New += Old.slice(Copied, StartOf(Changed.End));

    const std::vector<StringRef> NewLines = splitLines(New);
    ArrayRef<StringRef> Added = NewLines;
    for (; Changed.First < Changed.End && !Added.empty() &&
           Added.back() == Lines[Changed.End - 1];
         --Changed.End)
      Added = Added.drop_back();
    for (; Changed.First < Changed.End && !Added.empty() &&
           Added.front() == Lines[Changed.First];
         ++Changed.First)
      Added = Added.drop_front();
    Changed.Added.assign(Added.begin(), Added.end());
    Blocks.push_back(std::move(Changed));
  }
  return Blocks;
}

void printLine(char Mark, StringRef Line, llvm::raw_ostream &Out) {
  Out << Mark << Line
      << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

/// As git quotes it.
std::string quotedName(StringRef Name) {
  if (llvm::none_of(Name, [](unsigned char C) {
        return C < ' ' || C == '"' || C == '\\';
      }))
    return Name.str();
  std::string Quoted = "\"";
  llvm::raw_string_ostream(Quoted).write_escaped(Name) << '"';
  return Quoted;
}

void printHunks(const FileChange &Change, llvm::raw_ostream &Out) {

  const std::vector<StringRef> Lines = splitLines(Change.Before.value_or(""));
  const std::vector<Block> Blocks = findBlocks(Change, Lines);
  std::ptrdiff_t Growth = 0;
  for (ArrayRef<Block> Rest = Blocks; !Rest.empty();) {
    const size_t First =
        Rest.front().First - std::min(Rest.front().First, ContextLines);
    const size_t NewFirst = First + Growth;
    std::string Body;
    llvm::raw_string_ostream Hunk(Body);
    size_t Line = First;
    do {
      const Block &One = Rest.consume_front();
      for (; Line < One.End; ++Line)
        printLine(Line < One.First ? ' ' : '-', Lines[Line], Hunk);
      for (const std::string &Added : One.Added)
        printLine('+', Added, Hunk);
      Growth += std::ptrdiff_t(One.Added.size()) -
                std::ptrdiff_t(One.End - One.First);
    } while (!Rest.empty() && Rest.front().First <= Line + 2 * ContextLines);
    for (const size_t End = std::min(Line + ContextLines, Lines.size());
         Line < End; ++Line)
      printLine(' ', Lines[Line], Hunk);

    const size_t Count = Line - First, NewCount = Line + Growth - NewFirst;
    Out << "@@ -" << First + (Count > 0) << ',' << Count << " +"
        << NewFirst + (NewCount > 0) << ',' << NewCount << " @@\n"
        << Body;
  }
}

} // namespace

void printDiff(ArrayRef<FileChange> Changes, StringRef Root,
               llvm::raw_ostream &Out) {
  const std::string Here = realPath(".");
  // Below the top of a checkout, git needs its own header to go by the top.
  const bool IsForGit =
      !Root.empty() && Root != Here && llvm::sys::fs::exists(Root + "/.git");
  if (Root.empty())
    Root = Here;
  for (const FileChange &Change : Changes)
    while (!isWithin(Change.Path, Root))
      Root = llvm::sys::path::parent_path(Root);
  for (const FileChange &Change : Changes) {
    // A diff has no way to remove an empty file.
    if (Change.Before == "" && Change.IsRemoval)
      continue;
    const std::string Name = relativePath(Change.Path, Root);
    const std::string Old = quotedName("a/" + Name),
                      New = quotedName("b/" + Name);
    const StringRef NameEnd = StringRef(Name).contains(' ') ? "\t\n" : "\n";
    if (IsForGit)
      Out << "diff --git " << Old << ' ' << New
          << (Change.IsRemoval ? "\ndeleted file mode 100644\n"
              : Change.Before  ? "\n"
                               : "\nnew file mode 100644\n");
    Out << "--- " << (Change.Before ? Old : "/dev/null") << NameEnd << "+++ "
        << (Change.IsRemoval ? "/dev/null" : New) << NameEnd;
    printHunks(Change, Out);
  }
}

} // namespace clang::tidy::cuda::tool
