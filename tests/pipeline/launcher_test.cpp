// The real launcher, in a checkout whose program is a script that prints where it was configured,
// and needs a browser for `test`.
#include "scratch_course.hpp"

namespace workbook {
namespace {

class LauncherScript : public ScratchCourse {
 protected:
  LauncherScript() {
    fs::create_directories(checkout / "src/setup");
    for (const char* name :
         {"workbook", "CMakePresets.json", "src/setup/setup.sh", "src/setup/doctor.sh",
          "src/setup/web.sh", "src/setup/web-conda.txt", "src/setup/web-compiler.txt"}) {
      fs::copy(installation().project / name, checkout / name);
    }
    write_file(checkout / "src/setup/needs.txt",
               "cmake tool program:cmake cmake\n"
               "fmt tool cmake libfmt-dev\n"
               "browser browser program:no-such-browser a-browser\n");
    write_file(checkout / "src/setup/probe/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Probe NONE)
file(WRITE "${PROJECT_BINARY_DIR}/missing" ""))");
    write_file(checkout / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
project(Tool NONE)
file(WRITE "${PROJECT_BINARY_DIR}/bin/workbook" "#!/bin/sh
case $* in
  '--needs test') echo browser ;;
  '--needs build') echo web ;;
  --needs*) ;;
  *) echo '${PROJECT_SOURCE_DIR}' ;;
esac")
file(CHMOD "${PROJECT_BINARY_DIR}/bin/workbook" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE))");

    write_file(programs / "apt-get", "#!/bin/sh\nexit 1");
    fs::permissions(programs / "apt-get", fs::perms::owner_all);
    for (const char* name : {"bash",     "c++",  "cat",  "cmake",     "cmp",   "cp",     "cut",
                             "dirname",  "echo", "grep", "ln",        "mkdir", "mktemp", "ninja",
                             "readlink", "rm",   "sed",  "sha256sum", "touch", "uname",  "xargs"}) {
      fs::create_symlink(find_program(name).value(), programs / name);
    }
  }

  std::string launch(const std::string& words, int code) const {
    Command command{
        .arguments = {checkout / "workbook"},
        .folder = checkout,
        .environment = {{"PATH", programs}, {"XDG_CACHE_HOME", scratch.path() / "cache"}}};
    for (const std::string& word : split(words, " ")) command.arguments.push_back(word);
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, code) << words << '\n' << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }

  fs::path checkout = scratch.path() / "first";
  const fs::path programs = scratch.path() / "programs";
};

TEST_F(LauncherScript, AsksForEverythingAtOnceOnANewSystemEvenWithAnOldBuildFolder) {
  launch("status", 0);
  fs::remove(programs / "cmake");
  EXPECT_THAT(launch("status", 2), HasSubstr("-y cmake libfmt-dev\n"));
}

TEST_F(LauncherScript, FollowsACheckoutThatWasCopiedOrMoved) {
  EXPECT_THAT(launch("status", 0), HasSubstr("/first\n"));
  fs::copy(checkout, scratch.path() / "copied", fs::copy_options::recursive);
  checkout.replace_filename("copied");
  EXPECT_THAT(launch("status", 0), HasSubstr("/copied\n"));
  fs::rename(checkout, scratch.path() / "moved");
  checkout.replace_filename("moved");
  EXPECT_THAT(launch("status", 0), HasSubstr("/moved\n"));
}

TEST_F(LauncherScript, InstallsWhatTheProgramAsksFor) {
  launch("run 1.1 -- test", 0);
  EXPECT_THAT(launch("test", 2), HasSubstr("-y a-browser\n"));
}

TEST_F(LauncherScript, HasADoctorAndASetUpWhereNothingCanBeBuilt) {
  fs::remove(programs / "cmake");
  EXPECT_THAT(launch("doctor", 0), HasSubstr("missing: "));
  EXPECT_THAT(launch("-C elsewhere doctor --json", 0),
              HasSubstr(R"({"id": "cmake", "part": "tool", "installed": false)"));
  EXPECT_THAT(launch("setup", 2), HasSubstr("-y cmake libfmt-dev\n"));
}

TEST_F(LauncherScript, GoesOnWithoutTheWebToolsAndTriesAgainOnlyAtSetUp) {
  const auto write_script = [](const fs::path& path, const std::string& text) {
    write_file(path, "#!/bin/sh\n" + text);
    fs::permissions(path, fs::perms::owner_all);
  };
  write_file(checkout / "src/sphinx/requirements.txt", "");
  write_file(checkout / "build/venv/site.installed", "");
  write_script(checkout / "build/venv/bin/python", "");
  write_script(programs / "conda", "echo offline; exit 1");
  EXPECT_THAT(launch("build", 0), AllOf(HasSubstr("offline"), HasSubstr("/first\n")));
  EXPECT_THAT(launch("build", 0), Not(HasSubstr("offline")));
  EXPECT_THAT(launch("setup", 0), AllOf(HasSubstr("offline"), HasSubstr("warning: ")));
  EXPECT_FALSE(fs::exists(checkout / "build/web-tools/ready"));

  write_script(programs / "conda",
               R"(echo "$@"; while [ "$1" != --prefix ]; do shift; done; mkdir "$2")");
  EXPECT_THAT(launch("setup", 0),
              AllOf(HasSubstr("--channel conda-forge "), Not(HasSubstr("warning"))));
  EXPECT_TRUE(fs::exists(checkout / "build/web-tools/ready"));

  fs::remove(checkout / "build/web-tools");  // As in another clone.
  EXPECT_THAT(launch("build", 0), Not(HasSubstr("Fetching")));
  EXPECT_TRUE(fs::exists(checkout / "build/web-tools/ready"));
}

TEST_F(ScratchCourse, TheProgramTellsTheLauncherWhatACommandNeeds) {
  environment["CUDACXX"] = "/no/nvcc";  // So `auto` is the simulator on any machine.
  environment["WORKBOOK_NO_BROWSER"] = "0";
  const std::map<std::string, std::string> needs{
      {"status", ""},
      {"build --help", ""},
      {"build --no-such-option", ""},
      {"build", "lessons simulator site web"},
      {"build --no-browser", "lessons simulator site"},
      {"serve --recorded", "site web"},
      {"build --backend=gpu", "lessons site web"},
      {"run 1.1 -- --backend gpu", "lessons simulator"},
      {"regenerate --launcher srun", "lessons"},
      {"regenerate --launcher srun --backend sim", "lessons simulator"},
      {"exercise list", ""},
      {"exercise check 1a", "simulator"},
      {"grade in --backend gpu", ""},
      {"new 1.2 build", ""},
      {"test", "lessons simulator"}};
  for (const auto& [words, parts] : needs) {
    EXPECT_EQ(trim(workbook("--needs " + words, 0)), parts) << words;
  }
  const Command own_tests{
      {installation().program, "--needs", "-C", installation().project, "test"}};
  EXPECT_EQ(run(own_tests).out, "lessons simulator site tests browser web\n");
}

}  // namespace
}  // namespace workbook
