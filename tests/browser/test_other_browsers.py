"""The heart of test_editing.py and test_running.py, in Firefox and WebKit."""

import pytest
from student import PLAYGROUND, REVERSE, RIGHT, SCALE, UNGUARDED


@pytest.fixture(scope="module")
def driven(request):
    if not request.config.getoption("--all-browsers"):
        pytest.skip("Firefox and WebKit need --all-browsers; see docs/reading.md")
    import driven

    return driven


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(driven, request, tmp_path_factory):
    with driven.BROWSERS[request.param](tmp_path_factory.mktemp("profile")) as driver:
        yield driver


def test_typing_is_indented_and_saved(driven, driver, host):
    driver.get(host.address + REVERSE)
    driven.editor(driver).clear()
    driven.editor(driver).send_keys("if (a) {", driven.ENTER, "b;", driven.ENTER, "}")
    driver.refresh()
    assert driven.editor(driver).get_property("value") == "if (a) {\n  b;\n}"


def test_an_answer_fails_at_its_line_and_then_passes(driven, driver, host):
    driver.get(host.address + SCALE)
    verdict = driven.submit(driver, "Check", UNGUARDED)
    assert verdict["outcome"] == "bad" and "out-of-bounds" in verdict["text"], verdict["text"]
    marked = driver.find_elements("css selector", ".wb-lines > [data-mark]")
    assert [line.text.strip() for line in marked] == ["data[mine] *= factor;"]
    verdict = driven.submit(driver, "Check", RIGHT)
    assert verdict["outcome"] == "good", verdict["text"]


def test_a_shared_program_runs_after_an_endless_one(driven, driver, host):
    driver.get(host.address + PLAYGROUND)
    endless = driven.submit(driver, "Run", "int main() { for (volatile int i = 0; i == 0;) {} }")
    assert endless["outcome"] == "bad" and "time" in endless["text"], endless["text"]
    program = '#include <cstdio>\nint main() { std::printf("%d 线程", 6 * 7); }'
    assert "42 线程" in driven.submit(driver, "Run", program)["text"]
    driven.button(driver, "Share").click()
    link = driven.find(driver, "css selector", ".wb-link input").get_property("value")
    driver.execute_script("localStorage.clear()")
    driver.get("about:blank")
    driver.get(link)
    assert driven.editor(driver).get_property("value") == program


def test_an_exception_destroys_just_what_was_made(driven, driver, host):
    driver.get(host.address + PLAYGROUND)
    program = """#include <cstdio>
struct Loud {
  char name;
  ~Loud() { std::putchar(name); }
};
Loud (*volatile make)() = []() -> Loud { throw 1; };
int main() {
  try {
    const Loud first{'A'}, second = make(), third = make();
  } catch (int) {
    std::puts(" was destroyed.");
  }
}"""
    assert "\nA was destroyed." in driven.submit(driver, "Run", program)["text"]
    refused = driven.submit(driver, "Run", '__global__ void k() { asm("exit;"); }\nint main() {}')
    assert refused["outcome"] == "bad" and "PTX" in refused["text"], refused["text"]
