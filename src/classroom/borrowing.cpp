#include "classroom/borrowing.hpp"

#include <algorithm>
#include <set>

#include "classroom/abridge.hpp"
#include "classroom/translations_copy.hpp"
#include "exercise/catalogue.hpp"
#include "literate/lesson.hpp"
#include "literate/links.hpp"
#include "literate/prose.hpp"
#include "record/store.hpp"
#include "support/text.hpp"
#include "translation/languages.hpp"

namespace workbook {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

std::string chapter_named(const Course& lender, const std::string& wanted) {
  for (const std::string& chapter : lender.chapters) {
    if (chapter == wanted || parse_number(wanted) == leading_number(chapter)) return chapter;
  }
  throw Error({lender.root}, "there is no chapter '" + wanted + "'; this course has " +
                                 join(lender.chapters, ", "));
}

/// Lessons and exercises are both `Name`s.
template <class Name>
void require_free_ids(const std::vector<Name>& lent, const std::vector<std::string>& chapters,
                      const std::vector<Name>& own) {
  for (const Name& name : lent) {
    const auto taken = std::ranges::find(own, name.id, &Name::id);
    if (!is_listed(chapters, name.chapter) || taken == own.end() || taken->path() == name.path())
      continue;
    throw Error({taken->path()}, "the borrowed " + name.path() + " has the id " + name.id +
                                     " too; renumber this one first");
  }
}

/// A chapter that was borrowed earlier is known by its lessons' paths.
LeftOut left_behind(const Course& lender, const std::vector<std::string>& chapters,
                    const Course& borrower) {
  LeftOut left_out;
  std::vector<std::string> at_hand = chapters;
  for (const LessonName& lesson : lender.lessons) {
    if (is_listed(chapters, lesson.chapter) || fs::exists(borrower.root / lesson.path())) {
      at_hand.push_back(lesson.chapter);
    } else {
      left_out.lessons.insert(lesson.id);
    }
  }
  for (const fs::path& entry : list_folder(lender.root / "chapters")) {
    const std::string name = entry.filename();
    const bool has_pages = is_listed(lender.chapters, name) || entry.extension() == ".md";
    if (has_pages && !is_listed(at_hand, name)) left_out.chapters.insert(name);
  }
  return left_out;
}

void add_folder(const Course& lender, const fs::path& folder, Loan& loan) {
  for (const fs::path& file : list_files_below(lender.root / folder)) {
    loan.files[file.lexically_relative(lender.root)] = read_file(file);
  }
}

/// The headers and data of the borrowed lessons, with the credits that lie beside that data.
std::set<std::string> used_by_code(const Course& lender, const Loan& loan) {
  std::set<std::string> paths;
  for (const LessonName& name : lender.lessons) {
    if (!is_listed(loan.chapters, name.chapter)) continue;
    const Lesson lesson = load_lesson(name, lender.flags, read_from(lender.root));
    for (const Source& source : lesson.sources) paths.insert(source.path);
    for (const DataFile& file : lesson.data) {
      paths.insert({file.path, fs::path(file.path).replace_filename("CREDITS.txt")});
    }
  }
  return paths;
}

std::set<std::string> used_by_prose(const std::string& path, const std::string& text) {
  std::set<std::string> paths;
  for (const std::vector<Line>& prose : prose_in(path, text)) {
    paths.merge(linked_files(path, prose));
    for (const Reference& reference : find_references(path, prose)) {
      if (reference.kind != Reference::Kind::diagram) continue;
      paths.insert(link_target(path, reference.argument + ".diagram"));
    }
  }
  return paths;
}

void add_records(const Course& lender, const Course& borrower, Loan& loan) {
  for (const StoredMachine& stored : list_machines(lender.root / "figures")) {
    const fs::path folder = fs::path("figures") / stored.id;
    const std::size_t before = loan.files.size();
    for (const std::string& chapter : loan.chapters) add_folder(lender, folder / chapter, loan);
    if (loan.files.size() == before || fs::exists(borrower.root / folder)) continue;
    const std::optional<Machine> machine = load_machine(lender.root / "figures", stored.id);
    if (!machine) continue;
    loan.files[folder / "machine.json"] = read_file(lender.root / folder / "machine.json");
    // Or each of the borrower's own lessons would be missing on a GPU that they do not have.
    if (!machine->is_gpu()) continue;
    loan.files[folder / "ARCHIVED"] = "";
    loan.archived.push_back(stored.id);
  }
}

/// A file that was copied by hand, and not edited since, is no loss.
void require_no_loss(const Course& lender, const Course& borrower, const Loan& loan) {
  for (const auto& [path, bytes] : loan.files) {
    if (!fs::exists(borrower.root / path)) continue;
    const std::string own = normalise_data(read_file(borrower.root / path));
    if (own == normalise_data(bytes) || own == normalise_data(read_file(lender.root / path)))
      continue;
    throw Error({path}, "borrowing would replace this file with another; move it away first");
  }
}

}  // namespace

Loan plan_loan(const Course& lender, const std::string& lender_name,
               const std::vector<std::string>& wanted, const Course& borrower) {
  Loan loan;
  for (const std::string& name : wanted) loan.chapters.push_back(chapter_named(lender, name));
  require_free_ids(lender.lessons, loan.chapters, borrower.lessons);
  require_free_ids(list_exercises(lender), loan.chapters, list_exercises(borrower));

  LeftOut left_out = left_behind(lender, loan.chapters, borrower);
  left_out.course = lender_name;
  for (const std::string& chapter : loan.chapters) add_folder(lender, "chapters/" + chapter, loan);
  std::set<std::string> used = used_by_code(lender, loan);
  for (auto& [path, bytes] : loan.files) {
    if (!has_prose(path)) continue;
    bytes = abridge(path, source_text(path, bytes), left_out);
    used.merge(used_by_prose(path, bytes));
  }
  const ReadFile read = read_from(lender.root);
  for (const std::string& path : used) {
    // A page of another chapter stays where it is, and the borrower may have added to the credits.
    if (path.ends_with(".md") ||
        (path.ends_with("/CREDITS.txt") && fs::exists(borrower.root / path)))
      continue;
    if (std::optional<std::string> bytes = read(path))
      loan.files.try_emplace(path, std::move(*bytes));
  }
  for (const std::string& language : list_editions(borrower.root)) {
    loan.files.merge(copy_translations(lender, language, loan.files, left_out));
  }
  add_records(lender, borrower, loan);
  require_no_loss(lender, borrower, loan);
  return loan;
}

}  // namespace workbook
