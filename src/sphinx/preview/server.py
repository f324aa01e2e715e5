"""Serves a course's site on loopback, and rebuilds and reloads it when a source changes.

Each page carries the stamp of the build that it came from, and asks whether that is still the
latest. A pushed message would be lost on a page that is still loading when the next build ends.

Usage: server.py COURSE PORT BUILD_COMMAND...
"""

import contextlib
import os
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOST = "127.0.0.1"
STAMP_PATH = "/.build"
SOURCES = ("course.json", "chapters/**/[!.]*[!~]", "figures/**/[!.]*", "translations/**/*.po")
SCRIPT = f"""<script>
(async function check() {{
  const latest = await fetch("{STAMP_PATH}").then((reply) => reply.text(), () => null);
  if (latest !== null && latest !== "@STAMP@") location.reload();
  else setTimeout(check, latest === null ? 3000 : 300);
}})();
</script>"""


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int, site: Path) -> None:
        self.stamp = ""
        self.idle = threading.Event()  # Requests wait for it, and so never see half a site.
        super().__init__((HOST, port), partial(Handler, directory=str(site)))

    def build(self, command: tuple[str, ...]) -> None:
        self.idle.clear()
        subprocess.run(command, check=False)
        self.stamp = str(time.time_ns())
        self.idle.set()


class Handler(SimpleHTTPRequestHandler):
    server: Preview

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A page that reloads drops its requests.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Leave the terminal to the build's messages."""

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def reply(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        self.server.idle.wait()
        stamp, path = self.server.stamp, self.translate_path(self.path)
        file = Path(path + "index.html" if path.endswith("/") else path)
        if self.path == STAMP_PATH:
            self.reply(200, "text/plain", stamp.encode())
        elif file.suffix == ".html":
            try:
                status, page = 200, file.read_bytes()
            except OSError:
                status, page = 404, b"<p>The last build wrote no such page; see the terminal.</p>"
            self.reply(status, "text/html", page + SCRIPT.replace("@STAMP@", stamp).encode())
        else:
            super().do_GET()


def look_at_sources(course: Path) -> dict[Path, tuple[int, int]]:
    """Return each source's inode and the time at which that last changed.

    A copy can keep a file's date and size, but not these. They only say when a build is worth
    starting, and the build then goes by content.
    """
    paths: list[Path] = []
    for pattern in SOURCES:
        with contextlib.suppress(FileNotFoundError):  # An editor is replacing something.
            paths += course.glob(pattern)
    with contextlib.suppress(FileNotFoundError):
        listed = (course / "build/site/other-headers").read_bytes()
        paths += (course / os.fsdecode(name) for name in listed.splitlines())
    stamps = {}
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            if path.is_file():
                stamps[path] = (path.stat().st_ino, path.stat().st_ctime_ns)
    return stamps


def main(folder: str, port: str, *command: str) -> None:
    course = Path(folder)
    try:
        preview = Preview(int(port), course / "build/html")
    except OSError as error:
        sys.exit(f"workbook: error: cannot serve on port {port}: {error.strerror}; try --port")
    threading.Thread(target=preview.serve_forever, daemon=True).start()
    built = look_at_sources(course)
    preview.build(command)
    print(f"Serving http://{HOST}:{port}/ until you press Ctrl-C.", file=sys.stderr)
    while True:
        time.sleep(0.3)
        if (sources := look_at_sources(course)) != built:
            built = sources
            preview.build(command)


if __name__ == "__main__":
    main(*sys.argv[1:])
