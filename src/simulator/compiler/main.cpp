// workbook-simcc: compiles CUDA sources into a program that runs on the simulator.
#include <iostream>

#include "messages/catalogue_file.hpp"
#include "simulator/compiler/driver.hpp"
#include "simulator/compiler/ir/error.hpp"
#include "simulator/compiler/process_toolchain.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace wbsim {
namespace {

/// Puts the words of the file in place of each `--options-file=FILE`.
std::vector<std::string> with_options_files(const std::vector<std::string>& arguments) {
  constexpr std::string_view option = "--options-file=";
  std::vector<std::string> expanded;
  for (const std::string& argument : arguments) {
    const std::vector<std::string> words =
        argument.starts_with(option)
            ? workbook::split(workbook::read_file(argument.substr(option.size())), " \t\r\n")
            : std::vector{argument};
    expanded.insert(expanded.end(), words.begin(), words.end());
  }
  return expanded;
}

bool obey(const Options& options) {
  if (options.show_help) {
    std::cout << messages::in_words(phrase::compiler_usage);
    return true;
  }
  ProcessToolchain toolchain;
  if (options.show_version) {
    const std::string banner = toolchain.run_clang({"--version"}).output;
    const std::string clang = banner.substr(0, banner.find('\n'));
    std::cout << messages::in_words({phrase::compiler_version, {{"clang", clang}}}) << '\n';
    return true;
  }
  const Toolchain::Outcome outcome = build_program(options, toolchain);
  std::cerr << outcome.output;
  return outcome.succeeded;
}

}  // namespace
}  // namespace wbsim

int main(int argc, char** argv) {
  const messages::Speaking speaking(messages::inherited_catalogue());
  try {
    const std::vector<std::string> arguments = wbsim::with_options_files({argv + 1, argv + argc});
    if (wbsim::obey(wbsim::parse_options(arguments))) return 0;
  } catch (const wbsim::CompileError& error) {
    std::cerr << error.what() << '\n';
  } catch (const workbook::Error& error) {
    std::cerr << error.what() << '\n';
  } catch (const std::exception& error) {
    std::cerr << messages::in_words({wbsim::phrase::compiler_fault, {{"text", error.what()}}})
              << '\n';
  }
  return static_cast<int>(workbook::Exit::bad_input);
}
