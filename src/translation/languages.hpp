// A course has an edition for each folder in translations/, which mirrors chapters/ with a PO file
// for each lesson, exercise and page. Nothing lists the editions.
#pragma once

#include <string>
#include <vector>

#include "messages/catalogue.hpp"
#include "support/files.hpp"
#include "translation/translator.hpp"

namespace workbook {

/// From the workbook's own folder: where it has a PO file of its phrases for each language.
inline constexpr const char* shipped_phrases_folder = "src/messages/translations";

/// As folders are named: "zh_TW.UTF-8" gives zh-tw. Empty if it is no language's code.
std::string language_code(const std::string& spelling);

/// As gettext and Sphinx spell it: zh-tw gives zh_TW, and zh gives zh_CN.
std::string locale_of(const std::string& language);

/// The languages of the course's editions. Throws for a folder that is named after none.
std::vector<std::string> list_editions(const fs::path& root);

/// From the course's folder: the PO file for `source`, which lies in chapters/.
std::string po_path(const std::string& language, const std::string& source);

/// For the course's title, and whatever else belongs to no page.
std::string course_po_path(const std::string& language);

/// A file that does not exist has no entries.
PoFile load_po(const fs::path& root, const std::string& path);

/// Where the workbook's own phrases are translated: in the course, if it has such a file or the
/// workbook in `project` has none. Absolute, or from the course's folder.
std::string phrases_path(const fs::path& root, const fs::path& project,
                         const std::string& language);

struct TranslatedPhrases {
  messages::Catalogue catalogue;
  Tally tally;
};

TranslatedPhrases translate_phrases(const PoFile& file);

}  // namespace workbook
