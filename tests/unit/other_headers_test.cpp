// The fingerprint covers whatever of the user's the compile reads, and nothing else.
#include "literate/other_headers.hpp"

#include "lessons.hpp"

namespace workbook {
namespace {

using FlagList = std::vector<std::string>;

/// Whether an edit to the code of `header` changes the fingerprint, and one to its comments does not.
bool follows(const std::string& header, const std::string& text, const FlagList& flags,
             std::map<std::string, std::string> files = {}) {
  const auto fingerprint_with = [&](const std::string& code) {
    files[header] = code;
    return lesson_of(text, files, flags).fingerprint;
  };
  const std::string first = fingerprint_with("#define N 1\n");
  return first != fingerprint_with("#define N 2\n") &&
         first == fingerprint_with("// \xcf\xdf\r\n#define  N 1\r\n");
}

TEST(OtherHeaders, AreFoundThroughEverySpellingOfAFolder) {
  for (const FlagList& flags : std::vector<FlagList>{{"-I/my/inc"},
                                                     {"-I", "/my/inc/"},
                                                     {"-I/none,/my/inc"},
                                                     {"-isystem", "/my/inc"},
                                                     {"-isystem=/my/inc"},
                                                     {"-iquote/my/inc"},
                                                     {"--include-path=/my/inc"},
                                                     {"-Xcompiler=-Wall,-I/my/inc"},
                                                     {"-Xcompiler", "-idirafter /my/inc"}}) {
    EXPECT_TRUE(follows("/my/inc/n.h", "#include <n.h>\n", flags)) << flags.back();
  }
  EXPECT_TRUE(follows("include/n.h", "#include \"n.h\"\n", {"-I../../include"}));
  EXPECT_TRUE(follows("/my/n.h", "#include <n.h>\n", {"@/my/flags"}, {{"/my/flags", "-I /my\n"}}));
}

TEST(OtherHeaders, AreFoundWhenForcedAbsoluteOrNested) {
  EXPECT_TRUE(follows("/my/n.h", "int a;", {"-include", "/my/n.h"}));
  EXPECT_TRUE(follows("/my/n.h", "int a;", {"--pre-include=n.h", "-I/my"}));
  EXPECT_TRUE(follows("/my/more.cu", "int a;", {"/my/more.cu"}));
  EXPECT_TRUE(follows("/my/n.h", "#include \"/my/n.h\"\n", {}));
  EXPECT_TRUE(follows("/my/n.h", "#include </my/a/a.h>\n", {},
                      {{"/my/a/a.h", "#include \"a.h\"\n#include \"../n.h\"\n"}}));
  EXPECT_TRUE(follows("/b/n.h", "#include <n.h>\n", {"-I/a", "-I/b"},
                      {{"/a/n.h", "#include_next <n.h>\n"}}));
}

TEST(OtherHeaders, AreFoundThroughMacros) {
  EXPECT_TRUE(follows("/my/n.h", "#define A <n.h>\n#define B A\n#include B\n", {"-I/my"}));
  EXPECT_TRUE(follows("chapters/01-x/n.h", "#include WHICH\n", {"-DWHICH=\"n.h\""}));
  EXPECT_TRUE(follows("/my/n.h", "#include FIRST\n#include SECOND\n", {"-DFIRST=</my/a.h>"},
                      {{"/my/a.h", "#define SECOND \"/my/n.h\"\n"}}));
  EXPECT_THAT(error_of([] { lesson_of("#define S(x) #x\n#define H S(n.h)\n\n#include H\n"); }),
              StartsWith(lesson_path + ":4: error: cannot tell which file this includes"));
}

TEST(OtherHeaders, LeaveALessonThatHasNoneAsItWas) {
  const std::map<std::string, std::string> files{
      {"chapters/01-x/own.h", "int a;\n"},   {"chapters/common.h", "int b;\n"},
      {"chapters/01-x/named.h", "int c;\n"}, {"/course/chapters/common.h", "int b;\n"},
      {"/my/own.h", "int hidden;\n"},        {"/my/unused.h", "int d;\n"}};
  const std::string text =
      "#include \"own.h\"\n#include <common.h>\n#define H \"named.h\"\n#include H\n"
      "#define V <vector>\n#include V\n#ifdef PLUGIN\n#include PLUGIN\n#endif\n"
      "#define TEXT(include) #include\n";
  EXPECT_THAT(lesson_of(text, files, {"-I/my", "-I/course/chapters"}).other_headers, IsEmpty());
}

TEST(OtherHeaders, DoNotIncludeInstalledSoftware) {
  const std::string installed = "/usr/lib/os-release";  // Even a system without headers has this.
  ASSERT_TRUE(fs::exists(installed));
  EXPECT_EQ(read_from("/home/course")(installed), std::nullopt);
  EXPECT_NE(read_from("/usr/lib")(installed), std::nullopt);
}

TEST(OtherHeaders, DoNotIncludeTheSystemsHeaders) {
  if (!fs::exists("/usr/include/stdio.h")) GTEST_SKIP() << "this system has no headers of its own";
  EXPECT_EQ(read_from("/home/course")("/usr/include/stdio.h"), std::nullopt);
  EXPECT_NE(read_from("/usr/include")("/usr/include/stdio.h"), std::nullopt);
}

}  // namespace
}  // namespace workbook
