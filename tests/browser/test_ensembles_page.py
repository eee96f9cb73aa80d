"""Li Hang's two examples of boosting, stepped through with the keys, and the ways out of the page and back."""

import pytest
from playwright.sync_api import expect

# What the book has, by step.
BOOK = {
    "lihang_adaboost": {2: "0.424", 3: "0.167", 5: "0.650", 8: "0.752", 12: "0.978"},
    "lihang_regression": {3: "6.237", 4: "1.930", 7: "0.801", 19: "0.172", 21: "6.820"},
}


@pytest.mark.parametrize("locale", ["en-US", "zh-CN"])
@pytest.mark.parametrize("example", BOOK)
def test_every_step_shows_and_fits(new_learner, example, locale):
    learner = new_learner(locale)
    page = learner.open(f"ensembles?example={example}")
    for step in range(1, max(BOOK[example]) + 1):
        body = learner.at_step(step)
        expect(body).to_contain_text(BOOK[example].get(step, ""))
        assert body.evaluate("body => body.scrollHeight <= body.clientHeight + 1"), step
        page.keyboard.press("ArrowRight")


def test_a_rounds_tree_opens_in_grow_and_outlasts_a_reload(learner):
    page = learner.open("ensembles?example=lihang_adaboost&step=5")
    learner.press("See this tree grow, step by step")
    expect(learner.at_step(1)).to_contain_text("0.714")
    page.keyboard.press("ArrowRight")
    learner.at_step(2)
    learner.settle()
    learner.reload()
    expect(learner.at_step(2)).to_contain_text("8.5 leaves the least")
    page.get_by_role("button", name="Back to the ensemble").click()
    expect(learner.at_step(5)).to_contain_text("0.650")
    learner.visit("Grow")
    expect(page.locator(".ct-panel h2")).to_have_text("Is y 1 or −1?")


def test_settings_a_row_and_practice(learner):
    page = learner.open("ensembles?example=lihang_regression")
    page.get_by_role("button", name="Settings").click()
    start = page.get_by_role("spinbutton", name="Start")
    start.fill("")
    start.press("Enter")
    expect(learner.at_step(1)).to_contain_text("7.307")  # the mean
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Classify a row").click()
    expect(learner.at_step(21)).to_contain_text("6.820")
    page.get_by_role("textbox", name="x").fill("9")
    page.get_by_role("textbox", name="x").press("Enter")
    expect(learner.at_step(21)).to_contain_text("8.950")
    page.keyboard.press("Escape")
    learner.press("Back")
    learner.press("Practise these sums")
    expect(page.locator(".st-key-practice-ask")).to_contain_text("the score that every row starts with")
