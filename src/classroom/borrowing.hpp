// A borrowed chapter becomes the borrower's own. Its links to the rest of the lender's course turn
// into text once, as it is copied: 2.2 may well be another lesson here, and an id that the course
// lacks must stay an error.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "literate/course.hpp"

namespace workbook {

struct Loan {
  std::vector<std::string> chapters;
  std::map<std::string, std::string> files;  ///< Bytes, by path from the borrower's folder.
  std::vector<std::string> archived;         ///< The GPUs whose first records here these are.
};

/// The chapters with these numbers or names, what they use from elsewhere in chapters/, their
/// records, and their translations into the borrower's languages. `lender_name` is Markdown.
/// Throws if the borrower would lose a file or have an id twice.
Loan plan_loan(const Course& lender, const std::string& lender_name,
               const std::vector<std::string>& wanted, const Course& borrower);

}  // namespace workbook
