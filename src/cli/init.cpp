#include <fmt/format.h>

#include "cli/commands.hpp"
#include "driver/scaffold.hpp"

namespace workbook {

Exit init_command(const Invocation& /*invocation*/, const InitOptions& options) {
  start_course(options.folder, options.title);
  fmt::print("Made a course in {}. `workbook build` there writes its site.\n", options.folder);
  return Exit::ok;
}

}  // namespace workbook
