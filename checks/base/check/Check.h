// The two kinds of check. Both collect plain facts from each unit, and decide
// once on all of them; the plugin, the command and the editor know no more.

#pragma once

#include "checks/base/check/Project.h"
#include "checks/base/source/Assert.h"

namespace clang::tidy::cuda {

/// Gives a check its options from the configuration.
class CheckOptions {
public:
  CheckOptions(StringRef Check, const ClangTidyOptions &Configuration)
      : Check(Check), Configuration(Configuration) {}

  bool flag(StringRef Name, bool Default);
  /// `Rule` says what `IsValid` asks for.
  uint64_t number(StringRef Name, uint64_t Default, StringRef Rule = "a number",
                  bool (*IsValid)(uint64_t) = nullptr);

  const StringRef Check;
  /// Each option that was asked for, by its full name, with the value in
  /// effect.
  llvm::StringMap<std::string> Values;
  /// A sentence for each value that was refused.
  std::vector<std::string> Problems;

private:
  const ClangTidyOptions &Configuration;
};

using NameSet = std::set<std::string>;

/// What the drivers call. A check derives from one of the classes below.
class Check {
public:
  explicit Check(CheckOptions &Options) : Name(Options.Check) {}
  virtual ~Check() = default;

  StringRef name() const { return Name; }
  virtual bool supports(const LangOptions &Language) const { return true; }
  /// The code that clang dropped after an error may be what makes the rest
  /// right, so an editor and `--fix-errors` run few checks then.
  virtual bool toleratesErrors() const { return false; }
  /// A remark for the summary, from how many fixable findings each kind has.
  virtual std::string summarize(const llvm::StringMap<size_t> &ByKind) const {
    return "";
  }
  /// Sentences for the summary of `--port`, about what it has fixed.
  virtual std::vector<std::string> afterword(ArrayRef<Finding> Fixed) const {
    return {};
  }
  /// Whether these fixes move the build to targets on which the threads of a
  /// warp need not run in step.
  virtual bool endsLockstep(ArrayRef<Finding> Fixed,
                            unsigned ToolkitVersion) const {
    return false;
  }
  /// Whether the finding is of code that was right before that.
  virtual bool needsLockstep(const Finding &One) const { return false; }
  /// Those of its findings that the build files alone show. A build cannot
  /// start until they are fixed.
  virtual std::vector<Finding> examineBuild(const Build &Files) { return {}; }

  virtual std::string collectBytes(Unit &Code) = 0;
  virtual std::vector<Finding> decideBytes(ArrayRef<StringRef> Facts,
                                           Project &Whole) = 0;
  virtual void addReachOfBytes(StringRef Facts, FileStore &Store,
                               NameSet &Files, NameSet &Words) = 0;
  virtual llvm::json::Value asJson(StringRef Facts) = 0;

private:
  StringRef Name;
};

/// Decides on the merger of all units' facts. `Facts` is a record.
template <class Facts> class ProjectCheck : public Check {
public:
  using Check::Check;

protected:
  virtual Facts collect(Unit &Code) = 0;
  /// `All` has an entry for each side and configuration of each unit.
  virtual std::vector<Finding> decide(std::vector<Facts> All,
                                      Project &Whole) = 0;
  /// For `--shard`: the files in which one unit's facts may cause a finding,
  /// and the words by which another unit may bear on those findings.
  virtual void addReach(const Facts &Own, FileStore &Store, NameSet &Files,
                        NameSet &Words) = 0;

private:
  static Facts load(StringRef Bytes) {
    std::optional<Facts> Loaded = deserialize<Facts>(Bytes);
    CUDA_TIDY_ASSERT(Loaded, "a check can read its own facts");
    return std::move(*Loaded);
  }
  std::string collectBytes(Unit &Code) final {
    Facts Own = collect(Code);
    return serialize(Own);
  }
  std::vector<Finding> decideBytes(ArrayRef<StringRef> Bytes,
                                   Project &Whole) final {
    const auto All = llvm::map_range(Bytes, load);
    return decide({All.begin(), All.end()}, Whole);
  }
  void addReachOfBytes(StringRef Bytes, FileStore &Store, NameSet &Files,
                       NameSet &Words) final {
    addReach(load(Bytes), Store, Files, Words);
  }
  llvm::json::Value asJson(StringRef Bytes) final {
    Facts Own = load(Bytes);
    return recordAsJson(Own);
  }
};

struct UnitFindings {
  std::string MainFile;
  std::vector<Finding> Findings;

  CUDA_TIDY_FIELDS(MainFile, Findings)
};

/// Decides from one unit: its facts are its findings. Its fixes change nothing
/// that another file can see.
class UnitCheck : public ProjectCheck<UnitFindings> {
public:
  using ProjectCheck::ProjectCheck;

protected:
  /// Passes each finding to `Code.report`.
  virtual void check(Unit &Code) = 0;

  UnitFindings collect(Unit &Code) final;
  std::vector<Finding> decide(std::vector<UnitFindings> All,
                              Project &) override;
  void addReach(const UnitFindings &Own, FileStore &, NameSet &Files,
                NameSet &Words) final;
};

/// The project check for findings that one unit shows, but whose fixes change a
/// declaration (`FixBuilder::changes`). A fix stands only if every unit that
/// may use the declaration asked for that change.
class DeclarationCheck : public UnitCheck {
public:
  using UnitCheck::UnitCheck;

private:
  std::vector<Finding> decide(std::vector<UnitFindings> All,
                              Project &Whole) final;
};

/// Keeps each finding once. A header's fix is only as good as its worst
/// includer says: none if one has none, and unsafe if two differ.
std::vector<Finding> mergeFindings(std::vector<Finding> All);

/// The group `port` is for what stops a build with a current toolkit.
enum class CheckGroup { Port, Bugs };

/// Each check's folder defines one, and the list of checks names it.
using CheckFactory = std::unique_ptr<Check>(CheckOptions &);

struct CheckEntry {
  llvm::StringLiteral Name;
  CheckGroup Group;
  CheckFactory *Factory;

  std::unique_ptr<Check> create(const ClangTidyOptions &Configuration) const {
    CheckOptions Options(Name, Configuration);
    return Factory(Options);
  }
};

} // namespace clang::tidy::cuda
