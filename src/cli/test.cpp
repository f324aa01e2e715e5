#include "cli/commands.hpp"
#include "driver/test_suites.hpp"

namespace workbook {

Exit test_command(const Invocation& invocation, const TestOptions& options) {
  return run_test_suites(open_course(invocation.course), options.backend, options.ctest_arguments);
}

}  // namespace workbook
