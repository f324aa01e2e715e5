#include "driver/workbook_copy.hpp"

#include "driver/installation.hpp"
#include "support/text.hpp"
#include "weave/page.hpp"

namespace workbook {

void add_workbook_copy(const Course& course, std::map<std::string, std::string>& files) {
  const fs::path& project = installation().project;
  files.try_emplace("README.md", replace_all(read_file(installation().templates / "students.md"),
                                             "@TITLE@", as_markdown(course.title)));
  if (files.contains("workbook")) return;

  std::vector<fs::path> parts = list_files_below(project / "src");
  for (const fs::path& file : list_files_below(installation().site)) parts.push_back(file);
  for (const char* name : {"workbook", "CMakeLists.txt", "CMakePresets.json", "LICENSE"}) {
    parts.push_back(project / name);
  }
  const fs::path folder = workbook_copy_folder;
  for (const fs::path& file : parts) {
    // An exercise that began as the template may still have its solution.
    if (file == installation().templates / "exercise.cu") continue;
    if (file.parent_path().filename() == "__pycache__") continue;
    files[folder / file.lexically_relative(project)] = read_file(file);
  }
  files[folder / ".gitignore"] = "/build/\n__pycache__/\n";
  files[folder / ".gitattributes"] = "* text=auto eol=lf\n";
  files["workbook"] = read_file(project / "workbook");
}

}  // namespace workbook
