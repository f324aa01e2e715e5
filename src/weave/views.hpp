// How one run's results look. A null run is a lesson that nothing has recorded yet.
#pragma once

#include <optional>
#include <string>

#include "record/claim.hpp"
#include "weave/choices.hpp"
#include "weave/page.hpp"

namespace workbook {

Html view_value(const Run* run, const std::string& name, std::optional<int> decimals);

/// A non-empty `alt` replaces the recorded one. A picture is attached to the page.
Html view_output(Page& page, const Subject& subject, const Run* run, const std::string& name,
                 const std::string& alt);

Html view_claim(const Subject& subject, const Claim& claim);

/// A claim away from its sentence: a link to its lesson, and two runs' verdicts.
Html view_verdicts(const Subject& subject, const Claim& claim, const Run& a, const Run& b);

/// Warnings about stale records and failed runs, whichever machine is chosen.
Html view_warnings(const Subject& subject);

/// The checks, all values with their spread, and the machine.
Html view_details(const Run* run);

}  // namespace workbook
