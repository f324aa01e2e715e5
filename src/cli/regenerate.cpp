#include "driver/regenerate.hpp"

#include "cli/commands.hpp"

namespace workbook {

Exit regenerate_command(const Arguments& arguments) {
  return regenerate(open_course(arguments.course), arguments.words, arguments.all,
                    wanted_backend(arguments.backend), arguments.recording);
}

}  // namespace workbook
