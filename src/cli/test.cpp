#include "cli/commands.hpp"
#include "driver/test_suites.hpp"

namespace workbook {

Exit test_command(const Arguments& arguments) {
  return run_test_suites(open_course(arguments.course), wanted_backend(arguments.backend),
                         arguments.words);
}

}  // namespace workbook
