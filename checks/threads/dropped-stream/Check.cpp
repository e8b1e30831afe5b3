// cuda-dropped-stream: work that goes to the default stream, in a function that
// was given a stream. CONTRIBUTING.md walks through this file.

#include "checks/base/check/Check.h"

namespace clang::tidy::cuda {
namespace {

using namespace ast_matchers;

constexpr Violation DroppedAtLaunch{
    "launch", "this launch runs on the default stream, and so in no order with "
              "the work on '{1}'"},
    DroppedAtCall{"call", "'{0}' is given no stream, so its work runs in no "
                          "order with that on '{1}'"};

auto isStream() {
  return hasCanonicalType(pointsTo(recordDecl(hasName("::CUstream_st"))));
}

/// The named stream parameters of the function, or of the one around a lambda.
SmallVector<const ParmVarDecl *> streamsOf(const Surroundings &Around,
                                           ASTContext &Context) {
  SmallVector<const ParmVarDecl *> Streams;
  for (const Decl *Enclosing : Around.Declarations)
    if (const auto *Function = dyn_cast<FunctionDecl>(Enclosing))
      for (const ParmVarDecl *Parameter : Function->parameters())
        if (!nameOf(*Parameter).empty() &&
            isCopyOrConst(Parameter->getType()) &&
            !match(qualType(isStream()),
                   Parameter->getType().getNonReferenceType(), Context)
                 .empty())
          Streams.push_back(Parameter);
  return Streams;
}

/// The program may know that the stream is the default one, or may order the
/// two by hand.
bool isHandled(const ParmVarDecl &Stream, Program &Code) {
  return llvm::any_of(Code.usesOf(Stream), [](const Occurrence<Expr> &Use) {
    const Stmt *User = Use.Body->user(*Use.At);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    return Use.Body->wrapped(*Use.At).getType()->isBooleanType() ||
           llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                              operatorOf(User)) ||
           (Call && calleeName(*Call) == "cudaStreamWaitEvent");
  });
}

/// Whether the function is done with the stream and has waited for it, and
/// waits for the device after the call.
bool isBetweenWaits(const CallExpr &Call, const ParmVarDecl &Stream,
                    Program &Code) {
  const std::vector<Occurrence<Expr>> Uses = Code.usesOf(Stream);
  if (Uses.empty())
    return false;
  const FunctionBody &Body = *Uses.back().Body;
  const auto *Wait = dyn_cast_or_null<CallExpr>(Body.user(*Uses.back().At));
  return Wait && calleeName(*Wait) == "cudaStreamSynchronize" &&
         Body.precedes(*Wait, Call) &&
         llvm::any_of(Body.statements(), [&](const Stmt *Later) {
           return isa<CallExpr>(Later) && Body.precedes(Call, *Later) &&
                  calleeName(*cast<CallExpr>(Later)) == "cudaDeviceSynchronize";
         });
}

/// Writes the stream, and a 0 for a launch's shared memory if that is left out.
void passStream(const CallExpr &Call, unsigned Position, bool IsLaunch,
                StringRef Stream, FixBuilder &Repair) {
  unsigned Written = Position;
  while (Written > 0 && isa<CXXDefaultArgExpr>(Call.getArg(Written - 1)))
    --Written;
  if (Written == 0 && Position == 0)
    Repair.insertBefore(Call.getRParenLoc(), Stream);
  else if (Written == Position || IsLaunch)
    Repair.insertAfter(Call.getArg(Written - 1)->getSourceRange(),
                       (Written == Position ? ", " : ", 0, ") + Stream);
}

class DroppedStreamCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  void check(Unit &Code) override {
    Search Walk = Code.search();
    Walk.VisitsImplicitCode = true;
    // A launch's `<<<...>>>` is a call too, whose last argument is the stream.
    Walk.on<CallExpr>(callExpr(hasAnyArgument(cxxDefaultArgExpr())),
                      [&](const CallExpr &Call) {
                        for (const auto &[Position, Argument] :
                             llvm::enumerate(Call.arguments()))
                          if (isa<CXXDefaultArgExpr>(Argument))
                            examine(Call, Position, Walk.Around, Code);
                      });
    Walk.run(Code.declarations());
  }

  static void examine(const CallExpr &Call, unsigned Position,
                      const Surroundings &Around, Unit &Code) {
    const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(Around.above(1));
    const bool IsLaunch = Launch && Launch->getConfig() == &Call;
    // A default that names a stream of its own was chosen on purpose.
    const Expr &Default =
        *cast<CXXDefaultArgExpr>(Call.getArg(Position))->getExpr();
    if (IsLaunch
            ? Position != 3
            : match(expr(hasType(isStream())), Default, Code.Context).empty())
      return;
    if (!Default.IgnoreParenCasts()->isNullPointerConstant(
            Code.Context, Expr::NPC_NeverValueDependent))
      return;
    const auto Streams = streamsOf(Around, Code.Context);
    if (Streams.empty() || llvm::any_of(Streams, [&](const ParmVarDecl *One) {
          return isHandled(*One, Code) || isBetweenWaits(Call, *One, Code);
        }))
      return;

    const StringRef Stream = Streams.back()->getName();
    Draft Found(Code, IsLaunch ? DroppedAtLaunch : DroppedAtCall,
                IsLaunch ? Launch->getBeginLoc() : Call.getExprLoc(),
                calleeName(Call), Stream);
    Found.suggest(Streams.back()->getLocation(),
                  "pass '" + Stream +
                      "', or a 0 to ask for the default stream");
    // A lambda may not capture it.
    if (Streams.size() == 1 &&
        Streams[0]->getDeclContext() == Around.function())
      passStream(Call, Position, IsLaunch, Stream, Found.Repair);
    Code.report(std::move(Found));
  }
};

} // namespace

std::unique_ptr<Check> createDroppedStream(CheckOptions &Options) {
  return std::make_unique<DroppedStreamCheck>(Options);
}

} // namespace clang::tidy::cuda
