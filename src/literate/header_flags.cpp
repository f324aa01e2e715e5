#include "literate/header_flags.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "support/files.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

enum class Gives { folder, forced_header, option_file, macro };

struct FlagSpelling {
  std::string_view name;
  Gives gives;
};

/// A name comes before any that it begins with.
constexpr std::array flag_spellings{FlagSpelling{"-I", Gives::folder},
                                    FlagSpelling{"--include-path", Gives::folder},
                                    FlagSpelling{"--include-directory", Gives::folder},
                                    FlagSpelling{"-isystem", Gives::folder},
                                    FlagSpelling{"--system-include", Gives::folder},
                                    FlagSpelling{"-iquote", Gives::folder},
                                    FlagSpelling{"-idirafter", Gives::folder},
                                    FlagSpelling{"-include", Gives::forced_header},
                                    FlagSpelling{"--include", Gives::forced_header},
                                    FlagSpelling{"--pre-include", Gives::forced_header},
                                    FlagSpelling{"-imacros", Gives::forced_header},
                                    FlagSpelling{"@", Gives::option_file},
                                    FlagSpelling{"-optf", Gives::option_file},
                                    FlagSpelling{"--options-file", Gives::option_file},
                                    FlagSpelling{"-D", Gives::macro},
                                    FlagSpelling{"--define-macro", Gives::macro}};

/// The flags, with those that one compiler hands on to another in place of their wrapping.
std::vector<std::string> unwrapped(const std::vector<std::string>& flags) {
  constexpr std::array<std::string_view, 5> wrappers{"-Xcompiler", "--compiler-options", "-Xclang",
                                                     "-Xpreprocessor", "-Wp"};
  std::vector<std::string> words;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::size_t end = flags[i].find_first_of("=, ");
    if (std::count(wrappers.begin(), wrappers.end(), flags[i].substr(0, end)) == 0) {
      words.push_back(flags[i]);
    } else if (end != std::string::npos || ++i < flags.size()) {
      const std::string inner = end != std::string::npos ? flags[i].substr(end + 1) : flags[i];
      for (const std::string& word : split(inner, ", ")) words.push_back(word);
    }
  }
  return words;
}

void add_flag_value(Gives gives, const std::string& value, HeaderFlags& found) {
  if (gives == Gives::macro) {
    const std::size_t equals = value.find('=');
    if (equals == std::string::npos) return;
    found.macros.emplace(value.substr(0, equals), replace_all(value.substr(equals + 1), "\\", ""));
    return;
  }
  // To nvcc a comma separates paths, and to clang it is a part of one.
  std::vector<std::string> paths = split(value, ",");
  if (paths.size() > 1) paths.push_back(value);
  for (const std::string& path : paths) {
    if (gives == Gives::folder) found.folders.push_back(path_in_flag(path));
    if (gives == Gives::option_file) found.option_files.push_back(path_in_flag(path));
    if (gives == Gives::forced_header) found.forced.push_back(path);
  }
}

bool names_a_source(const std::string& word) {
  const fs::path ending = fs::path(word).extension();
  return !word.starts_with('-') &&
         (ending == ".cu" || ending == ".cpp" || ending == ".cc" || ending == ".c");
}

}  // namespace

std::string path_in_flag(const std::string& path) {
  return (fs::path("build/backend") / path).lexically_normal();
}

void read_header_flags(const std::vector<std::string>& flags, HeaderFlags& found) {
  const std::vector<std::string> words = unwrapped(flags);
  const std::span<const FlagSpelling> spellings = flag_spellings;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto spelling = std::ranges::find_if(
        spellings, [&](const FlagSpelling& one) { return words[i].starts_with(one.name); });
    if (spelling == spellings.end()) {
      if (names_a_source(words[i])) found.forced.push_back(words[i]);
      continue;
    }
    std::string value(trim(std::string_view(words[i]).substr(spelling->name.size())));
    if (value.starts_with('=')) value.erase(0, 1);
    if (value.empty() && ++i < words.size()) value = words[i];
    add_flag_value(spelling->gives, value, found);
  }
}

}  // namespace workbook
