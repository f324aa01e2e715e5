#include "driver/site_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/folder_contents.hpp"
#include "driver/installation.hpp"
#include "driver/site_inventory.hpp"
#include "driver/sphinx.hpp"
#include "literate/links.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "translation/languages.hpp"
#include "weave/weave.hpp"

namespace workbook {
namespace {

bool holds(const fs::path& stamp, const std::string& text) {
  return fs::exists(stamp) && read_file(stamp) == text;
}

void document(const fs::path& folder, const FolderContents& inputs) {
  const fs::path doxyfile = installation().site / "Doxyfile";
  const std::string hash = hash_of_files(inputs) + hash_of(read_file(doxyfile));
  if (holds(folder / "stamp", hash)) return;
  fs::remove_all(folder);
  mirror(folder / "input", inputs);
  const Outcome outcome = run({.arguments = {"doxygen", doxyfile}, .folder = folder});
  if (!outcome.succeeded()) throw Error("Doxygen failed:\n" + outcome.err);
  write_file(folder / "stamp", hash);
}

FolderContents library_headers() {
  return read_files_below(installation().library / "wb", {".hpp", ".cuh"});
}

class SiteWriter {
 public:
  explicit SiteWriter(const SiteFolder& site)
      : site_(site),
        work_(site.course / "build/site" / (site.edition.empty() ? "" : "editions") / site.edition),
        html_(site.course / "build/html" / site.edition) {}

  Exit write() {
    start_afresh_if_needed();
    const bool was_altered = remove_altered_files(html_, own_files(), work_ / "inventory");
    const std::string hash = write_sources();
    if (holds(work_ / "built", hash) && !was_altered && fs::exists(html_ / "index.html")) {
      return Exit::ok;
    }
    fs::remove(work_ / "built");
    const bool succeeded = write_pages(was_altered);
    take_inventory(html_, own_files(), work_ / "inventory");
    if (!succeeded) return Exit::bad_input;
    write_file(work_ / "built", hash);
    return Exit::ok;
  }

 private:
  /// What lies directly in the edition's folder, less other editions.
  std::vector<fs::path> own_entries() const {
    std::vector<fs::path> entries;
    std::error_code no_site;
    for (const fs::path& entry : fs::directory_iterator(html_, no_site)) {
      if (std::ranges::count(site_.other_editions, entry.filename().string()) == 0)
        entries.push_back(entry);
    }
    return entries;
  }

  std::vector<fs::path> own_files() const {
    std::vector<fs::path> files;
    for (const fs::path& entry : own_entries()) {
      if (fs::is_regular_file(entry)) files.push_back(entry);
      for (const fs::path& file : list_files_below(entry)) files.push_back(file);
    }
    return files;
  }

  /// Any page may link to the lesson library, so it counts as a tool.
  void start_afresh_if_needed() const {
    const std::string settings = to_text(site_.settings), logo = site_.settings.at("logo");
    const std::string tools =
        hash_of(settings + site_.words_script + (logo.empty() ? "" : read_file(logo))) +
        hash_of_files(library_headers()) +
        hash_of_files(read_files_below(installation().extension, {".py", ".txt"})) +
        hash_of_files(
            read_files_below(installation().site, {".py", ".css", ".js", ".svg", ".html", ""}));
    update_file(work_ / "settings.json", settings);
    update_file(work_ / "static/words.js", site_.words_script);
    if (holds(work_ / "tools", tools)) return;
    fs::remove_all(work_ / "cache");
    for (const fs::path& entry : own_entries()) fs::remove_all(entry);
    fs::remove(work_ / "inventory");
    write_file(work_ / "tools", tools);
  }

  /// Sphinx removes none. This takes attached pages too, so it comes before they are written.
  void remove_old_pages(const FolderContents& sources) const {
    for (const fs::path& file : own_files()) {
      fs::path name = file.lexically_relative(html_);
      if (name.extension() != ".html" || name == "search.html" || *name.begin() == "_downloads")
        continue;
      if (!sources.contains(name.replace_extension(".md"))) fs::remove(file);
    }
  }

