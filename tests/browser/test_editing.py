"""The editor, and the keeping of a student's work. Nothing here needs the compiler."""

import base64
import json
import zlib

import pytest
from hosting import hosted
from playwright.sync_api import expect
from student import (
    LESSON,
    PLAYGROUND,
    PROGRESS,
    REVERSE,
    SCALE,
    earlier_versions,
    editor,
    press,
    result,
)


@pytest.fixture
def reader(read, host):
    return read(host.address)


def another_tab(page, path=None):
    tab = page.context.new_page()
    tab.goto(path or page.url)
    return tab


def test_a_reader_downloads_no_compiler_and_a_lesson_no_editor(reader, host):
    host.sent.clear()
    expect(reader.open(LESSON).get_by_role("button", name="Edit and run")).to_be_visible()
    assert sum(size for path, size in host.sent if "/_run/" in path) < 30_000
    editor(reader.open(SCALE)).fill("// Typed, but never checked.")
    assert sum(size for path, size in host.sent if "/_run/" in path) < 200_000


@pytest.mark.parametrize("path", [SCALE, LESSON, PLAYGROUND, PROGRESS])
def test_a_file_says_to_serve_it(runnable_site, read, path):
    page = read(runnable_site).open(path)
    expect(page.locator(".wb-notice")).to_contain_text("./workbook serve")


def test_keys_indent_and_the_keyboard_is_not_trapped(reader):
    page = reader.open(SCALE)
    code, check = editor(page), page.get_by_role("button", name="Check")
    code.fill("")
    page.keyboard.type("if (a) {\nb;\n}\n")
    page.keyboard.press("Tab")
    expect(code).to_have_value("if (a) {\n  b;\n}\n  ")
    for key in ("Control+a", "Tab"):
        page.keyboard.press(key)
    expect(code).to_have_value("  if (a) {\n    b;\n  }\n    ")
    page.keyboard.press("Shift+Tab")
    expect(code).to_have_value("if (a) {\n  b;\n}\n  ")
    page.keyboard.press("Control+z")
    expect(code).to_have_value("  if (a) {\n    b;\n  }\n    ")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(check).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(code).to_be_focused()
    page.keyboard.press("Tab")  # Whoever is only passing through needs no Esc.
    expect(check).to_be_focused()


@pytest.mark.parametrize("device", [{}, {"has_touch": True, "is_mobile": True}])
def test_the_coloured_copy_lies_under_the_text(read, host, device):
    page = read(host.address, viewport={"width": 768, "height": 1024}, **device).open(SCALE)
    lines = ["\tint 线程 = 1; /* <b>", "*/ " + "a + " * 90, "x" * 300, "", *["int i;"] * 9]
    for text in (lines, lines[:1] + lines[2:], lines[::-1]):
        editor(page).fill("\n".join(text))
        assert page.locator(".wb-lines > div").all_text_contents() == text
        needed = editor(page).evaluate(
            "(area) => { area.style.height = 0; const { scrollHeight } = area;"
            " area.style.height = ''; return scrollHeight; }"
        )
        assert needed == pytest.approx(page.locator(".wb-lines").bounding_box()["height"], abs=2)


def test_work_survives_a_reload_and_a_crash(reader):
    page = reader.open(SCALE)
    editor(page).fill("")
    page.reload()
    expect(editor(page)).to_have_value("")
    editor(page).press_sequentially("// é 线程")
    witness = another_tab(page, reader.home + "index.html")
    with page.expect_event("crash"), pytest.raises(Exception, match="crash|ERR_ABORTED"):
        page.goto("chrome://crash")
    witness.goto(reader.home + SCALE)
    expect(editor(witness)).to_have_value("// é 线程")


def test_the_first_stored_format_opens_and_damage_loses_nothing(reader):
    """Students' browsers hold these keys, so every later release must read them."""
    stored = {
        "1a/code": json.dumps({"code": "// mine", "writer": "1-2"}),
        "1a/version/3-4": json.dumps({"code": "// older", "time": 1, "kind": "replaced"}),
        "1b/code": '{"code": "// cut sho',
    }
    page = reader.open("index.html")
    for name, value in stored.items():
        key = "cuda-workbook:1:/:exercise/" + name
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, value])
    expect(editor(reader.open(SCALE))).to_have_value("// mine")
    expect(earlier_versions(page)).to_have_text(["// older"])
    expect(editor(reader.open(REVERSE))).to_have_value(stored["1b/code"])


def test_two_courses_on_one_host_keep_apart(runnable_site, read, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).symlink_to(runnable_site)
    with hosted(tmp_path) as host:
        reader = read(host.address)
        starter = editor(reader.open("one/" + SCALE)).input_value()
        editor(reader.page).fill("// one")
        expect(editor(reader.open("two/" + SCALE))).to_have_value(starter)
        expect(editor(reader.open("one/" + SCALE))).to_have_value("// one")


