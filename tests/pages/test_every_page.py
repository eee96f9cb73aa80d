"""Every page runs with every example, in turn under each preset and language."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from tab import Tab

from app import SECTIONS
from engine.data.examples import examples
from engine.data.read import read_table
from engine.learn.ensembles.plan import PLANS
from engine.learn.recipe import PRESETS
from engine.lesson.lesson import Lesson
from engine.lesson.views import TextForm
from engine.render.style import Style

PAGES = [page for pages in SECTIONS.values() for page in pages]
VIEWS = [{"tab": "text", "form": form} for form in get_args(TextForm)]
VIEWS += [{"tab": tab} for tab in ("importance", "regions", "scores")]
AWKWARD = {
    "one row": "a,y\nu,p\n",
    "one class": "a,b,y\nu,1,p\nv,2,p\nu,3,p\n",
    "an empty column": "a,b,y\nu,,p\nv,,q\nu,,p\nv,,q\n",
    "extremes": "a,b,y\n1e-9,1e300,p\n2e-9,-1e300,q\n3e-9,inf,p\n4e-9,0,q\n",
    "equal targets": "x,y\n" + "".join(f"{row % 7},{1.5 + (row == 3)}\n" for row in range(30)),
    "markup": (Path(__file__).parents[1] / "inputs" / "hostile-labels.csv").read_text("utf-8"),
}


def visit_all(lesson):
    tab = Tab(lesson)
    for page in PAGES:
        assert tab.run(page).page == page
    for view in VIEWS:
        tab.seat.keep(replace(lesson, use_pruned=view in VIEWS[::2]).with_view("tree", **view))
        tab.run("tree")
    for missing in "fill", "surrogates":
        tab.seat.keep(replace(lesson, row={}, steps={"classify": 0}).with_view("classify", missing=missing))
        tab.run("classify")
    tab.seat.keep(lesson.with_view("classify", tab="many_rows"))
    tab.run("classify")


@pytest.mark.parametrize("turn, name", list(enumerate(examples())))
def test_examples(turn, name):
    lesson = replace(Lesson.of_example(name), style=Style(("en", "zh")[turn % 2]))
    visit_all(lesson)
    preset = list(PRESETS)[turn % len(PRESETS)]
    visit_all(lesson.with_preset("rpart" if name.startswith("lihang") else preset))


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("preset", ["c45", "cart"])
def test_awkward_tables(name, preset):
    visit_all(Lesson(table=read_table(AWKWARD[name], name)).with_preset(preset))


def test_pruning_without_validation_rows_offers_them():
    tab = Tab(Lesson.of_example("iris"), "prune").set("method", "reduced-error")
    assert "needs validation rows" in tab.app.warning[0].value
    tab.press("Hold out 25.0% of the rows for validation")
    assert not tab.app.warning and tab.lesson.choices.validation_share == 0.25


def test_pruning_offers_to_lift_a_depth_limit():
    tab = Tab(Lesson.of_example("titanic"), "prune")
    next(button for button in tab.app.button if "Lift" in button.label).click()
    assert tab.run().lesson.recipe.max_depth is None


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("name", AWKWARD)
def test_each_ensemble_on_awkward_tables(name, kind):
    lesson = Lesson(table=read_table(AWKWARD[name], name), ensemble=replace(PLANS[kind], rounds=2))
    tab = Tab(lesson.with_view("practice", ensemble=True), "ensembles")
    for step in 2, 5, 99:
        tab.seat.keep(replace(tab.lesson, steps={"ensembles": step}))
        assert tab.run("ensembles").page == "ensembles"
    for page in "share", "practice":
        assert tab.run(page).page == page
