#include "literate/other_headers.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>

#include "literate/header_flags.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

using TokenSpan = std::span<const Token>;

/// What follows `#include`, or the name in a `#define`.
struct Operand {
  enum class Kind { quoted, angled, macro, computed };

  Kind kind;
  std::string text{};
};

Operand operand_of(TokenSpan tokens) {
  const std::string& first = tokens.front().text;
  if (first.size() >= 2 && (first[0] == '"' || tokens.front().kind == Token::Kind::header_name)) {
    return {first[0] == '"' ? Operand::Kind::quoted : Operand::Kind::angled,
            first.substr(1, first.size() - 2)};
  }
  if (first == "<" && tokens.back().text == ">") {
    Operand angled{Operand::Kind::angled};
    for (const Token& token : tokens.subspan(1, tokens.size() - 2)) angled.text += token.text;
    return angled;
  }
  const bool is_one_word = tokens.size() == 1 && tokens.front().kind == Token::Kind::word;
  return {is_one_word ? Operand::Kind::macro : Operand::Kind::computed, first};
}

/// Each directive's tokens, from its name on.
std::vector<TokenSpan> directives_of(TokenSpan tokens) {
  std::vector<TokenSpan> directives;
  for (auto hash = tokens.begin(); hash != tokens.end(); ++hash) {
    if (!hash->in_directive) continue;
    const auto end = std::find_if(hash, tokens.end(), [](const Token& token) {
      return token.kind == Token::Kind::end_of_directive;
    });
    directives.emplace_back(hash + 1, end);
    hash = end;
  }
  return directives;
}

bool is_inclusion(TokenSpan directive) {
  if (directive.size() < 2) return false;
  const std::string& name = directive.front().text;
  return name == "include" || name == "include_next" || name == "import";
}

std::string hash_of_tokens(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) text += token.text + '\0';
  return hash_of(text);
}

class HeaderSearch {
 public:
  HeaderSearch(const Lesson& lesson, const std::vector<std::string>& flags, const ReadFile& read)
      : lesson_(lesson), read_(read) {
    read_header_flags(flags, flags_);
  }

  std::vector<OtherHeader> run() {
    read_option_files();
    for (const auto& [name, text] : flags_.macros) define(name, lex(text).tokens);
    for (const Source& source : lesson_.sources) {
      exists_[source.path] = true;
      scan(source.path, source.tokens);
    }
    for (const std::string& name : flags_.forced) {
      if (!visit(path_in_flag(name))) follow({"course.json"}, {Operand::Kind::angled, name});
    }
    // A macro may be defined in a header that only another macro leads to.
    for (std::size_t known = 0; !waiting_.empty() || known != exists_.size();) {
      known = exists_.size();
      for (; !waiting_.empty(); waiting_.pop_front()) {
        follow(waiting_.front().place, waiting_.front().operand);
      }
      for (const Inclusion& inclusion : std::vector(through_macros_)) expand(inclusion);
    }
    return std::move(found_);
  }

 private:
  struct Inclusion {
    Place place;
    Operand operand;
  };

  void read_option_files() {
    std::set<std::string> seen;
    for (std::size_t i = 0; i < flags_.option_files.size(); ++i) {  // One may name another.
      const std::string path = flags_.option_files[i];
      const std::optional<std::string> text = seen.insert(path).second ? read_(path) : std::nullopt;
      if (!text) continue;
      const std::vector<std::string> words = split(replace_all(*text, "\"", ""), " \t\r\n");
      found_.push_back({path, hash_of(join(split(*text, "\r\n"), "\n"))});
      read_header_flags(words, flags_);
    }
  }

  void define(const std::string& name, TokenSpan text) {
    if (!text.empty()) macros_.emplace(name, operand_of(text));
  }

