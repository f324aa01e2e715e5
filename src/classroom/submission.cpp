#include "classroom/submission.hpp"

#include <algorithm>
#include <set>

#include "classroom/marks_folder.hpp"
#include "exercise/exercise.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// Nearest first. A student may hand in all of my-work/, or their whole copy of the course.
std::vector<fs::path> files_handed_in(const fs::path& top) {
  const std::set<fs::path> not_answers{"backups", "build", "chapters", "figures"};
  std::vector<fs::path> folders{top};
  std::vector<fs::path> files;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const bool is_course =
        fs::exists(folders[i] / "chapters") && fs::exists(folders[i] / "my-work");
    for (const fs::path& entry : list_folder(folders[i])) {
      if (!fs::is_directory(fs::symlink_status(entry))) {
        files.push_back(entry);
      } else if (is_course ? entry.filename() == "my-work"
                           : !not_answers.contains(entry.filename())) {
        folders.push_back(entry);
      }
    }
  }
  return files;
}

/// Gathers one student's answers. Nothing that looks like an answer is passed over without a note.
class SubmissionReader {
 public:
  SubmissionReader(const std::vector<ExerciseName>& exercises, Submission& submission)
      : exercises_(exercises), submission_(submission) {}

  /// Answers that are there already stay.
  void add_pack(const std::string& bytes, const std::string& shown) {
    const Pack pack = unpack_submission(bytes, shown);
    for (const auto& [id, code] : pack.answers) add_packed(id, code, shown);
    if (submission_.student.empty()) submission_.student = pack.student;
  }

  void add_folder(const fs::path& folder) {
    std::vector<fs::path> files = files_handed_in(folder);
    std::stable_sort(files.begin(), files.end(),
                     [&](const fs::path& a, const fs::path& b) { return rank(a) < rank(b); });
    for (const fs::path& file : files) {
      try {
        add_file(file, file.lexically_relative(folder.parent_path()));
      } catch (const Error& error) {
        submission_.notes.emplace_back(error.what());
      }
    }
    if (submission_.answers.empty()) throw Error({folder.filename()}, "it holds no answer");
  }

 private:
  /// A file that comes earlier wins.
  enum class Rank { usual_name, other_name, pack, no_answer };

  Rank rank(const fs::path& file) const {
    if (!fs::is_regular_file(fs::symlink_status(file))) return Rank::no_answer;
    if (file.extension() == ".json") return Rank::pack;
    if (file.extension() != ".cu") return Rank::no_answer;
    const ExerciseName* const name = exercise_with_id(exercises_, id_in_name(file));
    return name != nullptr && file.stem() == name->stem ? Rank::usual_name : Rank::other_name;
  }

  void add_file(const fs::path& file, const std::string& shown) {
    const std::string id = id_in_name(file);
    const bool is_known = exercise_with_id(exercises_, id) != nullptr;
    const bool is_answered = submission_.answers.contains(id);
    if (rank(file) == Rank::pack) {
      const std::string bytes = read_file(file, largest_pack);
      if (looks_like_a_pack(bytes)) add_pack(bytes, shown);
    } else if (rank(file) == Rank::no_answer) {
      if (is_known && !is_answered) throw Error({shown}, "only a plain .cu file can answer " + id);
    } else {
      if (!is_known) throw Error({shown}, "its name begins with no exercise's id");
      if (is_answered) throw Error({shown}, "another file answers " + id);
      submission_.answers[id] = normalise_source(read_file(file, largest_answer), shown);
    }
  }

  void add_packed(const std::string& id, const std::string& code, const std::string& shown) {
    if (exercise_with_id(exercises_, id) == nullptr) {
      submission_.notes.push_back(error_at({shown}, "no exercise has the id '" + id + "'"));
    } else if (submission_.answers.emplace(id, code).second) {
      packed_in_[id] = shown;
    } else if (packed_in_.contains(id) && submission_.answers[id] != code) {
      submission_.notes.push_back(error_at(
          {shown}, "its " + id + " differs from that of " + packed_in_[id] + ", which counts"));
    }
  }

  const std::vector<ExerciseName>& exercises_;
  Submission& submission_;
  std::map<std::string, std::string> packed_in_;  ///< By exercise id.
};

}  // namespace

Submission read_submission(const fs::path& path, const std::vector<ExerciseName>& exercises) {
  const std::string shown = path.filename();
  Submission submission{shown, "", {}, {}};
  try {
    SubmissionReader reader(exercises, submission);
    if (fs::is_directory(path)) {
      reader.add_folder(path);
    } else {
      reader.add_pack(read_file(path, largest_pack), shown);
    }
  } catch (const std::exception& error) {
    submission.notes.emplace_back(error.what());
    submission.is_readable = false;
  }
  // Feedback goes back to the student, who has no use for the instructor's paths.
  for (std::string& note : submission.notes) note = replace_all(note, path.string(), shown);
  return submission;
}

std::vector<Submission> read_submissions(const fs::path& folder, const fs::path& output,
                                         const std::vector<ExerciseName>& exercises) {
  std::vector<Submission> submissions;
  for (const fs::path& path : list_folder(folder)) {
    std::error_code absent;
    const auto is = [&](const fs::path& other) { return fs::equivalent(path, other, absent); };
    if (is(output) || is(output / marks_file) || is(output / feedback_folder) ||
        is(output / earlier_marks_folder)) {
      continue;
    }
    Submission& submission = submissions.emplace_back(read_submission(path, exercises));
    if (path.extension() == ".json" && !fs::exists(folder / path.stem(), absent)) {
      submission.entry = path.stem();
    }
    if (trim(submission.student).empty()) submission.student = submission.entry;
  }
  if (submissions.empty()) throw Error({folder}, "this is no folder with submissions in it");
  return submissions;
}

}  // namespace workbook
