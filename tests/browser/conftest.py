"""The real app in a real Chromium. Without one, these tests skip and say so, except in CI."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    names = os.environ.get("CHALKTREE_BROWSER", "chromium"), "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium: install it, or set CHALKTREE_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=ROOT, stdout=output, stderr=output)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(300):
            try:
                direct.open(f"http://localhost:{port}/_stcore/health").close()
                break
            except OSError:
                time.sleep(0.2)
        yield f"http://localhost:{port}"
    finally:
        server.terminate()
        server.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


class Learner:
    """One browser profile, with the moves that most tests need."""

    def __init__(self, context, address):
        self.context, self.address, self.page = context, address, context.new_page()
        self.faults = []
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("request", self._note_outside_request)

    def _note_outside_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.faults.append(f"request left the app: {request.url}")

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.locator(".st-key-corner").wait_for()
        return self.settle()

    def visit(self, title, section=None):
        """Go to a page through the navigation, keeping the session."""
        if section:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=section).first.click()
        self.page.get_by_role("menuitem" if section else "link", name=title, exact=True).first.click()
        return self.settle()

    def settle(self):
        """Wait until the server has answered whatever was last done."""
        for _ in range(2):
            self.page.wait_for_timeout(250)
            expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self.page

    def choose(self, label, option):
        """Pick from a select box."""
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def press(self, name):
        """Click a button, or a segment of a segmented control."""
        options = {"name": name, "exact": True}
        self.page.get_by_role("button", **options).or_(self.page.get_by_role("radio", **options)).first.click()
        return self.settle()

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)
        self.page.wait_for_timeout(500)
        return self.settle()

    def at_step(self, number):
        """Wait for the board to show a step, counted from 1."""
        expect(self.page.locator(".ct-board")).to_have_attribute("data-step", str(number - 1))
        return self.page.locator(".ct-body")


@pytest.fixture
def new_learner(browser, address):
    """Each call is another person, with their own cookies. Script errors and outside requests fail the test."""
    learners = []

    def make(locale="en-US", width=1366, height=768, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, locale=locale, **options)
        learners.append(Learner(context, address))
        return learners[-1]

    yield make
    for learner in learners:
        learner.context.close()
    assert [fault for learner in learners for fault in learner.faults] == []


@pytest.fixture
def learner(new_learner):
    return new_learner()
