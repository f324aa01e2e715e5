// What the page's engine needs in order to speak another language than English. All editions share
// the run files, so this holds words alone.
#pragma once

#include <string>
#include <vector>

#include "messages/catalogue.hpp"
#include "record/run_files.hpp"
#include "support/json.hpp"

namespace workbook {

/// Publishes the catalogue in use, and what a page shows of these exercises' prose.
void add_wording(const std::string& language, const std::vector<Exercise>& exercises,
                 RunFiles& files);

class PublishedWording {
 public:
  /// For English, whose `language` is empty, nothing is fetched and nothing is changed.
  PublishedWording(const std::string& language, const FetchFile& fetch);

  messages::Catalogue catalogue() const;
  Exercise reworded(Exercise exercise) const;

 private:
  Json json_;
};

}  // namespace workbook
