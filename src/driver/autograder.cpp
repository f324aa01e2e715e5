#include "driver/autograder.hpp"

#include "driver/installation.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace workbook {

void write_autograder(const std::map<std::string, std::string>& course, const fs::path& assignment,
                      const fs::path& zip) {
  if (zip.extension() != ".zip") throw Error({zip}, "an autograder's name must end in .zip");
  const ScratchFolder scratch;
  const fs::path& top = scratch.path();
  for (const auto& [path, bytes] : course) {
    if (path.starts_with("figures/") || path.starts_with("translations/")) continue;
    write_file(top / "course" / path, bytes);
  }
  write_file(top / "assignment" / assignment.filename(), read_file(assignment));
  for (const char* script : {"setup.sh", "run_autograder"}) {
    write_file(top / script, read_file(installation().templates / "gradescope" / script));
    fs::permissions(top / script, fs::perms::owner_exec, fs::perm_options::add);
  }
  // In another locale, names that are not ASCII would not be marked as UTF-8.
  const Outcome outcome = run({.arguments = {"cmake", "-E", "tar", "cf", "all.zip", "--format=zip",
                                             "setup.sh", "run_autograder", "assignment", "course"},
                               .folder = top,
                               .environment = {{"LC_ALL", "C.UTF-8"}}});
  if (!outcome.succeeded()) throw Error({zip}, "cannot write it:\n" + outcome.err);
  write_file(fs::absolute(zip), read_file(top / "all.zip"));
}

}  // namespace workbook
