#include "tool/report/BuildErrors.h"
#include "tool/report/LineTable.h"
#include "tool/report/TextReport.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace path = llvm::sys::path;

constexpr size_t ShownErrors = 5, LongestShownError = 300;

struct Advice {
  const char *Pattern, *Text;
};

constexpr Advice ForErrors[] = {
    {"Unsupported gpu architecture|not defined for option 'gpu-",
     "this target is in no build file that was edited; look at the command, "
     "the "
     "environment, and a configuration or CMake cache from an earlier build"},
    {"unsupported (GNU|clang) version",
     "this nvcc refuses the host compiler; name another with -ccbin"},
    {"(requires|at least) .*C\\+\\+ ?17",
     "CUDA 13's Thrust and CUB need -std=c++17, for the host's flags too"},
    {"undefined reference to .(__cxa_|__gxx_|operator (new|delete)|std::)",
     "a C compiler links this; add -lstdc++"},
    {"undefined reference to .__cuda(RegisterTexture|RegisterSurface)",
     "this object is from an older toolkit; clean the build"},
    {"undefined reference to .void [A-Za-z_0-9:]*<|hidden symbol",
     "if this is a kernel, see 'cuda-tidy --explain cuda-kernel-linkage'"},
    {"cannot find -lcuda([^a-z]|$)",
     "libcuda comes with the driver; to link without one, add the toolkit's "
     "lib64/stubs to LIBRARY_PATH"},
    {"cannot find -l", "install that library, or correct the link line"},
    {"cufetch/.*No such file",
     "the build has copied a header that includes the runtime by a relative "
     "path; copy the folder 'cufetch' with it"},
    {"(aclocal|automake|autoconf|autoheader)[-0-9.]*'?:? .*(missing|not found)",
     "a template was edited; run 'autoreconf -i'"},
};

constexpr Advice ForHeaders[] = {
    {"^(mex|matrix|mat|tmwtypes|gpu/mxGPUArray)\\.h$",
     "it is MATLAB's, in extern/include there"},
    {"^(ros|rclcpp|[a-z]+_msgs|tf2?)/", "it is ROS's, in /opt/ros/*/include"},
    {"^(cutil|cutil_[a-z_]+|shrUtils|shrQATest|sdkHelper)\\.h$",
     "it is in C/common/inc of the GPU Computing SDK, which ended with CUDA "
     "4.2"},
    {"^helper_[a-z_]+\\.h$",
     "it is in the folder Common of NVIDIA's cuda-samples"},
    {"^(Python\\.h|numpy/|pybind11/|torch/|ATen/)",
     "it comes with Python's or that package's development files"},
    {"^(cu(blas|fft|rand|sparse|solver|dnn)|npp|nccl|nvjpeg|nvrtc)",
     "it is in a library of NVIDIA's that is not installed with this toolkit"},
};

StringRef adviceFor(StringRef Text, ArrayRef<Advice> Table) {
  for (const Advice &Row : Table)
    if (llvm::Regex(Row.Pattern).match(Text))
      return Row.Text;
  return "";
}

/// The finding that is left on the line of which the compiler speaks.
const Finding *findingFor(StringRef Error, ArrayRef<Finding> Left,
                          LineTable &Lines) {
  for (const Finding &One : Left) {
    const StringRef Name = path::filename(One.Where.File);
    const std::string Line = std::to_string(Lines.find(One.Where).Line);
    if (Error.contains((Name + "(" + Line + ")").str()) ||
        Error.contains((Name + ":" + Line + ":").str()))
      return &One;
  }
  return nullptr;
}

} // namespace

void printBuildErrors(StringRef Output, ArrayRef<Finding> Left,
                      FileStore &Files, llvm::raw_ostream &Out) {
  static const llvm::Regex IsError(
      "(^|[ :])([Ee]rror|fatal|FATAL|ERROR)( *:| at | in | #[0-9])|undefined "
      "reference|cannot find -l|not found$|No such file|No rule to make|"
      "multiple definition|hidden symbol|is missing on your system");
  SmallVector<StringRef> All;
  Output.split(All, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  std::vector<StringRef> Shown;
  for (const auto &[Index, Line] : llvm::enumerate(All)) {
    if (Shown.size() >= ShownErrors || !IsError.match(Line.take_front(2000)) ||
        llvm::is_contained(Shown, Line))
      continue;
    Shown.push_back(Line);
    // CMake says where first, and then what.
    if (Line.starts_with("CMake Error") && Index + 1 < All.size())
      Shown.push_back(All[Index + 1]);
  }
  if (Shown.empty())
    Shown = ArrayRef(All).take_back(ShownErrors).vec();
  if (!Shown.empty())
    Out << "The build says:\n";

  LineTable Lines(Files);
  std::set<StringRef> Given;
  for (const StringRef Line : Shown) {
    Out << "  " << printable(Line.rtrim().take_front(LongestShownError))
        << '\n';
    const Finding *Cause = findingFor(Line, Left, Lines);
    StringRef Hint = Cause ? Cause->Message : adviceFor(Line, ForErrors);
    if (const auto [Before, After] = Line.split(": No such file");
        Hint.empty() && !After.empty())
      Hint = adviceFor(Before.rsplit(' ').second, ForHeaders);
    if (!Hint.empty() && Given.insert(Hint).second)
      Out << "    note: " << printable(Hint) << '\n';
  }
}

void printMissingHeaders(ArrayRef<UnparsedFile> Unparsed,
                         const Workspace &Around, const Options &Opts,
                         llvm::raw_ostream &Out) {
  llvm::MapVector<StringRef, size_t> Counts;
  for (const UnparsedFile &One : Unparsed)
    if (const StringRef Header = missingHeaderOf(One); !Header.empty())
      ++Counts[Header];
  for (const auto &[Header, Count] : Counts) {
    Out << "cuda-tidy: note: '" << printable(Header)
        << "' is missing, and stops " << Count
        << (Count == 1 ? " file: " : " files: ");
    const StringRef Template = Around.templateOf(Header);
    const StringRef Known = adviceFor(Header, ForHeaders);
    if (!Template.empty())
      Out << "the build makes it from '" << printable(displayPath(Template))
          << "', so give --build, or configure first and give -p";
    else if (!Known.empty())
      Out << Known << "; give its folder with '-- -IFOLDER'";
    else
      Out << "install what has it, give its folder with '-- -IFOLDER'"
          << (Opts.BuildCommand.empty()
                  ? ", or give --build if the build makes it"
                  : "");
    Out << (Opts.FixesErrors ? "\n" : ". --fix-errors goes on without it\n");
  }
}

} // namespace clang::tidy::cuda::tool
