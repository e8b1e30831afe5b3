#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/Job.h"
#include "checks/base/source/Ownership.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileUtilities.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

std::string mentionOf(const RemovedApi &Api) {
  static unsigned Count = 0;
  if (Api.Kind == ApiKind::Header)
    return ("#include <" + Api.Name + ">").str();
  if (Api.Kind == ApiKind::WarpInstruction)
    return "";
  if (Api.IsMacro)
    return llvm::formatv("#ifndef {0}\n#error undeclared {0}\n#elif NEVER\n{0}"
                         "\n#endif",
                         Api.Name);
  const std::string Owner =
      Api.Kind == ApiKind::DeviceProperty ? "cudaDeviceProp()."
      : Api.Kind != ApiKind::Member       ? ""
      : Api.Scope == "cub" ? "cub::BlockAdjacentDifference<int, 32>::"
                           : "thrust::plus<int>::";
  return llvm::formatv("#ifndef {0}\nnamespace {{ __device__ void use{1}() "
                       "{{ {2}{3}; } }\n#endif",
                       Api.Name, ++Count, Owner, Api.fullName());
}

bool isInEveryInstallation(const RemovedApi &Api) {
  return !llvm::Regex("^(cublas|cufft|cusolver|cusparse|npp|nvrtc)")
              .match(Api.Parsed.Part) &&
         !Api.Name.starts_with("nvTools");
}

/// A bare name is no valid use of most things, so in the source only the errors
/// about missing names count. In the prelude all do.
struct ErrorFilter : DiagnosticConsumer {
  std::vector<std::string> Kept;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    if (Level >= DiagnosticsEngine::Error &&
        (llvm::Regex("undeclared|named|not found").match(Message) ||
         ownerOf(Info.getLocation(), Info.getSourceManager()) ==
             Owner::Prelude))
      Kept.emplace_back(Message);
  }
};

std::vector<std::string> missingIn(const std::string &Source) {
  SmallString<128> Path;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("rows", "cu", Path));
  const llvm::FileRemover Remover(Path);
  std::error_code Error;
  llvm::raw_fd_ostream(Path, Error) << Source;
  const Job Work{
      Path.str().str(), ".", SourceKind::Cuda, {}, cantFail(findToolkit(""))};
  std::vector<std::string> Command = clangArguments(Work);
  llvm::append_values(Command, "-fsyntax-only", "--cuda-device-only",
                      "-ferror-limit=0", "-fno-spell-checking",
                      "-fno-caret-diagnostics",
                      "-resource-dir=" + clangResources());
  const auto Files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
  tooling::ToolInvocation Run(Command, std::make_unique<SyntaxOnlyAction>(),
                              Files.get());
  ErrorFilter Errors;
  Run.setDiagnosticConsumer(&Errors);
  Run.run();
  return Errors.Kept;
}

TEST(RemovedApis, EveryRowIsDeclared) {
  if (cantFail(findToolkit("")).Version < 13000)
    GTEST_SKIP() << "some rows are for names that came after this toolkit";
  std::string Source = "#include <cudaTypedefs.h>\n#include <cub/cub.cuh>\n";
  for (const RemovedApi &Api : removedApis())
    if (isInEveryInstallation(Api))
      Source += mentionOf(Api) + "\n";
  Source += mentionOf({ApiKind::Name, 13, "neverDeclared", {}});
  EXPECT_EQ(
      missingIn(Source),
      std::vector<std::string>{"use of undeclared identifier 'neverDeclared'"});
}

TEST(RemovedApis, RowsOfOneNameCanBeToldApart) {
  for (const RemovedApi &Api : removedApis())
    for (const RemovedApi *Other : removedApisNamed(Api.Name))
      EXPECT_TRUE(Other == &Api || Other->Scope != Api.Scope ||
                  Other->Arguments != Api.Arguments)
          << Api.Name.str();
}

TEST(RemovedApis, EveryRowSaysWhatToDo) {
  for (const RemovedApi &Api : removedApis())
    EXPECT_FALSE(Api.Replacement.empty() && Api.Advice.empty())
        << Api.Name.str();
}

} // namespace
} // namespace clang::tidy::cuda
