"""A host as plain as GitHub Pages or plainer: files on loopback, with no special header."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Handler(SimpleHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # A page that is closed drops its requests.
            super().handle()

    def log_message(self, *_):
        pass

    def copyfile(self, source, outputfile):
        super().copyfile(source, outputfile)
        self.server.sent.append((self.path, source.tell()))


class Host(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.address = f"http://127.0.0.1:{self.server_port}/"
        self.sent = []  # The path and the size of each file. It compresses nothing.


@contextmanager
def hosted(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