def test_two_tabs_never_lose_each_others_work(reader):
    first = reader.open(SCALE)
    second = another_tab(first)
    editor(second).wait_for()
    editor(first).fill("// first")
    expect(editor(second)).to_have_value("// first")  # It has nothing of its own, so it follows.
    for turn in range(3):
        editor(second).fill(f"// second {turn}")
        expect(first.get_by_text("Another tab")).to_be_visible()
        editor(first).fill(f"// first {turn}")
        expect(second.get_by_text("Another tab")).to_be_visible()
    for tab, own in ((first, "// first 2"), (second, "// second 2")):
        tab.reload()
        expect(editor(tab)).to_have_value(own)
        expect(earlier_versions(tab)).to_have_text(["// second 2"])
    press(second, "Show the other version")
    expect(editor(second)).to_have_value("// first 2")
    expect(earlier_versions(second)).to_have_text(["// second 2"])


def test_reset_keeps_a_backup_that_can_be_restored(reader):
    page = reader.open(SCALE)
    starter = editor(page).input_value()
    editor(page).fill("// an hour's work")
    press(page, "Reset")
    expect(editor(page)).to_have_value(starter)
    page.reload()
    editor(page).fill("// a minute's work")
    page.get_by_text("Earlier versions").click()
    press(page, "Restore")
    expect(editor(page)).to_have_value("// an hour's work")
    expect(earlier_versions(page)).to_have_text(["// a minute's work", "// an hour's work"])


def test_full_storage_is_said_and_replaces_nothing_without_its_backup(reader):
    page = reader.open(SCALE)
    work = "// " + "work " * 400
    editor(page).fill(work)
    page.evaluate(
        """() => { for (let size = 1 << 22, i = 0; size > 0; ++i) {
             try { localStorage.setItem(i, "x".repeat(size)); } catch { size >>= 1; } } }"""
    )
    press(page, "Reset")
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    expect(editor(another_tab(page))).to_have_value(work)
    page.evaluate("localStorage.removeItem(0); localStorage.removeItem(1)")
    editor(page).fill("// There is room again.")
    expect(page.get_by_role("alert")).to_be_empty()
    expect(earlier_versions(another_tab(page))).to_have_text([work])


def test_forbidden_storage_is_said_and_the_code_can_be_downloaded(reader):
    page = reader.open(SCALE)
    editor(page).wait_for()
    page.evaluate(
        """() => { Object.defineProperty(window, "localStorage",
             { get() { throw new DOMException("", "SecurityError"); } }); }"""
    )
    editor(page).fill("// 线程")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    with page.expect_download() as started:
        press(page, "Download")
    assert started.value.suggested_filename == "1a-scale.cu"
    assert started.value.path().read_text(encoding="utf-8") == "// 线程"


def test_hints_come_one_at_a_time_and_the_solution_asks_first(reader):
    page = reader.open(SCALE)
    shown = page.get_by_role("region", name="Hints and solution")
    press(page, "Hint")
    expect(shown).to_contain_text("Which element")
    expect(shown).not_to_contain_text("Count the threads")
    page.reload()
    press(page, "Hint")
    expect(shown).to_contain_text("Count the threads")
    starter = editor(page).input_value()
    press(page, "Solution")
    expect(page.get_by_role("button", name="Not yet")).to_be_focused()
    expect(shown).not_to_contain_text("mine < n")
    press(page, "Show it")
    expect(shown).to_contain_text("if (mine < n)")
    expect(editor(page)).to_have_value(starter)


def test_a_shared_program_waits_and_leaves_the_visitors_own(reader, read, host):
    program = 'int main() { puts("线程 </textarea><img src=x>"); }'
    page = reader.open(PLAYGROUND)
    editor(page).fill(program)
    press(page, "Share")
    link = page.get_by_role("textbox", name="Link").input_value()
    assert link.partition("#")[0] == host.address + PLAYGROUND

    visitor = read(host.address).open(PLAYGROUND)
    editor(visitor).fill("// my own")
    host.sent.clear()
    visitor.goto(link)
    expect(editor(visitor)).to_have_value(program)
    expect(result(visitor)).to_contain_text("Press Run")
    editor(visitor).fill(program + " // edited")
    visitor.reload()
    expect(editor(visitor)).to_have_value(program + " // edited")
    visitor.get_by_role("link", name="Back to my program").click()
    expect(editor(visitor)).to_have_value("// my own")
    assert [path for path, _ in host.sent if "worker" in path or "wasm" in path] == []


def test_links_keep_their_format_and_a_bad_one_is_said(reader):
    def link(code):
        packed = base64.urlsafe_b64encode(zlib.compress(code.encode())).decode()
        return f"{PLAYGROUND}#program={packed.rstrip('=')}"

    expect(editor(reader.open(link("// from\r\nWindows")))).to_have_value("// from\nWindows")
    for bad in (link("// cut short in a message")[:-9], link(" " * 2**21), link("") + "%"):
        reader.open("index.html")
        expect(reader.open(bad).locator(".wb-notice").first).to_contain_text("holds no program")


def test_an_example_keeps_what_it_replaces(reader):
    page = reader.open(PLAYGROUND)
    editor(page).fill("// my own")
    for index in (2, 1):
        page.get_by_label("Examples").select_option(index=index)
        assert "__global__" in editor(page).input_value()
    expect(earlier_versions(page)).to_have_text(["// my own"])
