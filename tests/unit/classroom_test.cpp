#include <gmock/gmock.h>

#include "classroom/abridge.hpp"
#include "classroom/gradebook.hpp"
#include "classroom/marks_folder.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

TEST(Gradebook, NamesStayTextInASpreadsheet) {
  for (const std::string name :
       {"=1+1", "+1", "-1", "@A1", "＝1", "007", "1e5", "123456789012", "may5", "Sept 2", "True"}) {
    EXPECT_EQ(csv_text(name), "\"'" + name + '"');
    EXPECT_EQ(csv_text("\t " + name), "\"'" + name + '"');
  }
  for (const std::string name : {"O'Neil, Jr", "学生", "2025001", "May", "mark2"}) {
    EXPECT_EQ(csv_text(name), '"' + name + '"');
  }
  EXPECT_EQ(csv_text("a\";=1\n=2"), R"("a"",=1 =2")");
}

TEST(Grading, EachCaseIsAnEqualShare) {
  EXPECT_EQ(points_for(10, 1, 3), 3.33);
  EXPECT_EQ(points_for(0.125, 3, 3), 0.125);
  EXPECT_EQ((Grade{{}, {{0.1}, {0.2}}}.points()), 0.3);
}

TEST(MarksFolder, TwoFoldersOfOneNameNeverShareOne) {
  const ScratchFolder marks;
  const auto claim = [&](const char* graded) {
    return claim_marks_folder(marks.path(), graded).filename().string();
  };
  EXPECT_EQ(claim("/monday/in"), "in");
  EXPECT_EQ(claim("/friday/in"), "in-2");
  EXPECT_EQ(claim("/friday/in-2"), "in-2-2");
  EXPECT_EQ(claim("/monday/in"), "in");
  EXPECT_EQ(claim("/friday/in"), "in-2");
}

TEST(MarksFolder, EachGradingKeepsItsOwnMarksAndFeedback) {
  const ScratchFolder marks;
  const auto grade = [&](const std::string& student) {
    return replace_marks(marks.path(),
                         {{"grades.csv", student}, {"feedback/" + student + "/f", student}});
  };
  EXPECT_EQ(grade("a"), std::nullopt);
  write_file(marks.path() / "grades.csv", "edited");
  write_file(marks.path() / "notes", "mine");
  write_file(marks.path() / ".draft-marks/feedback/interrupted/f", "");
  EXPECT_EQ(grade("b"), marks.path() / "earlier-marks/1");
  EXPECT_EQ(grade("c"), marks.path() / "earlier-marks/2");
  std::vector<std::string> files;
  for (const fs::path& file : list_files_below(marks.path())) {
    files.push_back(file.lexically_relative(marks.path()).string() + " " + read_file(file));
  }
  EXPECT_THAT(files, testing::ElementsAre(
                         "earlier-marks/1/feedback/a/f a", "earlier-marks/1/grades.csv edited",
                         "earlier-marks/2/feedback/b/f b", "earlier-marks/2/grades.csv b",
                         "feedback/c/f c", "grades.csv c", "notes mine"));
}

class HandingIn : public testing::Test {
 protected:
  Submission hand_in(const std::string& name, const std::string& bytes) const {
    write_file(scratch.path() / name, bytes);
    return read_submission(scratch.path() / *fs::path(name).begin(), exercises);
  }

  const ScratchFolder scratch;
  const std::vector<ExerciseName> exercises{{"3a", "03", "3a-add"}, {"3b", "03", "3b-copy"}};
};

TEST_F(HandingIn, APackComesBackAsItWent) {
  const Submission submission = hand_in("a.json", pack_submission("学生", {{"3a", "\"\\\n"}}));
  EXPECT_EQ(submission.student, "学生");
  EXPECT_EQ(submission.answers.at("3a"), "\"\\\n");
}

TEST_F(HandingIn, ADamagedPackIsNotedAndNotGraded) {
  const std::string pack = pack_submission("a", {{"3a", "code"}});
  for (const std::string& bytes :
       {std::string(), pack.substr(0, 50), std::string("PK\3\4"), std::string(100000, '['),
        replace_all(pack, "\"code\"", "7"), replace_all(pack, ": 1", ": 2")}) {
    const Submission submission = hand_in("a.json", bytes);
    EXPECT_FALSE(submission.is_readable) << bytes.substr(0, 100);
    EXPECT_THAT(submission.notes, testing::ElementsAre(testing::StartsWith("a.json: error: ")));
  }
}

