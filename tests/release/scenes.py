"""What users did with release 0.1.0. Each scene returns what a script of theirs could rely on.

The same scenes are played by the release, which gives expected.json, and by today's program. So
they keep exit codes, JSON, CSV and results, and leave out sentences that are meant for people.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent

CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(Mine NONE)
enable_testing()
set(WORKBOOK_BACKEND sim)
find_package(CudaWorkbook REQUIRED)
"""


class Stage:
    """A copy of the fixtures, in which commands run."""

    def __init__(self, program, folder):
        self.program = Path(program)
        self.course = folder / "course"
        for name in ("course", "measured", "handed-in"):
            shutil.copytree(FIXTURES / name, folder / name)

    def run(self, *words):
        done = subprocess.run(words, cwd=self.course, capture_output=True, text=True)
        print(*words, "\n", done.stdout, done.stderr, file=sys.stderr)
        return done

    def workbook(self, line):
        done = self.run(self.program, *line.split())
        seen = {"exit": done.returncode}
        if "--json" in line:
            seen["json"] = without("message", json.loads(done.stdout))
        return seen

    def each(self, *lines):
        return {line: self.workbook(line) for line in lines}

    def configure(self, calls):
        (self.course / "CMakeLists.txt").write_text(CMAKE_PROJECT + calls)
        package = f"-DCudaWorkbook_DIR={self.program.parents[1]}"
        return self.run("cmake", "-G", "Ninja", "-B", "own", package).returncode

    def make(self, *targets):
        return self.run("cmake", "--build", "own", "--target", *targets).returncode

    def ctest(self, *options):
        report = self.run("ctest", "--test-dir", "own", *options).stdout
        return sorted(map(list, re.findall(r"Test +#\d+: (\S+) \.+\W*(\w+)", report)))


def without(key, value):
    if isinstance(value, list):
        return [without(key, item) for item in value]
    if isinstance(value, dict):
        return {name: without(key, item) for name, item in value.items() if name != key}
    return value


def read_json(file):
    return json.loads(file.read_text(encoding="utf-8"))


def results_in(figures):
    """The records, less the day, the compiler's version and the wording of reports and reasons."""
    results = {}
    for file in sorted(figures.glob("simulator/*/*/record.json")):
        record = read_json(file)
        outputs = record.get("outputs", [])
        results[file.parent.name] = {
            "fingerprint": record["fingerprint"],
            "skipped": "skipped" in record,
            "checks": record.get("checks", []),
            "values": without("not_measured", record.get("values", [])),
            "outputs": [{"name": out["name"]} if out.get("tool") else out for out in outputs],
        }
    return results


def shown_on(page, *texts):
    shown = re.sub(r"<[^>]*>", "", page.read_text(encoding="utf-8"))
    assert [text for text in texts if text not in shown] == []
    return list(texts)


def records_stay_current(stage):
    seen = stage.each("status --json", "-C ../measured status --json", "prune")
    for name, old, new in [
        ("course.json", b"SCALE=3", b"SCALE=4"),
        ("chapters/bytes.cuh", b"count = 0", b"count = 1"),
        ("chapters/01-sums/data/weights.txt", b"\r\n", b"\n"),
        ("chapters/01-sums/data/table.csv", b"1", b"7"),
        ("chapters/01-sums/data/bytes.bin", b"\r\n", b"\n"),
        ("chapters/01-sums/1.1-weights.cu", b"total == 30", b"total == 31"),
    ]:
        file = stage.course / name
        before = file.read_bytes()
        file.write_bytes(before.replace(old, new))
        seen[f"status after an edit of {name}"] = stage.workbook("status --json")
        file.write_bytes(before)
    return seen


def gpu_records_open(stage):
    seen = stage.each(
        "-C ../measured compare h100 h200 --json", "-C ../measured build --recorded --strict"
    )
    page = stage.course / "../measured/build/html/03-data-parallelism/3.3-vector-addition.html"
    return seen | {"page": shown_on(page, "NVIDIA H100", "NVIDIA H200")}


def course_builds(stage):
    seen = stage.each("build --backend sim --strict", "regenerate --all --backend sim")
    page = stage.course / "build/html/01-sums/1.1-weights.html"
    return seen | {
        "page": shown_on(page, "text: 8, binary: 10", "The weights come to 30", "after 4.0"),
        "records": results_in(stage.course / "figures"),
        "run": stage.run(stage.program, "run", "1.2", "--backend", "sim").stdout,
        "mistakes": stage.each("run 9.9", "status --no-such-flag", "compare simulator nowhere"),
    }


def class_goes_on(stage):
    seen = stage.each("exercise list --json", "exercise list week-1 --json")
    seen |= stage.each("exercise hint 1b", "exercise check 1b --seed 1")
    seen["progress"] = (stage.course / "my-work/.progress").read_text(encoding="utf-8")
    seen |= stage.each("exercise pack week-1 --name Again")
    seen["packed"] = read_json(stage.course / "my-work/week-1-Again.json")
    seen |= stage.each("grade ../handed-in --assignment week-1 --seed 1")
    marks = stage.course / "build/grades/handed-in"
    # The last column holds notes for the instructor.
    rows = (marks / "grades.csv").read_bytes().decode().split("\r\n")
    seen["grades.csv"] = [re.sub(r',"[^"]+"$', ',"a note"', row) for row in rows]
    for file in sorted(marks.glob("feedback/*/results.json")):
        seen[str(file.relative_to(marks))] = without("output", read_json(file))
    return seen


def cmake_builds_a_course(stage):
    # The other scenes compile the lesson library, which is slow.
    (stage.course / "chapters/01-sums/1.1-weights.cu").unlink()
    shutil.rmtree(stage.course / "figures")
    return {
        "configure": stage.configure('workbook_add_course(FOLDER "${PROJECT_SOURCE_DIR}")'),
        "one lesson": stage.make("lesson-1.2", "inspect-1.2", "capture-1.2", "figure-1.2"),
        "all": stage.make("all", "captures", "figures"),
        "records": results_in(stage.course / "figures"),
        "tests": stage.ctest("-L", "01-sums", "-E", "exercise-1b"),
    }


def cmake_builds_a_program(stage):
    (stage.course / "main.cu").write_text('#include "bytes.cuh"\nint main() { return CODE; }\n')
    calls = """
        workbook_use_backend()
        workbook_add_program(TARGET mine FOLDER "${PROJECT_SOURCE_DIR}" NAME "my program" WARNINGS
                             INCLUDE_FOLDER "${PROJECT_SOURCE_DIR}/chapters" FLAGS -DCODE=7)
        workbook_add_exercises(FOLDER "${PROJECT_SOURCE_DIR}")"""
    return {
        "configure": stage.configure(calls),
        "build": stage.make("mine"),
        "exit": stage.run(stage.course / "program").returncode,
        "tests": re.findall(r"#\d+: (\S+)", stage.run("ctest", "--test-dir", "own", "-N").stdout),
    }


SCENES = {
    scene.__name__: scene
    for scene in (
        records_stay_current,
        gpu_records_open,
        course_builds,
        class_goes_on,
        cmake_builds_a_course,
        cmake_builds_a_program,
    )
}


def play(name, program):
    with tempfile.TemporaryDirectory() as folder:
        return SCENES[name](Stage(program, Path(folder)))


if __name__ == "__main__":
    seen = {name: play(name, sys.argv[1]) for name in SCENES}
    print(json.dumps(seen, indent=1, ensure_ascii=False))
