"""`workbook serve` on loopback, while a person edits a new course."""

import re
import shutil
import signal
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect
from sites import PROGRAM, workbook

HOST = "127.0.0.1"


def listen():
    return socket.create_server((HOST, 0))


def is_served(port):
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def course(tmp_path):
    workbook(tmp_path, "init", tmp_path / "my 课程")
    return tmp_path / "my 课程"


@pytest.fixture
def served(course, tmp_path):
    with listen() as placeholder:
        port = placeholder.getsockname()[1]
    log = tmp_path / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [PROGRAM, "-C", course, "serve", "--backend=sim", f"--port={port}"],
            stderr=output,
            # A shell's background job inherits SIGINT as ignored, which a terminal's does not.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    try:
        wait_until(lambda: server.poll() is not None or "Serving" in log.read_text())
        assert server.poll() is None, log.read_text()
        yield server, port, log
    finally:
        server.kill()
        server.wait()


def test_edits_reach_the_browser_until_ctrl_c(course, served, read):
    server, port, log = served
    lesson = next(course.glob("chapters/*/*.cu"))
    reader = read(f"http://{HOST}:{port}/")
    page = reader.open(f"{lesson.parent.name}/{lesson.stem}.html")
    article = page.locator("article")
    expect(article).to_contain_text("squared is")
    assert page.request.get(reader.home).headers["cache-control"] == "no-store"

    edit(lesson, "square a whole array", "square 整个 array")
    expect(article).to_contain_text("square 整个 array")

    edit(lesson, "{value}`count`", "{value}`cuont`")
    expect(article).to_contain_text("unknown value 'cuont'")
    wait_until(lambda: re.search(r"\.cu:\d+: error: unknown value", log.read_text()))

    edit(lesson, "`cuont`", "`count`")
    edit(lesson, "squared is", "times itself is")
    expect(page.locator(".wb-console")).to_contain_text("times itself is")

    twin = course / "twin"  # Of the same size and date.
    twin.write_bytes(lesson.read_bytes().replace("整个".encode(), "全部".encode()))
    shutil.copystat(lesson, twin)
    twin.replace(lesson)
    expect(article).to_contain_text("square 全部 array")

    workbook(course, "new", "1.2", "A second lesson")
    expect(page.locator(".sidebar-tree")).to_contain_text("A second lesson")

    page.close()
    server.send_signal(signal.SIGINT)
    server.wait(timeout=60)
    wait_until(lambda: not is_served(port))
    assert "Traceback" not in log.read_text()


def test_a_port_in_use_is_named_before_any_work(course):
    with listen() as occupant:
        port = occupant.getsockname()[1]
        done = subprocess.run(
            [PROGRAM, "-C", course, "serve", f"--port={port}"], capture_output=True, text=True
        )
    assert done.returncode == 2
    assert f"cannot serve on port {port}" in done.stderr and "Serving" not in done.stderr
    assert not (course / "build/html").exists()
