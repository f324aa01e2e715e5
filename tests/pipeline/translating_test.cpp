// A course in two languages, as its author, a translator and a student meet it.
#include "scratch_exercises.hpp"
#include "support/json.hpp"
#include "translation/languages.hpp"

namespace workbook {
namespace {

class Translating : public ScratchExercises {
 protected:
  /// Gives every passage that lacks one the translation 译 and its own text.
  void translate_all() const {
    workbook("translate zh", 0);
    for (const fs::path& path : list_files_below(root / "translations")) {
      PoFile file = load_po({}, path);
      for (PoEntry& entry : file.entries) {
        if (entry.translation.empty()) entry.translation = "译" + entry.source;
      }
      write_file(path, text_of(file));
    }
  }

  void write_lesson() const {
    write("1.1-sum.cu", R"(// %%
// # Adding up
//
// The sum is {value}`sum`.
//
// It comes
// from one thread.

// %%
#include <wb/lesson.cuh>
int main() {
  wb::value("sum", 42);
  wb::Table table{.name = "parts", .columns = {"Animal"}};
  table.add({"7 aardvarks"});
  wb::show(table);
}
)");
  }

  std::string chinese_page() const {
    return read_file(root / "build/html/zh/01-first steps/1.1-sum.html");
  }

  const fs::path po = root / "translations/zh/chapters/01-first steps/1.1-sum.po";
};

TEST_F(Translating, AnEditMarksJustThatPassageAndOutdatesNoRecord) {
  write_lesson();
  workbook("regenerate --backend sim", 0);
  translate_all();
  workbook("build --recorded --strict", 0);
  EXPECT_THAT(chinese_page(), AllOf(HasSubstr(R"(lang="zh-CN")"), HasSubstr("译7 aardvarks"),
                                    HasSubstr(R"(id="adding-up")"), Not(HasSubstr("未翻译"))));
  EXPECT_THAT(page("1.1-sum"), AllOf(HasSubstr(R"(lang="en")"), Not(HasSubstr("译"))));

  edit("1.1-sum.cu", "It comes\n// from one", "It comes from\n// one");
  EXPECT_THAT(workbook("status", 0), HasSubstr("zh: all translated"));

  edit("1.1-sum.cu", "one thread", "a single thread");
  workbook("status --json", 0);
  const Json gaps = Json::parse(last.out);
  ASSERT_EQ(gaps.size(), 1U);
  EXPECT_EQ(gaps[0]["state"], "untranslated");
  EXPECT_EQ(gaps[0]["line"], 6);
  EXPECT_THAT(workbook("build --recorded --strict", 1),
              HasSubstr("1.1-sum.cu:6: error: not translated into zh"));
  EXPECT_THAT(chinese_page(), AllOf(HasSubstr("译The sum is"),
                                    HasSubstr("<p>It comes from a single"), HasSubstr("未翻译")));

  EXPECT_THAT(workbook("translate", 0), HasSubstr("wrote 1 file; 1 of"));
  EXPECT_THAT(read_file(po), HasSubstr("#| msgid \"It comes from one thread.\""));

  fs::remove_all(root / "translations");
  workbook("build --recorded --strict", 0);
  EXPECT_FALSE(fs::exists(root / "build/html/zh"));
  EXPECT_THAT(page("1.1-sum"), Not(HasSubstr("wb-editions")));
}

TEST_F(Translating, AChangedValueIsAnErrorAtItsLine) {
  write_lesson();
  workbook("regenerate --backend sim", 0);
  translate_all();
  const std::string text = read_file(po);
  const std::string sound = "译The sum is {value}`sum`.";
  const auto line = split_lines(text.substr(0, text.find(sound))).size();
  write_file(po, replace_all(text, sound, "和是 41。"));
  EXPECT_THAT(workbook("status", 1), HasSubstr("1.1-sum.po:" + std::to_string(line) +
                                               ": error: this translation lacks {value}`sum`"));
}

TEST_F(Translating, ARenamedLessonKeepsItsTranslation) {
  write_lesson();
  translate_all();
  fs::rename(chapter / "1.1-sum.cu", chapter / "1.2-total.cu");
  EXPECT_THAT(workbook("translate", 0), AllOf(HasSubstr("1.2-total.po"), HasSubstr("; 0 of")));
  EXPECT_FALSE(fs::exists(po));
}

TEST_F(Translating, AnExportIsTranslatedAsFarAsItGoesAndExplainsNoSolution) {
  write("index.md", "# First steps\n\nGo on to [the next](../02-more/index.md).\n");
  write_file(root / "chapters/02-more/index.md", "# More\n\nA later secret.\n");
  translate_all();
  workbook("export copy --through 1", 0);
  std::string exported;
  for (const fs::path& file : list_files_below(scratch.path() / "copy/translations")) {
    exported += read_file(file);
  }
  EXPECT_THAT(exported, AllOf(HasSubstr("译Which element"), Not(HasSubstr("spare threads take")),
                              Not(HasSubstr("secret"))));
  EXPECT_THAT(run({{installation().program, "-C", scratch.path() / "copy", "status"}}).out,
              HasSubstr("zh: all translated"));
}

TEST_F(Translating, ABorrowedChapterComesInTheBorrowersLanguages) {
  write_lesson();
  translate_all();
  const fs::path borrower = scratch.path() / "other";
  write_file(borrower / "chapters/index.md", "# Mine\n");
  fs::create_directories(borrower / "translations/zh");
  const Outcome outcome =
      run({{installation().program, "-C", borrower, "borrow", "1", "--from", root}});
  ASSERT_TRUE(outcome.succeeded()) << outcome.err;
  EXPECT_THAT(read_file(borrower / po.lexically_relative(root)), HasSubstr("译Adding up"));
}

TEST_F(Translating, AStudentsTerminalSpeaksTheLocalesLanguage) {
  translate_all();
  environment.insert({{"LC_ALL", "zh_CN.UTF-8"}, {"LANGUAGE", ""}});
  EXPECT_THAT(workbook("exercise start 1a", 0), HasSubstr("译Multiply each"));
  write_file(answer, unguarded);
  EXPECT_THAT(workbook("exercise check 1a", 1),
              AllOf(HasSubstr("1a-scale.cu:3: error: out-of-bounds: "), HasSubstr("线程"),
                    Not(HasSubstr("thread "))));
  EXPECT_THAT(workbook("exercise check 1a --language en", 1), Not(HasSubstr("线程")));
  EXPECT_THAT(workbook("exercise list --json", 0), HasSubstr(R"("title": "Scale")"));
  EXPECT_THAT(workbook("exercise list --language xx", 2), HasSubstr("the languages are en, zh"));
}

TEST_F(Translating, AProgramsFindingsAreTranslatedButNoRecordIs) {
  const std::string racy =
      "__global__ void all(int* a) { a[0] = threadIdx.x; } // expect: race\n"
      "int main() { int* a; cudaMalloc(&a, 4); all<<<1, 2>>>(a); cudaDeviceSynchronize(); }\n";
  write_file(scratch.path() / "racy.cu", replace_all(racy, "// expect: race", ""));
  write("1.1-racy.cu", "// %%\n// # Racy\n\n// %%\n" + racy);
  environment["WORKBOOK_LANGUAGE"] = "zh";
  EXPECT_THAT(workbook("run racy.cu --backend sim", 1),
              AllOf(HasSubstr("racy.cu:1: error: race: "), HasSubstr("线程")));
  workbook("regenerate 1.1 --backend sim", 0);
  EXPECT_THAT(read_file(root / "figures/simulator/01-first steps/1.1-racy/record.json"),
              AllOf(HasSubstr("race: "), Not(HasSubstr("线程"))));
}

}  // namespace
}  // namespace workbook
