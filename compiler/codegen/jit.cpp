#include "compiler/codegen/jit.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <stdexcept>

#include "base/linux/system.hpp"
#include "base/log.hpp"
#include "compiler/codegen/emit.hpp"

namespace tspec {
namespace {

namespace orc = llvm::orc;

const Logger logger("compiler.jit");

void require(llvm::Error error) {
  if (error)
    throw std::runtime_error("cannot compile the plan: " + llvm::toString(std::move(error)));
}

template <typename Value>
Value take(llvm::Expected<Value> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

std::unique_ptr<llvm::Module> emit_module(const Shapes& shapes, llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>("plan", context);
  emit_procedures(shapes.procedures, *module);
  emit_routines(shapes.routines, *module);
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (llvm::verifyModule(*module, &stream))
    throw std::logic_error("tspec made invalid IR: " + problems);
  return module;
}

std::unique_ptr<orc::LLJIT> make_engine(bool optimises) {
  require_executable_memory();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  orc::JITTargetMachineBuilder machine{llvm::Triple(llvm::sys::getProcessTriple())};
  machine.setCodeGenOptLevel(optimises ? llvm::CodeGenOptLevel::Default
                                       : llvm::CodeGenOptLevel::None);
  return take(orc::LLJITBuilder()
                  .setJITTargetMachineBuilder(std::move(machine))
                  .setLinkProcessSymbolsByDefault(false)
                  .setPlatformSetUp(orc::setUpInactivePlatform)
                  .create());
}

template <typename Name, typename Entry>
void add_symbols(orc::SymbolMap& symbols, orc::LLJIT& jit, const llvm::Module& module,
                 std::span<const Entry> entries) {
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::string name = symbol_of(static_cast<Name>(i));
    if (!module.getFunction(name)) continue;
    symbols[jit.mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(entries[i]),
                                          llvm::JITSymbolFlags::Exported};
  }
}

}  // namespace

struct Jit::Engine {
  std::unique_ptr<orc::LLJIT> jit;
};

Jit::Jit(const Program& program, const Shapes& shapes, const RuntimeEntries& runtime,
         bool optimises)
    : engine_(std::make_unique<Engine>(Engine{make_engine(optimises)})) {
  orc::LLJIT& jit = *engine_->jit;
  auto context = std::make_unique<llvm::LLVMContext>();
  context->setDiscardValueNames(true);
  auto module = emit_module(shapes, *context);
  module->setDataLayout(jit.getDataLayout());
  if (optimises) optimise(*module);
  orc::SymbolMap symbols;
  add_symbols<Op>(symbols, jit, *module, runtime.operations);
  add_symbols<Builtin>(symbols, jit, *module, runtime.library);
  require(jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))));
  require(jit.addIRModule({std::move(module), std::move(context)}));

  code_.procedures.resize(program.procedures.size());
  code_.formulas.resize(program.routines.size());
  for (const auto& shape : shapes.procedures) {
    const auto entry = take(jit.lookup(shape.symbol)).toPtr<ProcedureCode>();
    for (const Procedure* procedure : shape.members) code_.procedures[procedure->id] = entry;
  }
  for (const auto& shape : shapes.routines) {
    const auto entry = take(jit.lookup(shape.symbol)).toPtr<FormulaCode>();
    for (const Routine* routine : shape.members) code_.formulas[routine->formula.id] = entry;
  }
  logger.info("compiled {} shapes of tests and {} of expressions", shapes.procedures.size(),
              shapes.routines.size());
}

Jit::~Jit() = default;

std::string print_ir(const Shapes& shapes) {
  llvm::LLVMContext context;
  std::string text;
  llvm::raw_string_ostream stream(text);
  emit_module(shapes, context)->print(stream, nullptr);
  return text;
}

}  // namespace tspec
