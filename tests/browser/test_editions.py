"""The small course in runnable/ with a Chinese edition, most of which is still to be translated."""

import shutil
from pathlib import Path

import pytest
from hosting import hosted
from playwright.sync_api import expect
from reader import PHONE
from sites import PROJECT, workbook
from student import LESSON, RIGHT, SCALE, UNGUARDED, editor

WRITTEN_IN_CHINESE = """# 中文

这叫做**分块（tiling）**技术。边界上的元素称为
光环单元。

![一张图](<图 1.png>)
"""
PARAGRAPHS = [f"Paragraph {number} is here." for number in range(60)]


def write_po(course, source, translations):
    file = course / "translations/zh" / source
    file.parent.mkdir(parents=True, exist_ok=True)
    entries = (f'msgid "{one}"\nmsgstr "{other}"\n' for one, other in translations.items())
    file.write_text("\n".join(entries), encoding="utf-8")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = tmp_path_factory.mktemp("editions") / "course"
    shutil.copytree(Path(__file__).parent / "runnable", course)
    (course / "chapters/chinese.md").write_text(WRITTEN_IN_CHINESE, encoding="utf-8")
    shutil.copy(PROJECT / "docs/screenshot.png", course / "chapters/图 1.png")
    (course / "chapters/long.md").write_text("\n\n".join(["# Long", *PARAGRAPHS]))
    longer = {text: f"第 {n} 段" + "比原文长得多，" * 12 for n, text in enumerate(PARAGRAPHS)}
    write_po(course, "chapters/long.po", {"Long": "很长"} | longer)
    write_po(course, "chapters/01-trials/1.1-multiples.po", {"Multiples": "求倍数的核函数"})
    write_po(course, "course.po", {"translator-credits": "由模型翻译。"})
    write_po(
        course,
        "chapters/01-trials/exercises/1a-scale.po",
        {"Scale": "缩放", "Which element is this thread's?": "哪个元素归这个线程？"},
    )
    for machine in ("one", "two"):
        workbook(course, "regenerate", "1.1", "--backend=sim", f"--machine={machine}")
    workbook(course, "build", "--recorded")
    return course / "build/html"


@pytest.fixture(scope="module")
def address(site):
    with hosted(site) as host:
        yield host.address


def switch_to(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).click()


def test_chinese_prose_has_neither_stars_nor_spaces(site, read):
    paragraph = read(site).open("chinese.html").locator("article p").first
    assert paragraph.text_content() == "这叫做分块（tiling）技术。边界上的元素称为光环单元。"
    expect(paragraph.locator("strong")).to_have_text("分块（tiling）")


def test_a_picture_may_have_a_chinese_name(site, read):
    picture = read(site).open("chinese.html").get_by_alt_text("一张图")
    assert picture.evaluate("(image) => image.naturalWidth") > 0


def test_a_page_says_what_is_translated_and_by_whom(site, read):
    reader = read(site, viewport=PHONE)
    page = reader.open("zh/" + LESSON)
    expect(page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(page.locator("h1")).to_contain_text("求倍数的核函数")
    expect(page.locator("article p").filter(has_text="The last")).to_contain_text("未翻译")
    expect(page.locator(".wb-editions")).to_contain_text("由模型翻译。")
    assert reader.audit() == []


def test_search_finds_a_word_inside_a_chinese_title(site, read):
    page = read(site).open("zh/search.html?q=倍数")
    expect(page.locator("#search-results li > a").first).to_contain_text("求倍数的核函数")


def test_the_switch_keeps_the_place(address, read):
    page = read(address).open("long.html")
    page.get_by_text(PARAGRAPHS[30]).evaluate("(p) => p.scrollIntoView({behavior: 'instant'})")
    switch_to(page, "简体中文")
    expect(page.get_by_text("第 30 段")).to_be_in_viewport()
    switch_to(page, "English")
    expect(page.get_by_text(PARAGRAPHS[30])).to_be_in_viewport()


def test_the_switch_keeps_the_machine(address, read):
    page = read(address).open(LESSON)
    page.get_by_label("Results from").select_option("two")
    switch_to(page, "简体中文")
    expect(page.get_by_label("结果来自")).to_have_value("two")


def test_an_exercise_is_worked_in_chinese_and_counts_in_english(address, read):
    page = read(address).open(SCALE)
    editor(page).fill(UNGUARDED)
    switch_to(page, "简体中文")
    code, verdict = (
        page.get_by_role("textbox", name="代码"),
        page.get_by_role("region", name="结果"),
    )
    expect(code).to_have_value(UNGUARDED)

    def check(outcome):
        page.get_by_role("button", name="检查").click()
        expect(verdict).to_have_attribute("data-outcome", outcome, timeout=300_000)

    check("bad")
    expect(verdict).to_contain_text("out-of-bounds")
    expect(verdict).to_contain_text("线程")
    expect(verdict).not_to_contain_text("thread ")
    page.get_by_role("button", name="提示").click()
    expect(page.get_by_text("哪个元素归这个线程？").filter(visible=True)).to_be_visible()

    # This error is the simulator's own, so the compiler words it.
    code.fill("texture<float, 1> old;\n" + RIGHT)
    page.get_by_role("button", name="检查").click()
    expect(verdict).to_contain_text("模拟器")

    code.fill(RIGHT)
    check("good")
    page.goto(address + "progress.html")
    expect(page.get_by_role("row").filter(has_text="Scale")).to_contain_text("Passed")
