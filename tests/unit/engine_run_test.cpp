// The playground and edited lessons, through the page's engine.
#include "fake_computer.hpp"
#include "lessons.hpp"
#include "messages/site_phrases.hpp"
#include "record/record.hpp"
#include "support/base64.hpp"

namespace workbook::web {
namespace {

class Playground : public testing::Test, protected FakeComputer {
 protected:
  Json play() { return ask({{"do", "run"}, {"code", "int main() {}"}}); }
};

TEST_F(Playground, ShowsOutputFindingsWarningsAndTheClock) {
  EXPECT_EQ(gist_of(play()), "good: It ran, and the simulator found no fault.");
  program.printed = "0.5 ms\n";
  reports = {
      {"FINDINGS", race_at("program.cu", 4, 3)},
      {"WARNINGS",
       R"({"kind":"leak","file":"program.cu","line":8,"message":{"id":"reads","arguments":{}}})"},
      {"CLOCK", "read\n"}};
  const Json response = play();
  EXPECT_EQ(gist_of(response), "bad: The simulator found 1 fault.");
  EXPECT_THAT(marks_of(response), ElementsAre("4 error", "3 note", "8 warning"));
  EXPECT_THAT(response.dump(), Not(HasSubstr("WORKBOOK_SIM_STEPS")));
  EXPECT_THAT(texts_of(response, "warning"),
              ElementsAre(messages::in_english(messages::phrase::simulated_clock)));
  EXPECT_THAT(texts_of(response, "console"), ElementsAre("0.5 ms\n"));
}

TEST_F(Playground, HasAColumnForEachThingCounted) {
  reports["COUNTERS"] =
      "count threads 64 0 total\ncount global_load_requests 2 0 total\n"
      "count global_load_sectors 9 0 total\ncount threads 64 5 program.cu\n"
      "count global_load_requests 2 5 program.cu\ncount global_load_sectors 9 5 program.cu\n"
      "count threads 32 12 program.cu\n\n";
  const Json table =
      blocks_of(ask({{"do", "run"}, {"code", "\n\n\n\n  a[i] = 1;\n"}}), "table").at(0);
  EXPECT_EQ(table["columns"], Json({"Line", "Threads", "Sectors per load request"}));
  EXPECT_EQ(
      table["rows"].dump(),
      R"([["5: a[i] = 1;","64","4.50"],["program.cu:12","32","-"],["All lines","64","4.50"]])");
}

TEST_F(Playground, TakesTheArchitectureAndMacrosFromAComment) {
  ask({{"do", "run"}, {"code", "// flags: -arch=sm_80 -o /x -DN=4 b.cu\n// flags: -DM\n"}});
  EXPECT_THAT(compiles.at(0).first, ElementsAre("-O1", "-arch=sm_80", "-DN=4", "program.cu"));
}

TEST_F(Playground, CutsAFloodShort) {
  program.ending = {.kind = Ending::Kind::flooded, .limit = 1};
  program.printed = std::string(50'000, '\n') + std::string(50'000, 'x');
  const Json response = play();
  EXPECT_EQ(gist_of(response), "bad: The program was stopped for printing more than 1 MiB.");
  EXPECT_LT(response.dump().size(), 5000U);
}

TEST_F(Playground, ShowsThePicturesThatAProgramWrites) {
  program.files = {{"a.ppm", "P3\n# Two pixels\n2 1 100\n100 0 0  0 0 100\n"},
                   {"b.PGM", "P5 1 1 255\n "},
                   {"cut.ppm", "P6 2 2 255\nabc"},
                   {"huge.pgm", "P5 99999 99999 255\n"},
                   {"notes.txt", "P3"}};
  const Json response = play();
  const std::vector<Json> pictures = blocks_of(response, "picture");
  ASSERT_EQ(pictures.size(), 2U);
  const auto pixels_of = [](const Json& picture) {
    const std::string url = picture["url"];
    return from_base64(url.substr(url.find(',') + 1)).substr(54);
  };
  EXPECT_EQ(pixels_of(pictures[0]), std::string("\0\0\xff\xff\0\0\0\0", 8));
  EXPECT_EQ(pixels_of(pictures[1]), std::string("   \0", 4));
  EXPECT_THAT(texts_of(response, "warning"), ElementsAre(StartsWith("cut"), StartsWith("huge")));
}

class EditedLesson : public testing::Test, protected FakeComputer {
 protected:
  EditedLesson() {
    add_run_files({}, lesson_of(text, {{"chapters/a.cuh", "int a;\n"}, {"chapters/n.bin", bytes}}),
                  site);
  }

