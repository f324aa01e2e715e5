// These tests use the built program as a person would, on small courses of their own.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "driver/installation.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace workbook {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ScratchCourse : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const {
    write_file(chapter / name, text);
  }

  void edit(const std::string& name, const std::string& from, const std::string& to) const {
    const std::string text = read_file(chapter / name);
    ASSERT_THAT(text, HasSubstr(from));
    write(name, replace_all(text, from, to));
  }

  /// Runs a command, and expects its exit code. Returns stdout, then stderr.
  std::string workbook(const std::string& words, int code) const {
    Command command{.arguments = {installation().program, "-C", root},
                    .folder = scratch.path(),
                    .environment = environment};
    for (const std::string& word : split(words, " ")) command.arguments.push_back(word);
    last = run(command);
    EXPECT_EQ(last.code, code) << "workbook " << words << '\n' << last.out << last.err;
    return last.out + last.err;
  }

  std::string page(const std::string& stem) const {
    return read_file(root / "build/html/01-first steps" / (stem + ".html"));
  }

  const ScratchFolder scratch;
  const fs::path root = scratch.path() / "my 课程";
  const fs::path chapter = root / "chapters/01-first steps";
  std::map<std::string, std::string> environment{{"WORKBOOK_NO_BROWSER", "1"}};
  mutable Outcome last;
};

}  // namespace workbook
