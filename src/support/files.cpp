#include "support/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

Error system_error(const fs::path& path, const std::string& action, int code = errno) {
  return {{path.string()}, "cannot " + action + ": " + std::strerror(code)};
}

fs::path make_scratch_folder() {
  std::string name = fs::temp_directory_path() / "workbook-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw system_error(name, "create it");
  return name;
}

/// A command that still writes there is ended within a second.
void remove_abandoned(const fs::path& folder) {
  std::error_code in_use;
  fs::remove_all(folder, in_use);
  if (!fs::exists(folder, in_use)) return;
  sleep(2);
  fs::remove_all(folder, in_use);
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) throw system_error(path, "read it", error.value());
  if (size > limit) {
    throw Error({path.string()}, "the file is larger than the limit of " +
                                     std::to_string(limit / mebibyte) + " MiB");
  }
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) throw system_error(path, "read it");
  std::string bytes(size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const bool failed = std::ferror(file) != 0;
  std::fclose(file);
  if (failed) throw system_error(path, "read it", EIO);
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file reports what went wrong.
  fs::create_directories(path.parent_path(), ignored);
  const fs::path draft = path.parent_path() / (".draft-" + std::to_string(gettid()));
  std::FILE* file = std::fopen(draft.c_str(), "wbe");
  if (file == nullptr) throw system_error(path, "write it");
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written || std::rename(draft.c_str(), path.c_str()) != 0) {
    const int code = errno;
    fs::remove(draft, ignored);
    throw system_error(path, "write it", code);
  }
}

bool update_file(const fs::path& path, std::string_view bytes) {
  std::error_code missing;
  if (fs::file_size(path, missing) == bytes.size() && read_file(path) == bytes) return false;
  write_file(path, bytes);
  return true;
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  if (!fs::is_directory(folder)) return entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end(), [](const fs::path& a, const fs::path& b) {
    return naturally_before(a.filename().native(), b.filename().native());
  });
  return entries;
}

std::vector<fs::path> list_files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& entry : list_folder(folder)) {
    if (fs::is_regular_file(entry)) {
      files.push_back(entry);
    } else if (!fs::is_symlink(entry)) {
      const std::vector<fs::path> below = list_files_below(entry);
      files.insert(files.end(), below.begin(), below.end());
    }
  }
  return files;
}

bool stays_inside(const fs::path& path) {
  return !path.empty() && path.is_relative() && *path.lexically_normal().begin() != "..";
}

std::string as_typed(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return stays_inside(relative) ? relative : path;
}

FileLock::FileLock(const fs::path& path, Mode mode)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_CREAT, 0644);
  if (descriptor_ < 0) throw system_error(path, "lock it");
  // A file system without locks refuses, and the work then goes ahead unguarded.
  const int operation = mode == Mode::shared ? LOCK_SH : LOCK_EX;
  while (flock(descriptor_, operation | (mode == Mode::exclusive_if_free ? LOCK_NB : 0)) != 0) {
    was_busy_ = errno == EWOULDBLOCK;
    if (errno != EINTR) return;
  }
}

FileLock::~FileLock() {
  close(descriptor_);
}

ScratchFolder::ScratchFolder()
    : path_(make_scratch_folder()), cleanup_([this] { remove_abandoned(path_); }) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace workbook
