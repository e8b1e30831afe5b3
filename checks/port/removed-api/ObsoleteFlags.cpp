#include "checks/port/removed-api/ObsoleteFlags.h"

namespace clang::tidy::cuda::removed {

constexpr Violation OldTarget{"old-target",
                              "the build targets sm_{0}, which nvcc {1} does "
                              "not have; use -arch=sm_{2} or later"},
    OldStandard{"old-standard",
                "the build uses -std={0}, which is too old for cufetch and "
                "current CUDA headers; use -std=c++11 or later"},
    OldStandardForCccl{"old-standard-for-cccl",
                       "the build uses -std={0}, which is too old for CUDA "
                       "13's Thrust and CUB; use -std=c++17 or later"};

std::vector<Finding> findObsoleteFlags(ArrayRef<const Job *> Jobs) {
  std::map<std::string, std::pair<Finding, NameSet>> ByMessage;
  const auto Add = [&](Finding Found, std::string Symptom) {
    Found.Symptom = std::move(Symptom);
    ByMessage.try_emplace(Found.Message, Found, NameSet())
        .first->second.second.insert(Found.Where.File);
  };
  for (const Job *Work : Jobs) {
    const Place Top{Work->File, 0};
    const unsigned Oldest = Work->Cuda.oldestArchitecture();
    for (const unsigned Number : Work->Command.Architectures)
      if (Number < Oldest)
        Add({OldTarget, Top, Number, Work->Cuda.Version / 1000, Oldest},
            "sm_" + std::to_string(Number));
    const unsigned Year = standardYear(Work->Command.Standard),
                   Needed = neededStandardYear(*Work);
    if (Year != 0 && Year < Needed && Work->Kind != SourceKind::C)
      Add({Needed > 2011 ? OldStandardForCccl : OldStandard, Top,
           Work->Command.Standard},
          "c++" + std::to_string(Year));
  }
  std::vector<Finding> Findings;
  for (auto &[Found, Files] : llvm::make_second_range(ByMessage)) {
    if (Files.size() > 1)
      Found.Message += llvm::formatv(" (in {0} files)", Files.size()).str();
    Findings.push_back(std::move(Found));
  }
  return Findings;
}

} // namespace clang::tidy::cuda::removed
