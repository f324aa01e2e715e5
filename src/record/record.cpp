#include "record/record.hpp"

#include "messages/site_phrases.hpp"
#include "support/text.hpp"

namespace workbook {

std::string machine_id(const std::string& name) {
  const bool has_maker = name.starts_with("NVIDIA ") || name.starts_with("CPU ");
  const std::string model = name.substr(has_maker ? name.find(' ') + 1 : 0);
  return lower_case(replace_all(to_name(model), "_", "-"));
}

const Value* Record::find_value(const std::string& name) const {
  return values.find(name);
}

const Output* Record::find_output(const std::string& name) const {
  return outputs.find(name);
}

const std::string* Record::excuse(const std::string& name) const {
  for (auto pattern = not_measured.lower_bound("*");
       pattern != not_measured.end() && pattern->first.starts_with('*'); ++pattern) {
    if (name.ends_with(pattern->first.substr(1))) return &pattern->second;
  }
  const auto exact = not_measured.find(name);
  return exact != not_measured.end() ? &exact->second : nullptr;
}

Datum Record::datum(const std::string& name) const {
  const Value* value = find_value(name);
  return value != nullptr ? value->datum : NotMeasured{why_absent(name)};
}

std::string Record::why_absent(const std::string& name) const {
  if (const std::string* reason = excuse(name)) return *reason;
  namespace phrase = messages::phrase;
  if (!skipped.empty())
    return messages::in_words({phrase::absent_as_skipped, {{"reason", skipped}}});
  return messages::in_words(failure ? phrase::absent_after_failure : phrase::absent_from_run);
}

}  // namespace workbook
