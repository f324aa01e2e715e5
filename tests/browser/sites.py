"""Builds sites with the workbook program, as a person would."""

import os
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
PROGRAM = PROJECT / "build/tool/bin/workbook"
CI_CACHE = os.environ.get("WORKBOOK_CI_CACHE")


def workbook(course, *words, code=0, **environment):
    done = subprocess.run(
        [PROGRAM, "-C", course, *words],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done.stdout + done.stderr


def build_real_site():
    """Work apart from build/html, which may hold the reader's own results."""
    course = PROJECT / "build/tool/tests/browser/course"
    course.mkdir(parents=True, exist_ok=True)
    for name in ("chapters", "figures", "course.json"):
        (course / name).unlink(missing_ok=True)
        if (PROJECT / name).exists():
            (course / name).symlink_to(PROJECT / name)
    shared = {"WORKBOOK_DRAWINGS": f"{CI_CACHE}/drawings"} if CI_CACHE else {}
    workbook(course, "build", "--recorded", **shared)
    return course / "build/html"
