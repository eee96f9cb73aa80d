"""axe-core finds nothing serious. Between them the two passes have both languages and both themes."""

import os
from pathlib import Path

import pytest

from app import SECTIONS
from engine.cli.commands import main

AXE = Path(__file__).parents[2] / ".ci/node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => impact === "serious" || impact === "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)"""
# Steps with rows that are set aside, and with branches that fall.
PLACES = {"grow": "example=buys_computer&step=8", "prune": "example=watermelon_2_0_split&step=2"}

pytestmark = pytest.mark.parametrize("locale, theme", [("en-US", "light"), ("zh-CN", "dark")])


@pytest.fixture
def reader(new_learner, locale, theme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no axe-core: run `npm install --prefix .ci`")
    reader = new_learner(locale, color_scheme=theme, reduced_motion="reduce")
    reader.page.add_init_script(path=AXE)
    return reader


def test_every_page_and_the_menus(reader):
    found = {}
    for name in (name for names in SECTIONS.values() for name in names):
        found[name] = reader.open(f"{name}?{PLACES.get(name, 'example=buys_computer')}").evaluate(SERIOUS)
    page = reader.open(f"grow?{PLACES['grow']}")
    for menu in page.locator("[data-testid=stPopoverButton], [data-testid=stMainMenu] button").all():
        menu.click()
        found[menu.inner_text()] = reader.settle().evaluate(SERIOUS)
        page.keyboard.press("Escape")
    assert {place: findings for place, findings in found.items() if findings} == {}


def test_the_walkthrough_and_presenting(reader, locale, tmp_path):
    path = tmp_path / "walkthrough.html"
    assert main(["explain", "buys_computer", "--format", "walkthrough", "--lang", locale[:2], "-o", str(path)]) == 0
    reader.address, page = path.as_uri(), reader.page
    page.goto(f"{path.as_uri()}#grow-8")
    reader.at_step(8)
    assert page.evaluate(SERIOUS) == []
    page.keyboard.press("p")
    page.locator(".ct-board:popover-open").wait_for()
    assert page.evaluate(SERIOUS) == []
