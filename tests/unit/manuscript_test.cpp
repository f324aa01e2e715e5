// Whole sites, woven from values alone: the course's folder does not exist.
#include "capture/events.hpp"
#include "lessons.hpp"
#include "messages/site_phrases.hpp"
#include "record/compare.hpp"
#include "weave/weave.hpp"

namespace workbook {
namespace {

class WovenInMemory : public testing::Test {
 protected:
  WovenInMemory() {
    record.machine = {"simulator", "CPU simulator", Backend::sim, "clang"};
    record.values = {{"ms", Number{0.5}, "ms"}};
    record.outputs = {{"console", Console{"0.5 ms\n"}},
                      {"table", Table{{"ms"}, {{Number{0.5}}}}},
                      {"picture", Image{"p.png", "the bytes"}},
                      {"ptxas", Console{"8 registers\n", {}, "nvcc"}}};
  }

  Page page(const std::string& name) const {
    Manuscript manuscript{.course = {"/nowhere", "<b>*C*</b>", {}, {"01-x"}, {lesson.name}},
                          .pages = {{"01-x", "terms", {{1, "# Terms"}}}}};
    manuscript.subjects["1.1"] = {&lesson, {{record, "/nowhere", true, false}}};
    const Woven woven = weave(manuscript);
    EXPECT_THAT(woven.mistakes, IsEmpty());
    const auto found = std::ranges::find(woven.pages, name, &Page::name);
    return found != woven.pages.end() ? *found : Page{};
  }

  std::size_t times_said(const std::string& words) const {
    const std::string views = page("01-x/1.1-y").views_json();
    std::size_t count = 0;
    for (std::size_t at = 0; (at = views.find(words, at)) != std::string::npos; ++at) ++count;
    return count;
  }

  const Lesson lesson = lesson_of("// %%\n// {value}`ms`\n// :::{claim} ms < 1\n// :::\nint a;");
  Record record;
};

TEST_F(WovenInMemory, PagesAndPicturesComeFromTheManuscript) {
  EXPECT_EQ(page("01-x/1.1-y").files.at("files/pictures/p.png"), "the bytes");
  EXPECT_EQ(page("01-x/terms").title, "Terms");
  EXPECT_EQ(page("index").title, R"(\<b\>\*C\*\</b\>)");
}

TEST_F(WovenInMemory, EachResultOfARunThatReadAClockSaysSo) {
  record.read_clock = false;
  EXPECT_EQ(times_said("times mean nothing"), 0U);
  record.read_clock = true;
  // The program's three outputs and the list of all values, but not the compiler's report.
  EXPECT_EQ(times_said(std::string(">") + messages::in_english(messages::phrase::simulated_clock)),
            4U);
  EXPECT_EQ(times_said(">sim: times mean nothing<"), 1U);
  EXPECT_EQ(times_said("ms = 0.500 ms (its times mean nothing)"), 1U);
}

// Looking each name up by a scan would take minutes here.
TEST(ManyResults, AreReadAndComparedByName) {
  constexpr std::size_t count = 40'000;
  std::string out;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = R"({"name":"n)" + std::to_string(i) + '"';
    out += "@T value " + name + R"(,"value":1,"unit":""})" + "\n@T section " + name + "}\ntext\n";
  }
  workbook::Run first{{}, "", true, false};
  EXPECT_THAT(read_events(out, "@T ", first.record), IsEmpty());
  ASSERT_EQ(first.record.outputs.size(), count);
  workbook::Run second = first;
  second.record.values[count - 1].datum = Number{2};
  const std::vector<Change> changes = compare_runs(lesson_of("int a;"), &first, &second);
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].name, "n39999");
}

}  // namespace
}  // namespace workbook
