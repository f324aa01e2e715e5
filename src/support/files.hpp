// Any process here may be killed at any moment, so a file is never written in place.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/cleanup_process.hpp"

namespace workbook {

namespace fs = std::filesystem;

constexpr std::size_t mebibyte = 1 << 20;

/// Throws if the file cannot be read or is larger than `limit`.
std::string read_file(const fs::path& path, std::size_t limit = 256 * mebibyte);

/// Replaces the file in one step, making its folder if need be.
void write_file(const fs::path& path, std::string_view bytes);

/// As `write_file`, but a file that holds these bytes already keeps its time. True if it wrote.
bool update_file(const fs::path& path, std::string_view bytes);

/// A folder's entries in natural order, without hidden ones. None if there is no such folder.
std::vector<fs::path> list_folder(const fs::path& folder);

/// The files in and below a folder, in the order of `list_folder`.
std::vector<fs::path> list_files_below(const fs::path& folder);

/// Whether `path` is relative and has no `..` left once it is normalised.
bool stays_inside(const fs::path& path);

/// The path as a person would type it: from the current folder if it lies below that.
std::string as_typed(const fs::path& path);

/// Holds an advisory lock on a file or folder. The system releases it if the process dies.
class FileLock {
 public:
  enum class Mode { shared, exclusive, exclusive_if_free };

  /// Waits for the lock, unless the mode says otherwise. A missing file is created.
  explicit FileLock(const fs::path& path, Mode mode = Mode::exclusive);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Whether `exclusive_if_free` found it taken, so that this object holds nothing.
  bool was_busy() const { return was_busy_; }

 private:
  int descriptor_;
  bool was_busy_ = false;
};

/// A fresh folder that is removed with this object, or soon after this process is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  CleanupProcess cleanup_;
};

}  // namespace workbook
