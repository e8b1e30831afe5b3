// Records a build's compiler calls, and keeps the build going where legacy code
// would stop it: such a call succeeds, and leaves a stand-in for its output.

#pragma once

#include "tool/build/CompilerCall.h"
#include "tool/build/SystemCall.h"
#include "tool/build/UndoLog.h"
#include "tool/input/Database.h"

namespace clang::tidy::cuda::tool {

class Recorder {
public:
  /// A stand-in that would leave `Project` goes to the folder `Scratch`.
  Recorder(UndoLog &Changes, std::vector<std::string> Project,
           std::string Scratch);

  /// Those that `visit` must see.
  static std::vector<long> systemCalls();
  /// After an error, the call must not be made.
  llvm::Error visit(SystemCall &Call);
  void forget(pid_t Thread) { Processes.erase(Thread); }
  BuildRecord finish();

private:
  /// What a file was made from, or what a process has read.
  struct Origin {
    std::set<std::string> Sources;
    bool IsStandIn = false;
  };
  struct RecordedCall : CompilerCall {
    pid_t Process = 0;
    /// A script that is named as a compiler, or one that went on to run one.
    bool IsScript = false, IsSuperseded = false;
  };
  struct Process {
    pid_t Id = 0;
    /// The call that it is a part of.
    RecordedCall *Within = nullptr;
    Origin Read = {};
  };

  std::shared_ptr<Process> processOf(pid_t Thread);
  llvm::Error execute(SystemCall &Call, Process &Caller);
  bool isSkipped(const CompilerCall &Call) const;
  bool isForgiven(const CompilerCall &Call) const;
  llvm::Error leaveStandIns(const CompilerCall &Call);
  void noteOutputs(const CompilerCall &Call);
  /// `Argument` holds `Path`, which is about to get contents from `From`.
  llvm::Error write(SystemCall &Call, unsigned Argument,
                    const std::string &Path, const Origin &From);

  UndoLog &Changes;
  /// The project's folders, and those in which the build compiles.
  std::vector<std::string> OwnFolders;
  const std::string Scratch;
  std::map<pid_t, std::shared_ptr<Process>> Processes;
  std::deque<RecordedCall> Calls;
  std::map<std::string, Origin> Origins;
  std::set<std::string> ReadBuildFiles;
  std::vector<LinkedBinary> Binaries;
  bool HasStandIns = false;
  unsigned Diverted = 0;
};

} // namespace clang::tidy::cuda::tool
