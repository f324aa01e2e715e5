#include "driver/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "driver/browser_part.hpp"
#include "driver/editions.hpp"
#include "driver/manuscript.hpp"
#include "driver/site_folder.hpp"
#include "messages/script_words.hpp"
#include "messages/site_phrases.hpp"
#include "support/parallel.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "weave/weave.hpp"

namespace workbook {
namespace {

/// For `serve`, which could not otherwise know of headers or a logo outside chapters/.
void list_other_headers(const Course& course, const std::vector<Lesson>& lessons) {
  std::set<std::string> paths;
  if (!course.masthead.logo.empty()) paths.insert(course.masthead.logo);
  for (const Lesson& lesson : lessons) {
    for (const OtherHeader& header : lesson.other_headers) paths.insert(header.path);
  }
  update_file(course.root / "build/site/other-headers", join({paths.begin(), paths.end()}, "\n"));
}

/// A manuscript in one language, and what was woven of it.
struct Volume {
  Edition edition;
  messages::Catalogue catalogue;
  SiteFolder folder{};
  Json link{};  ///< For the switch between editions.
};

Json settings_of(const Manuscript& manuscript, const std::string& locale) {
  const Course& course = manuscript.course;
  return {{"title", course.title},
          {"author", course.masthead.author},
          {"logo", course.masthead.logo.empty() ? "" : course.root / course.masthead.logo},
          {"language", locale},
          {"credits", manuscript.credits},
          {"api", course.root / "build/site/api"},
          {"words", Json::parse(messages::script_words())}};
}

/// Weaves the original and its translations, and gathers what is wrong with them.
class Press {
 public:
  explicit Press(Manuscript original) {
    const Course& course = original.course;
    const std::string language = language_code(course.masthead.language);
    messages::Catalogue catalogue =
        language.empty() ? messages::Catalogue() : phrases_in(course, language);
    if (!catalogue.empty()) original.language = language;
    const messages::Speaking speaking(catalogue);
    Volume& volume =
        volumes.emplace_back(Volume{{{}, std::move(original), {}}, std::move(catalogue)});
    for (std::string& mistake :
         weave_volume(volume, language.empty() ? "en" : locale_of(language))) {
      mistakes.push_back(std::move(mistake));
    }
  }

  /// A mistake in the prose would be the original's too, so only those of its PO files are added.
  void add_translation(const std::string& language) {
    const Manuscript& original = volumes.front().edition.manuscript;
    require_free_folder(language);
    messages::Catalogue catalogue = phrases_in(original.course, language);
    const messages::Speaking speaking(catalogue);
    Volume& volume =
        volumes.emplace_back(Volume{load_edition(original, language), std::move(catalogue)});
    for (const Tally& tally : volume.edition.tallies) add_faults(tally);
    weave_volume(volume, locale_of(language));
    volumes.front().folder.other_editions.push_back(language);
  }

  /// Gives each edition's pages the switch to the others.
  void link_editions() {
    for (Volume& volume : volumes) {
      Json& links = volume.folder.settings["editions"] = Json::array();
      for (const Volume& other : volumes) {
        Json& link = links.emplace_back(other.link);
        const std::string& name = other.folder.edition;
        link["root"] =
            (volume.folder.edition.empty() ? "" : "../") + (name.empty() ? "" : name + '/');
        link["is_current"] = &other == &volume;
      }
    }
  }

  std::list<Volume> volumes;  ///< The original first.
  std::vector<std::string> mistakes;
  RunFiles run_files;

 private:
  messages::Catalogue phrases_in(const Course& course, const std::string& language) {
    TranslatedPhrases phrases = load_phrases(course.root, language);
    add_faults(phrases.tally);
    return std::move(phrases.catalogue);
  }

  void add_faults(const Tally& tally) {
    for (const auto& [place, fault] : tally.faults) mistakes.push_back(error_at(place, fault));
  }

  void require_free_folder(const std::string& language) const {
    const std::vector<std::string>& chapters = volumes.front().edition.manuscript.course.chapters;
    if (std::ranges::count(chapters, language) == 0) return;
    throw Error({"chapters/" + language},
                "a translation needs this folder of the site; rename the chapter");
  }

  /// Returns the mistakes in its prose.
  std::vector<std::string> weave_volume(Volume& volume, const std::string& locale) {
    const Manuscript& manuscript = volume.edition.manuscript;
    Woven woven = weave(manuscript);
    run_files.merge(woven.run_files);
    volume.folder = {.course = manuscript.course.root,
                     .edition = manuscript.is_translation ? manuscript.language : "",
                     .other_editions = {},
                     .pages = std::move(woven.pages),
                     .settings = settings_of(manuscript, locale),
                     .words_script = messages::words_script(manuscript.language),
                     .edit_prefix = manuscript.course.masthead.edit_prefix};
    const bool has_name =
        locale.starts_with("en") || volume.catalogue.contains(messages::phrase::language_name.id);
    volume.link = {
        {"language", replace_all(locale, "_", "-")},
        {"name", has_name ? messages::in_words(messages::phrase::language_name) : locale}};
    return std::move(woven.mistakes);
  }
};

/// With the folders in which they were built, so that no later build believes in them.
void remove_former_editions(const Course& course, const std::vector<std::string>& current) {
  for (const fs::path& work : list_folder(course.root / "build/site/editions")) {
    if (std::ranges::count(current, work.filename().string()) > 0) continue;
    fs::remove_all(course.root / "build/html" / work.filename());
    fs::remove_all(work);
  }
}

Exit write_pages(const std::list<Volume>& volumes) {
  const SiteFolder& original = volumes.front().folder;
  document_code(original.course, original.pages);
  std::vector<Exit> exits(volumes.size());
  for_each_in_parallel(volumes.size(), 0, [&](std::size_t i) {
    exits[i] =
        write_site_folder(std::next(volumes.begin(), static_cast<std::ptrdiff_t>(i))->folder);
  });
  return std::ranges::max(exits);
}

}  // namespace

Exit write_site(const Course& course, const std::vector<Lesson>& lessons, const LocalRecords* local,
                const SiteOptions& options) {
  Manuscript manuscript = load_manuscript(course, lessons, local);
  manuscript.exercises = exercises_to_show(course, options.exercises);
  const std::optional<Kit> kit = options.browser ? kit_or_warning() : std::nullopt;
  manuscript.browser = kit.has_value();
  const std::vector<std::string> languages =
      options.translations ? list_editions(course.root) : std::vector<std::string>();
  Press press(std::move(manuscript));
  for (const std::string& language : languages) press.add_translation(language);
  press.link_editions();
  list_other_headers(course, lessons);
  for (const std::string& mistake : press.mistakes) to_stderr(mistake + '\n');

  const FileLock lock(course.root / "build/site");
  remove_former_editions(course, languages);
  const Exit exit = write_pages(press.volumes);
  const fs::path html = course.root / "build/html";
  if (kit) {
    write_browser_part(html, *kit, press.volumes.front().edition.manuscript.exercises,
                       press.run_files);
  } else {
    fs::remove_all(html / "_run");
  }
  const fs::path front_page = html / "index.html";
  if (fs::exists(front_page)) fmt::print(stderr, "The workbook is at {}\n", front_page.string());
  if (!press.mistakes.empty() || exit != Exit::ok) return Exit::bad_input;
  for (const Volume& volume : press.volumes) {
    const messages::Speaking speaking(volume.catalogue);
    write_formats(volume.edition.manuscript, volume.folder.pages, options.formats);
  }
  return Exit::ok;
}

}  // namespace workbook
