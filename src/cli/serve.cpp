#include "cli/commands.hpp"
#include "driver/installation.hpp"
#include "literate/course.hpp"
#include "support/process.hpp"

namespace workbook {

Exit serve_command(const Invocation& invocation, const ServeOptions& options) {
  const fs::path root = open_course(invocation.course).root;
  const std::string backend = options.source.backend ? name_of(*options.source.backend) : "auto";
  Command server{
      .arguments = {installation().python, installation().extension / "preview/server.py", root,
                    std::to_string(options.port), installation().program, "-C", root, "build",
                    options.source.recorded ? "--recorded" : "--backend=" + backend},
      .on_out = to_stdout,
      .on_err = to_stderr};
  if (options.source.no_browser) server.arguments.emplace_back("--no-browser");
  if (options.source.no_translations) server.arguments.emplace_back("--no-translations");
  return run(server).succeeded() ? Exit::ok : Exit::bad_input;
}

}  // namespace workbook
