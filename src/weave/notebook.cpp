#include "weave/notebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/base64.hpp"
#include "support/text.hpp"
#include "weave/plain_prose.hpp"
#include "weave/sentence.hpp"

namespace workbook {
namespace {

/// Of the T4, which is the GPU that Colab gives for nothing.
constexpr int colab_capability = 75;

constexpr const char* file_writer = R"(# @title Write the files that the program needs
import base64
from pathlib import Path

def write(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)

Path("parts").mkdir(exist_ok=True)
)";

constexpr const char* picture_viewer = R"(# @title Show the pictures that the program wrote
from pathlib import Path
from IPython.display import display
from PIL import Image

endings = (".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".tif", ".tiff")
compiled = Path("lesson").stat().st_mtime
for file in sorted(Path().iterdir()):
    if file.suffix.lower() in endings and file.stat().st_mtime >= compiled:
        print(file)
        display(Image.open(file)))";

constexpr const char* opencv_installer =
    "[ -d /usr/include/opencv4 ] || (apt-get update && apt-get install -y libopencv-dev) "
    ">/dev/null\n";

/// JSON's escapes are also Python's.
std::string python_string(const std::string& text) {
  return to_line(text);
}

/// The lesson library is several times as long as a lesson, and would bury it. So its headers go
/// back into files, and the lines of Python that write those are added to `writer`. Each source
/// has its own `folder` of them.
std::string without_library(const std::string& download, const std::string& folder,
                            std::string& writer) {
  constexpr std::string_view opening = "// ---- ";
  const std::vector<std::string> lines = split_lines(download);
  std::string text;
  int count = 0;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const auto end =
        line->starts_with(std::string(opening) + "wb/")
            ? std::find(line, lines.end(), "// ---- end of " + line->substr(opening.size()))
            : lines.end();
    if (end == lines.end()) {
      text += *line + '\n';
      continue;
    }
    const fs::path header = split(*line, " ").at(2);
    const std::string file =
        fmt::format("library/{}{}-{}", folder, ++count, header.filename().string());
    std::string code;
    for (; line != end; ++line) {
      if (!trim(*line).starts_with("//")) code += *line + '\n';
    }
    writer += fmt::format("write({}, {}.encode())\n", python_string(file), python_string(code));
    text += "#include \"" + file + "\"\n";
  }
  return text;
}

/// Empty if a T4 will do.
std::string note_on_gpu(const Options& options) {
  const std::optional<Architecture>& wanted = options.architecture;
  const bool is_for_instructions = wanted && !wanted->runs_on(colab_capability);
  const double capability = is_for_instructions ? wanted->number / 10.0 : options.needs_capability;
  if (!is_for_instructions && capability * 10 <= colab_capability) return "";
  const auto need = is_for_instructions && wanted->exact ? phrase::notebook_needs_exact_gpu
                                                         : phrase::notebook_needs_later_gpu;
  return then_text(in_words({need, {{"capability", fmt::format("{:.1f}", capability)}}}),
                   in_words(phrase::notebook_other_gpus));
}

std::string introduction(const Subject& subject) {
  std::string text = in_words(phrase::notebook_usage);
  if (!subject.runs.empty()) {
    const std::string machine = as_markdown(machine_label(subject.runs.front()));
    text = then_text(text, in_words({phrase::notebook_numbers, {{"machine", machine}}}));
  }
  const std::string note = note_on_gpu(subject.lesson->options);
  return note.empty() ? text : text + "\n\n**" + note + "**";
}

/// The program's cells are the lesson's, among any that its headers have. A lesson's own may have
/// been translated since its source was read.
std::vector<Cell> cells_of(const std::string& program, const Lesson& lesson) {
  // Not `parse_source`, whose limit is on one file's size.
  const Lexed lexed = lex(program);
  std::vector<Cell> cells =
      split_cells({lesson.name.path(), program, lexed.tokens, lexed.comments});
  const std::vector<Cell> own = split_cells(lesson.source());
  std::size_t next = 0;
  for (Cell& cell : cells) {
    if (next < own.size() &&
        std::ranges::equal(cell.prose, own[next].prose, {}, &Line::text, &Line::text)) {
      cell.prose = lesson.cells[next++].prose;
    }
  }
  return cells;
}

