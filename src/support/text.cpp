#include "support/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <sstream>

namespace workbook {

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string as_one_line(std::string_view bytes) {
  return join(split(clean_output(bytes), "\n\t\r"), " ");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    result.append(i == 0 ? "" : separator).append(parts[i]);
  }
  return result;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const auto part = trim(text.substr(0, end)); !part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string last_lines(std::string_view text, std::size_t count) {
  std::vector<std::string> lines = split_lines(text);
  if (lines.size() > count) lines.erase(lines.begin(), lines.end() - std::ptrdiff_t(count));
  return join(lines, "\n");
}

std::optional<double> parse_number(std::string_view text) {
  // libc++ 19, which the page's engine is built with, has no from_chars for a double.
  if (text.starts_with('+') || text.find_first_not_of("0123456789+-.eE") != text.npos) {
    return std::nullopt;
  }
  double number = 0;
  std::istringstream in{std::string(text)};
  if (!(in >> number) || !in.eof()) return std::nullopt;
  return number;
}

int leading_number(const std::string& text) {
  int number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string version_after(std::string_view label, const std::string& banner) {
  const std::size_t at = banner.find(label);
  if (at == std::string::npos) return "of unknown version";
  const std::size_t begin = at + label.size();
  return banner.substr(begin, banner.find_first_of(" \n", begin) - begin);
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) &&
         std::all_of(text.begin(), text.end(), is_name_character);
}

std::string to_name(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (is_name_character(c)) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return is_name(name) ? name : "_" + name;
}

bool naturally_before(std::string_view a, std::string_view b) {
  const auto key = [](std::string_view text) {
    constexpr std::size_t width = 20;
    std::string padded;
    std::size_t digits = 0;
    for (const char c : std::string(text) + '\0') {
      if (!is_digit(c) && digits > 0 && digits < width) {
        padded.insert(padded.size() - digits, width - digits, '0');
      }
      digits = is_digit(c) ? digits + 1 : 0;
      padded += c;
    }
    return std::pair(padded, text);
  };
  return key(a) < key(b);
}

}  // namespace workbook
