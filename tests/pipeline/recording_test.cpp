// An instructor's day: recording machines, comparing them, and what can go wrong meanwhile.
#include <future>
#include <random>

#include "record/store.hpp"
#include "scratch_course.hpp"

namespace workbook {
namespace {

/// Its results depend on the environment, which stands in for the hardware.
constexpr const char* measuring_lesson = R"(// %%
// :::{claim} speed > 5
// It runs at {value}`speed`.
// :::
#include <cstdio>
#include <cstdlib>
#include <wb/report.hpp>
int main() {
  const int speed = std::atoi(std::getenv("SPEED"));
  wb::value("speed", speed);
  std::FILE* picture = std::fopen("grey.pgm", "w");
  std::fprintf(picture, "P2 1 1 255 %d\n", speed);
  std::fclose(picture);
  for (int i = 0; i < 1000; ++i) std::printf("%d\n", speed);
})";

class Recordings : public ScratchCourse {
 protected:
  void SetUp() override {
    write("1.1-a.cu", measuring_lesson);
    environment["SPEED"] = "8";
    regenerate("--machine old", 0);
  }

  std::string regenerate(const std::string& options, int code) const {
    return workbook("regenerate --backend sim " + options, code);
  }

  Command redo(int speed) const {
    return {.arguments = {installation().program, "-C", root, "regenerate", "--backend", "sim",
                          "--machine", "old", "--all"},
            .environment = {{"SPEED", std::to_string(speed)}}};
  }

  /// The recorded speed. Expects the picture and the console to be of the same run.
  int whole_record() const {
    const Record record = with_pictures(load_record(folder).value(), folder);
    const std::string speed(
        split(std::get<Console>(record.find_output("console")->content).text, "\n")[0]);
    EXPECT_EQ(std::get<Number>(record.datum("speed")).value, std::stoi(speed));
    const auto [first, is_new] =
        speed_of_picture.emplace(std::get<Image>(record.find_output("grey")->content).png, speed);
    EXPECT_EQ(first->second, speed);
    return std::stoi(speed);
  }

  const fs::path folder = root / "figures/old/01-first steps/1.1-a";
  mutable std::map<std::string, std::string> speed_of_picture;
};

TEST_F(Recordings, ShowAClaimThatFailsOnASecondMachine) {
  const std::string failure = "chapters/01-first steps/1.1-a.cu:2: error: ";
  environment["SPEED"] = "2";
  EXPECT_THAT(regenerate("--machine young", 1), AllOf(HasSubstr(failure), HasSubstr("speed = 2")));
  EXPECT_THAT(workbook("status", 1), AllOf(HasSubstr(failure), HasSubstr("old: 1 lesson, all")));
  EXPECT_THAT(workbook("compare old you", 0),
              AllOf(HasSubstr("claim at line 2, speed > 5: holds"), HasSubstr("-> fails"),
                    HasSubstr("value speed: 8 -> 2 (x0.250)"), HasSubstr("output grey"),
                    HasSubstr("output console (line 1): 8 -> 2")));
  EXPECT_THAT(workbook("compare old new", 2), HasSubstr("figures/ has: old, young"));
  workbook("build --recorded --strict", 1);
  EXPECT_THAT(page("1.1-a"),
              testing::ContainsRegex(
                  "Holds</strong>[^<]*[(]old[)].*Fails</strong>[^<]*[(]young[)]: speed = 2"));
  EXPECT_THAT(read_file(root / "build/html/hardware.html"),
              AllOf(HasSubstr("From old to young"), HasSubstr("speed &#62; 5"),
                    testing::ContainsRegex("Fails</strong>[^<]*[(]young[)]"), HasSubstr("0.25")));

  const auto written = fs::last_write_time(folder / "record.json");
  EXPECT_THAT(regenerate("--machine old", 0), HasSubstr("Recorded 0 lessons"));
  EXPECT_EQ(fs::last_write_time(folder / "record.json"), written);
  EXPECT_THAT(regenerate("--machine ../up", 2), HasSubstr("cannot name a machine"));

  fs::remove(chapter / "1.1-a.cu");
  EXPECT_THAT(workbook("status", 1), HasSubstr("figures/old/01-first steps/1.1-a: error"));
  workbook("prune", 0);
  EXPECT_FALSE(fs::exists(folder));
  workbook("status", 0);
}

TEST_F(Recordings, StayWholeWhenRunsAreKilledOrCollideOrCannotWrite) {
  const auto start = std::chrono::steady_clock::now();
  ASSERT_TRUE(run(redo(9)).succeeded());
  const std::chrono::duration<double> whole_run = std::chrono::steady_clock::now() - start;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> moment(0.01, 1.1);
  for (int speed = 10; speed < 30; ++speed) {
    const int before = whole_record();
    Command doomed = redo(speed);
    doomed.time_limit = moment(random) * whole_run.count();
    run(doomed);
    const FileLock no_writer_is_left(folder);
    // A run that was killed after its capture leaves a record for the next one to publish.
    EXPECT_THAT(whole_record(), AllOf(testing::Ge(before), testing::Le(speed)));
  }

  auto rival = std::async(std::launch::async, run, redo(40));
  EXPECT_TRUE(run(redo(41)).succeeded());
  EXPECT_TRUE(rival.get().succeeded());
  const int winner = whole_record();
  EXPECT_THAT(winner, testing::AnyOf(40, 41));

  for (const char* failing : {"grey-", "record.json"}) {
    Command full_disk = redo(50);
    full_disk.environment["LD_PRELOAD"] = installation().build / "tests/mock/full_disk.so";
    full_disk.environment["FAILING_FILE"] = folder / failing;
    const Outcome outcome = run(full_disk);
    EXPECT_FALSE(outcome.succeeded());
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(folder / failing), HasSubstr("No space left")));
    EXPECT_EQ(whole_record(), winner);
  }
  // The old record is current, but this was promised a new one.
  EXPECT_THAT(regenerate("--machine old", 0), HasSubstr("Recorded 1 lesson in"));
  EXPECT_EQ(whole_record(), 50);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);

  const fs::path file = folder / "record.json";
  const std::string text = read_file(file);
  write_file(file, text.substr(0, text.size() / 2));
  EXPECT_THAT(workbook("status", 2), HasSubstr("1.1-a/record.json"));
  write_file(file, replace_all(text, "\"format\": 1", "\"format\": 99"));
  EXPECT_THAT(workbook("status", 2), AllOf(HasSubstr("1.1-a/record.json"), HasSubstr("newer")));
}

TEST_F(Recordings, GoThroughALauncher) {
  const fs::path launcher = scratch.path() / "queue";
  write_file(launcher, "#!/bin/sh\nexport SPEED=$1\nshift\nexec \"$@\"\n");
  fs::permissions(launcher, fs::perms::owner_all);
  Command command = redo(8);
  command.arguments.insert(command.arguments.end(), {"--launcher", launcher.string() + " '77'"});
  EXPECT_TRUE(run(command).succeeded());
  EXPECT_EQ(whole_record(), 77);
  EXPECT_THAT(regenerate("--launcher false", 2), HasSubstr("did not run the hardware probe"));
}

}  // namespace
}  // namespace workbook