  /// The course's pictures, and whatever else its pages name. Data may be too large to copy it all.
  FolderContents files_beside_pages() const {
    FolderContents files =
        read_files_below(site_.course / "chapters", {".png", ".jpg", ".jpeg", ".svg", ".gif"});
    const ReadFile read = read_from(site_.course);
    for (const Page& page : site_.pages) {
      for (const fs::path path : linked_files(page.source, page.lines)) {
        if (std::optional<std::string> bytes = read(path)) {
          files[path.lexically_relative("chapters")] = std::move(*bytes);
        }
      }
    }
    return files;
  }

  /// Empty without a repository, and for a page that no file of the course stands behind.
  std::string edit_link_of(const Page& page) const {
    const std::string file =
        site_.edition.empty() ? page.source : po_path(site_.edition, page.source);
    const bool is_editable = !site_.edit_prefix.empty() && fs::is_regular_file(site_.course / file);
    return is_editable ? site_.edit_prefix + url_of(file) : "";
  }

  /// Returns a hash of all that Sphinx will read.
  std::string write_sources() const {
    FolderContents sources = files_beside_pages();
    FolderContents attached;
    for (const Page& page : site_.pages) {
      std::string& markdown = sources[page.name + ".md"] = "";
      for (const Line& line : page.lines) markdown += line.text + '\n';
      const std::string& views = sources[page.name + ".views"] = page.views_json();
      const std::string& edit_link = sources[page.name + ".edit-link"] = edit_link_of(page);
      // So that Sphinx reads the page again with them.
      markdown += "\n% " + hash_of(views + edit_link) + '\n';
      for (const auto& [path, bytes] : page.files)
        attached[fs::path(path).lexically_relative("files")] = bytes;
    }
    mirror(work_ / "source", sources);
    remove_old_pages(sources);
    mirror(html_ / "files", attached);
    return hash_of_files(sources);
  }

  /// Takes a warning back to its source. The page's copy is removed, so that the next build reads
  /// it again and the warning lasts until it is mended.
  std::optional<Place> trace_back(const SphinxWarning& warning) const {
    const auto page = std::ranges::find(site_.pages, warning.page, &Page::name);
    if (page == site_.pages.end()) return std::nullopt;
    fs::remove(work_ / "source" / (page->name + ".md"));
    const auto number = static_cast<std::size_t>(warning.place.line);
    const bool is_on_a_line = number >= 1 && number <= page->lines.size();
    return Place{page->source, is_on_a_line ? page->lines[number - 1].number : 0};
  }

  bool write_pages(bool all) const {
    fmt::print(stderr, "Writing the pages{} with Sphinx...\n",
               site_.edition.empty() ? "" : " of " + site_.edition);
    const SphinxResult result =
        run_sphinx({work_ / "settings.json", work_ / "source", work_ / "cache", html_, all});
    bool traced = false;
    for (const SphinxWarning& warning : result.warnings) {
      const std::optional<Place> origin = trace_back(warning);
      traced = traced || origin;
      to_stderr(error_at(origin.value_or(warning.place), warning.text) + '\n');
    }
    // Of two pages that define one name, Sphinx remembers one, and forgets the name with that page.
    const bool is_confused = std::ranges::any_of(result.warnings, &SphinxWarning::defined_twice);
    if (!result.succeeded && (!traced || is_confused)) fs::remove_all(work_ / "cache");
    return result.succeeded;
  }

  const SiteFolder& site_;
  fs::path work_;
  fs::path html_;
};

}  // namespace

void document_code(const fs::path& course, const std::vector<Page>& pages) {
  const fs::path api = course / "build/site/api";
  document(api / "library", library_headers());
  for (const Page& page : pages) {
    if (!page.declarations.empty())
      document(api / project_of(page.name), {{"kernels.cuh", page.declarations}});
  }
}

Exit write_site_folder(const SiteFolder& site) {
  return SiteWriter(site).write();
}

}  // namespace workbook
