#include "tool/analysis/ObsoleteFlags.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

namespace clang::tidy::cuda::tool {

std::vector<Finding> findObsoleteFlags(llvm::ArrayRef<Job> Jobs) {
  std::map<std::string, std::set<std::string>> FilesByMessage;
  for (const Job &Work : Jobs) {
    const unsigned Oldest = Work.Cuda.oldestArchitecture();
    for (const unsigned Number : Work.Command.Architectures)
      if (Number < Oldest)
        FilesByMessage[llvm::formatv("the build targets sm_{0}, which nvcc {1} "
                                     "does not have; use -arch=sm_{2} or later",
                                     Number, Work.Cuda.Version / 1000, Oldest)]
            .insert(Work.File);

    const unsigned Year = standardYear(Work.Command.Standard);
    const unsigned Needed = neededStandardYear(Work);
    if (Year != 0 && Year < Needed && Work.Kind != SourceKind::C)
      FilesByMessage[llvm::formatv("the build uses -std={0}, which is too old "
                                   "for {1}; use -std=c++{2} or later",
                                   Work.Command.Standard,
                                   Needed > 2011
                                       ? "CUDA 13's Thrust and CUB"
                                       : "cufetch and current CUDA headers",
                                   Needed % 100)]
          .insert(Work.File);
  }

  std::vector<Finding> Findings;
  for (const auto &[Message, Files] : FilesByMessage) {
    Finding Found{"cuda-removed-api", {*Files.begin(), 0}, Message, {}, {}};
    if (Files.size() > 1)
      Found.Message += llvm::formatv(" (in {0} files)", Files.size()).str();
    Findings.push_back(std::move(Found));
  }
  return Findings;
}

} // namespace clang::tidy::cuda::tool
