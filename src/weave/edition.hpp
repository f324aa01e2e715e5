// An edition is a manuscript whose words were replaced before weaving. It has the same code and the
// same records, so no translation can make a record stale, and weaving knows nothing of PO files.
#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "translation/translator.hpp"
#include "weave/manuscript.hpp"

namespace workbook {

struct Edition {
  std::list<Lesson>
      lessons;  ///< To which the manuscript refers, so this may be moved but not copied.
  Manuscript manuscript;
  std::vector<Tally> tallies;  ///< One for each PO file that the edition should have.
};

using LoadPo = std::function<PoFile(const std::string& path)>;

/// Marks on untranslated passages are in the words of the catalogue in use.
Edition make_edition(const Manuscript& original, const std::string& language, const LoadPo& load);

}  // namespace workbook
