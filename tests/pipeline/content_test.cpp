// Whether something is current depends on what it holds, and never on a file's date.
#include "scratch_course.hpp"

namespace workbook {
namespace {

class ContentDecides : public ScratchCourse {
 protected:
  /// With the same date every time, as unpacking an archive may leave it.
  static void unpack(const fs::path& file, const std::string& text) {
    static const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(400);
    write_file(file, text);
    fs::last_write_time(file, long_ago);
  }

  void unpack_lesson(char digit) const {
    unpack(chapter / "1.1-a.cu", std::string(R"(#include <cstdio>
#include <outside.h>
#include "own.cuh"
int main() {
  char data[32] = "";
  const int size = std::fread(data, 1, 32, std::fopen("p.pgm", "rb"));
  std::printf("<)") + digit + R"( %d %d %d %c %d>\n", OWN, OUTSIDE, FLAG, data[size - 1], size);
})");
  }

  void unpack_flag(char digit) const {
    unpack(root / "course.json", R"({"flags": ["-I)" + scratch.path().string() +
                                     R"(/include", "-DFLAG=)" + digit + R"("]})");
  }

  void unpack_headers(char own, char outside) const {
    unpack(chapter / "own.cuh", std::string("#define OWN ") + own);
    unpack(scratch.path() / "include/outside.h", std::string("#define OUTSIDE ") + outside);
  }

  void unpack_data(char digit) const {
    unpack(chapter / "p.pgm", std::string("#line 1 \r\n") + digit);
  }

  std::string recorded() const {
    return read_file(root / "figures/simulator/01-first steps/1.1-a/record.json");
  }
};

TEST_F(ContentDecides, EachInputOfALessonCountsAtAnyDate) {
  unpack_lesson('1');
  unpack_headers('1', '1');
  unpack_flag('1');
  unpack_data('1');
  workbook("regenerate --backend sim", 0);
  EXPECT_THAT(recorded(), HasSubstr("<1 1 1 1 1 11>"));
  const auto expect_noticed = [&](const std::string& printed) {
    workbook("status", 1);
    workbook("regenerate --backend sim", 0);
    EXPECT_THAT(recorded(), HasSubstr(printed));
    workbook("status", 0);
  };
  unpack_headers('2', '1');
  expect_noticed("<1 2 1 1 1 11>");
  unpack_headers('2', '2');
  expect_noticed("<1 2 2 1 1 11>");
  unpack_data('2');
  expect_noticed("<1 2 2 1 2 11>");
  unpack_flag('2');
  expect_noticed("<1 2 2 2 2 11>");
  EXPECT_THAT(workbook("run 1.1 --backend sim", 0), Not(HasSubstr("lesson 1.1")));

  // CMake alone, as the presets use it, with no workbook command in front.
  unpack_lesson('2');
  ASSERT_TRUE(run({{"cmake", "--build", root / "build/sim", "--target", "figures"}}).succeeded());
  EXPECT_THAT(recorded(), HasSubstr("<2 2 2 2 2 11>"));

  unpack(chapter / "1.1-a.cu",
         "#include <cstdio>\n#include <cstdlib>\n"
         "int main() { std::puts(\"got 3, not 4\"); std::abort(); }");
  EXPECT_THAT(workbook("test --backend sim", 1),
              AllOf(HasSubstr("The output of lesson 1.1 ends:\ngot 3, not 4\n"),
                    HasSubstr("lesson 1.1 crashed")));
}

TEST_F(ContentDecides, EachHeaderOfAPlainFileCountsAtAnyDate) {
  const fs::path header = scratch.path() / "n.h";
  for (const std::string& include :
       {"#include \"" + header.string() + '"', std::string("#define H \"n.h\"\n#include H")}) {
    unpack(scratch.path() / "a.cu",
           include + "\n#include <cstdio>\nint main() { std::printf(\"%d\", N); }");
    for (const std::string number : {"1", "2"}) {
      unpack(header, "#define N " + number);
      workbook("run a.cu --backend sim", 0);
      EXPECT_EQ(last.out, number) << include;
    }
  }
}

TEST_F(ContentDecides, AnAlteredSiteIsWrittenAgainAndTitlesStayText) {
  write_file(root / "course.json", R"({"title": "<i>C & *D*</i>"})");
  write("1.1-a.cu", R"(// %%
// # On std::vector<float> and <b>H</b><sub>2</sub>
// A pair<std::string> or T<int>, <b>bold</b>.<br>![](p.svg)
// ## Then array<T>
// {ref}`lesson-1.1`
int main() {})");
  write("p.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
  workbook("build --recorded", 0);
  const fs::path html = root / "build/html";
  const std::string title = "On std::vector&lt;float&gt; and &lt;b&gt;H&lt;/b&gt;";
  EXPECT_THAT(page("1.1-a"),
              AllOf(HasSubstr(title + "<sub>2</sub><a class=\"headerlink\""),
                    HasSubstr("<title>1.1 " + title + "2 - &lt;i&gt;C &amp; *D*&lt;/i&gt;</title>"),
                    HasSubstr("std-ref\">1.1 " + title),
                    HasSubstr("pair&lt;std::string&gt; or T&lt;int&gt;, <b>bold</b>.<br>")));
  EXPECT_THAT(read_file(html / "index.html"), HasSubstr("<h1>&lt;i&gt;C &amp; *D*&lt;/i&gt;"));
  EXPECT_THAT(read_file(html / "searchindex.js"), HasSubstr("Then array&lt;T&gt;"));
  std::map<fs::path, std::string> whole;
  for (const fs::path& file : list_files_below(html)) whole[file] = read_file(file);
  for (const auto& [file, bytes] : whole) {
    if (file.extension() != ".html") continue;
    for (const char* markup : {"<i>C", "<float>", "<T>"}) {
      EXPECT_EQ(bytes.find(markup), std::string::npos) << markup << " in " << file;
    }
  }

  write_file(html / "CNAME", "the host's");
  const auto expect_whole_again = [&] {
    workbook("build --recorded", 0);
    for (const auto& [file, bytes] : whole) EXPECT_TRUE(read_file(file) == bytes) << file;
  };
  fs::remove(html / "01-first steps/1.1-a.html");
  expect_whole_again();
  for (const auto& [file, bytes] : whole) {
    const fs::file_time_type date = fs::last_write_time(file);
    write_file(file, std::string(bytes.size(), 'x'));
    fs::last_write_time(file, date);
  }
  expect_whole_again();
  EXPECT_EQ(read_file(html / "CNAME"), "the host's");
  EXPECT_THAT(workbook("build --recorded", 0), Not(HasSubstr("Sphinx")));
}

}  // namespace
}  // namespace workbook
