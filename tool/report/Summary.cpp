#include "tool/report/Summary.h"
#include "checks/Checks.h"
#include "checks/base/source/Paths.h"
#include "tool/report/LineTable.h"
#include "tool/report/TextReport.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

std::string Summary::count(size_t Number, const std::string &Noun) {
  return std::to_string(Number) + " " + Noun + (Number == 1 ? "" : "s");
}

Summary::Summary(const Options &Opts, const Survey &Left,
                 ArrayRef<Finding> Made, ArrayRef<FileChange> Changes,
                 std::string RuntimeCopy)
    : Opts(Opts), Made(Made), RuntimeCopy(std::move(RuntimeCopy)),
      Files(Left.FileCount),
      Unported(
          llvm::count_if(Left.Omissions, std::mem_fn(&Omission::NeedsPort))) {
  for (const UnparsedFile &One : Left.Unparsed) {
    Unparsed += One.State == UnparsedFile::LeftAlone;
    Unchecked += One.State == UnparsedFile::Unchecked;
  }
  for (const Finding &Found : Left.Findings)
    if (Opts.Ports && findCheck(Found.Check).Group == CheckGroup::Bugs)
      ++Bugs;
    else
      ++(!Found.Repair ? Manual : Found.Repair->IsUnsafe ? Unsafe : Safe);
  for (const Finding &Found : Made.empty() ? ArrayRef(Left.Findings) : Made) {
    Fixable[Found.Check][Found.Kind] += Found.Repair && !Found.Repair->IsUnsafe;
    if (Found.Repair && !Found.Remark.empty())
      Costs.push_back(Found.Remark);
  }
  if (Opts.Ports && llvm::any_of(allChecks(), [&](const CheckEntry &Entry) {
        return Entry.create({})->endsLockstep(Made,
                                              Left.Whole->Input.ToolkitVersion);
      })) {
    LineTable Lines(*Left.Files);
    for (const Finding &Found : Left.Findings)
      if (findCheck(Found.Check).create({})->needsLockstep(Found))
        InLockstep.push_back(printable(displayPath(Found.Where.File)) + ":" +
                             std::to_string(Lines.find(Found.Where).Line));
  }
  for (const FileChange &Change : Changes) {
    if (!this->RuntimeCopy.empty() && isWithin(Change.Path, this->RuntimeCopy))
      (Change.Before ? UpdatesCopy : ExtendsCopy) = true;
    else if (Change.Before)
      (Left.Whole->build().has(Change.Path) ? ChangedBuildFiles
                                            : ChangedSources)
          .push_back(Change.Path);
    NeedsRuntime |= Change.includesRuntime();
  }
}

bool Summary::hasChanges() const {
  return !ChangedSources.empty() || !ChangedBuildFiles.empty() || ExtendsCopy ||
         UpdatesCopy;
}

std::string Summary::describeChange() const {
  return (Opts.Requested == Action::Fix ? "Fixed "
          : Opts.Ports                  ? "--port would fix "
                                        : "--fix would fix ") +
         count(Made.size(), "finding") + " in " +
         count(ChangedSources.size() + ChangedBuildFiles.size(), "file") +
         describeKinds() + ".";
}

std::string Summary::describeKinds() const {
  std::string Remarks;
  for (const auto &[Name, ByKind] : Fixable)
    if (const std::string Remark =
            findCheck(Name).create({})->summarize(ByKind);
        !Remark.empty())
      Remarks += " (" + Remark + ")";
  return Remarks;
}

std::string Summary::describeRest() const {
  std::vector<std::string> Parts;
  if (Safe)
    Parts.push_back(std::to_string(Safe) + " fixable with --fix" +
                    (Made.empty() ? describeKinds() : ""));
  if (Unsafe)
    Parts.push_back(std::to_string(Unsafe) +
                    " fixable with --fix --unsafe-fixes, for you to review");
  if (Manual)
    Parts.push_back(std::to_string(Manual) + " to resolve by hand");
  return llvm::join(Parts, "; ");
}

std::vector<std::string> Summary::describeGaps() const {
  std::vector<std::string> Sentences;
  if (Unparsed)
    Sentences.push_back(
        count(Unparsed, "file") + " of " + std::to_string(Files) +
        " could not be analysed: correct the errors above, give missing "
        "flags after '--', or use --exclude.");
  if (Unchecked)
    Sentences.push_back(
        count(Unchecked, "file") + " of " + std::to_string(Files) +
        (Unchecked == 1 ? " is" : " are") +
        " unchecked: run again once the errors above are gone.");
  if (Unported)
    Sentences.push_back(
        count(Unported, "path") + " that " +
        (Unported == 1 ? "was passed over needs" : "were passed over need") +
        " a port: see above.");
  return Sentences;
}

StringRef Summary::describeBuild() const {
  if (*HasBuilt && HadNothingToBuild)
    return "The build compiled nothing, so it shows nothing; clean it.";
  return *HasBuilt ? "The build passes."
                   : "The build fails, as shown above; the edits stay.";
}

void Summary::printCosts(llvm::raw_ostream &Out) const {
  constexpr size_t MaxShown = 3;
  for (const std::string &Sentence : ArrayRef(Costs).take_front(MaxShown))
    Out << printable(Sentence) << '\n';
  if (Costs.size() > MaxShown)
    Out << "There are " << Costs.size() - MaxShown << " more like that.\n";
}

void Summary::print(llvm::raw_ostream &Out) const {
  if (Opts.Ports)
    return printPort(Out);
  printCosts(Out);
  const size_t Fixed = Made.size(), Left = Safe + Unsafe + Manual;
  std::vector<std::string> Sentences;
  if (Fixed)
    Sentences.push_back(describeChange());
  if (Left)
    Sentences.push_back(count(Left, "finding") + (Fixed ? " left: " : ": ") +
                        describeRest() + ".");
  if (const size_t Read = Files - Unparsed - Unchecked;
      !Fixed && !Left && (Read > 0 || Files == 0))
    Sentences.push_back(
        "No findings in " +
        std::string(Opts.Since.empty() ? "" : "the changed lines of ") +
        count(Read, "file") + ".");
  if (Older)
    Sentences.push_back("--since leaves out " + count(Older, "finding") + ".");
  llvm::append_range(Sentences, describeGaps());
  if (HasBuilt)
    Sentences.push_back(describeBuild().str());
  if (UpdatesCopy)
    Sentences.push_back("The runtime in " + displayPath(RuntimeCopy) +
                        (Opts.Requested == Action::Fix ? " is updated."
                                                       : " would be updated."));
  else if (Opts.Requested == Action::Fix && NeedsRuntime &&
           RuntimeCopy.empty() && runtimeHeaders() != "/usr/include")
    Sentences.push_back("Build with -I" + runtimeHeaders());
  else if (Opts.Requested == Action::Fix && !RuntimeCopy.empty())
    Sentences.push_back(
        "The runtime is in " + displayPath(RuntimeCopy) +
        ": add it to version control" +
        (Unparsed + Unchecked ? "." : ", and build as before."));
  Out << llvm::join(Sentences, " ") << '\n';
}

ExitCode Summary::exitCode() const {
  if (Unparsed && HasBuilt.value_or(true))
    return CouldNotRun;
  return Safe + Unsafe + Manual + Unported + Unchecked > 0 ||
                 !HasBuilt.value_or(true) ||
                 ((!Made.empty() || hasChanges()) &&
                  Opts.Requested != Action::Fix)
             ? FindingsRemain
             : Clean;
}

} // namespace clang::tidy::cuda::tool
