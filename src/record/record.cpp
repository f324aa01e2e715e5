#include "record/record.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace workbook {
namespace {

template <class Named>
const Named* find_named(const std::vector<Named>& items, const std::string& name) {
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const Named& item) { return item.name == name; });
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

std::string machine_id(const std::string& name) {
  const bool has_maker = name.starts_with("NVIDIA ") || name.starts_with("CPU ");
  const std::string model = name.substr(has_maker ? name.find(' ') + 1 : 0);
  return lower_case(replace_all(to_name(model), "_", "-"));
}

const Value* Record::find_value(const std::string& name) const {
  return find_named(values, name);
}

const Output* Record::find_output(const std::string& name) const {
  return find_named(outputs, name);
}

const std::string* Record::excuse(const std::string& name) const {
  for (const auto& [pattern, reason] : not_measured) {
    if (name == pattern || (pattern.starts_with('*') && name.ends_with(pattern.substr(1))))
      return &reason;
  }
  return nullptr;
}

Datum Record::datum(const std::string& name) const {
  const Value* value = find_value(name);
  return value != nullptr ? value->datum : NotMeasured{why_absent(name)};
}

std::string Record::why_absent(const std::string& name) const {
  if (const std::string* reason = excuse(name)) return *reason;
  if (!skipped.empty()) return "the lesson was skipped: " + skipped;
  return failure ? "the run failed first" : "this run did not produce it";
}

}  // namespace workbook
