"""The main job in Firefox, and in WebKitGTK, which has Safari's engine. Playwright drives only builds of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from engine.cli.commands import main

pytest.importorskip("selenium", reason="no Selenium: install the `test` extra")
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

DATASETS = Path(__file__).parents[2] / "datasets"
# Beyond what geckodriver turns off, so that Firefox calls nobody.
QUIET_FIREFOX = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name} on the PATH")


def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in {**QUIET_FIREFOX, "browser.download.folderList": 2, "browser.download.dir": str(home)}.items():
        options.set_preference(name, value)
    environment = os.environ | {"HOME": str(home), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=environment)) as driver:
        yield driver


def webkit(home):
    path = program("WebKitWebDriver")
    with virtual_screen() as display:
        environment = os.environ | {"HOME": str(home), "DISPLAY": display}
        with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=environment)) as driver:
            yield driver


@contextmanager
def virtual_screen():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1366x860x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class Student:
    """Selenium does not wait for a page to change, so each move here does."""

    def __init__(self, driver, home):
        self.driver, self.home = driver, home

    def until(self, condition, what):
        wait = WebDriverWait(self.driver, 60, 0.1, ignored_exceptions=[StaleElementReferenceException])
        return wait.until(lambda _: condition(), what)

    def sees(self, selector, text=""):
        script = """const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)]
                .find((e) => e.checkVisibility() && e.textContent.includes(text));"""
        return self.until(lambda: self.driver.execute_script(script, selector, text), f"no {selector} with {text!r}")

    def sees_no(self, selector):
        self.until(lambda: not self.driver.find_elements("css selector", selector), f"still {selector}")

    def clicks(self, selector, text=""):
        self.sees("[data-test-script-state=notRunning]")
        self.until(lambda: self.sees(selector, text).click() is None, f"cannot click {selector}")

    def presses(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def downloads(self, name):
        file = self.home / name
        return self.until(lambda: file.exists() and file.read_text("utf-8"), f"no {name}")

    def drags_the_cut(self, start, end):
        """From one share of the strip's width to another."""
        track = self.sees(".ct-track")
        width, mouse = track.rect["width"], ActionChains(self.driver)
        mouse.move_to_element_with_offset(track, round((start - 0.5) * width), 0).click_and_hold()
        mouse.move_by_offset(round((end - start) * width), 0).release().perform()

    def presents(self):
        self.presses("p")
        self.sees(":fullscreen .ct-board:popover-open")
        script = """const board = document.querySelector(".ct-board");
            return [[1, 1], [innerWidth - 2, innerHeight - 2]]
                .every((at) => board.contains(document.elementFromPoint(...at)));"""
        self.until(lambda: self.driver.execute_script(script), "the board does not cover the screen")

    def stops_presenting(self):
        self.presses("p")
        self.sees_no(":fullscreen, .ct-board:popover-open")


@pytest.fixture(params=[firefox, webkit])
def student(request, tmp_path):
    """Selenium is given every path, so it fetches no browser or driver."""
    with contextmanager(request.param)(tmp_path) as driver:
        driver.set_window_size(1366, 860)
        yield Student(driver, tmp_path)


def test_the_main_job(student, new_server):
    server = new_server()
    student.driver.get(f"{server.address}/data")
    student.sees("[class*=st-key-upload-] button")
    upload = student.driver.find_element("css selector", "[class*=st-key-upload-] input")
    upload.send_keys(str(DATASETS / "watermelon_3_0_alpha.csv"))
    student.sees(".st-key-table-name", "watermelon_3_0_alpha")

    student.clicks("[data-testid=stTopNavLink]", "Grow")
    student.sees(".ct-board[data-layout=steps][data-step]")
    student.presses(Keys.HOME, Keys.RIGHT, Keys.RIGHT)
    student.sees(".ct-body .ct-result", "0.262")  # Gain(D, 密度) in Zhou, section 4.4.1
    student.drags_the_cut(4 / 17, 6 / 17)
    student.sees(".ct-body .ct-result", "0.030")  # 0.998 − 6/17 × 0.918 − 11/17 × 0.994
    student.presents()
    student.presses(Keys.PAGE_DOWN)
    student.sees(".ct-body .ct-result", "0.349")  # Gain(D, 含糖率)
    student.stops_presenting()

    server.stop()  # so that the table can come only from the browser's storage
    server.start()
    student.driver.refresh()
    student.sees(".ct-body .ct-result", "0.349")

    student.clicks("[data-testid=stTopNavLink]", "Prune")
    student.sees(".ct-board[data-layout=pair][data-step]")
    student.presses(Keys.END)
    student.sees(".ct-verdict", "leaves")
    student.clicks("[data-testid=stTopNavLink]", "Classify")
    student.sees(".ct-verdict", "The tree predicts")
    student.sees(".ct-canvas .traveller")

    student.clicks("[data-testid=stTopNavLink]", "Share")
    student.clicks("button", "Save this lesson")
    assert "0.697" in student.downloads("watermelon_3_0_alpha-lesson.json")

    student.driver.get(f"{server.address}/ensembles?example=lihang_adaboost&step=1")
    student.sees(".ct-board[data-step]")
    student.presses(Keys.RIGHT)
    student.sees(".ct-body", "0.424")  # α₁ in Li Hang, example 8.1
    student.sees_no("[data-testid=stException]")


def test_the_walkthrough_from_a_file(student):
    path = student.home / "walkthrough.html"
    assert main(["explain", "watermelon_3_0_alpha", "--format", "walkthrough", "--lang", "zh", "-o", str(path)]) == 0
    student.driver.get(f"{path.as_uri()}#grow-1")
    student.sees(".ct-board[data-step]")
    student.presses(Keys.PAGE_DOWN)
    student.sees(".ct-body .ct-result", "0.262")
    student.sees(".ct-line .ct-result").click()
    student.sees(".ct-equation[data-copied]")
    student.sees(".ct-term").click()
    student.sees(".ct-meaning:popover-open")
    student.presents()
    student.presses(Keys.END, Keys.RIGHT)
    student.sees(".ct-board[data-layout=pair] .ct-canvas .node")
    student.stops_presenting()
    student.driver.refresh()
    student.sees(".ct-top [aria-current]", "剪枝")
