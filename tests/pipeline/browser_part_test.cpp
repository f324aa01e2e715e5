// What a build puts in _run/. tests/browser has what a page does with it.
#include "scratch_course.hpp"
#include "support/json.hpp"

namespace workbook {
namespace {

TEST_F(ScratchCourse, TheBrowserPartFollowsTheCourse) {
  if (!fs::exists(installation().web_tools / "ready")) GTEST_SKIP() << "./workbook setup is needed";
  environment["WORKBOOK_NO_BROWSER"] = "0";
  const std::string exercise = "exercises/1a-first.cu";
  write(exercise, replace_all(read_file(installation().templates / "exercise.cu"), "@TITLE@", "A"));
  write("1.1-first.cu", "// %%\n// # First\n\nint main() {}\n");
  const fs::path run = root / "build/html/_run", checker = run / "exercises/1a.wasm.gz";
  EXPECT_THAT(workbook("build --recorded", 0), Not(HasSubstr("warning")));
  const std::string first_checker = read_file(checker);

  std::uintmax_t on_the_wire = 0;
  const Json kit = Json::parse(read_file(run / "kit.json"));
  for (const Json& part : kit) {
    EXPECT_EQ(part["size"], fs::file_size(run / part["file"].get<std::string>()));
    on_the_wire += part["size"].get<std::uintmax_t>();
  }
  EXPECT_LT(on_the_wire + first_checker.size(), 35'000'000);
  EXPECT_THAT(read_file(run / "licences/LLVM.txt"), HasSubstr("Apache License"));

  // What is right is left alone, what is damaged is mended, and what is left over goes.
  const fs::path clang = run / kit["clang.wasm"]["file"].get<std::string>();
  const fs::path engine = run / kit["engine.wasm"]["file"].get<std::string>();
  const fs::file_time_type copied = fs::last_write_time(clang);
  write_file(engine, "cut short");
  write_file(run / "kit/engine-old.wasm.gz", "");
  EXPECT_THAT(workbook("build --recorded", 0), Not(HasSubstr("...")));
  EXPECT_EQ(fs::last_write_time(clang), copied);
  EXPECT_EQ(fs::file_size(engine), kit["engine.wasm"]["size"]);
  EXPECT_EQ(list_folder(run / "kit").size(), kit.size());

  // A checker that is only for Linux costs its own exercise, and no stale one takes its place.
  const std::string include = "#include <wb/exercise/checker.hpp>";
  edit(exercise, include, include + "\nstatic_assert(sizeof(long) == 8);");
  EXPECT_THAT(workbook("build --recorded", 0),
              AllOf(HasSubstr("warning: this exercise cannot be checked in a browser"),
                    HasSubstr("sizeof(long) == 8")));
  EXPECT_FALSE(fs::exists(checker));

  EXPECT_THAT(workbook("build --recorded --no-browser", 0), Not(HasSubstr("warning")));
  EXPECT_FALSE(fs::exists(run));
}

}  // namespace
}  // namespace workbook
