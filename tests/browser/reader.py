"""A browser tab that notes whatever goes wrong in it."""

from importlib.resources import files
from pathlib import Path

AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
AUDITOR = AXE + ";\n" + Path(__file__).with_name("auditor.js").read_text(encoding="utf-8") + ";0"
PHONE = {"width": 375, "height": 740}
DESK = {"width": 1440, "height": 900}


class Reader:
    def __init__(self, context, home):
        """Only addresses that begin with `home` may be requested."""
        self.home = home
        self.faults = []
        self.looks = []
        self.page = context.new_page()
        self.page.set_default_timeout(120_000)
        self.page.on("pageerror", lambda error: self.faults.append(f"script: {error}"))
        self.page.on("console", self._note_message)
        self.page.on("request", self._note_request)

    def _note_message(self, message):
        if message.type == "error":
            self.faults.append(f"console: {message.text} {message.location['url']}")

    def _note_request(self, request):
        if not request.url.startswith((self.home, f"blob:{self.home}", "data:")):
            self.faults.append(f"outside request: {request.url}")

    def open(self, path):
        self.page.goto(self.home + path)
        self.page.evaluate(
            "Promise.all([document.fonts.ready, window.MathJax?.startup.promise]).then(() => {})"
        )
        return self.page

    def search(self, words):
        """Return the links that typing into the search box finds."""
        self.open("index.html").get_by_placeholder("Search").fill(words)
        self.page.keyboard.press("Enter")
        self.page.get_by_role("heading", name="Search Results").wait_for()
        return self.page.locator("#search-results li > a")

    def audit(self):
        """Return the faults of a page on a phone, and of its contrast on a desk. It is used up."""
        self.page.evaluate(AUDITOR)
        faults = self.page.evaluate("auditor.findFaults()")
        if looks := self.page.evaluate("(known) => auditor.takeSamples(known)", self.looks):
            self.looks += looks
            self.page.set_viewport_size(DESK)
            for scheme in ("dark", "light"):
                self.page.emulate_media(color_scheme=scheme)
                faults += [f"{f} ({scheme})" for f in self.page.evaluate("auditor.judgeSamples()")]
            self.page.set_viewport_size(PHONE)
        return faults
