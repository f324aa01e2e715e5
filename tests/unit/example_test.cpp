#include <gmock/gmock.h>

#include "judge/example_run.hpp"
#include "record/example_store.hpp"
#include "scripted_runner.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

TEST(ExampleFingerprint, FollowsCodeAndHeadersButNotProse) {
  const std::string text =
      "// %% kind: write\n// # Title\n#include <mine.cuh>\n// %% solution:\nint a;\n// %% "
      "starter:\n"
      "// int b;\n// %% harness:\nint c;\n// %% checker:\n#include \"/h/cases.hpp\"\nint d;\n";
  const std::map<std::string, std::string> headers{{"/h/mine.cuh", "#include \"deep.cuh\"\n"},
                                                   {"/h/deep.cuh", "int e;"},
                                                   {"/h/cases.hpp", "int f;"}};
  const auto after = [&](const std::string& from, const std::string& to) {
    const auto edited = [&](const std::string& old) { return replace_all(old, from, to); };
    return fingerprint_example(
        parse_exercise({"1a", "01", "1a"}, edited(text)), {"-I/h", edited("-DN=1")},
        [&](const std::string& path) {
          return headers.contains(path) ? std::optional(edited(headers.at(path))) : std::nullopt;
        });
  };
  const ExampleFingerprint before = after("Title", "Other");
  EXPECT_EQ(after("int b", "int z"), before);
  EXPECT_EQ(after("int a;", "int\n  a;  // Why."), before);
  for (const char* code : {"int a", "int c", "int e", "N=1"}) {
    EXPECT_EQ(after(code, "z").values, before.values) << code;
    EXPECT_NE(after(code, "z").threads, before.threads) << code;
  }
  for (const char* code : {"int d", "int f"})
    EXPECT_NE(after(code, "z").values, before.values) << code;
}

class Examples : public testing::Test {
 protected:
  Examples() {
    runner.cases = case_expecting("large", std::vector<int>(65)) + case_expecting("small", {1, 2});
    runner.scripts["right"] =
        leaving({1, 2}, "count atomics 2 0 -\ntouch 2 3 0 8 1\ntouch 0 0 4 4 1\n");
  }

  ExampleRun run() const { return run_example(runner, scripted_exercise(), fingerprint); }

  ScriptedRunner runner;
  const ExampleFingerprint fingerprint{"v", "t"};
};

TEST_F(Examples, TheFirstSmallCaseIsDrawnAndOnlyItsCurrentPartIsShown) {
  const Example example = run().example;
  EXPECT_EQ(example.case_number, 2U);
  EXPECT_THAT(example.arrays.at(0).values, testing::ElementsAre("1", "2"));
  EXPECT_THAT(current_part(example, fingerprint).arrays.at(0).touchers,
              testing::ElementsAre(Touchers{1, 2, 3}, Touchers{2}));
  EXPECT_TRUE(current_part(example, {"v", "edited"}).arrays.at(0).touchers.empty());
  EXPECT_TRUE(current_part(example, {"v", ""}).arrays.at(0).touchers.empty());
  EXPECT_TRUE(current_part(example, {"edited", "t"}).arrays.empty());
  EXPECT_TRUE(is_current(without_threads(example), {"v", ""}));
  EXPECT_FALSE(is_current(without_threads(example), fingerprint));
}

TEST_F(Examples, AFailingSolutionLendsNoThreads) {
  runner.scripts["right"] = leaving({1, 3}, "touch 0 0 0 8 1\n");
  const ExampleRun failed = run();
  EXPECT_TRUE(failed.failure);
  EXPECT_TRUE(failed.example.arrays.at(0).touchers.empty());
  EXPECT_FALSE(is_current(failed.example, fingerprint));
}

TEST_F(Examples, AFileComesBackWholeAndANewerOneIsNeverLost) {
  const ScratchFolder scratch;
  const fs::path file = scratch.path() / "1a.json";
  const Example example = run().example;
  const std::string text = example_as_text(example);
  save_example(file, example);
  EXPECT_EQ(example_as_text(load_example(file).value()), text);

  const auto names_the_file = testing::ThrowsMessage<Error>(testing::StartsWith(file.string()));
  for (const std::string& damaged : {text.substr(0, 40), replace_all(text, "[1, 2]", "[1]"),
                                     replace_all(text, "\"columns\": 2", "\"columns\": 0"),
                                     replace_all(text, "expected", "?")}) {
    write_file(file, damaged);
    EXPECT_THAT([&] { load_example(file); }, names_the_file) << damaged;
    save_example(file, example);
  }
  write_file(file, R"({"format": 2})");
  EXPECT_THAT([&] { save_example(file, example); }, names_the_file);
  EXPECT_THAT([&] { remove_example(file); }, names_the_file);
  EXPECT_EQ(read_file(file), R"({"format": 2})");
}

}  // namespace
}  // namespace workbook
