// The summary of `--port`: what changed, what to review, and what is left.

#include "tool/report/Summary.h"
#include "tool/report/TextReport.h"

namespace clang::tidy::cuda::tool {

static std::string listOf(ArrayRef<std::string> Paths) {
  constexpr size_t MaxShown = 4;
  std::vector<std::string> Names;
  for (const std::string &Path : Paths.take_front(MaxShown))
    Names.push_back(printable(displayPath(Path)));
  if (Paths.size() > MaxShown)
    Names.push_back(llvm::formatv("and {0} more", Paths.size() - MaxShown));
  return llvm::join(Names, ", ");
}

/// The command that most likely builds what is in the working folder.
static StringRef likelyBuild() {
  using llvm::sys::fs::exists;
  if (exists("CMakeLists.txt"))
    return "cmake -B build && cmake --build build -j";
  if (exists("meson.build"))
    return "meson setup build && meson compile -C build";
  return exists("configure")      ? "./configure && make -j"
         : exists("configure.ac") ? "autoreconf -i && ./configure && make -j"
                                  : "make -j";
}

void Summary::printPort(llvm::raw_ostream &Out) const {
  if (!ChangedSources.empty() || !ChangedBuildFiles.empty())
    Out << describeChange() << '\n';
  else
    Out << (hasChanges() ? "No source needs a change.\n"
                         : "Nothing was changed.\n");
  if (!ChangedSources.empty())
    Out << "  Sources: " << listOf(ChangedSources) << '\n';
  if (!ChangedBuildFiles.empty())
    Out << "  Build files: " << listOf(ChangedBuildFiles) << '\n';
  if (!RuntimeCopy.empty() && hasChanges()) {
    const bool Writes = Opts.Requested == Action::Fix;
    Out << "  Runtime: " << printable(displayPath(RuntimeCopy));
    if (UpdatesCopy)
      Out << (Writes ? ", updated" : ", to be updated");
    Out << (Writes && ExtendsCopy ? ", to add to version control\n" : "\n");
  }

  if (const size_t Count = llvm::count_if(
          Made, [](const Finding &One) { return One.Repair->IsUnsafe; }))
    Out << "To review: " << count(Count, "edit") << ", listed above.\n";
  for (const CheckEntry &Entry : allChecks()) {
    std::vector<Finding> Own;
    llvm::copy_if(Made, std::back_inserter(Own),
                  [&](const Finding &One) { return One.Check == Entry.Name; });
    for (const std::string &Sentence : Entry.create({})->afterword(Own))
      Out << Sentence << '\n';
  }
  if (!InLockstep.empty())
    Out << "This code counts on a warp running in step, which the new targets "
           "do not promise:\n  "
        << llvm::join(InLockstep, "\n  ") << '\n';
  printCosts(Out);

  if (const size_t Left = Safe + Unsafe + Manual)
    Out << "Left: " << count(Left, "finding") << ", shown above; "
        << describeRest() << ".\n";
  for (const std::string &Sentence : describeGaps())
    Out << Sentence << '\n';
  if (Bugs)
    Out << "The bug checks have " << count(Bugs, "finding")
        << "; see them with --only bugs, in place of --port.\n";
  if (HasBuilt)
    Out << describeBuild() << '\n';
  else if (Opts.BuildCommand.empty())
    Out << "Nothing was built. To have the port tested, add --build '"
        << likelyBuild() << "'.\n";
  else
    Out << "The edited project was not built.\n";
}

} // namespace clang::tidy::cuda::tool
