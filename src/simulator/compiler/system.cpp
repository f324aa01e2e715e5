#include "system.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "text.hpp"

namespace wbsim {
namespace {

[[noreturn]] void fail(std::string_view action, std::string_view path, int error = errno) {
  throw CompileError(
      fmt::format("workbook-simcc: error: cannot {} '{}': {}", action, path, std::strerror(error)));
}

/// Closes the descriptor.
std::string drain(int descriptor, std::string_view path) {
  std::string contents;
  char buffer[1 << 16];
  ssize_t count = 0;
  while ((count = read(descriptor, buffer, sizeof buffer)) > 0) contents.append(buffer, count);
  const int error = errno;
  close(descriptor);
  if (count < 0) fail("read", path, error);
  return contents;
}

}  // namespace

std::string read_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail("read", path);
  return drain(descriptor, path);
}

void write_file(const std::string& path, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) fail("write", path);
  const bool complete = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) != 0 || !complete) fail("write", path);
}

Outcome run(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  int pipe_ends[2];
  if (pipe2(pipe_ends, O_CLOEXEC) != 0) fail("run", command[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipe_ends[1], STDERR_FILENO);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask(&attributes, &none);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(pipe_ends[1]);

  std::string output = drain(pipe_ends[0], command[0]);
  if (error != 0) fail("run", command[0], error);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, std::move(output)};
}

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "workbook-simcc-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) fail("create", folder_);
  sigset_t held;
  sigemptyset(&held);
  for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) sigaddset(&held, number);
  pthread_sigmask(SIG_BLOCK, &held, &held_before_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  pthread_sigmask(SIG_SETMASK, &held_before_, nullptr);
}

std::string Scratch::file(std::string_view name) const {
  return fmt::format("{}/{}", folder_, name);
}

}  // namespace wbsim
