#include <gmock/gmock.h>

#include <regex>

#include "messages/catalogue_file.hpp"
#include "messages/script_words.hpp"
#include "messages/site_phrases.hpp"
#include "support/columns.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "translation/choice.hpp"
#include "translation/fixed_parts.hpp"
#include "translation/languages.hpp"
#include "translation/update.hpp"

namespace workbook::translation_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Line> numbered(const std::string& text) {
  std::vector<Line> lines;
  for (const std::string& line : split_lines(text)) {
    lines.push_back({static_cast<int>(lines.size()) + 1, line});
  }
  return lines;
}

std::vector<std::string> passages_of(const std::string& prose) {
  std::vector<std::string> texts;
  reword_prose(numbered(prose), [&](const Passage& one) { return texts.emplace_back(one.text); });
  return texts;
}

/// What is wrong with this translation of a paragraph, if anything is.
std::string fault_of(const std::string& source, const std::string& translation) {
  const PoFile file{"a.po", {{.source = source, .translation = translation, .line = 7}}};
  Translator translator(file, "a.cu");
  const std::string shown = translator.passage({Passage::Kind::paragraph, source, 1});
  if (translator.tally().faults.empty()) return "";
  EXPECT_TRUE(shown.starts_with(source));
  return error_at(translator.tally().faults[0].first, translator.tally().faults[0].second);
}

TEST(PoFiles, KeepAllThatATranslatorsToolWrites) {
  const std::string text = R"(# Checked twice.
#. A heading
#: a.cu:3
#, fuzzy
#| msgid "Old"
msgctxt "cell"
msgid ""
"A \"quote\"\n"
"and a \\"
msgstr "引号"

#~ msgid "Gone"
#~ msgstr "没了"
)";
  const PoFile file = parse_po("a.po", "\xef\xbb\xbf" + replace_all(text, "\n", "\r\n"));
  ASSERT_EQ(file.entries.size(), 2U);
  EXPECT_EQ(file.entries[0].source, "A \"quote\"\nand a \\");
  EXPECT_FALSE(file.entries[0].is_usable());
  EXPECT_FALSE(file.entries[1].is_usable());
  EXPECT_EQ(text_of(file), text);
}

TEST(PoFiles, NameTheLineOfAMistake) {
  const std::map<std::string, std::string> mistakes{
      {"msgid \"a\"\nmsgstr \"b", "a.po:2: error: this text lacks its closing quote"},
      {"msgid \"a\"\nmsgstr “b”", "a.po:2: error: a text in straight quotes"},
      {"msgid \"a\"\nmsgstr \"$\\sum$\"", "a.po:2: error: write a backslash"},
      {"msgid \"a\"\nmsgid \"b\"", "a.po:2: error: the entry before this one has no msgstr"},
      {"msgid \"a\"\nmsgstr \"\"\nmsgid \"a\"\nmsgstr \"\"", "a.po:4: error: an earlier entry"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse_po("a.po", mistake.first); },
                testing::ThrowsMessage<Error>(HasSubstr(mistake.second)));
  }
}

TEST(Passages, HoldTheWordsAndNoneOfTheStructure) {
  EXPECT_THAT(passages_of(R"(# A title

One sentence,
wrapped.

- An item
  that goes on

| Name | Size |
|---|---|

```cuda
int code;
```

:::{claim} a > b
It is larger.
:::
)"),
              ElementsAre("A title", "One sentence, wrapped.", "An item that goes on", "Name",
                          "Size", "It is larger."));
}

TEST(Passages, WithNamesAndNumbersAloneNeedNoTranslation) {
  for (const char* bare : {"a_tile[x]", "threadIdx", "16 × 16", "float4", "0xbf80"}) {
    EXPECT_FALSE(has_words(bare)) << bare;
  }
  for (const char* worded : {"[Chapter 3", "2nd", "GPU time"})
    EXPECT_TRUE(has_words(worded)) << worded;
}

TEST(Translations, MayReorderWhatTheyMustKeep) {
  EXPECT_EQ(fault_of("See {lesson}`tiles <5.4>` for {value}`a:.1f` of $n + 1$ [here](x.md).",
                     "[此处](x.md)的 $n+1$ 中有 {value}`a:.1f`，见{lesson}`分块 <5.4>`。"),
            "");
}

TEST(Translations, MayNotChangeWhatAPassageSaysOfARun) {
  EXPECT_EQ(fault_of("It took {value}`slow`.", "用时 {value}`fast`。"),
            "a.po:7: error: this translation lacks {value}`slow`, and adds {value}`fast`");
  EXPECT_THAT(fault_of("It has $n^2$ steps.", "有 $n^3$ 步。"), HasSubstr("lacks $n^2$"));
  EXPECT_THAT(fault_of("Read [this](a.md).", "读[这个](b.md)。"), HasSubstr("adds ](b.md)"));
  EXPECT_THAT(fault_of("Call `free`.", "调用 free。"), HasSubstr("lacks `free`"));
  EXPECT_THAT(fault_of("Plain words.", "<script>a()</script>"), HasSubstr("adds </script>"));
  EXPECT_THAT(fault_of("Plain words.", ":::{claim} 1 > 2"), HasSubstr("begins as a list"));
}

