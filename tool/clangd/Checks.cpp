#include "tool/clangd/Checks.h"
#include "tool/clangd/Workspaces.h"
#include "tool/input/Configuration.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::tidy::cuda::editor {

void findProject(ProjectInput &Input, IncludeGraph &Graph) {
  const std::string File = Input.Parsed.front().MainFile;
  Input.ListFiles = [File, &Graph]() -> std::shared_ptr<const ProjectIndex> {
    const std::shared_ptr<const tool::Workspace> Around = workspaceOf(File);
    if (!Around)
      return nullptr;
    Graph.know(Around->index());
    return Around->index();
  };
  Input.IsEditable = [File](StringRef Path) {
    const std::shared_ptr<const tool::Workspace> Around = workspaceOf(File);
    return !Around || Around->owns(Path);
  };
}

void enableChecks(ClangTidyOptions &Options, StringRef File) {
  const std::string Configured = Options.Checks.value_or("");
  SmallVector<StringRef> Globs;
  llvm::SplitString(Configured, Globs, ", \t\r\n");

  std::string Checks = Configured + ",-cuda-*";
  const tool::Options Defaults;
  for (const CheckEntry *Entry :
       tool::enabledChecks(tool::Configuration(Defaults).optionsFor(File)))
    Checks += "," + Entry->Name.str();
  // `.clangd` can add and remove checks too.
  for (const StringRef Glob : Globs)
    if (Glob.ltrim('-').starts_with("cuda"))
      Checks += "," + Glob.str();
  Options.Checks = std::move(Checks);
}

} // namespace clang::tidy::cuda::editor
