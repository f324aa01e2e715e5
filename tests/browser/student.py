"""What a student does on a page with an editor, by the names that a screen reader gives."""

from playwright.sync_api import expect

SCALE = "01-trials/exercises/1a-scale.html"
REVERSE = "01-trials/exercises/1b-reverse.html"
LESSON = "01-trials/1.1-multiples.html"
PLAYGROUND = "playground.html"
PROGRESS = "progress.html"

UNGUARDED = """__global__ void scale(float* data, float factor, int n) {
  const int mine = blockIdx.x * blockDim.x + threadIdx.x;
  data[mine] *= factor;
}
"""
RIGHT = UNGUARDED.replace("data[mine]", "if (mine < n) data[mine]")


def editor(page):
    return page.get_by_role("textbox", name="Code")


def result(page):
    return page.get_by_role("region", name="Result")


def press(page, name):
    page.get_by_role("button", name=name).click()


def submit(page, action, code, outcome):
    """Presses Check or Run, and returns the result once it is there."""
    editor(page).fill(code)
    press(page, action)
    expect(result(page)).to_have_attribute("aria-busy", "false", timeout=300_000)
    assert result(page).get_attribute("data-outcome") == outcome, result(page).inner_text()
    return result(page)


def marked_lines(page):
    return page.locator(".wb-lines > [data-mark]")


def earlier_versions(page):
    return page.locator(".wb-versions pre")
