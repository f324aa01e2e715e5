#include "translation/update.hpp"

#include <algorithm>
#include <iterator>

#include "support/text.hpp"
#include "translation/languages.hpp"

namespace workbook {
namespace {

PoEntry new_header(const std::string& language) {
  return {.translation = "Language: " + locale_of(language) +
                         "\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
                         "Content-Transfer-Encoding: 8bit\n"};
}

/// The share of their runs of three bytes that two texts have in common.
double likeness(const std::string& a, const std::string& b) {
  const auto runs_of = [](std::string_view text) {
    std::vector<std::string_view> runs;
    for (std::size_t at = 0; at < text.size(); ++at) runs.push_back(text.substr(at, 3));
    std::ranges::sort(runs);
    return runs;
  };
  std::vector<std::string_view> common;
  std::ranges::set_intersection(runs_of(a), runs_of(b), std::back_inserter(common));
  return 2.0 * static_cast<double>(common.size()) / static_cast<double>(a.size() + b.size());
}

/// Takes the entry for just this text out of `spare`, or else makes an empty one.
PoEntry take_entry(std::vector<PoEntry>& spare, const Wanted& wanted) {
  const auto found = std::ranges::find_if(spare, [&](const PoEntry& entry) {
    return entry.context == wanted.context && entry.source == wanted.source;
  });
  if (found == spare.end()) return {wanted.context, wanted.source};
  PoEntry entry = std::move(*found);
  spare.erase(found);
  return entry;
}

/// Offers the translation of the most similar text that is no longer wanted.
void offer_spare(PoEntry& entry, std::vector<PoEntry>& spare) {
  constexpr double enough = 0.5;
  const auto score = [&](const PoEntry& old) {
    const bool is_fit = old.context == entry.context && !old.translation.empty();
    return is_fit ? likeness(old.source, entry.source) : 0;
  };
  const auto best = std::ranges::max_element(spare, {}, score);
  if (best == spare.end() || score(*best) < enough) return;
  entry.translation = best->translation;
  entry.comments.insert(entry.comments.end(), best->comments.begin(), best->comments.end());
  entry.previous_source = best->previous_source.empty() ? best->source : best->previous_source;
  entry.flags = {"fuzzy"};
  spare.erase(best);
}

}  // namespace

PoFile updated(const PoFile& file, const std::vector<Wanted>& wanted, const std::string& language) {
  std::vector<PoEntry> spare = file.entries;
  PoFile result{file.path, {take_entry(spare, {})}};
  if (result.entries[0].translation.empty()) result.entries[0] = new_header(language);
  for (const Wanted& one : wanted) {
    PoEntry& entry = result.entries.emplace_back(take_entry(spare, one));
    entry.obsolete = false;
    entry.notes = split_lines(one.note);
    entry.places = split_lines(name_of(one.place));
    if (!entry.is_fuzzy()) entry.previous_source.clear();
  }
  for (PoEntry& entry : result.entries) {
    if (entry.translation.empty()) offer_spare(entry, spare);
  }
  for (PoEntry& entry : spare) {
    if (entry.translation.empty() && entry.comments.empty()) continue;
    entry.obsolete = true;
    entry.notes = entry.places = {};
    result.entries.push_back(std::move(entry));
  }
  return result;
}

std::size_t count_served(const PoFile& file, const std::vector<Wanted>& wanted) {
  return std::ranges::count_if(wanted, [&](const Wanted& one) {
    return std::ranges::any_of(file.entries, [&](const PoEntry& entry) {
      return entry.is_usable() && entry.context == one.context && entry.source == one.source;
    });
  });
}

}  // namespace workbook
