"""Times Check in three browsers, beside `exercise check`, on the site in build/html.

./workbook build --recorded
tests/browser/with-all-browsers benchmarks/browser/benchmark.py
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from driven import BROWSERS, submit
from hosting import Host, hosted
from selenium.webdriver.remote.webdriver import WebDriver
from sites import PROGRAM, PROJECT

SITE = PROJECT / "build/html"


@dataclass(frozen=True)
class Exercise:
    id: str
    page: Path
    solution: str

    def fresh_answer(self) -> str:
        """The solution, as no cache has seen it."""
        return f"{self.solution}\nlong long saved_at = {time.time_ns()};\n"


def workbook(course: Path, *words: str) -> str:
    command = [str(PROGRAM), "-C", str(course), "exercise", *words]
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)


def load(course: Path, key: str) -> Exercise:
    pages = list(SITE.glob(f"*/exercises/{key}-*.html"))
    if not pages or not (SITE / "_run").exists():
        sys.exit(f"build/html cannot check an exercise {key}; run ./workbook build --recorded")
    return Exercise(key, pages[0].relative_to(SITE), workbook(course, "solution", key))


def time_terminal(course: Path, exercise: Exercise, repeats: int) -> float:
    """The first check is not counted, here or in a browser."""
    workbook(course, "start", exercise.id)
    seconds = []
    for _ in range(repeats + 1):
        (course / "my-work" / f"{exercise.page.stem}.cu").write_text(exercise.fresh_answer())
        start = time.monotonic()
        workbook(course, "check", exercise.id)
        seconds.append(time.monotonic() - start)
    return statistics.median(seconds[1:])


def check(driver: WebDriver, exercise: Exercise, measure: str = "seconds") -> float:
    verdict = submit(driver, "Check", exercise.fresh_answer())
    if verdict["outcome"] != "good":
        sys.exit(f"the solution to {exercise.id} did not pass:\n{verdict['text']}")
    return verdict[measure]


def arrive(driver: WebDriver, host: Host, exercise: Exercise) -> float:
    """Return the seconds from asking for the page to its first verdict."""
    driver.get("about:blank")
    driver.get(host.address + str(exercise.page))
    return check(driver, exercise, "seconds_on_page")


def time_browser(name: str, exercises: list[Exercise], repeats: int, terminal: float) -> None:
    with hosted(SITE) as host, tempfile.TemporaryDirectory() as profile:
        driver = BROWSERS[name](profile)
        try:
            arrive(driver, host, exercises[0])
            megabytes = sum(size for path, size in host.sent if path.startswith("/_run/")) / 1e6
            if name != "webkit":  # Under a driver, it would forget what it has downloaded.
                driver.quit()
                driver = BROWSERS[name](profile)
            returns, warm = [], []
            for exercise in exercises:
                returns.append(arrive(driver, host, exercise))
                warm.append(statistics.median(check(driver, exercise) for _ in range(repeats)))
            version = driver.capabilities["browserVersion"]
        finally:
            driver.quit()
    median = statistics.median(warm)
    print(
        f"| {name} {version} | {megabytes:.1f} MB | {returns[0]:.1f} s "
        f"| {median:.2f} s | {median / terminal:.2f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--browsers", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    parser.add_argument("--exercises", nargs="+", metavar="ID", default=["3a", "5c", "9a"])
    parser.add_argument("--repeats", type=int, default=3, help="warm checks of each exercise")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)  # So that my-work/ is not the reader's own.
        (course / "chapters").symlink_to(PROJECT / "chapters")
        exercises = [load(course, key) for key in options.exercises]
        terminal = statistics.median(time_terminal(course, e, options.repeats) for e in exercises)
    print(
        "| Engine | Downloaded | First verdict on a return | Warm verdict | Times the terminal's |"
    )
    print("|---|---|---|---|---|")
    print(f"| terminal | | | {terminal:.2f} s | 1 |", flush=True)
    for name in options.browsers:
        time_browser(name, exercises, options.repeats, terminal)


if __name__ == "__main__":
    main()