  void scan(const std::string& path, TokenSpan tokens) {
    for (const TokenSpan directive : directives_of(tokens)) {
      if (directive.size() > 1 && directive[0].text == "define") {
        define(directive[1].text, directive.subspan(2));
      } else if (is_inclusion(directive)) {
        Inclusion inclusion{{path, directive[0].line}, operand_of(directive.subspan(1))};
        const Operand::Kind kind = inclusion.operand.kind;
        if (kind == Operand::Kind::macro || kind == Operand::Kind::computed) {
          through_macros_.push_back(inclusion);
          continue;
        }
        if (directive[0].text == "include_next") inclusion.operand.kind = Operand::Kind::angled;
        waiting_.push_back(inclusion);
      }
    }
  }

  /// Follows every definition of the macro. One that nobody here defines is the system's.
  void expand(const Inclusion& inclusion) {
    std::set<std::string> expanded;
    for (std::vector<Operand> meanings{inclusion.operand}; !meanings.empty();) {
      const Operand meaning = meanings.back();
      meanings.pop_back();
      if (meaning.kind == Operand::Kind::computed) {
        throw Error(inclusion.place,
                    "cannot tell which file this includes, so a change to it would go unnoticed; "
                    "write the file's name here, or a macro that is defined as just that name");
      }
      if (meaning.kind != Operand::Kind::macro) {
        follow(inclusion.place, meaning);
      } else if (expanded.insert(meaning.text).second) {
        const auto [first, last] = macros_.equal_range(meaning.text);
        for (auto macro = first; macro != last; ++macro) meanings.push_back(macro->second);
      }
    }
  }

  /// The two compilers search the folders in different orders, so all of them count.
  void follow(const Place& from, const Operand& header) {
    const auto visit_in = [&](const fs::path& folder) {
      return visit((folder / header.text).lexically_normal());
    };
    if (header.kind == Operand::Kind::quoted && visit_in(fs::path(from.file).parent_path())) return;
    visit_in("chapters");
    for (const std::string& folder : flags_.folders) visit_in(folder);
  }

  /// False if there is no such file.
  bool visit(const std::string& path) {
    if (const auto known = exists_.find(path); known != exists_.end()) return known->second;
    const std::optional<std::string> bytes = read_(path);
    exists_[path] = bytes.has_value();
    if (!bytes) return false;
    // Another project's header need not be UTF-8, and is only ever shown to the compiler.
    const std::vector<Token> tokens = lex(normalise_data(*bytes)).tokens;
    const OtherHeader header{path, hash_of_tokens(tokens)};
    if (!is_covered(header)) found_.push_back(header);
    scan(path, tokens);
    return true;
  }

  /// A macro's string makes its header a data file, and a flag may lead back into chapters/.
  bool is_covered(const OtherHeader& header) const {
    const auto is_it = [&](const DataFile& file) { return file.path == header.path; };
    const auto is_its_twin = [&](const Source& source) {
      return fs::path(source.path).filename() == fs::path(header.path).filename() &&
             hash_of_tokens(source.tokens) == header.hash;
    };
    return std::ranges::any_of(lesson_.data, is_it) ||
           std::ranges::any_of(lesson_.sources, is_its_twin);
  }

  const Lesson& lesson_;
  const ReadFile& read_;
  HeaderFlags flags_;
  std::multimap<std::string, Operand> macros_;
  std::deque<Inclusion> waiting_;
  std::vector<Inclusion> through_macros_;
  std::map<std::string, bool> exists_;  ///< For each path that has been tried.
  std::vector<OtherHeader> found_;
};

}  // namespace

std::vector<OtherHeader> find_other_headers(const Lesson& lesson,
                                            const std::vector<std::string>& flags,
                                            const ReadFile& read) {
  return HeaderSearch(lesson, flags, read).run();
}

bool includes_indirectly(const Source& source) {
  return std::ranges::any_of(directives_of(source.tokens), [](TokenSpan directive) {
    return is_inclusion(directive) && directive[1].kind != Token::Kind::header_name;
  });
}

}  // namespace workbook