TEST_F(HandingIn, AFolderGivesItsAnswersButNoBackupOrLink) {
  hand_in("a/chapters/03/exercises/3c-x.cu", "the course's");
  hand_in("a/my-work/backups/3b-x.1.cu", "old");
  hand_in("a/my-work/3a-add (copy).cu", "copy");
  hand_in("a/my-work/old.json", pack_submission("Packed", {{"3a", "older"}}));
  write_file(scratch.path() / "elsewhere", "not the student's");
  fs::create_symlink(scratch.path() / "elsewhere", scratch.path() / "a/3d-x.cu");
  const Submission submission = hand_in("a/my-work/3a-add.cu", "mine\r\n");
  EXPECT_THAT(submission.answers, testing::ElementsAre(testing::Pair("3a", "mine\n")));
  EXPECT_EQ(submission.student, "Packed");
  EXPECT_THAT(submission.notes, testing::ElementsAre(testing::HasSubstr("(copy).cu")));
}

TEST_F(HandingIn, WhatLooksLikeAnAnswerIsGradedOrNoted) {
  const std::string other = pack_submission("Other", {{"3b", "code"}});
  for (const auto& [name, bytes] : std::map<std::string, std::string>{
           {"3b-copy.cu.txt", "code"},
           {"3B.CU", "code"},
           {"3z-unknown.cu", "code"},
           {"cut-short.json", other.substr(0, other.size() - 5)},
           {"renumbered.json", pack_submission("Other", {{"3z", "code"}})},
           {"second.json", pack_submission("Other", {{"3a", "newer"}})}}) {
    hand_in(name + ".d/a.json", pack_submission("First", {{"3a", "code"}}));
    const Submission submission = hand_in(name + ".d/" + name, bytes);
    EXPECT_THAT(submission.answers, testing::ElementsAre(testing::Pair("3a", "code\n"))) << name;
    EXPECT_EQ(submission.student, "First");
    EXPECT_THAT(submission.notes, testing::ElementsAre(testing::HasSubstr(name + ": error: ")));
  }
}

TEST_F(HandingIn, WhatIsNoAnswerDrawsNoNote) {
  hand_in("a/course/chapters/index.md", "");
  hand_in("a/course/src/templates/exercise.cu", "the course's");
  hand_in("a/course/CMakePresets.json", std::string(5000, '['));
  hand_in("a/course/my-work/3a(1).cu~", "an editor's");
  const Submission submission = hand_in("a/course/my-work/3a(1).cu", "mine");
  EXPECT_THAT(submission.answers, testing::ElementsAre(testing::Pair("3a", "mine\n")));
  EXPECT_THAT(submission.notes, testing::IsEmpty());

  write_file(scratch.path() / "grades.csv", "");
  write_file(scratch.path() / "feedback/a/3a-add.cu", "mine");
  write_file(scratch.path() / "earlier-marks/1/grades.csv", "");
  EXPECT_EQ(read_submissions(scratch.path(), scratch.path(), exercises).size(), 1U);
}

TEST(Abridge, OnlyProseThatLeadsBeyondTheLastChapterChanges) {
  const LeftOut left_out{{"08-later"}, {"8.1"}};
  EXPECT_EQ(
      abridge("chapters/index.md",
              "{lesson}`8.1`, {lesson}`edges <8.1>`, {lesson}`1.1`, [x](08-later/index.md#a)\n"
              "{value}`a@8.1:.1f` {value}`b@1.1` {value}`c@8.1` [y](glossary.md)\n"
              ":::{output} a@1.1 b@8.1\n:::\n:::{output} b@8.1\n:alt: B\n:::\n",
              left_out),
      "8.1, edges (8.1), {lesson}`1.1`, x\n(later) {value}`b@1.1` (later) [y](glossary.md)\n"
      ":::{output} a@1.1\n:::\n:::{note} The results for this come in a later chapter.\n\n:::\n");
  EXPECT_EQ(
      abridge("chapters/01/1.1.cu",
              "  // %%\n  // See [the\n  // end](../08-later/a.md).\nputs(\"{lesson}`8.1`\");\n",
              left_out),
      "  // %%\n  // See the\n  // end.\nputs(\"{lesson}`8.1`\");\n");
}

}  // namespace
}  // namespace workbook
