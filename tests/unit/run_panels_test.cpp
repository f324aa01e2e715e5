// What weave adds to a site whose pages can run code.
#include "lessons.hpp"
#include "scripted_runner.hpp"
#include "weave/weave.hpp"

namespace workbook {
namespace {

class SiteThatRuns : public testing::Test {
 protected:
  SiteThatRuns() {
    manuscript.subjects["1.1"] = {&lesson, {}};
    manuscript.exercises = {{scripted_exercise("// %% wrong:\n// - right\n// + mistaken\n"), {}}};
    manuscript.exercises[0].exercise.explanation = {{1, "Because."}};
    manuscript.playground_examples = {{"A \"first\"", "// A \"first\"\nint a;\n"}};
  }

  /// Every page and file, each after its name.
  std::string site() const {
    const Woven woven = weave(manuscript);
    std::string all;
    for (const auto& [path, bytes] : woven.run_files) all += "[" + path + "]" + bytes;
    for (const Page& page : woven.pages) {
      all += "[" + page.name + "]";
      for (const Line& line : page.lines) all += line.text + '\n';
      for (const auto& [path, bytes] : page.files) all += bytes;
      for (const Html& view : page.views) {
        for (const Html::Part& part : view.parts()) all += part.text;
      }
    }
    return all;
  }

  Lesson lesson = lesson_of("int a;");
  Manuscript manuscript{.course = {"/nowhere", "C", {}, {"01-x"}, {lesson.name}}, .browser = true};
};

TEST_F(SiteThatRuns, HasItsPanelsPagesAndLinks) {
  for (const char* part :
       {R"(data-code="idle();)", R"(src="../../_run/page/start.js")", R"(data-kind="lesson")",
        "[_run/lessons/1.1.json]", "[playground]", "\n/playground\n/progress\n",
        R"(A \&#34;first\&#34;&#34;)", R"(href="01-x/exercises/1a-y.html")"}) {
    EXPECT_THAT(site(), HasSubstr(part));
  }
}

TEST_F(SiteThatRuns, HasNoTraceOfThemWithoutTheCompiler) {
  manuscript.browser = false;
  EXPECT_THAT(site(), Not(testing::ContainsRegex("_run|wb-run|playground|progress|Edit and run")));
}

TEST_F(SiteThatRuns, NeverHoldsAWrongAnswerAndHoldsASolutionOnlyIfShown) {
  EXPECT_THAT(site(), AllOf(HasSubstr("[_run/solutions/1a.cu]"), HasSubstr("right();"),
                            HasSubstr("Because."), Not(HasSubstr("mistaken"))));
  Exercise& exercise = manuscript.exercises[0].exercise;
  exercise = parse_exercise(exercise.name, exercise.students_copy);
  EXPECT_THAT(site(),
              Not(testing::ContainsRegex("solutions/|data-solution|right\\(|Because|mistaken")));
}

TEST_F(SiteThatRuns, LeavesACourseItsOwnPages) {
  manuscript.pages = {{"", "progress", {{1, "# Ours"}}}};
  EXPECT_THAT(site(), AllOf(HasSubstr("[progress]\n# Ours"), HasSubstr("[progress-in-browser]"),
                            HasSubstr(R"(data-progress="progress-in-browser.html")")));
}

TEST_F(SiteThatRuns, SaysWhyALessonCannotRun) {
  lesson = lesson_of("#include <opencv2/core.hpp>\n");
  manuscript.exercises.clear();
  EXPECT_THAT(site(), AllOf(HasSubstr("needs OpenCV"), Not(HasSubstr("_run/lessons")),
                            Not(HasSubstr("progress"))));
}

}  // namespace
}  // namespace workbook
