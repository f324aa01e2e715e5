"""The real course's site, as `build --recorded` writes it, read from file://."""

import re
from urllib.parse import unquote, urldefrag, urljoin, urlparse

import pytest
from passed_pages import has_passed, key_of, links_in, note_pass
from playwright.sync_api import expect
from reader import PHONE


def pages_of(site):
    pages = {str(f.relative_to(site)): f.read_text(encoding="utf-8") for f in site.rglob("*.html")}
    assert "index.html" in pages
    return dict(sorted(pages.items()))


def test_every_link_leads_somewhere(real_site):
    pages = pages_of(real_site)
    ids = {name: set(re.findall(r' id="([^"]*)"', text)) for name, text in pages.items()}
    broken = []
    for name, text in pages.items():
        for link in links_in(text):
            address, anchor = urldefrag(urljoin("file:///" + name, link))
            if not address.startswith("file:"):
                continue
            path = unquote(urlparse(address).path)[1:]
            if not (real_site / path).is_file() or (anchor and unquote(anchor) not in ids[path]):
                broken.append(f"{name}: {link}")
    assert not broken, "\n".join(broken)


def test_every_page_is_sound(real_site, browser, read):
    keys = {name: key_of(real_site, name, browser.version) for name in pages_of(real_site)}
    due = [name for name, key in keys.items() if not has_passed(key)]
    print(f"{len(due)} pages to audit; {len(keys) - len(due)} have passed as they are")
    reader = read(real_site, viewport=PHONE)
    faults = []
    for name in due:
        reader.open(name)
        faults += [f"{name}: {fault}" for fault in reader.audit()]
    assert not faults + reader.faults, "\n".join(faults + reader.faults)
    # All or none, since a look that pages share is judged only on the first of them.
    for key in keys.values():
        note_pass(key)


@pytest.mark.parametrize("words", ["线程束", "冲突", "執行緒"])
def test_search_finds_the_glossarys_chinese(real_site, read, words):
    reader = read(real_site)
    reader.search(words).filter(has_text="Glossary").click()
    expect(reader.page.locator("article .highlighted").first).to_be_in_viewport()


def test_paired_heat_maps_stack_rather_than_scroll(real_site, read):
    page = read(real_site).open("06-performance/6.2c-transpose.html")
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    maps = page.locator(".wb-side-by-side .wb-drawing").filter(visible=True)
    for width in range(700, 900, 20):
        page.set_viewport_size({"width": width, "height": 900})
        assert maps.evaluate_all("(all) => all.map((m) => m.scrollWidth - m.clientWidth)") == [0, 0]


def test_the_gallery_shows_figures_and_leads_to_their_lessons(real_site, read):
    page = read(real_site).open("index.html")
    cards = page.locator(".wb-card").all()
    assert len(cards) >= 3
    for card in cards:
        expect(card.locator("img:visible, svg:visible")).to_have_count(1)
    title = cards[0].locator(".wb-lesson").inner_text()
    cards[0].click()
    expect(page.locator("h1")).to_contain_text(title)
