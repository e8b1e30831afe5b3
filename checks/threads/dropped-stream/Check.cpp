// cuda-dropped-stream: work that goes to the default stream, in a function that
// was given a stream. CONTRIBUTING.md walks through this file.

#include "checks/base/check/Check.h"
#include "checks/base/flow/LaunchSites.h"
#include "checks/threads/dropped-stream/Waits.h"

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

/// Whether the callee takes another stream in place of a null one.
bool replacesNull(const CallExpr &Call, unsigned Position, Program &Code) {
  const FunctionDecl *Callee = Call.getDirectCallee()
                                   ? Call.getDirectCallee()->getDefinition()
                                   : nullptr;
  const ParmVarDecl *Stream =
      Callee ? parameterFor(Call, *Callee, Position) : nullptr;
  return Stream && isProjectCode(Callee->getLocation(), Code.SM) &&
         llvm::any_of(Code.usesOf(*Stream), [](const Occurrence<Expr> &Use) {
           return isa_and_nonnull<ConditionalOperator>(
                      Use.Body->user(*Use.At)) ||
                  (operatorOf(Use.Body->user(*Use.At)) == OO_Equal &&
                   Use.Body->mayChange(*Use.At));
         });
}

/// With no storage, CUB only says how much it needs.
bool asksForSize(const CallExpr &Call, const FunctionBody &Body,
                 ASTContext &Context) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || Callee->getNumParams() < 2 ||
      !Callee->getParamDecl(0)->getType()->isVoidPointerType() ||
      !Callee->getParamDecl(1)->getType()->isLValueReferenceType())
    return false;
  const Expr *Storage = Call.getArg(0);
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(namedDecl(*Storage));
      Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
      llvm::none_of(Body.uses(*Variable), [&](const Expr *Use) {
        return Body.precedes(*Use, Call) && Body.mayChange(*Use);
      }))
    Storage = Variable->getInit();
  return Storage->IgnoreParenCasts()->isNullPointerConstant(
      Context, Expr::NPC_NeverValueDependent);
}

/// Writes the stream as the last argument.
void passStream(const CallExpr &Call, unsigned Position, StringRef Stream,
                FixBuilder &Repair) {
  // A launch's shared memory may be left out too.
  if (const ArrayRef<const Expr *> Sizes = launchArguments(Call);
      !Sizes.empty())
    Repair.insertAfter(Sizes.back()->getSourceRange(),
                       (Sizes.size() == 2 ? ", 0, " : ", ") + Stream);
  else if (Position == 0)
    Repair.insertBefore(Call.getRParenLoc(), Stream);
  else if (!isa<CXXDefaultArgExpr>(Call.getArg(Position - 1)))
    Repair.insertAfter(Call.getArg(Position - 1)->getSourceRange(),
                       ", " + Stream);
}

/// A default that names a stream of its own was chosen on purpose.
bool isNullStream(const Expr &Argument, ASTContext &Context) {
  const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Argument);
  return Default &&
         !match(expr(hasType(isStream())), *Default->getExpr(), Context)
              .empty() &&
         Default->getExpr()->IgnoreParenCasts()->isNullPointerConstant(
             Context, Expr::NPC_NeverValueDependent);
}

class DroppedStreamCheck : public UnitCheck {
  using UnitCheck::UnitCheck;

  bool supports(const LangOptions &Language) const override {
    return Language.CPlusPlus;
  }

  void check(Unit &Code) override {
    Search Walk = Code.search();
    Walk.VisitsImplicitCode = true;
    Walk.on<CUDAKernelCallExpr>([&](const CUDAKernelCallExpr &Launch) {
      if (const size_t Written = launchArguments(Launch).size();
          Written == 2 || Written == 3)
        examine(Launch, 0, Walk.Around, Code);
    });
    Walk.on<CallExpr>(
        callExpr(hasAnyArgument(cxxDefaultArgExpr())),
        [&](const CallExpr &Call) {
          // A launch's `<<<...>>>` is a call too.
          const auto *Launch =
              dyn_cast_or_null<CUDAKernelCallExpr>(Walk.Around.above(1));
          const FunctionDecl *Caller = Walk.Around.function();
          if (!Caller || isa<CUDAKernelCallExpr>(Call) ||
              (Launch && Launch->getConfig() == &Call))
            return;
          for (const auto &[Position, Argument] :
               llvm::enumerate(Call.arguments()))
            if (isNullStream(*Argument, Code.Context) &&
                !replacesNull(Call, Position, Code) &&
                !asksForSize(Call, Code.bodyOf(*Caller), Code.Context))
              examine(Call, Position, Walk.Around, Code);
        });
    Walk.on<CallExpr>([&](const CallExpr &Call) {
      if (calleeName(Call).starts_with("cudaLaunchKernelEx") &&
          Call.getNumArgs() > 1 && Walk.Around.function() &&
          configuredField(*Call.getArg(0), "stream",
                          Code.bodyOf(*Walk.Around.function())) == nullptr)
        examine(Call, std::nullopt, Walk.Around, Code);
    });
    Walk.run(Code.declarations());
  }

  /// `Position` is where the stream belongs, if it is an argument.
  static void examine(const CallExpr &Call, std::optional<unsigned> Position,
                      const Surroundings &Around, Unit &Code) {
    const auto Streams = streamsOf(Around, Code.Context);
    if (Streams.empty() || llvm::any_of(Streams, [&](const ParmVarDecl *One) {
          return isHandled(*One, Code) || isOrderedByWaits(Call, *One, Code);
        }))
      return;

    const bool IsLaunch = isa<CUDAKernelCallExpr>(Call);
    const StringRef Stream = Streams.back()->getName();
    Draft Found(Code, IsLaunch ? DroppedAtLaunch : DroppedAtCall,
                IsLaunch ? Call.getBeginLoc() : Call.getExprLoc(),
                calleeName(Call), Stream);
    Found.suggest(Streams.back()->getLocation(),
                  "pass '" + Stream +
                      "', or a 0 to ask for the default stream");
    // A lambda may not capture it.
    if (Position && Streams.size() == 1 &&
        Streams[0]->getDeclContext() == Around.function())
      passStream(Call, *Position, Stream, Found.Repair);
    Code.report(std::move(Found));
  }
};

} // namespace

std::unique_ptr<Check> createDroppedStream(CheckOptions &Options) {
  return std::make_unique<DroppedStreamCheck>(Options);
}

} // namespace clang::tidy::cuda
