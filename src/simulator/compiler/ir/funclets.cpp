#include "simulator/compiler/ir/funclets.hpp"

#include <vector>

#include "simulator/compiler/ir/cursor.hpp"

namespace wbsim::ir {
namespace {

using Name = std::string_view;

struct PadBlock {
  const char* begin;
  Name opens{};   ///< The token of the pad that it starts with.
  Name leaves{};  ///< The token of the handler that it returns from.
  std::vector<Name> successors{};
};

/// The locals that follow a keyword, anywhere in the line.
std::vector<Name> locals_after(std::string_view line, std::string_view keyword) {
  std::vector<Name> names;
  for (auto at = line.find(keyword); at != line.npos; at = line.find(keyword, at + 1)) {
    Cursor cursor(line.substr(at + keyword.size()));
    if (cursor.take('%')) names.push_back(cursor.spelt_name());
  }
  return names;
}

class FuncletFinder {
 public:
  explicit FuncletFinder(std::string_view body) {
    // The entry block may have no label, and nothing jumps to it.
    PadBlock* block = &blocks_.emplace(Name(), PadBlock{body.data()}).first->second;
    bool has_code = false;
    while (!body.empty()) {
      const std::string_view line = take_line(body);
      if (line.starts_with(' ')) {
        read(line, *block);
        has_code = true;
      } else if (has_code && !line.empty()) {
        block = &blocks_.emplace(Cursor(line).spelt_name(), PadBlock{line.data()}).first->second;
      }
    }
  }

  std::map<const char*, Name> find() const {
    std::map<const char*, Name> funclets;
    for (std::vector<std::pair<Name, Name>> open(1); !open.empty();) {
      auto [label, token] = open.back();
      open.pop_back();
      const PadBlock& block = blocks_.at(label);
      if (!block.opens.empty()) token = block.opens;
      if (!funclets.emplace(block.begin, token).second) continue;
      // A handler lies within its catchswitch, and that within the funclet to go back to.
      if (!block.leaves.empty()) token = parents_.at(parents_.at(block.leaves));
      for (const Name successor : block.successors) open.emplace_back(successor, token);
    }
    return funclets;
  }

 private:
  void read(std::string_view line, PadBlock& block) {
    for (const Name label : locals_after(line, "label ")) block.successors.push_back(label);
    for (const Name token : locals_after(line, " catchret from ")) block.leaves = token;
    Cursor cursor(line);
    if (!cursor.take('%')) return;
    const Name result = cursor.spelt_name();
    cursor.take('=');
    if (cursor.take("catchswitch") || cursor.take("catchpad") || cursor.take("cleanuppad")) {
      cursor.expect("within");
      parents_[result] = cursor.take('%') ? cursor.spelt_name() : Name();
      block.opens = result;
    }
  }

  std::map<Name, PadBlock> blocks_;
  std::map<Name, Name> parents_;
};

}  // namespace

std::map<const char*, std::string_view> funclets_by_block(std::string_view body) {
  if (body.find("pad within ") == body.npos) return {};
  return FuncletFinder(body).find();
}

}  // namespace wbsim::ir
