"""Debian's three browsers under WebDriver. It needs what with-all-browsers installs."""

import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 600
ENTER = Keys.RETURN

# Timed in the page, since the driver's own round trips are no part of a student's wait.
SUBMIT = """const [editor, button, result, code, done] = arguments;
editor.value = code;
editor.dispatchEvent(new Event("input", { bubbles: true }));
const start = performance.now();
button.click();
new MutationObserver((_, observer) => {
  if (result.getAttribute("aria-busy") === "true") return;
  observer.disconnect();
  const end = performance.now();
  done({ outcome: result.dataset.outcome, text: result.innerText,
         seconds: (end - start) / 1000, seconds_on_page: end / 1000 });
}).observe(result, { attributes: true });"""


def program(name):
    """Given no path, Selenium would download one."""
    path = shutil.which(name)
    assert path, f"{name} is missing; tests/browser/with-all-browsers installs it"
    return path


def chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    # Its sandbox refuses root, and Playwright does without it too.
    for argument in ("--headless", "--no-sandbox", f"--user-data-dir={profile}"):
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(profile):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    for argument in ("-headless", "-profile", str(profile)):
        options.add_argument(argument)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(_profile):
    """Under a driver, it keeps nothing on disk."""
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


def find(driver, by, selector):
    return WebDriverWait(driver, PATIENCE, 0.02).until(lambda _: driver.find_element(by, selector))


def editor(driver):
    return find(driver, By.CSS_SELECTOR, "textarea[aria-label=Code]")


def button(driver, name):
    return find(driver, By.XPATH, f"//button[.='{name}']")


def submit(driver, action, code):
    """Presses Check or Run, and returns what SUBMIT saw."""
    driver.set_script_timeout(PATIENCE)
    result = find(driver, By.CSS_SELECTOR, "[aria-label=Result]")
    return driver.execute_async_script(SUBMIT, editor(driver), button(driver, action), result, code)
