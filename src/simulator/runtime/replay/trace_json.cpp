#include "runtime/replay/trace_json.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "runtime/checks/describe.hpp"
#include "runtime/profile/requests.hpp"
#include "runtime/replay/steps.hpp"

namespace wbsim::replay {
namespace {

using messages::json_string;
using std::to_string;

template <class Items, class ToJson>
std::string list_of(const Items& items, ToJson to_text) {
  std::string json;
  for (const auto& item : items) json.append(json.empty() ? "" : ",").append(to_text(item));
  return '[' + json + ']';
}

std::string names_in(dim3 size) {
  std::vector<std::string> names;
  for (unsigned i = 0; i < size.x * size.y * size.z; ++i) names.push_back(spell_index(i, size));
  return list_of(names, json_string);
}

std::string spell_size(dim3 size) {
  if (size.y == 1 && size.z == 1) return to_string(size.x);
  return '(' + to_string(size.x) + ',' + to_string(size.y) +
         (size.z > 1 ? ',' + to_string(size.z) : "") + ')';
}

/// In a block of two dimensions, a neighbour in x or in y is a row away. Failing that, so is the
/// next element of a thread that walks down a column.
std::uint64_t guess_columns(const Recording& recording, std::size_t index) {
  constexpr std::uint64_t widest = 64, usual = 16;
  const std::uint64_t size = recording.arrays[index].size;
  const auto is_row = [&](std::uint64_t distance) {
    return distance > 1 && distance <= widest && size % distance == 0;
  };
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::uint64_t> first_cells;
  const Event* previous = nullptr;
  std::uint64_t stride = 0;
  for (const Event& event : recording.events) {
    if (event.kind == Event::Kind::barrier || event.array != index || recording.shape.block.y == 1)
      continue;
    if (event.thread == 0) {
      first_cells.try_emplace({event.block, event.request}, event.cell);
      const Event* before = std::exchange(previous, &event);
      if (stride == 0 && before && before->site == event.site && is_row(event.cell - before->cell))
        stride = event.cell - before->cell;
    }
    const auto first = first_cells.find({event.block, event.request});
    const bool is_neighbour = event.thread == 1 || event.thread == recording.shape.block.x;
    if (first != first_cells.end() && is_neighbour && is_row(event.cell - first->second))
      return event.cell - first->second;
  }
  if (stride != 0) return stride;
  return size > usual * usual ? 2 * usual : std::min(usual, size);
}

class LaunchWriter {
 public:
  LaunchWriter(const Recording& recording, std::vector<SourceLine>& places)
      : recording_(recording),
        events_(recording.events),
        places_(places),
        sources_(sources_of(events_)),
        left_behind_(find_left_behind(recording)) {}

  std::string text() {
    const Shape& shape = recording_.shape;
    std::string json = "{\"kernel\":" + json_string(recording_.kernel->name) +
                       ",\"grid\":" + json_string(spell_size(shape.grid)) +
                       ",\"block\":" + json_string(spell_size(shape.block));
    if (!recording_.refusal.empty())
      return json + ",\"refusal\":" + json_string(in_words(recording_.refusal)) + '}';
    json += ",\"blocks\":" + names_in(shape.grid) + ",\"threads\":" + names_in(shape.block);
    json +=
        ",\"arrays\":" + list_of(recording_.arrays, [&](const Array& each) { return array(each); });
    json += ",\"events\":" + list_of(events_, [&](const Event& each) { return event(each); });
    return json + ",\"steps\":" +
           list_of(steps_of(events_), [&](const Step& each) { return step(each); }) + '}';
  }

 private:
  std::string array(const Array& array) const {
    const std::size_t index = &array - recording_.arrays.data();
    const char* space = array.block                      ? "shared"
                        : array.space == Space::constant ? "constant"
                                                         : "global";
    return "{\"name\":" + json_string(array.name) + ",\"space\":" + json_string(space) +
           (array.block ? ",\"block\":" + to_string(*array.block) : "") +
           ",\"size\":" + to_string(array.size) + ",\"columns\":" +
           to_string(array.columns != 0 ? array.columns : guess_columns(recording_, index)) +
           ",\"values\":" + list_of(array.first_values, json_string) + '}';
  }

