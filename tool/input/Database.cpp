#include "tool/input/Database.h"
#include "checks/base/source/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace clang::tidy::cuda::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr StringRef FileName = "/compile_commands.json";
constexpr uint64_t MaxDatabaseBytes = uint64_t(1) << 30;
constexpr int MaxNesting = 16;

/// The parser recurses, so depth is checked first.
bool isTooDeep(StringRef Json) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MaxNesting; ++I) {
    const char C = Json[I];
    I += InString && C == '\\';
    InString ^= C == '"';
    if (!InString)
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxNesting;
}

} // namespace

llvm::Expected<std::string> findDatabase(const Options &Opts) {
  if (!Opts.Database.empty()) {
    const std::string Path = realPath(
        Opts.Database + (fs::is_directory(Opts.Database) ? FileName : ""));
    if (!fs::exists(Path))
      return llvm::createStringError("there is no '" + displayPath(Path) +
                                     "'; to work without a database, name the "
                                     "source folder instead of -p");
    return Path;
  }
  if (Opts.CompilerFlags || !Opts.BuildCommand.empty())
    return "";
  const std::string Start =
      realPath(Opts.Inputs.empty() ? "." : Opts.Inputs.front());
  for (StringRef Folder = Start; !Folder.empty();
       Folder = path::parent_path(Folder)) {
    for (const StringRef Build : {"", "/build", "/builddir"})
      if (fs::is_regular_file(Folder + Build + FileName))
        return realPath(Folder + Build + FileName);
    if (fs::exists(Folder + "/.git"))
      break;
  }
  return "";
}

llvm::Expected<std::vector<DatabaseEntry>>
readDatabase(const std::string &Path) {
  const auto Refuse = [&](const Twine &Why) {
    return llvm::createStringError("cannot use '" + displayPath(Path) +
                                   "': " + Why);
  };
  if (uint64_t Size = 0; !fs::file_size(Path, Size) && Size > MaxDatabaseBytes)
    return Refuse("it is larger than the limit of 1 GiB");
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Refuse(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.trim().empty())
    return Refuse("it is empty");
  if (isTooDeep(Text))
    return Refuse("it nests deeper than the limit of 16");
  // Clang's reader stops quietly at a syntax error, and would lose entries.
  if (auto Syntax = llvm::json::parse(
          llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text));
      !Syntax)
    return Refuse("it is not JSON: " + toString(Syntax.takeError()));

  std::string Why;
  const auto Database = tooling::JSONCompilationDatabase::loadFromBuffer(
      Text, Why, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return Refuse(Why);
  std::vector<DatabaseEntry> Entries;
  for (tooling::CompileCommand &Command : Database->getAllCompileCommands()) {
    const std::string Folder =
        realPath(Command.Directory, path::parent_path(Path));
    Entries.push_back({realPath(Command.Filename, Folder), Folder,
                       std::move(Command.CommandLine)});
  }
  if (Entries.empty())
    return Refuse("it lists no file");
  return Entries;
}

llvm::Expected<std::string> exportDatabase(ArrayRef<Job> Jobs, StringRef Target,
                                           StringRef InputDatabase) {
  std::string Path = Target.str();
  if (Target != "-") {
    Path = realPath(Target + (Target.ends_with(".json") ? "" : FileName));
    if (Path == InputDatabase)
      return llvm::createStringError("--export-database would overwrite '" +
                                     displayPath(Path) + "', which it reads");
    if (const std::error_code Error =
            fs::create_directories(path::parent_path(Path)))
      return llvm::createFileError(Target, Error);
  }

  llvm::json::Array Entries;
  std::set<std::vector<std::string>> Written;
  for (const Job &Work : Jobs) {
    const std::vector<std::string> Arguments = clangArguments(Work);
    if (!Written.insert(Arguments).second)
      continue;
    if (!llvm::all_of(Arguments,
                      [](StringRef One) { return llvm::json::isUTF8(One); }))
      return llvm::createStringError("the command for '" +
                                     displayPath(Work.File) +
                                     "' is not UTF-8, so JSON cannot hold it");
    Entries.push_back(llvm::json::Object{{"directory", Work.Folder},
                                         {"file", Work.File},
                                         {"arguments", Arguments}});
  }
  if (llvm::Error Failure = llvm::writeToOutput(Path, [&](raw_ostream &Out) {
        Out << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(Entries)));
        return llvm::Error::success();
      }))
    return Failure;
  return Path;
}

} // namespace clang::tidy::cuda::tool
