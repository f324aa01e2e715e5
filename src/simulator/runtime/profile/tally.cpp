#include "runtime/profile/tally.hpp"

#include <cstdio>

#include "messages/finding_phrases.hpp"

namespace wbsim {
namespace {

std::string ratio_cell(unsigned long long count, unsigned long long per) {
  char text[32];
  std::snprintf(text, sizeof text, "%10.2f", static_cast<double>(count) / per);
  return count == 0 ? "         -" : text;
}

std::string count_cell(unsigned long long count) {
  char text[32];
  std::snprintf(text, sizeof text, "%10llu", count);
  return count == 0 ? "         -" : text;
}

std::string table_row(const Counters& c, const messages::Message& label) {
  return count_cell(c.threads) + ratio_cell(c.global_loads, c.threads) +
         ratio_cell(c.global_stores, c.threads) +
         ratio_cell(c.global_load_sectors, c.global_load_requests) +
         ratio_cell(c.global_store_sectors, c.global_store_requests) +
         ratio_cell(c.shared_loads, c.threads) + ratio_cell(c.shared_stores, c.threads) +
         count_cell(c.bank_conflicts) + count_cell(c.branches) + count_cell(c.divergent_branches) +
         "  " + in_words(label) + '\n';
}

std::string data_lines(const Counters& counters, int line, const std::string& file) {
  std::string lines;
  for (const auto& [name, member] : counter_fields) {
    if (counters.*member == 0) continue;
    lines.append("count ").append(name).append(" ").append(std::to_string(counters.*member));
    lines.append(" ").append(std::to_string(line)).append(" ").append(file).append("\n");
  }
  return lines;
}

}  // namespace

Profile difference(const Tally& later, const Tally& earlier) {
  Profile profile;
  for (auto [place, counters] : later.lines) {
    const auto found = earlier.lines.find(place);
    const Counters before = found == earlier.lines.end() ? Counters{} : found->second;
    if (counters.threads == before.threads) continue;
    for (const CounterField& field : counter_fields) {
      counters.*field.member -= before.*field.member;
      profile.total.*field.member += counters.*field.member;
    }
    profile.lines.push_back({place.file, place.line, counters});
  }
  profile.total.threads = later.threads - earlier.threads;  // A thread counts on many lines.
  return profile;
}

std::string as_table(const Profile& profile) {
  std::string table = messages::in_words(messages::phrase::counters_heading) + '\n';
  for (const LineCounters& line : profile.lines) {
    table += table_row(line.counters, messages::as_message({line.file, line.line}));
  }
  return table + table_row(profile.total, messages::phrase::counters_total);
}

std::string as_data(const Profile& profile) {
  std::string data = data_lines(profile.total, 0, "total");
  for (const LineCounters& line : profile.lines) {
    data += data_lines(line.counters, line.line, line.file);
  }
  return data;
}

}  // namespace wbsim
