#include "exercise/headers.hpp"

#include <algorithm>

namespace workbook {
namespace {

/// Unlike `parse_source`, this takes any encoding, as a compiler does.
Source lexed(const std::string& path, const std::string& text) {
  return {path, text, lex(text).tokens, {}};
}

/// The folders and files of flags such as `-I/a`, `--include-path=/a`, or `/a` after `-include`.
std::vector<fs::path> paths_among(const std::vector<std::string>& flags) {
  std::vector<fs::path> paths;
  for (const std::string& flag : flags) {
    const std::size_t slash = flag.find('/');
    if (slash != std::string::npos) paths.emplace_back(flag.substr(slash));
  }
  return paths;
}

}  // namespace

std::vector<Source> headers_of(const Excerpt& code, const std::vector<std::string>& flags,
                               const ReadFile& read) {
  std::vector<Source> sources{lexed("", text_of(code))};
  const auto add = [&](const fs::path& candidate) {
    const std::string path = candidate.lexically_normal();
    if (!candidate.is_absolute()) return false;
    const auto is_it = [&](const Source& source) { return source.path == path; };
    if (std::any_of(sources.begin(), sources.end(), is_it)) return true;
    const std::optional<std::string> bytes = read(path);
    if (bytes) sources.push_back(lexed(path, *bytes));
    return bytes.has_value();
  };
  const std::vector<fs::path> offered = paths_among(flags);
  for (const fs::path& path : offered) add(path);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    std::vector<fs::path> folders = offered;
    folders.insert(folders.begin(), fs::path(sources[i].path).parent_path());
    for (const Include& include : includes_of(sources[i])) {
      for (const fs::path& folder : folders) {
        if (add(folder / include.name)) break;
      }
    }
  }
  sources.erase(sources.begin());
  return sources;
}

}  // namespace workbook
