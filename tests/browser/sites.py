"""Builds sites with the workbook program, as a person would."""

import fcntl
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


def build_shared_site(name, source):
    """Build from records, in a folder that outlasts the test: the next finds nothing left to do."""
    course = PROJECT / "build/tool/tests/browser" / name
    course.mkdir(parents=True, exist_ok=True)
    with (course / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for part in ("chapters", "figures", "course.json"):
            link, target = course / part, source / part
            if not target.exists():
                link.unlink(missing_ok=True)
            elif link.resolve() != target.resolve():
                link.unlink(missing_ok=True)
                link.symlink_to(target)
        shared = {"WORKBOOK_DRAWINGS": f"{CI_CACHE}/drawings"} if CI_CACHE else {}
        workbook(course, "build", "--recorded", **shared)
    return course / "build/html"


def build_real_site():
    """Work apart from build/html, which may hold the reader's own results."""
    return build_shared_site("course", PROJECT)


def build_runnable_site():
    site = build_shared_site("runnable", Path(__file__).with_name("runnable"))
    assert (site / "_run/client.js").exists(), "the site was built without its compiler"
    return site
