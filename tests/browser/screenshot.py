"""Takes the README's pictures from build/html."""

import shutil

from hosting import hosted
from playwright.sync_api import sync_playwright
from reader import Reader
from sites import PROJECT
from student import editor, submit

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    context = browser.new_context(viewport={"width": 1440, "height": 975})
    reader = Reader(context, (PROJECT / "build/html").as_uri() + "/")
    page = reader.open("04-execution-model/4.4-barrier.html")
    page.locator("#first-picture-as-published").evaluate(
        "(section) => scrollTo({top: section.offsetTop - 24, behavior: 'instant'})"
    )
    page.wait_for_timeout(1000)  # The sidebars follow.
    page.screenshot(path=PROJECT / "docs/screenshot.png")

    with hosted(PROJECT / "build/html") as host:
        page.goto(host.address + "09-prefix-sum/exercises/9b-inside-the-quotes.html")
        submit(page, "Check", editor(page).input_value(), "bad")
        editor(page).evaluate(
            "(code) => scrollBy({top: code.getBoundingClientRect().top - 24, behavior: 'instant'})"
        )
        page.wait_for_timeout(1000)
        page.screenshot(path=PROJECT / "docs/screenshot-exercise.png")
