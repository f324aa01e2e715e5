// All that the engine needs of the page around it. A worker cannot wait for a download or for another
// worker, so a call whose result is not there yet throws something that is no std::exception. The
// page then gets it, and repeats the whole request, in which each earlier call returns what it
// returned before. So a request must make the same calls each time, and change nothing until it ends.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "judge/runner.hpp"

namespace workbook::web {

/// Contents by path.
using Files = std::map<std::string, std::string>;

struct Build {
  Ending ending{};
  std::string log{};
  std::string program{};  ///< A WebAssembly module; empty if it did not compile.
};

struct Job {
  std::string program;
  std::vector<std::string> arguments{};  ///< Without the program's own name.
  std::map<std::string, std::string> environment{};
  Files files{};  ///< In its working folder.
  int seconds = 10;
  std::size_t output_limit = mebibyte;  ///< Of both streams together, in bytes.
};

struct JobResult {
  Ending ending{};
  std::string out{};
  std::string err{};
  std::string printed{};  ///< Both streams, in the order in which they were written.
  Files files{};          ///< Those that it wrote.
};

class Computer {
 public:
  virtual ~Computer() = default;

  /// A file of the site, by its path from the top. One that ends in .gz arrives unpacked.
  virtual std::string fetch(const std::string& path) = 0;

  /// What `workbook-simcc ARGUMENTS` does in a folder that holds `files`, with the lesson library
  /// on its search path. The first call downloads the compiler.
  virtual Build compile(const std::vector<std::string>& arguments, const Files& files) = 0;

  /// Runs a fresh instance, which can reach nothing but its files.
  virtual JobResult run(const Job& job) = 0;

  /// The folder that holds wb/, as findings spell it.
  virtual std::string lesson_library() const = 0;
};

}  // namespace workbook::web
