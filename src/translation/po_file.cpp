#include "translation/po_file.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

/// What may follow a backslash, and what each stands for.
constexpr std::string_view escapes = "nrt\"\\";
constexpr std::string_view escaped_characters = "\n\r\t\"\\";

class PoReader {
 public:
  explicit PoReader(const std::string& path) : file_{path} {}

  void add(std::string_view line) {
    ++number_;
    const bool is_obsolete = line.starts_with("#~");
    if (is_obsolete) line = trim(line.substr(2));
    if (line.empty()) return;
    if (line.starts_with("#|") || (is_obsolete && line.starts_with('|'))) {
      add_previous(trim(line.substr(line.find('|') + 1)));
    } else if (line.starts_with('#')) {
      add_comment(line.substr(1));
    } else if (line.starts_with('"')) {
      if (field_ == nullptr) fail("this text follows no msgid or msgstr");
      *field_ += unquote(line);
    } else {
      add_field(line);
      entry_.obsolete = is_obsolete;
    }
  }

  PoFile finish() {
    if (has_source_ && entry_.line == 0) fail("the file ends without the last entry's msgstr");
    close_entry();
    return std::move(file_);
  }

 private:
  [[noreturn]] void fail(const std::string& text) const {
    throw Error({file_.path, number_}, text);
  }

  std::string unquote(std::string_view quoted) const {
    if (!quoted.starts_with('"')) fail("a text in straight quotes must stand here");
    std::string text;
    for (std::size_t at = 1; at < quoted.size(); ++at) {
      if (quoted[at] == '"') {
        if (at + 1 < quoted.size()) fail(R"(write a quote inside a text as \")");
        return text;
      }
      if (quoted[at] != '\\') {
        text += quoted[at];
        continue;
      }
      const std::size_t escape = ++at < quoted.size() ? escapes.find(quoted[at]) : escapes.npos;
      if (escape == escapes.npos) fail(R"(write a backslash inside a text as \\)");
      text += escaped_characters[escape];
    }
    fail("this text lacks its closing quote");
  }

  /// An entry ends where anything but more of its translation follows.
  void close_entry() {
    field_ = nullptr;
    if (entry_.line == 0) return;
    if (!entry_.obsolete && !keys_.emplace(entry_.context, entry_.source).second) {
      throw Error({file_.path, entry_.line}, "an earlier entry has the same msgid");
    }
    file_.entries.push_back(std::exchange(entry_, {}));
    has_source_ = false;
  }

  void add_comment(std::string_view comment) {
    close_entry();
    const std::string text(trim(comment.substr(comment.empty() ? 0 : 1)));
    if (comment.starts_with('.')) {
      entry_.notes.push_back(text);
    } else if (comment.starts_with(':')) {
      entry_.places.push_back(text);
    } else if (comment.starts_with(',')) {
      for (const std::string& flag : split(text, ",")) entry_.flags.push_back(flag);
    } else {
      entry_.comments.emplace_back(trim(comment));
    }
  }

  void add_previous(std::string_view line) {
    close_entry();
    if (line.starts_with("msg")) is_in_previous_source_ = line.starts_with("msgid ");
    if (is_in_previous_source_) {
      entry_.previous_source += unquote(line.substr(std::min(line.find('"'), line.size())));
    }
  }

  void add_field(std::string_view line) {
    const std::string keyword(line.substr(0, line.find_first_of(" \t\"")));
    if (keyword == "msgstr") {
      if (!has_source_ || entry_.line != 0) fail("this msgstr has no msgid of its own");
      entry_.line = number_;
      field_ = &entry_.translation;
    } else if (keyword == "msgid" || keyword == "msgctxt") {
      close_entry();
      if (has_source_) fail("the entry before this one has no msgstr");
      has_source_ = keyword == "msgid";
      field_ = has_source_ ? &entry_.source : &entry_.context;
    } else {
      fail("a line begins with msgctxt, msgid, msgstr, a quote or #, not with '" + keyword + "'");
    }
    *field_ = unquote(trim(line.substr(keyword.size())));
  }

  PoFile file_;
  std::set<std::pair<std::string, std::string>> keys_;
  PoEntry entry_;
  std::string* field_ = nullptr;  ///< Where a further line of text goes.
  bool has_source_ = false;
  bool is_in_previous_source_ = false;
  int number_ = 0;
};

/// Lines break only where the text's do, as with gettext's --no-wrap.
std::string field(const std::string& prefix, const char* keyword, std::string_view text) {
  const std::string line_break = "\"\n" + prefix + '"';
  std::string written = prefix + keyword + " \"";
  if (text.find('\n') < text.size() - 1) written += line_break;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t escape = escaped_characters.find(text[at]);
    written += escape == escapes.npos ? std::string{text[at]} : std::string{'\\', escapes[escape]};
    if (text[at] == '\n' && at + 1 < text.size()) written += line_break;
  }
  return written + "\"\n";
}

std::string text_of_entry(const PoEntry& entry) {
  std::string text;
  for (const std::string& line : entry.comments) text += (line.empty() ? "#" : "# ") + line + '\n';
  for (const std::string& line : entry.notes) text += "#. " + line + '\n';
  for (const std::string& line : entry.places) text += "#: " + line + '\n';
  if (!entry.flags.empty()) text += "#, " + join(entry.flags, ", ") + '\n';
  if (!entry.previous_source.empty()) {
    text += field(entry.obsolete ? "#~| " : "#| ", "msgid", entry.previous_source);
  }
  const std::string prefix = entry.obsolete ? "#~ " : "";
  if (!entry.context.empty()) text += field(prefix, "msgctxt", entry.context);
  return text + field(prefix, "msgid", entry.source) + field(prefix, "msgstr", entry.translation);
}

}  // namespace

bool PoEntry::is_fuzzy() const {
  return std::ranges::count(flags, "fuzzy") > 0;
}

PoFile parse_po(const std::string& path, std::string_view bytes) {
  PoReader reader(path);
  for (const std::string& line : split_lines(normalise_source(bytes, path))) reader.add(trim(line));
  return reader.finish();
}

std::string text_of(const PoFile& file) {
  std::vector<std::string> entries;
  entries.reserve(file.entries.size());
  for (const PoEntry& entry : file.entries) entries.push_back(text_of_entry(entry));
  return join(entries, "\n");
}

}  // namespace workbook
