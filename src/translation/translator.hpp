// One walk over a lesson both translates it and learns what there is to translate. So a page, its PO
// file and `status` cannot disagree about what the passages are.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "literate/source.hpp"
#include "translation/passages.hpp"
#include "translation/po_file.hpp"

namespace workbook {

/// A text that was asked for.
struct Wanted {
  std::string context;
  std::string source;
  Place place;
  std::string note{};  ///< For whoever translates it.
  bool is_translated = false;
};

/// What was asked of one PO file.
struct Tally {
  std::string path;
  std::vector<Wanted> wanted{};                         ///< Each once, in reading order.
  std::vector<std::pair<Place, std::string>> faults{};  ///< Of translations, which go unused.
};

/// The text of a heading, with any other original in a comment. Its anchor is made of that.
std::string anchored_heading(const std::string& text, const std::string& original);

/// A text that lacks a sound translation is given back with a mark.
class Translator {
 public:
  /// `file` translates the course's file `source`, and must outlive this.
  Translator(const PoFile& file, std::string source);

  /// With `with_anchors`, links to its headings hold as they do in the original.
  std::vector<Line> prose(const std::vector<Line>& prose, bool with_anchors = false);
  std::string passage(const Passage& passage);

  /// Plain text, which may have several lines.
  std::string label(const Wanted& wanted);

  /// A label that a program made. Its numbers become {1}, {2} and so on, so that one translation
  /// serves every size and machine.
  std::string result(const std::string& text, const std::string& note);

  /// One of the workbook's own phrases, or else nothing.
  std::string phrase(const std::string& id, const std::string& text);

  /// A text that a translator may give, and that stands for nothing in the original.
  std::string addition(const Wanted& wanted);

  const std::string& source() const { return source_; }
  const Tally& tally() const { return tally_; }

 private:
  using Key = std::pair<std::string, std::string>;
  using Check = std::function<std::string(const std::string& translation)>;

  /// The translation, or else nothing. `check` says what is wrong with it, if anything is.
  std::string look_up(const Wanted& wanted, const Check& check);

  std::string source_;
  std::map<Key, const PoEntry*> entries_;
  std::map<Key, std::string> answers_;
  Tally tally_;
};

}  // namespace workbook
