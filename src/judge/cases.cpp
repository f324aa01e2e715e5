#include "judge/cases.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "support/text.hpp"
#include "wb/exercise/protocol.hpp"

namespace workbook {
namespace {

constexpr std::string_view known_counters =
    "threads, global_loads, global_stores, global_load_requests, global_load_sectors, "
    "global_store_requests, global_store_sectors, shared_loads, shared_stores, "
    "shared_load_requests, shared_load_wavefronts, shared_store_requests, shared_store_wavefronts, "
    "bank_conflicts, constant_loads, atomics, global_atomics, shared_atomics, branches, "
    "divergent_branches, barriers, busiest_thread_accesses, repeated_stores";

std::string rest_of_line(std::istream& in) {
  std::string line;
  std::getline(in, line);
  return std::string(trim(line));
}

Elements read_elements(std::istream& in, char type) {
  std::string label;
  std::size_t size = 0;
  in >> label >> size;
  in.ignore();
  Elements elements{type, std::string(size, '\0')};
  in.read(elements.bytes.data(), static_cast<std::streamsize>(size));
  return elements;
}

/// What an output starts as: a NaN that no arithmetic gives, or a pattern far from the answer.
Elements poison_for(const Operand& output) {
  const std::size_t width = output.after.element_size();
  const auto pattern = [&](char byte) {
    std::string element(width, byte);
    return output.after.is_floating() ? element.replace(width - 2, 2, "\xfa\x7f") : element;
  };
  const std::string usual = pattern('\xa5');
  Elements poison{output.after.type, {}};
  for (std::size_t i = 0, count = output.after.size(); i < count; ++i) {
    poison.bytes += usual;
    const bool could_be_right =
        poison.is_floating() ? poison.has_same_bits(output.after, i) : output.accepts(poison, i);
    if (could_be_right) poison.bytes.replace(i * width, width, pattern('\x5a'));
  }
  return poison;
}

Operand read_operand(std::istream& in, Operand::Role role, const Place& checker) {
  Operand operand;
  operand.role = role;
  char type = 0;
  in >> type >> operand.width >> operand.channels >> operand.absolute >> operand.relative >>
      operand.on_host;
  operand.name = rest_of_line(in);
  if (!in) throw Error(checker, "an array's tolerance is not a finite number");
  operand.before = operand.after = read_elements(in, type);
  if (role == Operand::Role::output) operand.before = poison_for(operand);
  if (role == Operand::Role::update) operand.after = read_elements(in, type);
  if (operand.before.size() != operand.after.size()) {
    throw Error(checker, "'" + operand.name + "' has one size before and another after");
  }
  if (operand.width < 0 || operand.channels < 1) {
    throw Error(checker, "'" + operand.name + "' has a negative width, or no channels");
  }
  return operand;
}

Budget read_budget(std::istream& in, bool is_ceiling, const Place& checker) {
  Budget budget{{}, 0, is_ceiling};
  in >> budget.limit;
  budget.counters = split(rest_of_line(in), "+");
  if (budget.counters.empty()) throw Error(checker, "a budget needs a counter and a finite limit");
  const std::vector<std::string> known = split(known_counters, ",");
  for (const std::string& counter : budget.counters) {
    if (std::count(known.begin(), known.end(), counter) > 0) continue;
    throw Error(checker, "unknown counter '" + counter + "'; write " + std::string(known_counters));
  }
  return budget;
}

double read_weight(std::istream& in, const Place& checker) {
  constexpr double heaviest = 1e6;
  const double weight = parse_number(rest_of_line(in)).value_or(-1);
  if (weight < 0 || weight > heaviest) throw Error(checker, "a weight is from 0 to 1000000");
  return weight;
}

/// A case is named by its numbers and then its note.
Message name_case(const TestCase& test, const std::string& note, std::size_t position) {
  std::vector<std::string> parts;
  for (const Operand& operand : test.operands) {
    if (operand.role != Operand::Role::number) continue;
    parts.push_back(operand.name + " = " + operand.before.spell(0));
  }
  if (!note.empty()) parts.push_back(note);
  if (parts.empty()) return {phrase::numbered_case, {{"number", position}}};
  return {phrase::named_case, {{"name", join(parts, ", ")}}};
}

std::string as_shown(const std::string& note,
                     const std::map<std::string, std::string>& translations) {
  const auto translated = translations.find(note);
  return translated != translations.end() ? translated->second : note;
}

}  // namespace

bool Operand::accepts(const Elements& actual, std::size_t i) const {
  if (actual.has_same_bits(after, i)) return true;
  return role != Role::input && accepts_value(actual.at(i), i);
}

bool Operand::accepts_value(long double actual, std::size_t i) const {
  const long double expected = after.at(i);
  if (std::isnan(expected)) return std::isnan(actual);
  return std::isfinite(expected) &&
         std::abs(actual - expected) <= absolute + relative * std::abs(expected);
}

std::size_t largest_case(const std::vector<TestCase>& cases) {
  const auto size = [](const TestCase& test) {
    std::size_t elements = 0;
    for (const Operand& operand : test.operands) elements += operand.before.size();
    return elements;
  };
  return std::ranges::max_element(cases, {}, size) - cases.begin();
}

std::vector<TestCase> read_cases(std::string_view printed, const Place& checker,
                                 const std::map<std::string, std::string>& translations) {
  using enum Operand::Role;
  const std::map<std::string, Operand::Role> roles{
      {"input", input}, {"output", output}, {"update", update}, {"number", number}};
  std::vector<TestCase> cases;
  std::vector<std::string> notes;
  std::istringstream in{std::string(printed)};
  TestCase blank;
  for (std::string word; in >> word;) {
    if (word == "shared-work" || word == "host-work") {
      (word == "host-work" ? blank.allows_host_work : blank.requires_shared_work) = true;
    } else if (word == "hidden") {
      blank.is_hidden = true;
      if (cases.empty()) throw Error(checker, "`check` makes no case for students to try");
      // An answer that evades the task must be told so by the cases that its author has.
      cases[largest_case(cases)].is_largest = true;
    } else if (!cases.empty() && word == "weight") {
      cases.back().weight = read_weight(in, checker);
    } else if (word == "case") {
      cases.push_back(blank);
      notes.push_back(rest_of_line(in));
    } else if (!cases.empty() && roles.contains(word)) {
      cases.back().operands.push_back(read_operand(in, roles.at(word), checker));
    } else if (!cases.empty() && (word == "at-most" || word == "at-least")) {
      cases.back().budgets.push_back(read_budget(in, word == "at-most", checker));
    } else {
      throw Error(checker, "a checker's stdout carries its cases, so print to stderr");
    }
  }
  if (cases.empty()) throw Error(checker, "the checker makes no case");
  if (blank.is_hidden && !cases.back().is_hidden) {
    throw Error(checker, "`check_hidden` makes no case");
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::vector<Operand>& operands = cases[i].operands;
    if (std::none_of(operands.begin(), operands.end(), [](const Operand& operand) {
          return operand.role == output || operand.role == update;
        })) {
      throw Error(checker, "every case needs an output or an update");
    }
    cases[i].name = name_case(cases[i], as_shown(notes[i], translations), i + 1);
    if (cases[i].is_hidden)
      cases[i].name = {phrase::case_that_is_hidden, {{"case", cases[i].name}}};
  }
  cases[largest_case(cases)].is_largest = true;
  return cases;
}

std::string request_for(const TestCase& test, const Probe& probe) {
  using wb::detail::Trial;
  const Trial trial = probe.skips_launches   ? Trial::without_kernels
                      : probe.records_replay ? Trial::replay
                                             : Trial::plain;
  using Passing = wb::detail::ArgumentHeader::Passing;
  std::string request;
  for (std::size_t i = 0; i < test.operands.size(); ++i) {
    const Operand& operand = test.operands[i];
    const Passing passing = operand.is_on_device() ? Passing::on_device
                            : operand.on_host      ? Passing::on_host
                                                   : Passing::by_value;
    const wb::detail::ArgumentHeader header{
        operand.before.bytes.size(),
        operand.before.type,
        passing,
        i == probe.traced,
        i + 1 == test.operands.size(),
        static_cast<int>(operand.before.element_size()),
        operand.width * operand.channels,
        operand.role == Operand::Role::input || operand.role == Operand::Role::update,
        trial};
    request.append(reinterpret_cast<const char*>(&header), sizeof header);
    request += operand.before.bytes;
  }
  return request;
}

}  // namespace workbook
