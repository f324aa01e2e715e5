#include "driver/formats.hpp"

#include <fmt/format.h>

#include "driver/folder_contents.hpp"
#include "driver/installation.hpp"
#include "record/store.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "weave/binding.hpp"

namespace workbook {
namespace {

const Run* choose_run(const Manuscript& manuscript, const std::string& wanted) {
  // A machine that only this build has recorded is not in figures/.
  if (const Run* run = run_to_show(manuscript, wanted); run != nullptr || wanted.empty())
    return run;
  const std::string machine = find_machine(manuscript.course.root / "figures", wanted);
  if (const Run* run = run_to_show(manuscript, machine)) return run;
  throw Error("no lesson has a record from " + machine);
}

void add_below(FolderContents& files, const std::string& name, const fs::path& folder) {
  for (auto& [path, bytes] : read_files_below(folder, {".css", ".js", ".ttf", ".txt"})) {
    files[name + "/" + path] = std::move(bytes);
  }
}

/// Runs one of the scripts beside the Sphinx extension.
void run_script(const std::string& script, const fs::path& argument,
                std::map<std::string, std::string> environment = {}) {
  environment["PYTHONUTF8"] = "1";
  const Command command{
      .arguments = {installation().python, installation().extension / script, argument},
      .environment = environment,
      .on_out = to_stderr};
  const Outcome outcome = run(command);
  if (outcome.succeeded()) return;
  throw Error(script + " " + describe(outcome, command) + ":\n" + outcome.err);
}

class Bindery {
 public:
  Bindery(const Manuscript& manuscript, const std::vector<Page>& pages, const Run* shown)
      : build_(manuscript.course.root / "build"),
        edition_(manuscript.is_translation ? manuscript.language : ""),
        html_(build_ / "html" / edition_),
        divisions_(divisions_of(manuscript, pages)),
        binding_{manuscript.course.title, imprint_of(read_file(html_ / "index.html")), shown,
                 manuscript.credits} {
    add_below(common_, "_static", html_ / "_static");
    add_below(common_, "_formats", installation().site / "formats");
    add_pictures(binding_.imprint.logo, common_);
  }

  void write_slides() const {
    const fs::path folder = folder_for("slides");
    FolderContents files = common_;
    for (const Division& division : divisions_) {
      if (division.is_chapter) files.merge(document_of(division, Medium::slides));
    }
    mirror(folder, files, "_reveal");
    run_script("copy_reveal.py", folder / "_reveal");
    fmt::print(stderr, "The slides are in {}\n", folder.string());
  }

  /// Each division is printed once, for its hand-out and the book, and again only when it changes.
  void write_pdfs() const {
    const fs::path work = folder_for("site/paper");
    const std::string tools = hash_of_files(common_) +
                              hash_of_files(read_files_below(installation().extension, {".py"})) +
                              fs::canonical(installation().pdf_tools).string();
    FolderContents files = common_;
    files["_front.html"] = bind_articles(binding_, Medium::paper, "");
    Json job{{"front", "_front.html"}, {"prints", Json::object()}, {"volumes", Json::array()}};
    Json book = Json::array();
    for (const Division& division : divisions_) {
      FolderContents document = document_of(division, Medium::paper);
      const std::string file = division.name + ".html";
      job["prints"][file] = hash_of(tools + hash_of_files(document));
      files.merge(document);
      book.push_back(file);
      if (!division.is_chapter) continue;
      job["volumes"].push_back(
          {{"file", division.name + ".pdf"}, {"is_book", false}, {"documents", {file}}});
    }
    job["volumes"].push_back({{"file", "book.pdf"}, {"is_book", true}, {"documents", book}});
    files["job.json"] = to_text(job);
    mirror(work, files, "_printed");

    run_script("print_volumes.py", work, printers_environment());
    mirror(folder_for("pdf"), read_files_below(work / "_printed/volumes", {".pdf"}));
    fmt::print(stderr, "The book and the hand-outs are in {}\n", folder_for("pdf").string());
  }

 private:
  /// A translation's lies beside the original's: build/pdf-zh for build/pdf.
  fs::path folder_for(const std::string& name) const {
    return build_ / (edition_.empty() ? name : name + '-' + edition_);
  }

  static std::map<std::string, std::string> printers_environment() {
    const fs::path& tools = installation().pdf_tools;
    return {{"PYTHONPATH", tools / "wheels"},
            {"LD_LIBRARY_PATH", tools / "conda/lib"},
            {"FONTCONFIG_FILE", tools / "conda/etc/fonts/fonts.conf"}};
  }

  /// Raw HTML in the prose may name a picture that the site lacks too.
  void add_pictures(const Article& article, FolderContents& files) const {
    for (const std::string& path : article.pictures) {
      const fs::path file = html_ / path;
      if (fs::is_regular_file(file)) files[path] = read_file(file);
    }
  }

  /// The document and its pictures.
  FolderContents document_of(const Division& division, Medium medium) const {
    FolderContents files;
    std::string articles;
    for (const std::string& page : division.pages) {
      const Article article = article_of(page, read_file(html_ / (page + ".html")));
      articles += article.markup;
      add_pictures(article, files);
    }
    files[division.name + ".html"] = bind_articles(binding_, medium, articles);
    return files;
  }

  fs::path build_;
  std::string edition_;
  fs::path html_;
  std::vector<Division> divisions_;
  Binding binding_;
  FolderContents common_;  ///< Styles, scripts and fonts.
};

}  // namespace

void write_formats(const Manuscript& manuscript, const std::vector<Page>& pages,
                   const Formats& formats) {
  if (!formats.any()) return;
  if (manuscript.course.chapters.empty()) throw Error("PDFs and slides need a chapter");
  const Bindery bindery(manuscript, pages, choose_run(manuscript, formats.machine));
  if (formats.slides) bindery.write_slides();
  if (!formats.pdf) return;
  if (!fs::exists(installation().pdf_tools / "ready")) {
    throw Error("the tools that print PDFs are missing; `./workbook build --pdf` fetches them");
  }
  bindery.write_pdfs();
}

}  // namespace workbook
