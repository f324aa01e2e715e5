// Files and processes, kept at the edge so that everything else in the compiler is a pure function.
// No shell is involved, so a path may hold any character.
#pragma once

#include <csignal>
#include <string>
#include <string_view>
#include <vector>

namespace wbsim {

/// These throw CompileError.
std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view contents);

using Command = std::vector<std::string>;

struct Outcome {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error together.
};

Outcome run(const Command& command);

/// A temporary folder that goes with its owner. Meanwhile an interruption ends only the commands
/// that we run, and ends us once the folder is gone. Make it before any thread.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string file(std::string_view name) const;

 private:
  std::string folder_;
  sigset_t held_before_{};
};

}  // namespace wbsim
