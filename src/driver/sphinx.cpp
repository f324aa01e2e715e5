#include "driver/sphinx.hpp"

#include "driver/installation.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {

SphinxResult run_sphinx(const SphinxJob& job) {
  const fs::path warnings = job.cache / "warnings.jsonl";
  write_file(warnings, "");
  Command command{.arguments = {installation().python, installation().extension / "build_site.py",
                                "-q", "-W", "--keep-going", "--no-color", "-j", "auto", "-c",
                                installation().site, "-d", job.cache, job.source, job.html},
                  .environment = {{"PYTHONUTF8", "1"},
                                  {"WORKBOOK_SETTINGS", job.settings},
                                  {"WORKBOOK_WARNINGS", warnings}},
                  .on_err = to_stderr};
  if (job.write_all) command.arguments.emplace_back("--write-all");
  SphinxResult result{run(command).succeeded(), {}};
  for (const std::string& line : split_lines(read_file(warnings))) {
    const Json json = Json::parse(line);
    result.warnings.push_back({json.at("page"),
                               {json.at("file"), json.at("line")},
                               json.at("text"),
                               json.at("defined_twice")});
  }
  return result;
}

}  // namespace workbook
