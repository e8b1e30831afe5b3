#include "checks/base/cuda/RemovedApis.h"
#include "checks/base/cuda/Job.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileUtilities.h"
#include <gtest/gtest.h>

namespace clang::tidy::cuda {
namespace {

std::string mentionOf(const RemovedApi &Api) {
  if (Api.Kind == ApiKind::Header)
    return ("#include <" + Api.Name + ">").str();
  if (Api.Kind == ApiKind::WarpInstruction)
    return "";
  const std::string Owner = Api.Kind == ApiKind::DeviceProperty
                                ? "cudaDeviceProp()."
                            : Api.Scope.empty() ? ""
                                                : Api.Scope.str() + "::";
  return llvm::formatv("#ifndef {0}\nnamespace {{ __device__ void use_{0}() "
                       "{{ {1}{0}; } }\n#endif",
                       Api.Name, Owner);
}

/// A bare name is no valid use of most things, so other errors do not count.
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
  TextDiagnosticBuffer Errors;
  Run.setDiagnosticConsumer(&Errors);
  Run.run();
  std::vector<std::string> Missing;
  for (const auto &[Where, Message] :
       llvm::make_range(Errors.err_begin(), Errors.err_end()))
    if (llvm::Regex("undeclared|named|not found").match(Message))
      Missing.push_back(Message);
  return Missing;
}

TEST(RemovedApis, EveryRowIsDeclared) {
  std::string Source = "#include <cuda.h>\n#include <cub/cub.cuh>\n"
                       "#include <thrust/functional.h>\n";
  // These libraries' headers are not part of every installation.
  for (const RemovedApi &Api : removedApis())
    if (Api.Parsed.Part != "cufft" && !Api.Name.starts_with("nvTools"))
      Source += mentionOf(Api) + "\n";
  Source += mentionOf({ApiKind::Name, 13, "neverDeclared", {}});
  EXPECT_EQ(
      missingIn(Source),
      std::vector<std::string>{"use of undeclared identifier 'neverDeclared'"});
}

TEST(RemovedApis, NamesAreUnique) {
  for (const RemovedApi &Api : removedApis())
    EXPECT_EQ(findRemovedApi(Api.Name), &Api) << Api.Name.str();
}

} // namespace
} // namespace clang::tidy::cuda
