// The catalogue is the files of english/, one for each topic. An entry is PHRASE(id, "text"), where
// the text may hold:
//
//   {name}            the argument of that name
//   {name|one|other}  `one` if that argument is the number 1, and otherwise `other`
//   {{                a brace
//
// A topic's header reads its file to declare `phrase::id`, and catalogue.cpp reads them all for their
// texts. Ids are unique across topics. Write whole sentences: fragments do not translate. Other
// languages are the PO files in translations/, which `workbook translate` keeps up to date.
#pragma once

#include <cstddef>
#include <string_view>

#include "messages/message.hpp"

namespace messages {

/// The first placeholder at or after `from`, without its braces; empty if there is none.
constexpr std::string_view next_placeholder(std::string_view text, std::size_t& from) {
  while ((from = text.find('{', from)) != std::string_view::npos && text[from + 1] == '{')
    from += 2;
  if (from == std::string_view::npos) return {};
  const std::size_t begin = from + 1;
  from = text.find('}', begin);
  return text.substr(begin, from - begin);
}

constexpr std::string_view argument_name(std::string_view placeholder) {
  return placeholder.substr(0, placeholder.find('|'));
}

/// A name that stands twice counts once.
consteval std::size_t count_arguments(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at != std::string_view::npos;) {
    const std::string_view name = argument_name(next_placeholder(text, at));
    bool is_last_use = !name.empty();
    for (std::size_t later = at; is_last_use && later != std::string_view::npos;) {
      is_last_use = argument_name(next_placeholder(text, later)) != name;
    }
    count += is_last_use ? 1 : 0;
  }
  return count;
}

}  // namespace messages

#define WORKBOOK_DECLARE_PHRASE(id, english) \
  inline constexpr ::messages::Phrase<::messages::count_arguments(english)> id{#id};
