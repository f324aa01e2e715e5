// gettext's PO format, so that translators can use their own tools. libgettextpo is not used, as
// neither a page nor a GPU host has it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

struct PoEntry {
  std::string context{};
  std::string source{};                 ///< Empty for the file's header.
  std::string translation{};            ///< Empty if there is none yet.
  std::vector<std::string> comments{};  ///< The translator's own.
  std::vector<std::string> notes{};     ///< Ours, for the translator.
  std::vector<std::string> places{};
  std::vector<std::string> flags{};
  std::string previous_source{};  ///< What a fuzzy translation was made for.
  bool obsolete = false;
  int line = 0;  ///< Of its translation.

  bool is_header() const { return source.empty() && context.empty(); }
  bool is_fuzzy() const;

  /// Whether someone has translated just this source.
  bool is_usable() const { return !obsolete && !translation.empty() && !is_fuzzy(); }
};

struct PoFile {
  std::string path;
  std::vector<PoEntry> entries{};
};

/// Throws at the line of a mistake.
PoFile parse_po(const std::string& path, std::string_view bytes);

std::string text_of(const PoFile& file);

}  // namespace workbook
