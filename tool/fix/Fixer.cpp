#include "tool/fix/Fixer.h"
#include "checks/base/source/Paths.h"
#include "tool/fix/SecondLook.h"

namespace clang::tidy::cuda::tool {
namespace {

/// Fixes that overlap, or that one another bring about, take a round each.
/// Those that go on past this undo each other.
constexpr unsigned MaxRounds = 12;

std::vector<Setback> carried(std::vector<Setback> All, const Revision &Step) {
  for (Setback &One : All) {
    One.Where = Step.forward(One.Where);
    One.Why.Where = Step.forward(One.Why.Where);
  }
  return All;
}

class Fixer {
public:
  Fixer(Survey First, Surveyor &Reader, const Options &Opts,
        const RuntimePlan &Runtime)
      : Reader(Reader), Opts(Opts), Runtime(Runtime),
        Result{{}, {}, {}, std::move(First)} {}

  llvm::Expected<FixedProject> run() {
    if (llvm::Error Problem = updateRuntime())
      return Problem;
    for (unsigned Round = 0;;) {
      Result.Left.Whole->Includes.RuntimeHolder = Runtime.Holder;
      ChangeSet Chosen;
      const std::vector<const Fix *> Fixes = choose(Chosen);
      if (Fixes.empty())
        return std::move(Result);
      if (Round == MaxRounds)
        return llvm::createStringError(
            "the fixes of '" +
            displayPath(llvm::find_if(Result.Left.Findings,
                                      std::mem_fn(&Finding::IsFixed))
                            ->Where.File) +
            "' do not come to an end, which is a bug in cuda-tidy; no file was "
            "changed");

      std::vector<Rejection> Rejections =
          takeSecondLook(Fixes, Result.Left, textsOf(Result.Edited), Reader);
      if (Rejections.empty()) {
        const Revision Step(Chosen.changes(Result.Left.Whole->Includes));
        Revision Total = Result.Edited;
        Total.append(Step);
        llvm::Expected<Survey> Next = Reader.survey(
            textsOf(Total), carried(Result.Left.Whole->Setbacks, Step));
        if (!Next)
          return Next.takeError();
        CUDA_TIDY_ASSERT(Next->Unparsed.size() <= Result.Left.Unparsed.size(),
                         "a text that passed the second look parses");
        Rejections = findSurvivors(Step, *Next);
        if (Rejections.empty()) {
          accept(std::move(Total), std::move(*Next));
          ++Round;
          continue;
        }
      }
      stepDown(Rejections);
    }
  }

private:
  Texts textsOf(const Revision &Edited) const {
    Texts All = Edited.texts();
    All.insert(Runtime.Updated.begin(), Runtime.Updated.end());
    return All;
  }

  /// The fixes are judged against the runtime that they will be built with.
  llvm::Error updateRuntime() {
    if (Runtime.Updated.empty())
      return llvm::Error::success();
    llvm::Expected<Survey> Next = Reader.survey(Runtime.Updated);
    if (!Next)
      return Next.takeError();
    for (const UnparsedFile &One : Next->Unparsed)
      if (llvm::none_of(Result.Left.Unparsed, [&](const UnparsedFile &Old) {
            return Old.File == One.File;
          }))
        return llvm::createStringError(
            "'" + displayPath(One.File) +
            "' would not parse once the runtime "
            "in '" +
            displayPath(Runtime.Holder + "/cufetch") + "' is updated: " +
            One.FirstError.Message + "; no file was changed");
    Result.EarlierTexts.push_back(Result.Left.Files);
    Result.Left = std::move(*Next);
    return llvm::Error::success();
  }

  bool isWanted(const Finding &One) const {
    if (!One.Repair ||
        (Opts.Ports && findCheck(One.Check).Group != CheckGroup::Port))
      return false;
    return !One.Repair->IsUnsafe || Opts.UnsafeFixes ||
           (Opts.Ports && !One.Repair->IsOptional);
  }

