// A page's surroundings in memory: a small course's files, and a compiler and programs that do as a
// test has said.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "messages/finding_phrases.hpp"
#include "record/run_files.hpp"
#include "scripted_runner.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "web/engine/respond.hpp"

namespace workbook::web {

class FakeComputer : public Computer {
 public:
  /// The course has 1a, with two hints, and 1b, with none and no solution.
  FakeComputer() {
    Exercise second = scripted_exercise();
    second = parse_exercise({"1b", "01-x", "1b-z"}, second.students_copy);
    add_run_files(
        {"-DCOURSE"},
        {scripted_exercise("// %% hint:\n// Look\n// again.\n// %% hint:\n// - a\n// - b\n"),
         second},
        site);
    site[checker_path("1a")] = site[checker_path("1b")] = "checker";
  }

  std::string fetch(const std::string& path) override {
    if (!site.contains(path)) throw Error({path}, "it could not be downloaded");
    return site.at(path);
  }

  Build compile(const std::vector<std::string>& arguments, const Files& files) override {
    compiles.emplace_back(arguments, files);
    return build;
  }

  JobResult run(const Job& job) override {
    if (job.program == "checker") return checker;
    jobs.push_back(job);
    JobResult result = program;
    if (const auto tag = job.environment.find("WORKBOOK_EVENT_TAG"); tag != job.environment.end()) {
      result.out = replace_all(result.out, "@TAG ", tag->second);
    }
    for (const auto& [variable, text] : reports) {
      result.files[job.environment.at("WORKBOOK_SIM_" + variable)] = text;
    }
    if (!reply.empty()) result.files[job.arguments.at(1)] = reply;
    return result;
  }

  std::string lesson_library() const override { return "/lesson"; }

  /// Sends the stored work, and stores what comes back, as a page does.
  Json ask(Json request) {
    request["work"] = work;
    const Json response = Json::parse(respond(request.dump(), *this));
    const Json changes = response.value("save", Json::object());
    for (const auto& [id, change] : changes.items()) {
      for (const auto& [member, text] : change.items()) work[id][member] = text;
    }
    return response;
  }

  RunFiles site;
  Json work = Json::object();

  Build build{.program = "program"};
  JobResult checker{.out = case_expecting("small", {1, 2})};
  JobResult program;
  std::map<std::string, std::string> reports;  ///< By the end of the variable that names the file.
  std::string reply;

  std::vector<std::pair<std::vector<std::string>, Files>> compiles;
  std::vector<Job> jobs;  ///< Without the checker's.
};

inline std::vector<Json> blocks_of(const Json& response, const std::string& type) {
  std::vector<Json> blocks;
  for (const Json& block : response.at("blocks")) {
    if (block.at("type") == type) blocks.push_back(block);
  }
  return blocks;
}

inline std::vector<std::string> texts_of(const Json& response, const std::string& type) {
  std::vector<std::string> texts;
  for (const Json& block : blocks_of(response, type)) texts.push_back(block.at("text"));
  return texts;
}

/// Each as "7 error".
inline std::vector<std::string> marks_of(const Json& response) {
  std::vector<std::string> marks;
  for (const Json& mark : response.at("marks")) {
    marks.push_back(mark.at("line").dump() + " " + mark.at("severity").get<std::string>());
  }
  return marks;
}

/// As "good: Passed."
inline std::string gist_of(const Json& response) {
  return response.at("outcome").get<std::string>() + ": " +
         response.at("summary").get<std::string>();
}

/// A line of the simulator's log.
inline std::string race_at(const std::string& file, int line, int other_line) {
  return to_json(messages::Finding{messages::FindingKind::race,
                                   {file, line},
                                   phrase::used_here,
                                   phrase::check_loop_or_raise_steps,
                                   {file, other_line},
                                   phrase::used_here}) +
         '\n';
}

}  // namespace workbook::web
