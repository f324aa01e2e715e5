#include <gmock/gmock.h>

#include "classroom/assignment.hpp"
#include "exercise/briefing.hpp"
#include "study/workspace.hpp"

namespace workbook {
namespace {

TEST(Briefing, MarkupBecomesPlainTextButCodeAndDiagramsStay) {
  EXPECT_EQ(plain_text("**one\nload** in {lesson}`3.3`, {lesson}`tiling <5.4>`, $n^2$, a \\* b"),
            "one\nload in 3.3, tiling (5.4), n^2, a * b");
  EXPECT_EQ(plain_text("`int** a` and `b**`, {x}, 5 ` and $3"),
            "`int** a` and `b**`, {x}, 5 ` and $3");
  EXPECT_EQ(plain_text({{1, "See:"}, {2, "```text"}, {3, "  ** a **"}, {4, "```"}, {5, "**End**"}}),
            "See:\n  ** a **\nEnd\n");
}

TEST(Briefing, ParagraphsAreFilledButListsAreNot) {
  EXPECT_EQ(plain_text({{1, "aa"}, {2, "bb cc"}, {3, ""}, {4, "- dd ee"}, {5, "- f"}}, {}, 5),
            "aa bb\ncc\n\n- dd ee\n- f\n");
}

TEST(Workspace, APassOutlivesAFailedExperiment) {
  const ScratchFolder scratch;
  Course course;
  course.root = scratch.path();
  Workspace workspace(course);
  Exercise exercise;
  exercise.name = {"3a", "03", "3a-add"};
  const auto standing_after = [&](const std::string& code, std::optional<bool> verdict) {
    write_file(workspace.file(exercise.name), code);
    if (verdict) workspace.note_verdict(exercise, code, *verdict);
    return workspace.standing(exercise);
  };
  EXPECT_EQ(standing_after("wrong\n", false), Standing::started);
  EXPECT_EQ(standing_after("right\n", true), Standing::passed);
  EXPECT_EQ(standing_after("wrong\n", false), Standing::changed);
  EXPECT_EQ(standing_after("right\n", std::nullopt), Standing::passed);
  EXPECT_EQ(standing_after("right\n", false), Standing::started);
}

Assignment homework(const std::string& text) {
  return parse_assignment("week-1.txt", text, {{"3a", "03", "3a-add"}, {"3b", "03", "3b-copy"}});
}

TEST(Assignment, ReadsWhatEditorsAndSpreadsheetsSave) {
  const Assignment assignment = homework("\xEF\xBB\xBF# Week 1\r\n\r\n3b;2.5 # hard\r\n 3a\t1");
  EXPECT_EQ(assignment.name, "week-1");
  EXPECT_EQ(assignment.items.at(0).exercise.stem, "3b-copy");
  EXPECT_EQ(assignment.points(), 3.5);
}

TEST(Assignment, AMistakeIsNamedAtItsLine) {
  for (const char* line : {"3b", "3b 2,5", "3b -1", "3b nan", "3z 1", "3a 1", "3A 1"}) {
    EXPECT_THAT([&] { homework(std::string("3a 1\n") + line); },
                testing::ThrowsMessage<Error>(testing::StartsWith("week-1.txt:2: error: ")))
        << line;
  }
  EXPECT_THROW(homework("# Nothing\n"), Error);
}

}  // namespace
}  // namespace workbook
