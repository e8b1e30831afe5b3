#include "tool/report/Summary.h"
#include "checks/Checks.h"
#include "checks/base/cuda/RuntimeFiles.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

static std::string count(size_t Number, const std::string &Noun) {
  return std::to_string(Number) + " " + Noun + (Number == 1 ? "" : "s");
}

void Summary::add(const Survey &Pass, llvm::ArrayRef<FileChange> Changes) {
  Files = Pass.FileCount;
  Unparsed = Pass.Unparsed.size();
  Safe = Unsafe = Manual = 0;
  for (const Finding &Found : Pass.Findings) {
    ++(Found.IsFixed            ? Fixed
       : !Found.Repair          ? Manual
       : Found.Repair->IsUnsafe ? Unsafe
                                : Safe);
    Fixable[Found.Check][Found.Kind] += Found.Repair && !Found.Repair->IsUnsafe;
  }
  for (const FileChange &Change : Changes) {
    if (Change.Before)
      ChangedFiles.insert(Change.Path);
    NeedsRuntime |= llvm::any_of(Change.Edits, [](const Edit &One) {
      return isRuntimeHeader(One.Header);
    });
  }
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
                    (Fixed ? "" : describeKinds()));
  if (Unsafe)
    Parts.push_back(std::to_string(Unsafe) +
                    " fixable with --fix --unsafe-fixes, for you to review");
  if (Manual)
    Parts.push_back(std::to_string(Manual) + " to resolve by hand");
  return llvm::join(Parts, "; ");
}

void Summary::print(llvm::raw_ostream &Out) const {
  const size_t Left = Safe + Unsafe + Manual;
  std::vector<std::string> Sentences;
  if (Fixed)
    Sentences.push_back(
        (Opts.Requested == Action::Fix ? "Fixed " : "--fix would fix ") +
        count(Fixed, "finding") + " in " + count(ChangedFiles.size(), "file") +
        describeKinds() + ".");
  if (Left)
    Sentences.push_back(count(Left, "finding") + (Fixed ? " left: " : ": ") +
                        describeRest() + ".");
  if (!Fixed && !Left && (Files > Unparsed || !Unparsed))
    Sentences.push_back("No findings in " + count(Files - Unparsed, "file") +
                        ".");
  if (Unparsed)
    Sentences.push_back(
        count(Unparsed, "file") + " of " + std::to_string(Files) +
        " could not be analysed: correct the errors above, give missing "
        "flags after '--', or use --exclude.");
  if (Opts.Requested == Action::Fix && NeedsRuntime &&
      Opts.VendorFolder.empty() && runtimeHeaders() != "/usr/include")
    Sentences.push_back("Build with -I" + runtimeHeaders());
  else if (Opts.Requested == Action::Fix && !Opts.VendorFolder.empty())
    Sentences.push_back("The runtime is in " +
                        displayPath(realPath(Opts.VendorFolder + "/cufetch")) +
                        ": add it to version control, and build as before.");
  Out << llvm::join(Sentences, " ") << '\n';
}

ExitCode Summary::exitCode() const {
  if (Unparsed)
    return CouldNotRun;
  return Safe + Unsafe + Manual > 0 || (Fixed && Opts.Requested != Action::Fix)
             ? FindingsRemain
             : Clean;
}

} // namespace clang::tidy::cuda::tool
