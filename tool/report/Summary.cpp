#include "tool/report/Summary.h"
#include "checks/Checks.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::tool {

static std::string count(size_t Number, const std::string &Noun) {
  return std::to_string(Number) + " " + Noun + (Number == 1 ? "" : "s");
}

Summary::Summary(const Options &Opts, const Survey &Left,
                 ArrayRef<Finding> Made, ArrayRef<FileChange> Changes,
                 bool IsVendored)
    : Opts(Opts), Fixed(Made.size()), Files(Left.FileCount),
      Unparsed(Left.Unparsed.size()),
      Unported(
          llvm::count_if(Left.Omissions, std::mem_fn(&Omission::NeedsPort))),
      IsVendored(IsVendored) {
  for (const Finding &Found : Left.Findings)
    ++(!Found.Repair ? Manual : Found.Repair->IsUnsafe ? Unsafe : Safe);
  for (const Finding &Found : Fixed ? Made : ArrayRef(Left.Findings))
    Fixable[Found.Check][Found.Kind] += Found.Repair && !Found.Repair->IsUnsafe;
  for (const FileChange &Change : Changes) {
    if (Change.Before)
      ChangedFiles.insert(Change.Path);
    NeedsRuntime |= Change.includesRuntime();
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
  if (Unported)
    Sentences.push_back(
        count(Unported, "path") + " that " +
        (Unported == 1 ? "was passed over needs" : "were passed over need") +
        " a port: see above.");
  if (Opts.Requested == Action::Fix && NeedsRuntime && !IsVendored &&
      runtimeHeaders() != "/usr/include")
    Sentences.push_back("Build with -I" + runtimeHeaders());
  else if (Opts.Requested == Action::Fix && IsVendored)
    Sentences.push_back("The runtime is in " +
                        displayPath(realPath(Opts.VendorFolder + "/cufetch")) +
                        ": add it to version control, and build as before.");
  Out << llvm::join(Sentences, " ") << '\n';
}

ExitCode Summary::exitCode() const {
  if (Unparsed)
    return CouldNotRun;
  return Safe + Unsafe + Manual + Unported > 0 ||
                 (Fixed && Opts.Requested != Action::Fix)
             ? FindingsRemain
             : Clean;
}

} // namespace clang::tidy::cuda::tool
