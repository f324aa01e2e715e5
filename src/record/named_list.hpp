// A run may report a hundred thousand values, and reading, comparing and weaving each look all of
// them up by name.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace workbook {

/// Items in the order that they came, each found by its `name`, which must not be changed here.
template <class Item>
class NamedList {
 public:
  NamedList() = default;
  NamedList(std::initializer_list<Item> items) {
    for (const Item& item : items) push_back(item);
  }

  void push_back(Item item) {
    first_with_name_.emplace(item.name, items_.size());
    items_.push_back(std::move(item));
  }

  /// The first item of that name, or null.
  const Item* find(const std::string& name) const {
    const auto found = first_with_name_.find(name);
    return found != first_with_name_.end() ? &items_[found->second] : nullptr;
  }
  Item* find(const std::string& name) { return const_cast<Item*>(std::as_const(*this).find(name)); }

  const Item& operator[](std::size_t index) const { return items_[index]; }
  Item& operator[](std::size_t index) { return items_[index]; }
  auto begin() const { return items_.begin(); }
  auto begin() { return items_.begin(); }
  auto end() const { return items_.end(); }
  auto end() { return items_.end(); }
  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }

 private:
  std::vector<Item> items_;
  std::unordered_map<std::string, std::size_t> first_with_name_;
};

}  // namespace workbook
