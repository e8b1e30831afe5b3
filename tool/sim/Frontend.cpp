#include "tool/sim/Frontend.h"
#include "checks/base/frontend/Respelling.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/IR/Module.h"

namespace clang::tidy::cuda::sim {
namespace {

class EmitNvccDialect : public EmitLLVMOnlyAction {
public:
  using EmitLLVMOnlyAction::EmitLLVMOnlyAction;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(Compiler, File));
    Consumers.push_back(
        createRespeller(Compiler.getPreprocessor(), {joinChevrons}, {}));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }
};

} // namespace

std::unique_ptr<llvm::Module> compileToIr(const Arguments &Command,
                                          llvm::LLVMContext &Context) {
  std::vector<const char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(Word.c_str());
  DiagnosticOptions Quiet;
  Quiet.IgnoreWarnings = true;
  CreateInvocationOptions Driver;
  Driver.Diags = CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), Quiet);
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Words, Driver);
  if (!Invocation)
    return nullptr;
  Invocation->getCodeGenOpts().DisableLLVMPasses = true;
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics();
  EmitNvccDialect Action(&Context);
  return Compiler.ExecuteAction(Action) ? Action.takeModule() : nullptr;
}

} // namespace clang::tidy::cuda::sim