TEST(Translations, OfALabelServeEveryNumber) {
  const PoFile file{"a.po", {{"result", "{1} rows of FP16, {2} each", "每行 {2}，共 {1} 行"}}};
  Translator translator(file, "a.cu");
  EXPECT_EQ(translator.result("1,024 rows of FP16, 0.5 each", ""), "每行 0.5，共 1,024 行");
  EXPECT_EQ(translator.result("a_tile[3]", ""), "a_tile[3]");
  EXPECT_EQ(translator.result("8 columns", ""), "8 columns (not translated)");
}

TEST(Updating, OffersAnOldTranslationAgainAndLosesNone) {
  const PoFile before{"a.po",
                      {{"", "Each thread adds one element.", "每个线程加一个元素。"},
                       {"", "Quite another matter.", "另一回事。"}}};
  const std::vector<Wanted> wanted{{"", "Each thread adds two elements.", {"a.cu", 4}}};
  const PoFile after = updated(before, wanted, "zh");
  ASSERT_EQ(after.entries.size(), 3U);
  EXPECT_THAT(after.entries[0].translation, HasSubstr("Language: zh_CN"));
  EXPECT_TRUE(after.entries[1].is_fuzzy());
  EXPECT_EQ(after.entries[1].translation, "每个线程加一个元素。");
  EXPECT_EQ(after.entries[1].previous_source, "Each thread adds one element.");
  EXPECT_TRUE(after.entries[2].obsolete);
  EXPECT_EQ(count_served(after, wanted), 0U);
  EXPECT_EQ(text_of(updated(after, wanted, "zh")), text_of(after));
}

TEST(Languages, FollowTheLocaleAsGettextDoes) {
  const auto chosen = [](std::map<std::string, std::string> variables) {
    return language_of_locale([&](const char* name) { return variables[name]; }, {"en", "zh"});
  };
  EXPECT_EQ(chosen({{"LANG", "zh_CN.UTF-8"}}), "zh");
  EXPECT_EQ(chosen({{"LANG", "zh_CN.UTF-8"}, {"LC_ALL", "C"}, {"LANGUAGE", "zh"}}), "");
  EXPECT_EQ(chosen({{"LANG", "en_US.UTF-8"}, {"LANGUAGE", "fr:zh_TW:en"}}), "zh");
  EXPECT_EQ(chosen({{"LANG", "zh_CN.GBK"}}), "");
  EXPECT_EQ(chosen({{"LANG", "de_DE.UTF-8"}}), "");
  EXPECT_THROW(language_named("../zh", {"en", "zh"}), Error);
}

TEST(Languages, AreSpokenOnlyForAWhile) {
  const messages::Catalogue chinese{{"heading_output", "输出"}};
  {
    const messages::Speaking speaking(
        messages::unpack_catalogue(messages::pack_catalogue(chinese)));
    EXPECT_EQ(messages::in_words(messages::phrase::heading_output), "输出");
    EXPECT_EQ(messages::in_english(messages::phrase::heading_output), "Output");
    EXPECT_EQ(messages::in_words(messages::phrase::heading_types), "Types");
  }
  EXPECT_EQ(messages::in_words(messages::phrase::heading_output), "Output");
}

TEST(Columns, CountAChineseCharacterTwiceAndKeepPunctuationInPlace) {
  EXPECT_EQ(aligned_left("\x1b[1m通过\x1b[0m", 6), "\x1b[1m通过\x1b[0m  ");
  EXPECT_EQ(fill_lines("每个线程，各取\n一个 `x`。", 8), "每个线\n程，各取\n一个\n`x`。\n");
}

TEST(ShippedPhrases, KeepTheirPlaceholders) {
  const std::vector<fs::path> files =
      list_folder(fs::path(PROJECT_FOLDER) / shipped_phrases_folder);
  ASSERT_FALSE(files.empty());
  for (const fs::path& file : files) {
    const TranslatedPhrases phrases = translate_phrases(load_po({}, file));
    EXPECT_FALSE(phrases.catalogue.empty()) << file;
    for (const auto& [place, fault] : phrases.tally.faults) ADD_FAILURE() << error_at(place, fault);
  }
}

TEST(ShippedPhrases, IncludeAllThatTheScriptsSay) {
  const Json words = Json::parse(messages::script_words());
  const std::regex id(R"re("((ui|viewer|story)_\w+)")re");
  std::vector<std::string> used;
  for (const char* folder : {"src/web/page", "docs/site/static"}) {
    for (const fs::path& file : list_folder(fs::path(PROJECT_FOLDER) / folder)) {
      const std::string text = file.extension() == ".js" ? read_file(file) : "";
      for (std::sregex_iterator at(text.begin(), text.end(), id), end; at != end; ++at) {
        used.push_back((*at)[1]);
      }
    }
  }
  ASSERT_FALSE(used.empty());
  std::erase_if(used, [&](const std::string& name) { return words.contains(name); });
  EXPECT_THAT(used, IsEmpty());
}

}  // namespace
}  // namespace workbook::translation_test
