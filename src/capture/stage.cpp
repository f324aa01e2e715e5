#include "capture/stage.hpp"

#include <map>
#include <set>

#include "support/text.hpp"

namespace workbook {
namespace {

std::string for_depfile(const fs::path& path) {
  return replace_all(replace_all(replace_all(path.native(), " ", "\\ "), "#", "\\#"), "$", "$$");
}

/// Until a compile succeeds, its messages should follow the lines of the file as it is edited.
bool is_compiled(const fs::path& program, const fs::path& source) {
  return fs::exists(program) && fs::exists(source) &&
         fs::last_write_time(program) >= fs::last_write_time(source);
}

/// nvcc lists the name in a #line directive as a dependency, and Ninja compiles again for as long as
/// a dependency is missing. An empty file that never changes answers to the name.
void stand_in_for(const fs::path& name) {
  if (!fs::exists(name)) write_file(name, "");
}

/// Adds the headers that lie beside `source` or in `home`, and theirs in turn, by absolute path.
void add_headers(const Source& source, const fs::path& folder, const fs::path& home, int depth,
                 std::map<fs::path, std::string>& texts) {
  for (const Include& include : includes_of(source)) {
    for (const fs::path& base : {folder, home}) {
      const fs::path header = (base / include.name).lexically_normal();
      if (texts.contains(header)) break;
      if (std::error_code absent; !fs::is_regular_file(header, absent)) continue;
      require_include_depth(depth, {source.path, include.line});
      const Source found = parse_source(header, read_file(header));
      texts[header] = under_name(found.path, found.text);
      add_headers(found, header.parent_path(), home, depth + 1, texts);
      break;
    }
  }
}

}  // namespace

void stage_lesson(const BuildConfig& config, const LessonName& name) {
  // A file that was looked for in vain may appear later, which changes the time of its folder.
  std::set<fs::path> inputs;
  const ReadFile read_and_note = [&](const std::string& path) {
    std::optional<std::string> bytes = read_from(config.course)(path);
    fs::path input = config.course / path;
    std::error_code absent;
    while (!fs::exists(input, absent)) input = input.parent_path();
    if (stays_inside(path)) inputs.insert(input);
    return bytes;
  };
  const Lesson lesson = load_lesson(name, config.course_flags, read_and_note);

  const fs::path entry = config.folder(name) / "main.cu";
  std::string depfile = for_depfile(entry) + ":";
  for (const fs::path& input : inputs) depfile += " " + for_depfile(input);
  write_file(config.folder(name) / "stage.d", depfile + '\n');

  const std::string obstacle = why_not_compile(config, lesson);
  const std::string entry_text =
      "// " + lesson.fingerprint + '\n' +
      (obstacle.empty() ? "#include \"staged/" + name.path() + "\"\n"
                        : "int main() {}  // Never run: " + obstacle + '\n');
  if (is_compiled(config.program(name), entry) && read_file(entry) == entry_text) return;

  fs::remove(entry);  // An interruption must not leave it beside half a copy.
  fs::remove_all(config.staged(name));
  for (const DataFile& file : lesson.data) write_file(config.staged(name) / file.path, file.bytes);
  for (const Source& source : lesson.sources) {
    write_file(config.staged(name) / source.path, under_name(source.path, source.text));
    stand_in_for(config.build / source.path);
  }
  write_file(entry, entry_text);
}

fs::path stage_file(const fs::path& file, const fs::path& folder) {
  const Source source = parse_source(file, read_file(file));
  const fs::path home = fs::canonical(file).parent_path();
  std::map<fs::path, std::string> headers;
  add_headers(source, home, home, 0, headers);

  const fs::path staged = folder / "staged";
  for (const fs::path& copy : list_files_below(staged)) {
    if (!headers.contains("/" / copy.lexically_relative(staged))) fs::remove(copy);
  }
  for (const auto& [header, text] : headers) update_file(staged / header.relative_path(), text);
  update_file(folder / "main.cu", under_name(file, source.text));
  fs::create_directories(staged / home.relative_path());
  return staged / home.relative_path();
}

Lesson load_staged(const BuildConfig& config, const LessonName& name) {
  return load_lesson(name, config.course_flags, [&](const std::string& path) {
    std::optional<std::string> bytes = read_from(config.staged(name))(path);
    if (bytes && bytes->starts_with(name_directive)) bytes->erase(0, bytes->find('\n') + 1);
    return bytes;
  });
}

}  // namespace workbook
