#include "driver/site_inventory.hpp"

#include <set>
#include <string>
#include <vector>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// `name` is from the top of the site. What is in files/ is ours, and is compared on every build.
bool is_sphinxs(const std::string& name) {
  if (name.starts_with("files/")) return false;
  return name.ends_with(".html") || name.starts_with("_static/") || name.starts_with("_images/") ||
         name.starts_with("_downloads/") || name == "searchindex.js" || name == "objects.inv" ||
         name == ".buildinfo";
}

struct SiteFile {
  fs::path path;
  std::string entry;  ///< Its line in the inventory.
};

std::vector<SiteFile> sphinxs_files(const fs::path& html, const std::vector<fs::path>& files) {
  std::vector<SiteFile> found;
  for (const fs::path& file : files) {
    const std::string name = file.lexically_relative(html);
    if (is_sphinxs(name))
      found.push_back({file, hash_of(read_file(file, std::string::npos)) + hash_of(name)});
  }
  return found;
}

}  // namespace

void take_inventory(const fs::path& html, const std::vector<fs::path>& files,
                    const fs::path& inventory) {
  std::string text;
  for (const SiteFile& file : sphinxs_files(html, files)) text += file.entry + '\n';
  write_file(inventory, text);
}

bool remove_altered_files(const fs::path& html, const std::vector<fs::path>& files,
                          const fs::path& inventory) {
  const std::vector<std::string> lines =
      split_lines(fs::exists(inventory) ? read_file(inventory) : "");
  std::set<std::string> unseen(lines.begin(), lines.end());
  bool removed = false;
  for (const SiteFile& file : sphinxs_files(html, files)) {
    if (unseen.erase(file.entry) > 0) continue;
    fs::remove(file.path);
    removed = true;
  }
  return removed || !unseen.empty();
}

}  // namespace workbook
