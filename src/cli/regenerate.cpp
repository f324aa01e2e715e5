#include "driver/regenerate.hpp"

#include "cli/commands.hpp"

namespace workbook {

Exit regenerate_command(const Invocation& invocation, const RegenerateOptions& options) {
  return regenerate(open_course(invocation.course), options.ids, options.all, options.backend,
                    options.recording);
}

}  // namespace workbook
