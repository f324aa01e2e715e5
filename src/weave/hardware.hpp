// The page that describes the machines in figures/ and sets them side by side.
#pragma once

#include <optional>

#include "weave/page.hpp"
#include "weave/prose_weaver.hpp"

namespace workbook {

/// Each machine is compared with the first of its back end: a GPU and the simulator run different
/// sizes. There is no page until figures/ has a machine.
std::optional<Page> weave_hardware(const Course& course, const Subjects& subjects,
                                   std::vector<Machine> machines);

/// Two charts as one drawing, in which each point also has a "machine".
Json overlay(const Output& a, const std::string& a_machine, const Output& b,
             const std::string& b_machine);

}  // namespace workbook
