#pragma once

#include <map>
#include <string>

#include "diagram/diagram.hpp"
#include "literate/prose.hpp"
#include "support/error.hpp"
#include "weave/html.hpp"

namespace workbook {

struct Diagrams {
  std::map<std::string, std::string> files{};  ///< The bytes of each, by its path in the course.

  /// In a translation: what to show for each label or description, by the file whose prose shows it.
  std::map<std::string, std::map<std::string, std::string>> wordings{};
};

/// What a `{diagram}` at this place draws, before any translation. Throws for a mistake there, or in
/// the diagram's file.
diagram::Diagram diagram_at(const Diagrams& diagrams, const Reference& reference,
                            const Place& place);

/// Its figure.
Html view_diagram(const Diagrams& diagrams, const Reference& reference, const Place& place);

}  // namespace workbook
