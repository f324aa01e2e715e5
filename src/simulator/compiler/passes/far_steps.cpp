#include "simulator/compiler/passes/far_steps.hpp"

#include <cstdlib>

#include "simulator/abi.hpp"
#include "simulator/compiler/ir/edits.hpp"
#include "simulator/compiler/passes/hooks.hpp"

namespace wbsim {

void widen_steps(ir::Module& module) {
  using ir::Opcode;
  for (ir::Function& function : module.functions) {
    ir::Edits edits(function);
    for (const ir::Instruction& step : function.instructions()) {
      if (!step.is(Opcode::getelementptr)) continue;
      const ir::Displacement displacement = module.layout.displacement_of(step);
      if (displacement.steps.empty() && std::abs(displacement.bytes) < longest_near_step) continue;

      // Clang marks a step `nuw` where the source's index is unsigned.
      const Opcode widen = step.has(ir::Flag::nuw) ? Opcode::zext : Opcode::sext;
      ir::Builder code = edits.instead_of(step);
      ir::Value bytes = ir::integer(ir::i64, displacement.bytes);
      for (const auto& [index, stride] : displacement.steps) {
        const ir::Value length = ir::integer(ir::i64, static_cast<std::int64_t>(stride));
        bytes = code.binary(Opcode::add, bytes,
                            code.binary(Opcode::mul, code.cast(widen, index, ir::i64), length));
      }
      edits.substitute(step.id, hooks::step(code, step.pointer(), bytes));
    }
    edits.apply();
  }
}

}  // namespace wbsim
