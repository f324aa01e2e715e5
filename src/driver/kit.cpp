#include "driver/kit.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstdlib>

#include "driver/folder_contents.hpp"
#include "driver/installation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

constexpr auto unused_kit_lifetime = std::chrono::days(14);

/// All that src/web/CMakeLists.txt reads. The page's scripts are copied as they are, so are no part.
FolderContents sources_of_kit() {
  const fs::path project = installation().project;
  FolderContents sources;
  for (const std::string folder :
       {"exercise", "judge", "lesson/wb", "literate", "messages", "record", "simulator", "support",
        "web/engine", "web/glue", "web/packaging"}) {
    for (const fs::path& file : list_files_below(project / "src" / folder)) {
      // A page fetches its translations, so they are no part of the kit.
      if (file.extension() != ".po") sources[file.lexically_relative(project)] = read_file(file);
    }
  }
  for (const std::string stem :
       {"capture/events", "capture/findings", "classroom/pack", "study/progress"}) {
    for (const std::string& path : {"src/" + stem + ".cpp", "src/" + stem + ".hpp"}) {
      sources[path] = read_file(project / path);
    }
  }
  for (const char* path : {"LICENSE", "src/web/CMakeLists.txt"}) {
    sources[path] = read_file(project / path);
  }
  return sources;
}

/// Works on a copy at a fixed path, whose files' dates follow their content. So Ninja recompiles just
/// what differs from the last kit, whichever clone that came from.
Outcome build_kit(const fs::path& tools, const FolderContents& sources) {
  fmt::print(stderr, "Building the site's browser part{}...\n",
             fs::exists(tools / "kits") ? "" : ", which takes several minutes the first time");
  mirror(tools / "source", sources);
  const char* const werror = std::getenv("WORKBOOK_WERROR");
  // CMake would remember the last clone's Ninja, which may have gone with that clone.
  const std::string ninja = find_program("ninja").value_or("ninja");
  Outcome configured = run(with_web_tools(
      tools,
      {tools / "conda/bin/emcmake", "cmake", "-G", "Ninja", "-S", tools / "source/src/web", "-B",
       tools / "build", "-DCMAKE_MAKE_PROGRAM=" + ninja, "-DWORKBOOK_WEB_TOOLS=" + tools.string(),
       fmt::format("-DWORKBOOK_WERROR={}", werror != nullptr ? werror : "OFF")}));
  if (!configured.succeeded()) return configured;
  return run(with_web_tools(tools, {"cmake", "--build", tools / "build", "--target", "kit"}));
}

void remove_unused_kits(const fs::path& kits) {
  const auto oldest = fs::file_time_type::clock::now() - unused_kit_lifetime;
  for (const fs::path& kit : list_folder(kits)) {
    if (fs::last_write_time(kit) < oldest) fs::remove_all(kit);
  }
}

}  // namespace

Command with_web_tools(const fs::path& tools, std::vector<std::string> arguments) {
  const char* const path = std::getenv("PATH");
  return {.arguments = std::move(arguments),
          .environment = {{"PATH", (tools / "conda/bin:").string() + (path != nullptr ? path : "")},
                          {"EM_CACHE", tools / "emscripten"},
                          {"CMAKE_BUILD_TYPE", ""},
                          {"CMAKE_CXX_COMPILER_LAUNCHER", ""},
                          {"CXXFLAGS", ""},
                          {"EMCC_CFLAGS", ""},
                          {"LDFLAGS", ""}}};
}

Kit find_or_build_kit() {
  const fs::path link = installation().web_tools;
  if (!fs::exists(link / "ready")) throw std::runtime_error("its tools have not been fetched");
  const fs::path tools = fs::canonical(link);
  const FolderContents sources = sources_of_kit();
  Kit kit{tools, tools / "kits" / hash_of_files(sources)};
  if (!fs::exists(kit.folder)) {
    const FileLock lock(tools);
    const fs::path log = kit.folder.string() + ".failed";
    if (!fs::exists(kit.folder) && !fs::exists(log)) {
      const Outcome outcome = build_kit(tools, sources);
      remove_unused_kits(tools / "kits");
      fs::create_directories(tools / "kits");
      if (outcome.succeeded()) {
        fs::rename(tools / "build/kit", kit.folder);
      } else {
        write_file(log, outcome.out + outcome.err);
      }
    }
    if (!fs::exists(kit.folder)) throw std::runtime_error("it did not build: see " + log.string());
  }
  std::error_code read_only;
  fs::last_write_time(kit.folder, fs::file_time_type::clock::now(), read_only);
  return kit;
}

}  // namespace workbook