  static std::string numbers(const std::vector<std::size_t>& indices) {
    return list_of(indices, [](std::size_t index) { return to_string(index); });
  }

  std::string event(const Event& event) const {
    if (event.kind == Event::Kind::barrier) return "null";
    const std::size_t index = &event - events_.data();
    const Array& array = recording_.arrays[event.array];
    const std::uint64_t offset = event.cell * array.element_bytes;
    std::string json =
        "{\"kind\":" + json_string(std::string(1, "rwa"[static_cast<int>(event.kind)])) +
        ",\"thread\":" + to_string(event.thread) + ",\"array\":" + to_string(event.array) +
        ",\"cell\":" + to_string(event.cell) + ",\"value\":" + json_string(event.value) +
        ",\"unit\":" + to_string(array.block ? offset / 4 % 32 : offset / 32);
    if (!sources_[index].empty()) json += ",\"from\":" + numbers(sources_[index]);
    if (event.rival) json += ",\"rival\":" + to_string(*event.rival);
    return json + (left_behind_[index] ? ",\"unread\":true}" : "}");
  }

  std::string step(const Step& step) {
    const Event& first = events_[step.front()];
    const SourceLine place = place_of(first.site);
    const auto number = std::ranges::find(places_, place) - places_.begin();
    if (number == std::ssize(places_)) places_.push_back(place);
    const std::string json =
        "{\"block\":" + to_string(first.block) + ",\"place\":" + to_string(number);
    if (first.kind == Event::Kind::barrier) return json + ",\"events\":[],\"costs\":[]}";
    return json + ",\"events\":" + numbers(step) + ",\"costs\":" + costs(step) + '}';
  }

  /// For each warp's part in each of the step's loads and stores, its sectors or wavefronts.
  std::string costs(const Step& step) const {
    using Key = std::tuple<std::uint32_t, SiteId, std::size_t, bool>;  // Warp, site, array, store.
    std::map<Key, std::vector<LaneEvent>> requests;
    for (const std::size_t index : step) {
      const Event& event = events_[index];
      const Array& array = recording_.arrays[event.array];
      if (event.kind == Event::Kind::atomic || array.space == Space::constant) continue;
      const bool is_store = event.kind == Event::Kind::write;
      requests[{event.thread / warp_size, event.site, event.array, is_store}].push_back(
          {0, array.address + event.cell * array.element_bytes, event.site,
           static_cast<std::uint16_t>(event.thread), static_cast<std::uint8_t>(array.element_bytes),
           array.block ? LaneEvent::What::shared : LaneEvent::What::global, is_store});
    }
    return list_of(requests, [](const auto& entry) {
      const auto& [warp, site, array, is_store] = entry.first;
      std::vector<LaneEvent> lanes = entry.second;
      std::ranges::sort(lanes, {}, &LaneEvent::thread);
      Counters counted;
      count_request(lanes, counted);
      return "{\"warp\":" + to_string(warp) + ",\"array\":" + to_string(array) +
             ",\"kind\":" + json_string(is_store ? "w" : "r") + ",\"count\":" +
             to_string(counted.global_load_sectors + counted.global_store_sectors +
                       counted.shared_load_wavefronts + counted.shared_store_wavefronts) +
             '}';
    });
  }

  const Recording& recording_;
  const std::vector<Event>& events_;
  std::vector<SourceLine>& places_;
  std::vector<std::vector<std::size_t>> sources_;
  std::vector<bool> left_behind_;
};

}  // namespace

std::string to_json(const std::vector<Recording>& recordings) {
  std::vector<SourceLine> places;
  const std::string launches = list_of(recordings, [&](const Recording& recording) {
    return LaunchWriter(recording, places).text();
  });
  // Spelt as in a message, so that a record can keep each with the code that it means.
  const auto spell = [](const SourceLine& place) {
    return json_string(in_english(as_message(place)));
  };
  return "{\"launches\":" + launches + ",\"places\":" + list_of(places, spell) + '}';
}

}  // namespace wbsim::replay
