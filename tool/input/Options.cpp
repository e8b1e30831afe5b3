#include "tool/input/Options.h"
#include "checks/base/source/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace cl = llvm::cl;

constexpr const char *Help =
    R"(Ports a project to CUDA 12 and 13, and finds bugs that compilers miss.
Usage: cuda-tidy [options] [files or folders; by default .] [-- compiler flags]
  cuda-tidy                             check the working folder
  cuda-tidy --port --build 'make -j'    port it, with that build's flags, and build

Check    --only port|bugs|CHECK,...  --checks GLOBS  --list-checks  --explain CHECK
Edit     --port           edit sources and build files, and copy the runtime in
         --fix, --diff    make the fixes that keep behaviour, or print them
         --unsafe-fixes   take those too that need a person's judgement
         --fix-errors     fix what a file's errors cannot affect
         --vendor DIR     where the runtime's copy goes
Read     -p DIR           the folder that holds compile_commands.json
         --build CMD      learn the flags from this command, and run it at the end
         --root DIR       edit nothing outside it (default: the repository)
         --exclude GLOB   --cuda-path DIR
Report   --format text|json|sarif|github  --since REV  --verbose
         --export-fixes FILE.yaml  --export-database DIR
Speed    -j N  --shard I/N  --timeout SECONDS  --no-preambles
         --no-cache  --cache-dir DIR  --cache-size MiB

--help-list describes each option; --version gives the version.
Exit code 0: clean, or all fixed. 1: findings remain. 2: it could not do its job.
)";

cl::OptionCategory Category("cuda-tidy options");
cl::list<std::string> Inputs(cl::Positional,
                             cl::desc("[files or folders] [-- compiler flags]"),
                             cl::cat(Category));
cl::opt<bool> Port("port",
                   cl::desc("Edit sources and build files until they suit the "
                            "toolkit, and copy the runtime in"),
                   cl::cat(Category));
cl::opt<std::string>
    BuildCommand("build",
                 cl::desc("Learn the flags from this shell command, and run it "
                          "after the edits"),
                 cl::value_desc("command"), cl::cat(Category));
cl::list<std::string> Only("only", cl::CommaSeparated,
                           cl::desc("Run only 'port', 'bugs', or these checks"),
                           cl::value_desc("names"), cl::cat(Category));
cl::opt<bool>
    FixErrors("fix-errors",
              cl::desc("In a file that does not parse, still fix what "
                       "its errors cannot affect"),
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
cl::opt<Format> Output(
    "format", cl::desc("How to print findings"), cl::init(Format::Text),
    cl::values(clEnumValN(Format::Text, "text", "as a compiler does (default)"),
               clEnumValN(Format::Json, "json", "one object, with the fixes"),
               clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
               clEnumValN(Format::GitHub, "github",
                          "GitHub Actions' annotations")),
    cl::cat(Category));
cl::opt<std::string> Explain("explain", cl::desc("Print a check's page"),
                             cl::value_desc("check"), cl::cat(Category));
cl::opt<std::string>
    ExportFixes("export-fixes",
                cl::desc("Write the fixes for clang-apply-replacements"),
                cl::value_desc("file.yaml"), cl::cat(Category));
cl::opt<std::string> Shard("shard",
                           cl::desc("Report only part I, from 1, of N parts"),
                           cl::value_desc("I/N"), cl::cat(Category));
cl::opt<std::string> Since(
    "since",
    cl::desc("Report only what touches a line changed since this git revision"),
    cl::value_desc("rev"), cl::cat(Category));
cl::opt<bool> NoCache("no-cache", cl::desc("Neither read nor write the cache"),
                      cl::cat(Category));
cl::opt<std::string> CacheFolder(
    "cache-dir",
    cl::desc("Keep the cache here (default: ~/.cache/cuda-tidy/analysis)"),
    cl::value_desc("dir"), cl::cat(Category));
cl::opt<unsigned> CacheSize("cache-size", cl::init(1024),
                            cl::desc("The cache's limit (default: 1024)"),
                            cl::value_desc("MiB"), cl::cat(Category));
cl::opt<bool> NoPreambles("no-preambles",
                          cl::desc("Parse each file's system headers anew"),
                          cl::cat(Category));
cl::opt<unsigned> Timeout(
    "timeout", cl::init(600),
    cl::desc("Give up on a file after this long (default: 600; 0: never)"),
    cl::value_desc("seconds"), cl::cat(Category));
cl::opt<bool>
    Verbose("verbose",
            cl::desc("Say how files were parsed, and which fixes stepped down"),
            cl::cat(Category));
cl::opt<bool>
    WithoutProofs("debug-without-proofs", cl::Hidden,
                  cl::desc("Plan unproved fixes, to try the second look"),
                  cl::cat(Category));

cl::opt<bool>
    DebugFacts("debug-facts", cl::Hidden,
               cl::desc("Print each unit's facts, and the checks' plans"),
               cl::cat(Category));

llvm::Error readShard(Options &Parsed) {
  if (Shard.getNumOccurrences() == 0)
    return llvm::Error::success();
  const auto [Index, Count] = llvm::StringRef(Shard).split('/');
  if (Index.getAsInteger(10, Parsed.Shard) ||
      Count.getAsInteger(10, Parsed.ShardCount) || Parsed.Shard == 0 ||
      Parsed.Shard > Parsed.ShardCount)
    return llvm::createStringError("--shard '" + Shard +
                                   "' is not I/N, with I from 1 to N");
  --Parsed.Shard;
  if (Parsed.Requested != Action::Report || !ExportFixes.empty())
    return llvm::createStringError(
        "--shard only reports: a fix needs the whole project");
  return llvm::Error::success();
}

llvm::Error checkOutputs(Action Requested) {
  if (Output != Format::Text && Requested != Action::Report &&
      Requested != Action::Fix)
    return llvm::createStringError(
        "--format goes with a report, or with --fix");
  if (!ExportFixes.empty() && Requested != Action::Report)
    return llvm::createStringError("--export-fixes goes with a report alone");
  if (Since.getNumOccurrences() &&
      (Since.empty() || Requested != Action::Report || !ExportFixes.empty()))
    return llvm::createStringError("--since needs a git revision, and only "
                                   "reports: a fix needs the whole project");
  if (ExportFixes == "-" && Output != Format::Text)
    return llvm::createStringError(
        "--export-fixes and --format cannot share the standard output");
  if (!CacheFolder.empty() && llvm::sys::fs::exists(CacheFolder) &&
      !llvm::sys::fs::is_directory(CacheFolder))
    return llvm::createStringError("--cache-dir '" + CacheFolder +
                                   "' is not a folder");
  return llvm::Error::success();
}

/// Empty where the user has no home.
std::string cacheFolder() {
  if (NoCache || CacheSize == 0)
    return "";
  if (!CacheFolder.empty())
    return realPath(CacheFolder);
  llvm::SmallString<128> Folder;
  return llvm::sys::path::cache_directory(Folder)
             ? realPath(Folder + "/cuda-tidy/analysis")
             : "";
}

} // namespace