  /// Marks the findings that it takes.
  std::vector<const Fix *> choose(ChangeSet &Chosen) {
    llvm::SetVector<const Fix *> Fixes;
    // The large fixes go first, as the small ones are easier to make later.
    for (const bool IsLarge : {true, false})
      for (Finding &One : Result.Left.Findings)
        if (isWanted(One) &&
            IsLarge == (One.Repair->Basis >= FixBasis::WholeSource)) {
          One.IsFixed = Chosen.add(*One.Repair);
          if (One.IsFixed)
            Fixes.insert(One.Repair.get());
        }
    return {Fixes.begin(), Fixes.end()};
  }

  /// The fixes whose findings are still there.
  std::vector<Rejection> findSurvivors(const Revision &Step,
                                       const Survey &Next) const {
    std::set<std::tuple<Place, StringRef, StringRef>> Left;
    for (const Finding &One : Next.Findings)
      Left.emplace(Step.backward(One.Where), One.Check, One.Message);
    std::vector<Rejection> Survivors;
    for (const Finding &One : Result.Left.Findings)
      if (One.IsFixed && Left.count({One.Where, One.Check, One.Message}))
        Survivors.push_back(
            {One.Repair.get(), {One.Where, "the fault would still be there"}});
    return Survivors;
  }

  void accept(Revision Total, Survey Next) {
    for (const Finding &One : Result.Left.Findings)
      if (One.IsFixed)
        Result.Fixed.push_back(Result.onDisk(One));
    Result.Edited = std::move(Total);
    Result.EarlierTexts.push_back(Result.Left.Files);
    Result.Left = std::move(Next);
  }

  void stepDown(ArrayRef<Rejection> Rejections) {
    std::vector<Setback> &Setbacks = Result.Left.Whole->Setbacks;
    for (const Finding &One : Result.Left.Findings) {
      const Rejection *Own = llvm::find_if(Rejections, [&](const auto &Each) {
        return Each.Rejected == One.Repair.get() &&
               (!Each.Only.isValid() || Each.Only == One.Where);
      });
      if (Own == Rejections.end())
        continue;
      const auto IsRepeated = [&](const Setback &Other) {
        return Other.Where == One.Where && Other.Check == One.Check;
      };
      Setbacks.push_back({One.Check, One.Where, Own->Why,
                          /*IsFinal=*/!One.Repair->HasFallback ||
                              llvm::any_of(Setbacks, IsRepeated)});
      Finding Logged = One;
      Logged.Notes = {Own->Why};
      Result.SteppedDown.push_back(Result.onDisk(Logged));
    }
    Reader.decide(Result.Left);
  }

  Surveyor &Reader;
  const Options &Opts;
  const RuntimePlan &Runtime;
  FixedProject Result;
};

} // namespace

llvm::Expected<FixedProject> fixProject(Survey First, Surveyor &Reader,
                                        const Options &Opts,
                                        const RuntimePlan &Runtime) {
  llvm::Expected<FixedProject> Done =
      Fixer(std::move(First), Reader, Opts, Runtime).run();
  Reader.Parser.finish();
  return Done;
}

Finding FixedProject::onDisk(Finding One) const {
  One.Where = Edited.backward(One.Where);
  for (Note &Detail : One.Notes)
    Detail.Where = Edited.backward(Detail.Where);
  return One;
}

void FixedProject::touchUp(std::vector<Edit> Edits) {
  llvm::sort(Edits);
  const Revision Step(changesOf(std::move(Edits), *Left.Files));
  Edited.append(Step);
  for (Finding &One : Left.Findings) {
    One.Where = Step.forward(One.Where);
    for (Note &Detail : One.Notes)
      Detail.Where = Step.forward(Detail.Where);
  }
  for (UnparsedFile &One : Left.Unparsed)
    One.FirstError.Where = Step.forward(One.FirstError.Where);
  Left.Whole->Setbacks = carried(Left.Whole->Setbacks, Step);
  EarlierTexts.push_back(
      std::exchange(Left.Files, std::make_shared<FileStore>()));
  for (const auto &[Path, Text] : Edited.texts())
    Left.Files->replace(Path, *Text);
}

} // namespace clang::tidy::cuda::tool
