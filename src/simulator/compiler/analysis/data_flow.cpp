#include "simulator/compiler/analysis/data_flow.hpp"

#include <algorithm>

namespace wbsim {

using ir::Instruction;
using ir::Opcode;
using ir::Value;

DataFlow::DataFlow(const ir::Function& function, const ir::ControlFlow& control)
    : function_(function),
      control_(control),
      definitions_(function.local_count),
      uses_(function.local_count) {
  for (ir::BlockIndex block = 0; block < function.blocks.size(); ++block) {
    for (const Instruction& instruction : function.blocks[block].instructions) {
      blocks_[&instruction] = block;
      if (instruction.id != ir::no_local) definitions_[instruction.id] = &instruction;
      for (const Value& operand : instruction.operands) {
        if (operand.is(Value::Kind::local)) uses_[operand.id].push_back(&instruction);
      }
    }
  }
}

const Instruction* DataFlow::definition(const Value& value) const {
  return value.id < definitions_.size() ? definitions_[value.id] : nullptr;
}

const Instruction* DataFlow::computed_by(const Value& value, Opcode opcode) const {
  const Instruction* source = value.expression ? value.expression.get() : definition(value);
  return source != nullptr && source->is(opcode) ? source : nullptr;
}

const DataFlow::Instructions& DataFlow::uses(ir::LocalId id) const {
  static const Instructions none;
  return id < uses_.size() ? uses_[id] : none;
}

ir::BlockIndex DataFlow::block_of(const Instruction& instruction) const {
  return blocks_.at(&instruction);
}

std::optional<std::size_t> DataFlow::parameter_index(const Value& value) const {
  for (std::size_t index = 0; index < function_.parameters.size(); ++index) {
    if (function_.parameters[index].value.id == value.id) return index;
  }
  return std::nullopt;
}

const ir::Type* DataFlow::variable_type(const Value& address) const {
  if (const Instruction* source = definition(address)) {
    return source->is(Opcode::alloca) && source->operands.empty() ? &source->subject : nullptr;
  }
  const std::optional<std::size_t> index = parameter_index(address);
  return index ? ir::passed_by_value(function_.parameters[*index].attributes) : nullptr;
}

ir::LocalId DataFlow::variable_at(const Value& pointer) const {
  if (const Instruction* step = computed_by(pointer, Opcode::getelementptr)) {
    return variable_at(step->pointer());
  }
  return variable_type(pointer) != nullptr ? pointer.id : ir::no_local;
}

const Value* DataFlow::memory_read_by(const Instruction& instruction) const {
  const bool copies =
      instruction.is_bulk_access() && instruction.intrinsic() != ir::Intrinsic::fill;
  if (!copies && !instruction.is(Opcode::load)) return nullptr;
  const Value& source = instruction.operands[copies ? 1 : 0];
  return variable_at(source) == ir::no_local ? &source : nullptr;
}

bool DataFlow::writes(const Instruction& instruction, ir::LocalId variable) const {
  if (instruction.is(Opcode::store)) return variable_at(instruction.pointer()) == variable;
  if (instruction.is_bulk_access()) return variable_at(instruction.operands[0]) == variable;
  if (!instruction.calls_function()) return false;
  for (std::size_t index = 0; index < instruction.arguments().size(); ++index) {
    const bool gets_copy = ir::passed_by_value(instruction.attributes_of(index)) != nullptr;
    if (!gets_copy && variable_at(instruction.operands[index]) == variable) return true;
  }
  return false;
}

bool DataFlow::replaces(const Instruction& write, ir::LocalId variable) const {
  return write.is(Opcode::store) && write.pointer().id == variable &&
         write.stored().type == *variable_type(write.pointer());
}

DataFlow::Instructions DataFlow::writes_reaching(const Instruction& reader,
                                                 ir::LocalId variable) const {
  Instructions found;
  ir::BlockSet seen(control_.size());
  // Each entry is a block, and the instruction before which to search it.
  std::vector<std::pair<ir::BlockIndex, const Instruction*>> open{{block_of(reader), &reader}};
  while (!open.empty()) {
    auto [block, at] = open.back();
    open.pop_back();
    bool is_replaced = false;
    while (!is_replaced && at != function_.blocks[block].instructions.data()) {
      if (!writes(*--at, variable)) continue;
      found.push_back(at);
      is_replaced = replaces(*at, variable);
    }
    for (const ir::BlockIndex from : control_.predecessors(block)) {
      if (is_replaced || seen[from]) continue;
      seen[from] = true;
      open.emplace_back(from, &function_.blocks[from].instructions.back());
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

const Value& DataFlow::simplest_form(const Value& value) const {
  const Instruction* step = computed_by(value, Opcode::getelementptr);
  if (step != nullptr && std::all_of(step->operands.begin() + 1, step->operands.end(),
                                     [](const Value& index) { return index.is_integer(0); })) {
    return simplest_form(step->pointer());
  }
  const Instruction* load = computed_by(value, Opcode::load);
  if (load == nullptr || variable_type(load->pointer()) == nullptr) return value;
  const Instructions sources = writes_reaching(*load, load->pointer().id);
  // A store that stands behind the load has reached it round a loop.
  const bool is_sole_source = sources.size() == 1 && replaces(*sources[0], load->pointer().id) &&
                              sources[0]->position < load->position;
  return is_sole_source ? simplest_form(sources[0]->stored()) : value;
}

bool DataFlow::is_same(const Value& one, const Value& other) const {
  int patience = 1000;  // Variables that are each used twice in the next would take for ever.
  return is_same(one, other, patience);
}

bool DataFlow::is_same(const Value& one, const Value& other, int& patience) const {
  const Value &left = simplest_form(one), &right = simplest_form(other);
  if (left == right) return true;
  const Instruction *a = definition(left), *b = definition(right);
  if (--patience < 0 || a == nullptr || b == nullptr || a->opcode != b->opcode ||
      a->is(Opcode::phi) || a->is(Opcode::alloca) || a->subject != b->subject) {
    return false;
  }
  if (const ir::LocalId variable = a->is(Opcode::load) ? variable_at(a->pointer()) : ir::no_local;
      variable != ir::no_local && *variable_type(ir::local(ir::ptr, variable)) == a->type &&
      writes_reaching(*a, variable) != writes_reaching(*b, variable)) {
    return false;
  }
  return std::ranges::equal(a->operands, b->operands, [&](const Value& x, const Value& y) {
    return is_same(x, y, patience);
  });
}

class DataFlow::Slicer {
 public:
  Slicer(const DataFlow& flow, const SliceRules& rules) : flow_(flow), rules_(rules) {}

  void add(const Instruction& instruction) {
    if (rules_.within != nullptr && !rules_.within->contains(flow_.block_of(instruction))) {
      slice_.outside.insert(&instruction);
    } else if (slice_.instructions.insert(&instruction).second) {
      open_.push_back(&instruction);
    }
  }

  void add_operand(const Instruction& user, const Value& operand) {
    if (const Instruction* source = flow_.definition(operand)) add(*source);
    if (const auto index = flow_.parameter_index(operand)) slice_.parameters.insert(*index);
    // A call may read whatever variable it is given, except as the target of a copy.
    const bool reads =
        user.is(Opcode::load) ||
        (user.is(Opcode::call) && !(user.is_bulk_access() && &operand == user.operands.data()));
    const ir::LocalId variable = reads ? flow_.variable_at(operand) : ir::no_local;
    if (variable == ir::no_local) return;
    for (const Instruction* write : flow_.writes_reaching(user, variable)) add(*write);
  }

  Slice finish() {
    while (!open_.empty()) {
      const Instruction& instruction = *open_.back();
      open_.pop_back();
      if (rules_.follows_control) add_control(instruction);
      if (rules_.stops_at && rules_.stops_at(instruction)) continue;
      for (const Value& operand : instruction.operands) add_operand(instruction, operand);
    }
    return std::move(slice_);
  }

 private:
  void add_branch_of(ir::BlockIndex block) {
    add(flow_.function_.blocks[block].instructions.back());
  }

  void add_control(const Instruction& instruction) {
    const ir::BlockIndex block = flow_.block_of(instruction);
    if (instruction.is(Opcode::phi)) {
      for (const ir::BlockIndex from : flow_.control_.predecessors(block)) add_branch_of(from);
    }
    if (!controlled_.insert(block).second) return;
    for (const ir::BlockIndex decider : flow_.control_.deciders_of(block, rules_.within)) {
      add_branch_of(decider);
    }
  }

  const DataFlow& flow_;
  const SliceRules& rules_;
  Slice slice_;
  Instructions open_;
  std::set<ir::BlockIndex> controlled_;
};

Slice DataFlow::slice_of(const Instructions& instructions, const SliceRules& rules) const {
  Slicer slicer(*this, rules);
  for (const Instruction* instruction : instructions) slicer.add(*instruction);
  return slicer.finish();
}

Slice DataFlow::slice_of(const Instruction& user, const Value& operand,
                         const SliceRules& rules) const {
  Slicer slicer(*this, rules);
  slicer.add_operand(user, operand);
  return slicer.finish();
}

}  // namespace wbsim
