#include "simulator/compiler/sources.hpp"

#include <filesystem>

#include "messages/warning.hpp"
#include "simulator/compiler/asm_syntax.hpp"
#include "simulator/compiler/cccl.hpp"
#include "simulator/compiler/ir/error.hpp"
#include "simulator/compiler/launch_syntax.hpp"
#include "simulator/compiler/line_marks.hpp"
#include "simulator/compiler/missing_features.hpp"
#include "simulator/compiler/narrow_long.hpp"
#include "simulator/compiler/shared_syntax.hpp"
#include "support/cccl.hpp"

namespace wbsim {
namespace {

class SourceScanner {
 public:
  SourceScanner(const Options& options, const Toolchain& toolchain)
      : options_(options),
        toolchain_(toolchain),
        library_(toolchain.real_path(toolchain.setting().lesson_library) + '/') {}

  void scan(const std::filesystem::path& file) {
    const std::string real_path = toolchain_.real_path(file);
    const bool is_header = !seen_.empty();
    if (is_header && real_path.starts_with(library_))
      sources.library_folders.insert(file.parent_path());
    if (!seen_.insert(real_path).second) return;

    const std::string text = toolchain_.read(file);
    texts_[file] = text;
    if (!real_path.starts_with(library_)) {
      if (toolchain_.setting().target.has_narrow_long) warn_of_long(file, text);
      collect_marks(file, text);
    }
    for (const std::string& name : included_names(text)) {
      const bool is_cccl = workbook::is_cccl_header(name);
      sources.uses_cccl |= is_cccl;
      const bool is_missing =
          is_cccl ? toolchain_.setting().cccl.empty() : !missing_feature(name).empty();
      // The name becomes a path in the scratch folder, which it must not leave.
      if (is_missing && name.find("..") == std::string::npos) {
        sources.missing_headers.insert(name);
      }
      follow(name, file.parent_path());
    }
  }

  /// Where nvcc takes what clang would not.
  void correct() {
    for (const auto& [file, text] : texts_) {
      std::string corrected = put_alignments_first(escape_register_names(normalise_launches(text)));
      if (sources.uses_cccl) corrected = allow_shared_constructors(corrected);
      if (corrected != text) sources.corrected[file] = std::move(corrected);
    }
  }

  void pass_on_marks(const std::string& source) {
    if (marks_.empty()) return;
    sources.corrected.try_emplace(source, texts_.at(source)).first->second +=
        code_for_marks(marks_);
  }

  Sources sources;

 private:
  void warn(const SourceLine& place, const Message& text) {
    const Message warning{phrase::compiler_warning, {{"place", as_message(place)}, {"text", text}}};
    sources.warnings += messages::in_words(warning) + '\n';
  }

  void collect_marks(const std::string& file, std::string_view text) {
    for (LineMark& found : find_line_marks(file, text)) {
      if (found.mark == sizeof_mark || messages::warning_kind_named(found.mark)) {
        marks_.push_back(std::move(found));
      } else {
        warn(found.place, {phrase::no_such_warning,
                           {{"name", found.mark}, {"names", messages::names_of_warnings()}}});
      }
    }
  }

  void warn_of_long(const std::string& file, std::string_view text) {
    const std::optional<SourceLine> place = first_plain_long(file, text);
    if (place) warn(*place, phrase::long_is_narrow);
  }

  void follow(const std::string& name, const std::filesystem::path& beside) {
    if (toolchain_.is_file(beside / name)) return scan(beside / name);
    for (const std::filesystem::path folder : options_.include_folders) {
      if (!toolchain_.is_file(folder / name)) continue;
      if (!workbook::is_cccl_header(name) || !holds_cccl(folder, toolchain_))
        return scan(folder / name);
      sources.library_folders.insert(folder);
      return;
    }
  }

  const Options& options_;
  const Toolchain& toolchain_;
  std::string library_;
  std::set<std::string> seen_;
  std::map<std::string, std::string> texts_;
  std::vector<LineMark> marks_;
};

}  // namespace

Sources scan_sources(const std::string& source, const Options& options,
                     const Toolchain& toolchain) {
  SourceScanner scanner(options, toolchain);
  scanner.scan(source);
  scanner.correct();
  scanner.pass_on_marks(source);
  return std::move(scanner.sources);
}

}  // namespace wbsim
