#include "tool/report/Summary.h"
#include "tool/input/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

static std::string count(size_t Number, const std::string &Noun) {
  return std::to_string(Number) + " " + Noun + (Number == 1 ? "" : "s");
}

void Summary::add(const Survey &Pass, llvm::ArrayRef<FileChange> Changes) {
  Files = Pass.FileCount;
  Unparsed = Pass.Unparsed.size();
  Parameters += Pass.ParameterTextures;
  Slots += Pass.SlotTextures;
  Safe = Unsafe = Manual = 0;
  for (const Finding &Found : Pass.Findings)
    ++(Found.IsFixed     ? Fixed
       : !Found.hasFix() ? Manual
       : Found.IsUnsafe  ? Unsafe
                         : Safe);
  for (const FileChange &Change : Changes) {
    if (Change.Before)
      ChangedFiles.insert(Change.Path);
    NeedsRuntime |= llvm::any_of(Change.Edits, [](const Replacement &One) {
      return llvm::StringRef(One.Text).contains("#include <cufetch/");
    });
  }
}

std::string Summary::describeForms() const {
  if (Parameters + Slots == 0)
    return "";
  return " (" + count(Parameters, "texture") + " in parameter form, " +
         std::to_string(Slots) + " in slot form)";
}

std::string Summary::describeRest() const {
  std::vector<std::string> Parts;
  if (Safe)
    Parts.push_back(std::to_string(Safe) + " fixable with --fix" +
                    (Fixed ? "" : describeForms()));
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
        (Given.Requested == Action::Fix ? "Fixed " : "--fix would fix ") +
        count(Fixed, "finding") + " in " + count(ChangedFiles.size(), "file") +
        describeForms() + ".");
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
  if (Given.Requested == Action::Fix && NeedsRuntime &&
      Given.VendorFolder.empty() && runtimeHeaders() != "/usr/include")
    Sentences.push_back("Build with -I" + runtimeHeaders());
  else if (Given.Requested == Action::Fix && !Given.VendorFolder.empty())
    Sentences.push_back("The runtime is in " +
                        displayPath(realPath(Given.VendorFolder + "/cufetch")) +
                        ": add it to version control, and build as before.");
  Out << llvm::join(Sentences, " ") << '\n';
}

ExitCode Summary::exitCode() const {
  if (Unparsed)
    return CouldNotRun;
  return Safe + Unsafe + Manual > 0 || (Fixed && Given.Requested != Action::Fix)
             ? FindingsRemain
             : Clean;
}

} // namespace clang::tidy::cuda::tool
