import shutil

import pytest
from asking import engine_of
from hosting import hosted
from playwright.sync_api import expect, sync_playwright
from reader import DESK, Reader
from sites import build_real_site, build_runnable_site

expect.set_options(timeout=60_000)


def pytest_addoption(parser):
    parser.addoption("--all-answers", action="store_true", help="check every exercise's answers")
    parser.addoption("--all-programs", action="store_true", help="run all of tests/simulator")
    parser.addoption("--all-downloads", action="store_true", help="compile every lesson's download")
    parser.addoption("--all-browsers", action="store_true", help="also test Firefox and WebKit")


@pytest.fixture(scope="session")
def real_site():
    return build_real_site()


@pytest.fixture(scope="session")
def browser():
    # The shell, which CI installs, is the same engine without a window, and opens tabs far sooner.
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def runnable_site():
    """The small course in runnable/, with all that runs code in a page."""
    return build_runnable_site()


@pytest.fixture(scope="session")
def host(runnable_site):
    with hosted(runnable_site) as host:
        yield host


@pytest.fixture(scope="session")
def ask(browser, runnable_site):
    with engine_of(browser, runnable_site) as ask:
        yield ask


@pytest.fixture
def read(browser):
    """Opens a tab on a folder, with no network, or on an address. A fault in it fails the test."""
    readers = []

    def open_tab(site, **options):
        is_folder = not isinstance(site, str)
        context = browser.new_context(**{"viewport": DESK, "offline": is_folder} | options)
        readers.append(Reader(context, site.as_uri() + "/" if is_folder else site))
        return readers[-1]

    yield open_tab
    for reader in readers:
        reader.page.context.close()
    assert [fault for reader in readers for fault in reader.faults] == []
