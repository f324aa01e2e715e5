#include "classroom/marks_folder.hpp"

namespace workbook {
namespace {

/// True of a broken link as well.
bool is_present(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

void move_if_present(const fs::path& from, const fs::path& to, const char* name) {
  if (is_present(from / name)) fs::rename(from / name, to / name);
}

}  // namespace

fs::path claim_marks_folder(const fs::path& parent, const fs::path& graded) {
  fs::create_directories(parent);
  const FileLock lock(parent);
  for (int number = 1;; ++number) {
    fs::path folder = parent / graded.filename();
    if (number > 1) folder += "-" + std::to_string(number);
    // A folder from before there were claims has none, and scripts expect the marks there again.
    const fs::path claim = folder / ".graded";
    if (!fs::exists(claim)) write_file(claim, graded.native());
    if (read_file(claim) == graded.native()) return folder;
  }
}

std::optional<fs::path> replace_marks(const fs::path& folder,
                                      const std::map<std::string, std::string>& files) {
  fs::create_directories(folder);
  const FileLock lock(folder);
  // All is on the disk before anything moves, so a full disk changes nothing.
  const fs::path draft = folder / ".draft-marks";
  fs::remove_all(draft);
  for (const auto& [path, bytes] : files) write_file(draft / path, bytes);

  // The marks leave first and arrive last, so they never stand beside another grading's feedback.
  std::optional<fs::path> earlier;
  if (is_present(folder / marks_file) || is_present(folder / feedback_folder)) {
    for (int number = 1; !earlier || is_present(*earlier); ++number) {
      earlier = folder / earlier_marks_folder / std::to_string(number);
    }
    fs::create_directories(*earlier);
    move_if_present(folder, *earlier, marks_file);
    move_if_present(folder, *earlier, feedback_folder);
  }
  move_if_present(draft, folder, feedback_folder);
  move_if_present(draft, folder, marks_file);
  fs::remove(draft);
  return earlier;
}

}  // namespace workbook
