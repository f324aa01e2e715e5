"""The programs of tests/simulator do in the playground what they do natively, word for word.

tests/simulator holds the native results to a GPU and to the marked lines. A sample runs by default,
and all of them with --all-programs. docs/browser-differences.md explains each exception below.
"""

import os
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from sites import PROJECT

PROGRAMS = PROJECT / "tests/simulator"
COMPILER = PROJECT / "build/tool/bin/workbook-simcc"
SAMPLE = (
    "conformance/floating_point",
    "conformance/vector_types",
    "rejected/inline_ptx",
    "unit/correct/host_library",
    "unit/faulty/endless_recursion",
    "unit/faulty/host_goes_astray",
    "unit/faulty/wild_index",
)
# For each program that differs: what it prints natively, and what the page prints in its place.
DIFFERENCES = {
    "conformance/vector_types": (
        (" long1 8/8 long2 16/16 long3 24/8", " long1 4/4 long2 8/8 long3 12/4"),
        ("ulong1 8/8 ulong2 16/16 ulong3 24/8", "ulong1 4/4 ulong2 8/8 ulong3 12/4"),
    ),
}
# As the playground runs a program.
SETTINGS = {"WORKBOOK_SIM_STEPS": "500000000"}


@dataclass(frozen=True)
class Result:
    compiles: bool
    errors: set  # Of (line, text), from the compiler or from the simulator.
    printed: str = ""
    is_clean: bool = False


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        files = sorted(PROGRAMS.rglob("*.cu"))
        every = [str(file.relative_to(PROGRAMS).with_suffix("")) for file in files]
        metafunc.parametrize("name", every if metafunc.config.getoption("all_programs") else SAMPLE)


def in_one_file(path: Path):
    """The playground has one file, so its own headers are put in."""
    text = path.read_text().replace("#pragma once", "")
    return re.sub(r'(?m)^#include "(.*)"', lambda name: in_one_file(path.parent / name[1]), text)


def errors_in(log):
    found = re.findall(r"(?m)^program\.cu:(\d+):(?:\d+:)? (?:fatal )?error: (.*)", log)
    return {(int(line), text) for line, text in found}


def natively(code, folder):
    def run(*command, **settings):
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    (folder / "program.cu").write_text(code)
    build = run(COMPILER, "-O1", "program.cu", "-o", "program")
    if build.returncode != 0:
        return Result(False, errors_in(build.stderr))
    done = run("./program", **SETTINGS)
    return Result(True, errors_in(done.stderr), done.stdout, done.returncode == 0)


def in_the_page(code, ask):
    response = ask({"do": "run", "code": code})
    assert response["outcome"] != "error", response["summary"]
    errors = {(m["line"], m["text"]) for m in response["marks"] if m["severity"] == "error"}
    printed = "".join(block["text"] for block in response["blocks"] if block["type"] == "console")
    compiles = "not compile" not in response["summary"]
    return Result(compiles, errors, printed, response["outcome"] == "good")


def test_a_program_gives_its_native_result(name, ask, tmp_path):
    code = in_one_file(PROGRAMS / f"{name}.cu")
    expected = natively(code, tmp_path)
    assert expected.compiles == ("rejected/" not in name)
    assert bool(expected.errors) == ("rejected/" in name or "faulty/" in name)
    for native, web in DIFFERENCES.get(name, ()):
        assert native in expected.printed
        expected = replace(expected, printed=expected.printed.replace(native, web))
    assert in_the_page(code, ask) == expected
