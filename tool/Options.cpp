#include "tool/Options.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace cl = llvm::cl;

constexpr const char *Overview =
    R"(Ports CUDA texture references to objects, and finds bind and load bugs.

  cuda-tidy --fix main.cu -- -Iinclude    the given files, with their flags
  cuda-tidy --fix -p build                a project with compile_commands.json
  cuda-tidy --fix .                       a tree with no database

Exit code 0: clean, or all fixed. 1: findings remain. 2: it could not do its job.
)";

cl::OptionCategory Category("cuda-tidy options");
cl::list<std::string> Inputs(cl::Positional,
                             cl::desc("[files or folders] [-- compiler flags]"),
                             cl::cat(Category));
cl::opt<bool> Fix("fix", cl::desc("Apply the fixes that keep behaviour"),
                  cl::cat(Category));
cl::opt<bool> Diff("diff",
                   cl::desc("Print the fixes as a patch, and change nothing"),
                   cl::cat(Category));
cl::opt<bool>
    UnsafeFixes("unsafe-fixes",
                cl::desc("Also take the fixes that need a person's judgement"),
                cl::cat(Category));
cl::opt<std::string>
    Database("p", cl::desc("The folder that holds compile_commands.json"),
             cl::value_desc("dir"), cl::cat(Category));
cl::opt<std::string>
    Root("root",
         cl::desc("Edit nothing outside this folder (default: the repository)"),
         cl::value_desc("dir"), cl::cat(Category));
cl::opt<std::string> CudaPath("cuda-path",
                              cl::desc("The CUDA toolkit to parse against"),
                              cl::value_desc("dir"), cl::cat(Category));
cl::opt<std::string>
    Checks("checks",
           cl::desc("Globs that turn checks on and off, as in clang-tidy"),
           cl::value_desc("globs"), cl::cat(Category));
cl::opt<bool> ListChecks("list-checks", cl::desc("List the enabled checks"),
                         cl::cat(Category));
cl::list<std::string> Excludes("exclude",
                               cl::desc("Leave out matching files and folders"),
                               cl::value_desc("glob"), cl::cat(Category));
cl::opt<std::string> Vendor(
    "vendor",
    cl::desc("Copy the runtime into this folder, and include it from there"),
    cl::value_desc("dir"), cl::cat(Category));
cl::opt<std::string>
    ExportDatabase("export-database",
                   cl::desc("Write a database for clang-tidy and clangd to "
                            "this folder or .json file ('-' prints it)"),
                   cl::value_desc("path"), cl::cat(Category));
cl::opt<unsigned>
    Jobs("j", cl::Prefix,
         cl::desc("Files to analyse at once (default: all cores)"),
         cl::value_desc("n"), cl::cat(Category));

} // namespace

llvm::Expected<Options> parseOptions(int Count, const char **Arguments) {
  Options Parsed;
  const char **End = Arguments + Count;
  const char **Separator = std::find(Arguments, End, llvm::StringRef("--"));
  if (Separator != End)
    Parsed.CompilerFlags.emplace(Separator + 1, End);

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](llvm::raw_ostream &Out) {
    Out << "cuda-tidy " CUDA_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(int(Separator - Arguments), Arguments,
                                   Overview, &llvm::errs()))
    return llvm::createStringError(
        "see 'cuda-tidy --help'; compiler flags go after '--'");

  const bool Exports = !ExportDatabase.empty();
  if (Fix + Diff + Exports + ListChecks > 1)
    return llvm::createStringError(
        "choose one of --fix, --diff, --export-database and --list-checks");
  if (!Vendor.empty() && !Fix && !Diff)
    return llvm::createStringError("--vendor needs --fix or --diff");
  Parsed.Requested = Fix          ? Action::Fix
                     : Diff       ? Action::Diff
                     : Exports    ? Action::ExportDatabase
                     : ListChecks ? Action::ListChecks
                                  : Action::Report;
  Parsed.UnsafeFixes = UnsafeFixes;
  Parsed.Inputs = Inputs;
  Parsed.Database = Database;
  Parsed.Root = Root;
  Parsed.CudaPath = CudaPath;
  Parsed.Checks = Checks;
  Parsed.VendorFolder = Vendor;
  Parsed.ExportedDatabase = ExportDatabase;
  Parsed.Excludes = Excludes;
  Parsed.Jobs =
      Jobs ? Jobs : llvm::hardware_concurrency().compute_thread_count();
  return Parsed;
}

} // namespace clang::tidy::cuda::tool
