#include "simulator/compiler/ptx/gpu_code.hpp"

#include <algorithm>

#include "simulator/abi.hpp"
#include "simulator/compiler/ptx/assembly.hpp"
#include "simulator/compiler/ptx/llvm_atomics.hpp"
#include "simulator/compiler/ptx/lowering.hpp"
#include "support/text.hpp"

namespace wbsim::ptx {
namespace {

bool is_assembly(const ir::Instruction& instruction) {
  return instruction.is(ir::Opcode::call) && instruction.callee().is(ir::Value::Kind::assembly);
}

bool needs_lowering(const ir::Instruction& instruction) {
  // Empty assembly only keeps the optimiser from moving things across it, which it still does.
  if (is_assembly(instruction)) {
    return !instruction.callee().text.empty() || !instruction.arguments().empty() ||
           instruction.type != ir::no_type;
  }
  return instruction.is_atomic() || instruction.is(ir::Opcode::fence) ||
         instruction.intrinsic() == ir::Intrinsic::gpu;
}

/// The PTX that one of NVPTX's intrinsics stands for.
std::string ptx_for_intrinsic(std::string_view name) {
  constexpr std::string_view special = "llvm.nvvm.read.ptx.sreg.";
  if (name.starts_with(special)) {
    const std::string which =
        workbook::replace_all(name.substr(special.size()), "lanemask.", "lanemask_");
    return "mov.b64 $0, " + (which == "warpsize" ? "WARP_SZ" : '%' + which) + ';';
  }
  if (name.starts_with("llvm.nvvm.membar."))
    return std::string(name.substr(name.find("membar"))) + ';';
  throw Refusal{{phrase::needs_gpu, {{"feature", Message(phrase::feature_gpu_built_in)}}}};
}

class ModuleLowering {
 public:
  ModuleLowering(ir::Module& module, std::string_view library_folders, std::uint32_t capability)
      : module_(module), library_folders_(library_folders), capability_(capability) {}

  void lower(ir::Function& function) {
    ir::Edits edits(function);
    Registers registers(edits);
    for (const ir::Instruction& old : function.instructions()) {
      if (!needs_lowering(old)) continue;
      std::vector<ir::Instruction> made;
      ir::Builder draft(function, made);
      ir::Value result = ir::zero(old.type);
      try {
        result = lower(old, draft, registers);
      } catch (const Refusal& refusal) {
        made.clear();
        refuse(function, old, refusal.message, draft);
      }
      ir::Builder code = edits.instead_of(old);
      for (ir::Instruction& instruction : made) {
        instruction.location = old.location;
        code.add(std::move(instruction));
      }
      if (old.id != ir::no_local) edits.substitute(old.id, result);
    }
    edits.apply();
    std::size_t position = 0;
    for (ir::Instruction& instruction : function.instructions()) instruction.position = position++;
  }

  std::vector<Problem> problems;

 private:
  ir::Value lower(const ir::Instruction& old, ir::Builder& code, Registers& registers) const {
    if (!old.is(ir::Opcode::call)) return lower_llvm_atomic(old, code);
    if (is_assembly(old)) return lower_assembly(old, code, registers, capability_);
    ir::Instruction assembly = old;
    assembly.operands = {
        {.kind = ir::Value::Kind::assembly, .text = ptx_for_intrinsic(old.callee_name())}};
    return lower_assembly(assembly, code, registers, capability_);
  }

  void refuse(const ir::Function& function, const ir::Instruction& old, const Message& why,
              ir::Builder& code) {
    SourceLine place = ir::locate(module_.metadata, old.location);
    if (place.line == 0) place = ir::locate(module_.metadata, function.debug_node);
    if (!is_library_file(place.file, library_folders_)) {
      // A template has the same problem in each of its instances.
      if (std::ranges::count(problems, Problem{place, why}) == 0) problems.push_back({place, why});
      return;
    }
    // In English, since a program that was compiled for one person may next run for a record.
    const ir::Value text = ir::bytes(messages::in_english(why) + '\0');
    const std::string name = "wbsim.refusal." + std::to_string(module_.globals.size());
    module_.globals.push_back({{name, ir::Linkage::private_}, text.type, text, 0, true});
    code.call(ir::no_type, "wbsim_refuse", {ir::global(name)});
  }

  ir::Module& module_;
  std::string_view library_folders_;
  std::uint32_t capability_;
};

}  // namespace

std::vector<Problem> lower_gpu_code(ir::Module& module, std::string_view library_folders,
                                    std::uint32_t capability) {
  ModuleLowering lowering(module, library_folders, capability);
  for (ir::Function& function : module.functions) {
    if (std::ranges::any_of(function.instructions(), needs_lowering)) lowering.lower(function);
  }
  // Their names would stop a CPU's back end, though nothing calls them any more.
  std::erase_if(module.functions, [](const ir::Function& function) {
    return function.name.starts_with("llvm.nvvm.");
  });
  return std::move(lowering.problems);
}

}  // namespace wbsim::ptx
