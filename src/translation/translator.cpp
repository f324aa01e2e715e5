#include "translation/translator.hpp"

#include <algorithm>
#include <iterator>

#include "messages/site_phrases.hpp"
#include "support/characters.hpp"
#include "support/text.hpp"
#include "translation/fixed_parts.hpp"

namespace workbook {
namespace {

using Parts = std::vector<std::string>;

Parts without(Parts parts, Parts others) {
  std::ranges::sort(parts);
  std::ranges::sort(others);
  Parts rest;
  std::ranges::set_difference(parts, others, std::back_inserter(rest));
  return rest;
}

std::string describe_difference(const Parts& lost, const Parts& added) {
  Parts clauses;
  if (!lost.empty()) clauses.push_back("lacks " + join(lost, ", "));
  if (!added.empty()) clauses.push_back("adds " + join(added, ", "));
  return clauses.empty() ? "" : "this translation " + join(clauses, ", and ");
}

std::string check_placeholders(const std::string& source, const std::string& translation) {
  const auto names = [](const std::string& text, bool with_plurals) {
    return dissect_placeholders(text, with_plurals).fixed_parts;
  };
  return describe_difference(without(names(source, false), names(translation, false)),
                             without(names(translation, true), names(source, true)));
}

std::string unwrapped(const std::string& text) {
  std::string line;
  for (const std::string& part : split(text, "\n\r")) unwrap(line, part);
  return line;
}

std::string check_passage(const Passage& passage, const std::string& translation) {
  if (passage.kind == Passage::Kind::sketch) {
    const bool has_fence = translation.find("```") != std::string::npos ||
                           translation.find("~~~") != std::string::npos ||
                           translation.find(":::") != std::string::npos;
    return has_fence ? "this translation has a fence, which would end its block" : "";
  }
  if (passage.kind == Passage::Kind::alt) return "";
  const std::string text = unwrapped(translation);
  if (passage.kind == Passage::Kind::paragraph && opens_a_block(text)) {
    return "this translation begins as a list, heading, quotation or directive does. Write only "
           "the passage's own text, or put a backslash before the mark";
  }
  if (passage.kind == Passage::Kind::cell &&
      replace_all(text, "\\|", "").find('|') != std::string::npos) {
    return R"(this translation would end its table's cell; write | as \\|)";
  }
  const Parts own = dissect_markdown(passage.text).fixed_parts;
  const Parts given = dissect_markdown(text).fixed_parts;
  return describe_difference(without(own, given), without(given, own));
}

std::string with_mark(const std::string& text) {
  return text + ' ' + messages::in_words(messages::phrase::untranslated_mark);
}

/// Digits within a name, as in FP16, are no number.
std::string without_numbers(const std::string& text, Parts& numbers) {
  std::string pattern;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const auto continues_number = [&] {
      return end + 1 < text.size() && (text[end] == '.' || text[end] == ',') &&
             is_digit(text[end - 1]) && is_digit(text[end + 1]);
    };
    end = at + 1;
    while (is_name_character(text[at]) && end < text.size() &&
           (is_name_character(text[end]) || continues_number())) {
      ++end;
    }
    const std::string word = text.substr(at, end - at);
    if (is_digit(word[0]) && word.find_first_not_of("0123456789.,") == word.npos) {
      numbers.push_back(word);
      pattern += '{' + std::to_string(numbers.size()) + '}';
    } else {
      pattern += word == "{" ? "{{" : word;
    }
  }
  return pattern;
}

std::string with_numbers(std::string pattern, const Parts& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    pattern = replace_all(pattern, '{' + std::to_string(i + 1) + '}', numbers[i]);
  }
  return replace_all(pattern, "{{", "{");
}

}  // namespace

std::string anchored_heading(const std::string& text, const std::string& original) {
  return text == original ? text : text + "<!-- " + replace_all(original, ">", "") + " -->";
}

Translator::Translator(const PoFile& file, std::string source)
    : source_(std::move(source)), tally_{file.path} {
  for (const PoEntry& entry : file.entries) {
    if (entry.is_usable()) entries_[{entry.context, entry.source}] = &entry;
  }
}

std::string Translator::look_up(const Wanted& wanted, const Check& check) {
  const auto [answer, is_new] = answers_.try_emplace({wanted.context, wanted.source});
  if (!is_new) return answer->second;
  tally_.wanted.push_back(wanted);
  const auto found = entries_.find(answer->first);
  if (found == entries_.end() || trim(found->second->translation).empty()) return "";
  tally_.wanted.back().is_translated = true;
  const PoEntry& entry = *found->second;
  if (const std::string fault = check ? check(entry.translation) : ""; !fault.empty()) {
    tally_.faults.emplace_back(Place{tally_.path, entry.line}, fault);
    return "";
  }
  return answer->second = entry.translation;
}

std::string Translator::passage(const Passage& passage) {
  using enum Passage::Kind;
  const bool is_plain = passage.kind == alt || passage.kind == sketch;
  if (!has_words(is_plain ? passage.text : dissect_markdown(passage.text).words)) {
    return passage.text;
  }
  const char* const note = passage.kind == heading  ? "A heading"
                           : passage.kind == cell   ? "A cell of a table"
                           : passage.kind == alt    ? "Describes a picture"
                           : passage.kind == sketch ? "Shown in a font of fixed width"
                                                    : "";
  // The checks differ by kind, so one text cannot serve as two.
  const char* const context = is_plain ? "text" : passage.kind == cell ? "cell" : "";
  const std::string translation =
      look_up({context, passage.text, {source_, passage.line}, note},
              [&](const std::string& text) { return check_passage(passage, text); });
  if (!translation.empty()) return passage.kind == sketch ? translation : unwrapped(translation);
  if (is_plain) return with_mark(passage.text);
  return passage.text + " {untranslated}`" +
         messages::in_words(messages::phrase::untranslated_mark) + '`';
}

std::vector<Line> Translator::prose(const std::vector<Line>& prose, bool with_anchors) {
  return reword_prose(prose, [&](const Passage& one) {
    const bool has_anchor = with_anchors && one.kind == Passage::Kind::heading;
    return has_anchor ? anchored_heading(passage(one), one.text) : passage(one);
  });
}

std::string Translator::label(const Wanted& wanted) {
  if (!has_words(wanted.source)) return wanted.source;
  const std::string translation = look_up(wanted, {});
  return translation.empty() ? with_mark(wanted.source) : translation;
}

std::string Translator::result(const std::string& text, const std::string& note) {
  if (!has_words(text)) return text;
  Parts numbers;
  const std::string pattern = without_numbers(text, numbers);
  const std::string translation = look_up(
      {"result", pattern, {source_}, note + (numbers.empty() ? "" : ": " + as_one_line(text))},
      [&](const std::string& given) { return check_placeholders(pattern, given); });
  return translation.empty() ? with_mark(text) : with_numbers(translation, numbers);
}

std::string Translator::phrase(const std::string& id, const std::string& text) {
  return look_up({id, text, {}},
                 [&](const std::string& given) { return check_placeholders(text, given); });
}

std::string Translator::addition(const Wanted& wanted) {
  const std::string translation = look_up(wanted, {});
  tally_.wanted.back().is_translated = true;
  return unwrapped(translation);
}

}  // namespace workbook
