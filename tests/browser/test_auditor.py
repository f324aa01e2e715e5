"""The audit is tuned for speed, so here it has to find faults that were put there on purpose."""

from passed_pages import digest_of_folder, key_of
from reader import PHONE

FAULTY = """<!doctype html><html lang="en"><title>Faults</title><main>
<p>A long sentence has <a href="#" style="text-decoration: none">a link</a> in the midst of it.</p>
<p style="color: #ddd">Pale words</p>
<img src="data:,">
<div style="width: 900px">Too wide</div>"""


def test_it_finds_each_kind_of_fault(tmp_path, read):
    (tmp_path / "index.html").write_text(FAULTY)
    reader = read(tmp_path, viewport=PHONE)
    reader.open("index.html")
    faults = "\n".join(reader.audit())
    for kind in ("link-in-text-block", "color-contrast", "image-alt", "image: data", "px wide"):
        assert kind in faults


def test_a_page_is_audited_again_when_anything_that_it_loads_changes(tmp_path):
    def key_with(name, text, version="1"):
        (tmp_path / name).write_text(text)
        digest_of_folder.cache_clear()
        return key_of(tmp_path, "index.html", version)

    (tmp_path / "_static").mkdir()
    keys = [
        key_with("index.html", '<img src="a%20b.png?v=1"><a href="next.html">'),
        key_with("a b.png", "first"),
        key_with("a b.png", "other"),
        key_with("_static/book.css", "a {}"),
        key_with("index.html", '<img src="a%20b.png?v=1"><a href="next.html">More'),
    ]
    assert key_with("next.html", "Another page") == keys[-1]
    assert len({*keys, key_with("next.html", "", version="2")}) == len(keys) + 1
