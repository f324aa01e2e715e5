#include "simulator/compiler/ir/carried_module.hpp"

#include <optional>
#include <utility>

#include "simulator/compiler/ir/parser.hpp"
#include "simulator/compiler/ir/writer.hpp"

namespace wbsim::ir {
namespace {

/// Moves past the name of an instruction's result, if it has one.
std::optional<std::string_view> take_result(Cursor& cursor) {
  if (!cursor.take('%')) return std::nullopt;
  const std::string_view name = cursor.spelt_name();
  cursor.take('=');
  return name;
}

Instruction read_or_carry(std::string_view line, Names& names) {
  Cursor cursor(line);
  const std::optional<std::string_view> result = take_result(cursor);
  for (const char* read : {"alloca", "load", "store", "getelementptr", "call", "invoke", "tail"}) {
    if (cursor.peek_word() != read) continue;
    try {
      return Parser(line, names).instruction();
    } catch (const Unreadable&) {
      break;  // Carrying it is safe: the passes then take it to use everything that it mentions.
    }
  }
  Instruction carried{.opcode = Opcode::carried,
                      .id = result ? names.local_named(*result) : no_local};
  while (cursor.seek('%')) {
    carried.operands.push_back(local(no_type, names.local_named(cursor.spelt_name())));
  }
  return carried;
}

}  // namespace

CarriedModule::CarriedModule(std::string_view text) : text_(text) {
  std::size_t body = outside;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line == "}" && body != outside) {
      bodies_.back() = {bodies_.back().data(), line.data()};
      body = outside;
    }
    const bool defines = line.starts_with("define ");
    bool is_first = true;
    for (Cursor cursor(line); cursor.seek('@'); is_first = false) {
      const std::string_view spelling = cursor.spelt_name();
      std::string name = Cursor(spelling).name();
      if (defines && is_first) defined_.insert(name);
      mentions_[std::move(name)].push_back({spelling, body});
    }
    if (defines) {
      body = bodies_.size();
      bodies_.push_back(rest);
    }
  }
}

std::vector<CarriedBody> CarriedModule::bodies_mentioning(
    const std::function<bool(const std::string&)>& wanted) const {
  std::set<std::size_t> chosen;
  for (const auto& [name, mentions] : mentions_) {
    if (!wanted(name)) continue;
    for (const Mention& mention : mentions) chosen.insert(mention.body);
  }
  chosen.erase(outside);
  std::vector<CarriedBody> bodies;
  for (const std::size_t body : chosen) bodies.push_back(read_body(bodies_[body]));
  return bodies;
}

CarriedBody CarriedModule::read_body(std::string_view lines) const {
  CarriedBody body;
  Names names;
  while (!lines.empty()) {
    const std::string_view line = take_line(lines);
    if (!line.starts_with(' ') || Cursor(line).peek() == '#') continue;  // Labels, debug records.
    body.instructions.push_back(read_or_carry(line, names));
    body.instructions.back().position = offset_of(line);
    // An invoke ends on its next line, and has its location there.
    if (Cursor targets(lines); targets.take("to")) {
      const std::string_view ending = take_line(lines);
      if (const std::size_t at = ending.find("!dbg "); at != std::string_view::npos) {
        body.instructions.back().location = Parser(ending.substr(at + 5), names).node();
      }
    }
  }
  body.spellings.resize(names.locals.size());
  for (const auto& [spelling, id] : names.locals) body.spellings[id] = spelling;
  return body;
}

void CarriedModule::call_before(const CarriedBody& body, const Instruction& next,
                                std::string callee, std::vector<Value> arguments) {
  arguments.push_back(global(std::move(callee)));
  const Instruction call{
      .opcode = Opcode::call, .operands = std::move(arguments), .location = next.location};
  patches_.emplace(next.position, Patch{0, "  " + to_string(call, body.spellings) + '\n'});
  Function declaration = declaration_for(call);
  declaration.attributes = {never_throws};
  declarations_.insert(to_string(declaration));
}

void CarriedModule::rename(const std::string& from, const std::string& to) {
  const auto found = mentions_.find(from);
  if (found == mentions_.end()) return;
  for (const Mention& mention : found->second) {
    patches_.emplace(offset_of(mention.spelling), Patch{mention.spelling.size(), to});
  }
}

std::string CarriedModule::text() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [offset, patch] : patches_) {
    result.append(text_.substr(copied, offset - copied)).append(patch.added);
    copied = offset + patch.removed;
  }
  result.append(text_.substr(copied));
  for (const std::string& declaration : declarations_) result += declaration;
  return result;
}

}  // namespace wbsim::ir