class NotebookCells {
 public:
  void add_text(std::string_view markdown) {
    if (!trim(markdown).empty()) add("markdown", trim(markdown), Json::object());
  }

  void add_code(std::string_view code, const Json& metadata = Json::object()) {
    add("code", code, metadata).update({{"execution_count", nullptr}, {"outputs", Json::array()}});
  }

  /// Colab and Jupyter each have their own way to say so.
  void add_hidden_code(std::string_view code) {
    add_code(code, {{"cellView", "form"}, {"jupyter", {{"source_hidden", true}}}});
  }

  const Json& json() const { return cells_; }

 private:
  Json& add(const char* type, std::string_view source, const Json& metadata) {
    cells_.push_back({{"cell_type", type},
                      {"id", fmt::format("cell-{}", cells_.size())},
                      {"metadata", metadata},
                      {"source", source}});
    return cells_.back();
  }

  Json cells_ = Json::array();
};

}  // namespace

std::string make_notebook(const Lesson& lesson, const Download& download,
                          const Subjects& subjects) {
  const Subject& subject = subjects.at(lesson.name.id);
  std::string writer = file_writer;
  const std::string program = without_library(download.text, "", writer);
  std::map<std::string, std::string> further_sources = download.further_sources;
  for (auto& [name, text] : further_sources) text = without_library(text, name + "/", writer);
  for (const DataFile& file : lesson.data) {
    writer += fmt::format("write({}, base64.b64decode(\"{}\"))\n", python_string(file.name),
                          to_base64(file.bytes));
  }

  NotebookCells cells;
  cells.add_text(introduction(subject));
  cells.add_hidden_code(writer);
  std::vector<std::string> parts;
  for (const Cell& cell : cells_of(program, lesson)) {
    cells.add_text(plain_prose(cell.prose, subject, subjects));
    if (cell.code.empty()) continue;
    parts.push_back(fmt::format("parts/{}.cu", parts.size() + 1));
    cells.add_code("%%writefile " + parts.back() + '\n' + cell.code + '\n');
  }
  for (const auto& [name, text] : further_sources)
    cells.add_code("%%writefile " + name + '\n' + text);
  cells.add_text("## " + in_words(phrase::notebook_compile));
  const bool uses_opencv = download.command.find("-lopencv") != std::string::npos;
  cells.add_code(fmt::format("%%bash\n{}cat {} > {}\n{}", uses_opencv ? opencv_installer : "",
                             join(parts, " "), for_shell(lesson.name.stem + ".cu"),
                             download.command));
  cells.add_hidden_code(picture_viewer);

  const Json metadata{{"accelerator", "GPU"},
                      {"colab", {{"gpuType", "T4"}}},
                      {"kernelspec", {{"name", "python3"}, {"display_name", "Python 3"}}},
                      {"language_info", {{"name", "python"}}}};
  const Json notebook{
      {"nbformat", 4}, {"nbformat_minor", 5}, {"metadata", metadata}, {"cells", cells.json()}};
  return to_line(notebook) + '\n';
}

Html offer_notebook(Page& page, const Lesson& lesson, const Download& download,
                    const Subjects& subjects) {
  const std::string name = lesson.name.stem + ".ipynb";
  const Html file = page.offer(name, "notebooks/" + lesson.name.chapter + "/" + name,
                               make_notebook(lesson, download, subjects));
  const Html colab = Html::element("a", {{"href", "https://colab.research.google.com/"}}, "Colab");
  return tag("p", "",
             then(sentence(phrase::notebook_offer, {{"file", file}, {"colab", colab}}),
                  note_on_gpu(lesson.options)));
}

}  // namespace workbook