llvm::Expected<Options> parseOptions(int Count, const char **Arguments) {
  Options Parsed;
  const char **End = Arguments + Count;
  const char **Separator = std::find(Arguments, End, llvm::StringRef("--"));
  if (Separator != End)
    Parsed.CompilerFlags.emplace(Separator + 1, End);

  if (std::any_of(Arguments + 1, Separator, [](llvm::StringRef Argument) {
        return llvm::is_contained({"--help", "-help", "-h"}, Argument);
      })) {
    llvm::outs() << Help;
    Parsed.Requested = Action::None;
    return Parsed;
  }
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](llvm::raw_ostream &Out) {
    Out << "cuda-tidy " CUDA_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(int(Separator - Arguments), Arguments,
                                   llvm::StringRef(Help).split('\n').first,
                                   &llvm::errs()))
    return llvm::createStringError(
        "see 'cuda-tidy --help'; compiler flags go after '--'");

  const bool Exports = !ExportDatabase.empty();
  const bool Explains = Explain.getNumOccurrences() > 0;
  const bool Writes = Fix || (Port && !Diff);
  if (Writes + Diff + Exports + ListChecks + Explains > 1)
    return llvm::createStringError(
        "choose one of --fix, --diff, --export-database, --list-checks and "
        "--explain; --port goes with the first two");
  if (!Vendor.empty() && !Writes && !Diff)
    return llvm::createStringError("--vendor needs --fix or --diff, or --port");
  if (BuildCommand.getNumOccurrences() &&
      llvm::StringRef(BuildCommand).trim().empty())
    return llvm::createStringError(
        "--build needs a command, such as 'make -j'");
  if (Only.getNumOccurrences() && llvm::is_contained(Only, ""))
    return llvm::createStringError(
        "--only needs 'port', 'bugs' or checks' names");
  Parsed.Requested = Writes       ? Action::Fix
                     : Diff       ? Action::Diff
                     : Exports    ? Action::ExportDatabase
                     : ListChecks ? Action::ListChecks
                     : Explains   ? Action::Explain
                                  : Action::Report;
  Parsed.UnsafeFixes = UnsafeFixes;
  Parsed.Ports = Port;
  Parsed.FixesErrors = FixErrors;
  Parsed.Only = Only;
  Parsed.BuildCommand = BuildCommand;
  Parsed.BuildPatience = Timeout.getNumOccurrences() ? Timeout.getValue() : 0;
  Parsed.Inputs = Inputs;
  // In a build folder, the project is what its database describes.
  const bool IsInBuild =
      !Port && !Parsed.CompilerFlags &&
      llvm::sys::fs::is_regular_file("compile_commands.json");
  if (Inputs.empty() &&
      (!BuildCommand.empty() || (Database.empty() && !IsInBuild)))
    Parsed.Inputs = {Root.empty() || isWithin(realPath("."), realPath(Root))
                         ? std::string(".")
                         : Root};
  Parsed.Database = Database;
  Parsed.Root = Root;
  Parsed.CudaPath = CudaPath;
  Parsed.Checks = Checks;
  Parsed.VendorFolder = Vendor;
  Parsed.ExportedDatabase = ExportDatabase;
  Parsed.Excludes = Excludes;
  Parsed.Jobs =
      Jobs ? Jobs : llvm::hardware_concurrency().compute_thread_count();
  if (llvm::Error Problem = readShard(Parsed))
    return Problem;
  if (llvm::Error Problem = checkOutputs(Parsed.Requested))
    return Problem;
  Parsed.Output = Output;
  Parsed.ExplainedCheck = Explain;
  Parsed.ExportedFixes = ExportFixes;
  Parsed.Since = Since;
  Parsed.CacheFolder = cacheFolder();
  Parsed.CacheBytes = uint64_t(CacheSize) << 20;
  Parsed.UsesPreambles = !NoPreambles;
  Parsed.Timeout = Timeout;
  Parsed.IsVerbose = Verbose;
  Parsed.SkipsProofs = WithoutProofs;
  Parsed.PrintsFacts = DebugFacts;
  return Parsed;
}

} // namespace clang::tidy::cuda::tool
