import io
import json
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from engine.cli.commands import main

INPUTS = Path(__file__).parents[1] / "inputs"


def test_the_walkthrough_works_from_a_file_with_the_network_off(new_learner, tmp_path):
    path = tmp_path / "watermelon.html"
    assert main(["explain", "watermelon_2_0_alpha", "--format", "walkthrough", "--lang", "zh", "-o", str(path)]) == 0
    student = new_learner(offline=True, color_scheme="dark")
    student.address, page = path.as_uri(), student.page
    page.goto(path.as_uri())
    current, ground = page.locator(".ct-top [aria-current]"), page.locator("body")

    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect(student.at_step(2)).to_contain_text("0.252")  # Gain(D, 色泽) in Zhou, section 4.4.2
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    expect(current).to_have_text("剪枝")
    expect(page.locator(".ct-canvas > svg")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".ct-panel h2")).to_have_text("生成完毕")

    page.get_by_role("link", name="预测").click()
    expect(current).to_have_text("预测")
    page.keyboard.press("ArrowRight")
    shown = student.at_step(2).inner_text()
    assert page.url.endswith("#classify-2")
    page.reload()
    assert student.at_step(2).inner_text() == shown

    page.goto(f"{path.as_uri()}#grow-1")
    page.keyboard.press("a")
    expect(page.locator(".ct-asked")).to_have_count(1)
    expect(ground).to_have_css("background-color", "rgb(17, 22, 29)")
    page.locator("#theme").click()
    expect(ground).to_have_css("background-color", "rgb(255, 255, 255)")


def test_hostile_labels_stay_text_in_the_walkthrough(learner, tmp_path):
    path = tmp_path / "hostile.html"
    main(["explain", str(INPUTS / "hostile-labels.csv"), "--preset", "id3", "--format", "walkthrough", "-o", str(path)])
    learner.address = path.as_uri()
    learner.page.goto(f"{path.as_uri()}#grow-4")
    expect(learner.at_step(4)).to_contain_text("It ties with <b>50%</b> {a}")
    expect(learner.page.locator(".ct-aside")).to_contain_text("</script><i>z")
    expect(learner.page.locator("[data-action]")).to_be_hidden()


def board_text(learner):
    return learner.settle().locator(".ct-board").inner_text()


def test_a_saved_lesson_and_a_link_reopen_identically_in_another_browser(new_learner):
    teacher, student = new_learner(), new_learner()
    teacher.open("?example=golf_missing&preset=cart&style.decimals=4&step=2")
    teacher.at_step(2)
    teacher.page.keyboard.press("ArrowRight")
    teacher.at_step(3)
    screen = board_text(teacher)
    page = teacher.visit("Share")
    saved, link = teacher.download("Save this lesson"), page.get_by_test_id("stCode").inner_text().strip()

    student.open("share")
    expect(student.upload("lesson.json", saved[:200]).get_by_test_id("stAlert")).to_contain_text("damaged")
    newer = json.dumps(json.loads(saved) | {"version": 99}).encode()
    expect(student.upload("lesson.json", newer).get_by_test_id("stAlert")).to_contain_text("Upgrade Chalktree")
    expect(student.page.locator(".ct-paper h1")).to_have_text("Worked solution: Buys a computer")
    student.upload("lesson.json", saved)
    student.at_step(3)
    assert board_text(student) == screen

    visitor = new_learner()
    visitor.page.goto(link)
    visitor.at_step(3)
    assert board_text(visitor) == screen
    expect(visitor.settle().get_by_role("dialog")).to_have_count(0)


def test_the_share_page_hands_out_what_it_previews(learner):
    page = learner.open("share")
    page.get_by_text("Include pruning").click()
    expect(page.locator(".ct-paper")).to_contain_text("Pessimistic pruning")
    learner.press("LaTeX")
    assert rb"\section{Pessimistic pruning}" in learner.download("Download the solution")
    assert b'"name":"classify"' in learner.download("Download the walkthrough")

    learner.press("Worksheet")
    page.get_by_text("A fresh table for each student").click()
    expect(page.locator(".ct-paper h1")).to_have_text("Worksheet: Buys a computer, variant 1")
    page.get_by_label("Variants").fill("3")
    page.keyboard.press("Enter")
    learner.settle()
    names = zipfile.ZipFile(io.BytesIO(learner.download("Download all 3 with keys (zip)"))).namelist()
    assert len(names) == 7
    assert "answers/answers-3.tex" in names
