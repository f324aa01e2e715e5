#include "simulator/compiler/driver.hpp"

#include "simulator/abi.hpp"
#include "simulator/compiler/diagnostics.hpp"
#include "simulator/compiler/ir/error.hpp"
#include "simulator/compiler/opening_headers.hpp"
#include "simulator/compiler/passes/device_code.hpp"
#include "simulator/compiler/stages.hpp"
#include "support/text.hpp"

namespace wbsim {
namespace {

/// The output is the front end's messages.
Toolchain::Outcome run_stages(const std::vector<Stage>& stages,
                              const std::vector<std::string>& headers, Toolchain& toolchain) {
  FrontEndLog log;
  for (const Stage& stage : stages) {
    if (const auto* front_end = std::get_if<FrontEnd>(&stage)) {
      const Toolchain::Outcome outcome =
          toolchain.run_front_end(front_end->flags, headers, front_end->source);
      log = read_front_end_log(outcome.output);
      if (!outcome.succeeded) return {false, log.messages};
    } else if (const auto* rewrite = std::get_if<Rewrite>(&stage)) {
      toolchain.write(rewrite->output,
                      rewrite->change(toolchain.read(rewrite->input), log.search_path));
    } else if (const auto [succeeded, output] =
                   toolchain.run_clang(std::get<BackEnd>(stage).arguments);
               !succeeded) {
      throw CompileError({phrase::translation_rejected, {{"output", workbook::trim(output)}}});
    }
  }
  return {true, log.messages};
}

Toolchain::Outcome run_device_stages(const Plan& plan, const std::vector<std::string>& headers,
                                     Toolchain& toolchain) {
  try {
    return run_stages(plan.device, headers, toolchain);
  } catch (const LongDoubleIsShared&) {
    return run_stages(plan.device_with_wide_long_double, headers, toolchain);
  }
}

}  // namespace

Toolchain::Outcome build_program(const Options& options, Toolchain& toolchain) {
  const Plan plan = plan_build(options, toolchain.setting(), scan_sources(options, toolchain));
  for (const auto& [path, contents] : plan.files) toolchain.write(path, contents);

  const std::vector<std::string> headers = opening_headers(options, toolchain);
  Toolchain::Outcome host, device;
  toolchain.run_both([&] { host = run_stages(plan.host, headers, toolchain); },
                     [&] { device = run_device_stages(plan, headers, toolchain); });
  const std::string messages = merge_diagnostics(host.output, device.output);
  if (!host.succeeded || !device.succeeded) return {false, messages};

  const Toolchain::Outcome link = toolchain.run_linker(plan.link);
  if (link.succeeded) return {true, messages + plan.warnings};
  return {false, messages + workbook::replace_all(link.output,
                                                  std::string(working_directory_mark) + '/', "")};
}

}  // namespace wbsim
