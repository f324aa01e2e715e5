// Files as people save them, output as programs print it, and the limits on both.
#include <iconv.h>

#include "capture/events.hpp"
#include "capture/pictures.hpp"
#include "lessons.hpp"
#include "support/text.hpp"

namespace workbook {
namespace {

const std::string clean_file = R"cuda(// %% needs: gpu
// # 向量 and a 🙂
// - One
//   item
#define TWICE(x) \
  (2 * (x))
int main() {
  // %%
  // Inside.
  k<<<1, TWICE(2)>>>("a\n");  // expect: race on sim
}
)cuda";

std::string encoded(std::string text, const char* encoding) {
  std::string bytes(text.size() * 4, '\0');
  char* in = text.data();
  char* out = bytes.data();
  std::size_t in_left = text.size();
  std::size_t out_left = bytes.size();
  iconv_t converter = iconv_open(encoding, "UTF-8");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  EXPECT_EQ(in_left, 0U) << encoding;
  return bytes.substr(0, bytes.size() - out_left);
}

/// All that a lesson decides, but for the layout of its code.
std::string meaning_of(const std::string& bytes) {
  const Lesson lesson = lesson_of(bytes);
  std::string meaning = lesson.fingerprint;
  for (const Cell& cell : lesson.cells) {
    meaning += "\n" + cell.key + "=" + cell.value + std::to_string(cell.code_line);
    for (const Line& line : cell.prose) meaning += std::to_string(line.number) + line.text;
  }
  return meaning;
}

std::string refusal_of(const std::string& bytes) {
  return error_of([&] { lesson_of(bytes); });
}

TEST(Input, EveryEncodingGivesTheCleanText) {
  const std::string windows = replace_all(clean_file, "\n", "\r\n");
  for (const std::string& bytes :
       {windows, replace_all(clean_file, "\n", "\r"), replace_all(clean_file, "{\n", "{\r\n"),
        "\uFEFF" + windows, encoded("\uFEFF" + windows, "UTF-16LE"),
        encoded("\uFEFF" + clean_file, "UTF-16BE"), std::string(trim(clean_file))}) {
    EXPECT_EQ(lesson_of(bytes).source().text, clean_file);
    EXPECT_EQ(meaning_of(bytes), meaning_of(clean_file));
  }
}

TEST(Input, EveryHabitOfTypingMeansTheSame) {
  const std::pair<const char*, const char*> habits[] = {
      {"// %%", "//%%"},
      {"// %%", "//\t%%  "},
      {"// %%", "//\u3000%%"},
      {"// - One", "//\u00a0-\u00a0One"},
      {"// Inside", "//\tInside"},
      {"// Inside", "//Inside"},
      {"\n  ", "\n\t"},
      {"race on", "race\ton"},
      {"\\\n", "\\ \n"},
      {"<<<1, TWICE(2)>>>", " << <1, TWICE(2) >> > "}};
  for (const auto& [clean, typed] : habits) {
    ASSERT_THAT(clean_file, HasSubstr(clean));
    EXPECT_EQ(meaning_of(replace_all(clean_file, clean, typed)), meaning_of(clean_file)) << typed;
  }
  EXPECT_EQ(lesson_of("// %%\n// 5\u00a0ms").cells[1].prose[0].text, "5\u00a0ms");
}

TEST(Input, OtherEncodingsAreRefusedWithTheWayToConvertThem) {
  const std::string at = lesson_path + ":2: error: ";
  EXPECT_THAT(refusal_of(encoded("int a;\n// 线程块\n", "GBK")),
              AllOf(StartsWith(at + "the file is not UTF-8"), HasSubstr("iconv -f GBK -t UTF-8")));
  EXPECT_THAT(refusal_of(encoded("int a;\n// 執行緒許\n", "BIG5")),
              AllOf(StartsWith(at), HasSubstr("-f BIG5")));
  EXPECT_THAT(refusal_of(encoded("int a;\n", "UTF-16LE")), HasSubstr("iconv -f UTF-16LE"));
  EXPECT_THAT(refusal_of("\xff\xfei"), HasSubstr("UTF-16 but is damaged"));
  EXPECT_THAT(error_of([] {
                lesson_of("#include \"a.cuh\"", {{"chapters/a.cuh", "// \xb3\xcc"}});
              }),
              StartsWith("chapters/a.cuh:1: error: the file is not UTF-8"));
  EXPECT_THAT(refusal_of("\n// %% fold：准备"), StartsWith(at + "the colon here is full-width"));
}

TEST(Input, ABackslashEndsNoProseEvenBeforeBlanks) {
  for (const char* text :
       {"// %%\n// C:\\\r\nint a;", "// %%\n// a \\ \nint a;", "\n// %% fold: \\"}) {
    EXPECT_THAT(refusal_of(text),
                StartsWith(lesson_path + ":2: error: this prose line ends in a b"));
  }
}

TEST(Input, AProgramReadsTheDataThatTheFingerprintCovers) {
  const auto with = [](const std::string& data) {
    return lesson_of("auto name = \"d.csv\";", {{"chapters/d.csv", data}});
  };
  EXPECT_EQ(with("\uFEFF1,2\r\n3\r\n").data.at(0).bytes, "1,2\n3\n");
  EXPECT_EQ(with("\uFEFF1,2\r\n3\r\n").fingerprint, with("1,2\n3\n").fingerprint);
  EXPECT_EQ(with("P5 3 1 255\n\x01\r\n").data.at(0).bytes, "P5 3 1 255\n\x01\r\n");
  EXPECT_NE(with("\x01\r\n").fingerprint, with("\x01\n").fingerprint);
}

TEST(Input, DataThatIsNotNamedAsTextArrivesByteForByte) {
  const std::string pixels = "\uFEFFP5\n4 1\n255\n\r\n\xc8\xc8";
  for (const std::string name : {"p.pgm", "p.dat", "p"}) {
    const Lesson lesson =
        lesson_of("auto name = \"" + name + "\";", {{"chapters/" + name, pixels}});
    EXPECT_EQ(lesson.data.at(0).bytes, pixels) << name;
  }
  EXPECT_EQ(lesson_of("auto name = \"D.TXT\";", {{"chapters/D.TXT", "1\r\n"}}).data.at(0).bytes,
            "1\n");
}

TEST(Input, AWrongSettingIsNamedWithItsKeyAndLine) {
  const ScratchFolder root;
  fs::create_directory(root.path() / "chapters");
  const auto mistake_in = [&](const std::string& text) {
    write_file(root.path() / "course.json", text);
    return error_of([&] { open_course(root.path()); });
  };
  EXPECT_THAT(mistake_in("{\n\"title\": \"flags\",\r\n\"flags\" : \"-O2\"}"),
              HasSubstr("course.json:3: error: 'flags' must be a list of texts"));
  EXPECT_THAT(mistake_in("{\"flags\": [\"-O2\", 3]}"), HasSubstr(":1: error: 'flags' must be"));
  EXPECT_THAT(mistake_in("{\n\"title\": 7}"),
              HasSubstr(":2: error: 'title' must be a text in quotes, not 7"));
  EXPECT_THAT(mistake_in("{\n\n\"titel\": \"\"}"), HasSubstr(":3: error: unknown key 'titel'"));
  EXPECT_THAT(mistake_in("[]"), HasSubstr(":1: error: the settings must be an object"));
}

/// The ids of a course with these files in one chapter, or why it is refused.
std::string ids_of(const std::vector<std::string>& files) {
  const ScratchFolder root;
  for (const std::string& file : files) write_file(root.path() / "chapters/01 入门" / file, "");
  std::string ids;
  const std::string error = error_of([&] {
    for (const LessonName& lesson : open_course(root.path()).lessons) ids += lesson.id + " ";
  });
  return ids.empty() ? error : ids;
}

TEST(Input, NamesMayHoldSpacesAndChineseAmongEditorsLeftovers) {
  EXPECT_EQ(ids_of({"1.10 向量 加法.cu", "1.2_b.cu", "1.2_b.cu~", "1.2_b.cu:Zone.Identifier",
                    "._1.2_b.cu", "1.2-host.cpp", "1.3-notes.md", "helper.cpp", "Thumbs.db"}),
            "1.2 1.10 ");
}

TEST(Input, AMisnamedLessonIsRefusedWithTheCause) {
  EXPECT_EQ(
      ids_of({"1.1-a.cu", "1.1-a - Copy.cu"}),
      "chapters/01 入门/1.1-a.cu: error: the id 1.1 is taken by chapters/01 入门/1.1-a - Copy.cu");
  EXPECT_THAT(ids_of({"kernel.cu"}), HasSubstr("kernel.cu: error: a lesson's name begins with"));
  for (const std::string file : {"1.1-a.CU", "1.1-a.cu.txt", "1.1-a.cpp"}) {
    EXPECT_THAT(ids_of({file}),
                HasSubstr(file + ": error: a lesson's name ends in .cu: rename it to 1.1-a.cu"));
  }
  EXPECT_THAT(ids_of({"1.1-\xcf\xdf.cu"}), HasSubstr(".cu: error: this name is not UTF-8"));
  EXPECT_THAT(ids_of({"\xcf\xdf.md"}), HasSubstr(".md: error: this name is not UTF-8"));
  EXPECT_THAT(ids_of({"1.1-c#.cu"}), HasSubstr("CMake cannot build a path with"));
}

TEST(Output, LosesEveryKindOfTerminalEscapeAndNoText) {
  EXPECT_EQ(clean_output("\x1b[38;5;9ma\x1b(B\x1b[mb\x1b[?25l\x1b"
                         "7c\x7f"),
            "abc");
  EXPECT_EQ(clean_output("\x1b]0;title\aa\x1b]8;;file:x\x1b\\b\x1b]8;;\x1b\\"), "ab");
  EXPECT_EQ(clean_output("\x1b]open\nnext\a\x1b["), "]open\nnext");
  EXPECT_EQ(clean_output("\xc0\x80\xed\xa0\x80\xe7\xba"),
            "\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
}

TEST(Output, IsCleanedInValuesToo) {
  Record record;
  read_events(R"(@T value {"name":"v","value":"\u001b[32mok\u001b[0m","unit":""})"
              "\n",
              "@T ", record);
  EXPECT_EQ(std::get<std::string>(record.datum("v")), "ok");
}

TEST(Limits, ASourceMayBeFourMebibytes) {
  std::string largest;
  while (largest.size() < 4 * mebibyte) largest += '"' + std::string(61, 'a') + "\"\n";
  EXPECT_EQ(lesson_of(largest).source().tokens.size(), 1U);
  EXPECT_EQ(refusal_of(largest + '\n'), lesson_path + ": error: a source may be 4 MiB at most");
}

TEST(Limits, IncludesMayNestSixtyFourDeep) {
  std::map<std::string, std::string> headers;
  for (int i = 1; i <= 65; ++i) {
    headers["chapters/" + std::to_string(i)] = "#include \"" + std::to_string(i + 1) + '"';
  }
  EXPECT_EQ(lesson_of("#include \"2\"", headers).sources.size(), 65U);
  EXPECT_EQ(error_of([&] { lesson_of("#include \"1\"", headers); }),
            "chapters/64:1: error: includes may nest 64 deep at most");
}

TEST(Limits, PicturesAreBoundedInBytesPixelsAndNumber) {
  const auto mistakes = [](const std::string& width, std::size_t bytes, int count) {
    const ScratchFolder folder;
    for (int i = 0; i < count; ++i) {
      const fs::path file = folder.path() / ("p" + std::to_string(i) + ".png");
      write_file(file, "\x89PNG" + std::string(14, '\0') + width);
      fs::resize_file(file, bytes);
    }
    NamedList<Output> outputs;
    return join(collect_pictures(folder.path(), fs::file_time_type::min(), "", outputs), "\n");
  };
  EXPECT_EQ(mistakes("\x40", 16 * mebibyte, 1), "");
  EXPECT_EQ(mistakes("\x40\x01", 99, 1), "p0.png is larger than the limit of 16,384 pixels a side");
  for (const std::size_t bytes : {16 * mebibyte + 1, 300 * mebibyte}) {
    EXPECT_EQ(mistakes("\x01", bytes, 1), "p0.png is larger than the limit of 16 MiB as PNG");
  }
  EXPECT_EQ(mistakes("\x01", 99, 101), "it writes more than 100 pictures");
}

}  // namespace
}  // namespace workbook
