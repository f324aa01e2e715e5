"""Calls `ask` of src/web/client.js from Python, with the requests of src/web/protocol.js."""

from contextlib import contextmanager

from hosting import hosted
from reader import Reader


def blocks(response, kind):
    return [block for block in response["blocks"] if block["type"] == kind]


@contextmanager
def engine_of(browser, site):
    """Yields `ask(request) -> response`, on one tab that keeps its compiler between requests."""
    with hosted(site) as host, browser.new_context() as context:
        reader = Reader(context, host.address)
        page = reader.open("search.html")
        yield lambda request: page.evaluate(
            "async (request) => (await import('/_run/client.js')).ask(request)", request
        )
        assert [fault for fault in reader.faults if fault.startswith("outside")] == []
