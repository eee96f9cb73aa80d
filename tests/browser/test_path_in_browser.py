import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from engine.explain.path.course import PLACES

OLD_LESSON = Path(__file__).parents[1] / "lessons" / "version_1" / "example.json"
OVERFLOWING = """[...document.querySelectorAll(".ct-panel, .ct-aside, .ct-stage")]
    .filter((part) => part.scrollHeight > part.clientHeight + 1).map((part) => part.className)"""


def chapter(page):
    return page.locator(".ct-chapters [aria-current]")


def test_an_answer_is_marked_without_the_server_and_keeps_the_focus(learner):
    page = learner.open("learn")
    learner.context.set_offline(True)
    wrong = page.get_by_role("button", name="Stay in")
    wrong.press("Enter")
    expect(page.locator(".ct-response")).to_contain_text("Not quite. That happened less often")
    expect(wrong).to_be_focused()
    page.keyboard.press("2")
    expect(page.locator(".ct-response")).to_contain_text("Right.")


def test_next_explains_before_it_moves_on_and_a_slider_keeps_its_keys(learner):
    page = learner.open("learn?chapter=entropy")
    page.keyboard.press("ArrowRight")
    expect(page.locator("dfn")).to_have_text("bit")
    page.keyboard.press("ArrowRight")
    slider = page.get_by_role("slider", name="Cards")
    slider.press("ArrowRight")
    learner.settle()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ct-response")).to_have_text("5 questions for 32 cards.")
    expect(slider).to_be_focused()


def test_progress_outlasts_other_tables_undo_links_and_a_reload(learner):
    page = learner.open("learn")
    page.locator(".ct-screens button").nth(3).click()
    page.get_by_role("button", name="Play", exact=True).click()
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Temperature").click()
    expect(page.locator(".st-key-undo button")).to_be_disabled()

    def is_kept():
        expect(chapter(page).get_by_role("img")).to_have_accessible_name("2 of 2 questions right")
        expect(page.locator(".ct-response")).to_contain_text("No node asks about it")

    learner.reload()
    is_kept()
    learner.open("?example=iris")
    learner.press("ID3")
    learner.visit("Learn")
    is_kept()
    page.locator(".st-key-undo button").click()
    learner.settle()
    learner.reload()
    is_kept()


def test_a_door_opens_its_step_and_spares_a_tree_built_by_hand(learner):
    page = learner.open("build?example=play_tennis")
    learner.press("Stop: make a leaf")
    learner.open("learn?chapter=gini")
    page.locator(".ct-screens button").last.click()
    learner.press("See CART try each grouping in Grow →")
    expect(page.locator(".ct-panel h2")).to_have_text("Try Outlook")
    expect(page.locator(".ct-body")).to_contain_text("Gini")
    learner.visit("Build it yourself", "Study")
    expect(page.locator(".ct-trees .ct-view").first).to_contain_text("finished")
    learner.visit("Learn")
    expect(page.locator(".ct-panel h2")).to_have_text("The same days, by CART")


def test_concepts_leads_to_its_chapter(learner):
    expect(chapter(learner.open('concepts?example=iris&concepts.tab="overfitting"'))).to_contain_text("too much")
    expect(chapter(learner.open("concepts"))).to_contain_text("Measuring")
    learner.open("learn?chapter=tree")
    learner.visit("Share")
    learner.upload("old.json", OLD_LESSON.read_bytes().replace(b'"page":"classify"', b'"page":"concepts"'))
    expect(chapter(learner.page)).to_contain_text("Measuring")


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
def test_every_screen_fits_a_laptop(new_learner, locale):
    learner = new_learner(locale, reduced_motion="reduce")
    page = learner.open("learn")
    for number, place in enumerate(PLACES, 1):
        learner.at_step(number)
        for key in "1234"[: place.screen.n_options]:
            page.keyboard.press(key)
            assert page.evaluate(OVERFLOWING) == [], place
        page.keyboard.press("ArrowRight")


def test_the_cut_starts_away_from_the_best_and_the_gain_follows_it(learner):
    page = learner.open("learn?chapter=numbers")
    page.locator(".ct-screens button").nth(1).click()
    expect(page.locator(".ct-stage figcaption")).to_contain_text("0.19")
    for _ in range(3):
        page.locator(".ct-strip input").press("ArrowRight")
    expect(page.locator(".ct-handle")).to_have_text("97.5")
    expect(page.locator(".ct-stage figcaption")).to_contain_text("0.28")


@pytest.mark.parametrize(
    ("door", "destination"),
    [("predicts a number", "lihang_regression"), ("Practise", "/practice"), ("own table", "/data")],
)
def test_the_last_screen_leads_on(learner, door, destination):
    page = learner.open("learn?chapter=boosting")
    page.locator(".ct-screens button").last.click()
    page.get_by_role("button", name=door).click()
    expect(page).to_have_url(re.compile(destination))