  Json edit(const std::string& more = "") {
    return ask({{"do", "lesson"}, {"lesson", "1.1"}, {"code", text + more}});
  }

  const std::string text = "#include \"a.cuh\"\nauto name = \"n.bin\";\n";
  const std::string bytes{"\xff\0\r\n", 4};
};

TEST_F(EditedLesson, RunsWithItsHeadersAndDataAndShowsEachKindOfResult) {
  EXPECT_EQ(ask({{"do", "starter"}, {"lesson", "1.1"}})["code"], text);
  program.out = R"(hello
@TAG value {"name":"n","value":3,"unit":"ms"}
@TAG check {"what":"sums agree"}
@TAG output {"name":"t","kind":"table","columns":["a"],"rows":[[12345]]}
@TAG output {"name":"c","kind":"chart","draw":"bars","x_label":"x","y_label":"y","log_x":false,"log_y":false,"points":[{"role":"series","label":"","x":"one","y":2}]}
@TAG output {"name":"h","kind":"heatmap","x_label":"x","y_label":"y","value_label":"v","categories":false,"rows":[[1,2],[5,{"not_measured":"no"}]]}
)";
  const Json response = edit("int mine;\n");
  EXPECT_EQ(gist_of(response), "good: Your run finished, and 1 check passed.");
  EXPECT_THAT(compiles.at(0).second.at(lesson_path), HasSubstr("int mine;"));
  EXPECT_THAT(compiles.at(0).second.at("chapters/a.cuh"), HasSubstr("int a;"));
  EXPECT_EQ(jobs.at(0).files.at("n.bin"), bytes);
  EXPECT_THAT(texts_of(response, "console"), ElementsAre("hello\n"));
  std::vector<std::string> rows;
  for (const Json& table : blocks_of(response, "table")) rows.push_back(table["rows"].dump());
  EXPECT_THAT(rows, ElementsAre(R"([["12,345"]])", R"([["one","2"]])", R"([["n","3 ms"]])",
                                R"([["sums agree"]])"));
  const Json cells = blocks_of(response, "heatmap").at(0)["cells"];
  EXPECT_EQ(cells[1]["share"], 0.25);
  EXPECT_TRUE(cells[3]["share"].is_null());
}

TEST_F(EditedLesson, IsHeldToItsMarksAndChecks) {
  const std::string marked = "int b;  // expect: race\n";
  EXPECT_THAT(texts_of(edit(marked), "finding"), ElementsAre(HasSubstr("reported none")));
  reports["FINDINGS"] = race_at(lesson_path, 3, 1);
  EXPECT_EQ(edit(marked)["outcome"], "good");
  EXPECT_EQ(edit("int b;\n")["outcome"], "bad");
  reports.clear();
  program = {.ending = {.code = 1}, .err = lesson_path + ":2: error: check failed: sums\n"};
  EXPECT_THAT(marks_of(edit(marked)), ElementsAre("2 error"));
}

TEST_F(EditedLesson, SaysWhatAPageLacks) {
  EXPECT_THAT(gist_of(edit("#include <wb/image.hpp>\n")), HasSubstr("needs OpenCV"));
  EXPECT_THAT(gist_of(edit("int raised = fetestexcept(1);\n")), HasSubstr("floating-point flags"));
  EXPECT_THAT(gist_of(edit("// %% needs: cublas\n")), HasSubstr("needs a GPU"));
  EXPECT_THAT(compiles, IsEmpty());
}

}  // namespace
}  // namespace workbook::web
