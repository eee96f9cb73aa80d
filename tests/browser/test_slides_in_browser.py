import os
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from engine.cli.commands import main


def test_the_walkthrough_prints_a_page_for_each_step(new_learner, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext: install poppler-utils")
    path = tmp_path / "steps.html"
    assert main(["explain", "loan", "--lang", "en", "--format", "walkthrough", "-o", str(path)]) == 0
    student = new_learner(address=path.as_uri())
    student.page.goto(f"{path.as_uri()}#grow-2")
    student.page.keyboard.press("a")  # what is held back from the class is printed all the same
    printed = student.page.pdf(prefer_css_page_size=True)
    *pages, _ = subprocess.check_output(["pdftotext", "-", "-"], input=printed).decode().split("\f")

    # The question, 4 + 2 steps at the root, 3 + 2 at the one other split, 3 leaves and the finished tree.
    assert all(f"Grow · {step} / 15" in pages[step] for step in range(16))
    assert "0.083" in pages[2]  # g(D, A₁) in Li Hang, example 5.2
    assert "Prune · 1 /" in pages[16] and "The answer" in pages[-1]
    expect(student.at_step(2)).to_be_visible()
    expect(student.page.locator(".ct-board")).to_have_count(1)


def test_the_share_page_gives_slides_and_a_notebook(learner):
    learner.open("share?example=t1_t2")
    assert b"ppt/notesSlides/" in learner.download("PowerPoint")
    assert b"sklearn" in learner.download("Jupyter")

    # A phone could not follow a link to localhost.
    learner.visit("Grow").keyboard.press("p")
    learner.page.keyboard.press("ArrowRight")
    expect(learner.settle().locator(".ct-board:popover-open")).to_be_visible()
    expect(learner.page.locator(".ct-code")).to_have_count(0)


@pytest.fixture
def lecturer(browser, address, learner):
    """At the tests' own server, under a name such as a class would use."""
    if not shutil.which("zbarimg"):
        pytest.skip("no zbarimg: install zbar-tools")
    path = shutil.which(os.environ.get("CHALKTREE_BROWSER", "chromium"))
    with browser.browser_type.launch(
        executable_path=path, args=["--host-resolver-rules=MAP hall.test 127.0.0.1"]
    ) as own:
        context = own.new_context(viewport={"width": 1366, "height": 768}, locale="en-US")
        lecturer = type(learner)(context, address.replace("localhost", "hall.test"))
        yield lecturer
        assert lecturer.faults == []


def test_a_presented_step_has_its_link_as_a_code(lecturer, tmp_path):
    def scanned():
        expect(page.locator(".ct-code:not(.ct-stale)")).to_be_visible()
        page.screenshot(path=tmp_path / "screen.png")
        return subprocess.check_output(
            ["zbarimg", "-q", "--raw", "--nodbus", tmp_path / "screen.png"], text=True
        ).strip()

    page, link = (
        lecturer.open("?example=golf&preset=cart&step=3"),
        f"{lecturer.address}/?example=golf&preset=cart&step=",
    )
    expect(page.locator(".ct-code")).to_have_count(0)
    page.keyboard.press("p")
    code, body = page.locator(".ct-code").bounding_box(), lecturer.at_step(3).bounding_box()
    assert code["y"] + code["height"] <= body["y"]
    page.keyboard.press("q")
    assert scanned() == f"{link}3"
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    assert scanned() == f"{link}5"
    page.keyboard.press("Escape")
    expect(page.locator(".ct-code")).to_have_count(0)
