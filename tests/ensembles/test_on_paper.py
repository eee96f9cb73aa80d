"""An ensemble's worked solution has the book's numbers, and its worksheet gives none of them away."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from boosting_cases import study_of
from pptx import Presentation

from engine.data.read import read_table
from engine.handouts.exports import solution
from engine.handouts.homework import assignments, homework, homework_zip
from engine.learn.ensembles.plan import PLANS
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.messages import Refusal
from engine.render.style import Style

PRINTED = {
    "lihang_adaboost": ("2.5", "8.5", "5.5", "0.214", "0.182", "0.424", "0.650", "0.752", "0.167", "0.0714"),
    "lihang_regression": ("6.5", "3.5", "6.237", "8.913", "1.930", "0.801", "0.172", "0.513", "0.220"),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("example", PRINTED)
def test_the_key_has_what_the_sheet_leaves_out(example, language):
    study = study_of(example).replacing(style=Style(language))
    sheet, key = homework(study), homework(study, answers=True)
    assert [number for number in PRINTED[example] if number not in key] == []
    assert [number for number in PRINTED[example] if number in sheet] == []


def test_a_forests_sheet_tells_what_chance_decided():
    study = study_of("play_tennis", "forest", rounds=1)
    sheet, key = homework(study), solution(study)
    drawn = sheet.partition("The resample has the rows ")[2].partition(".")[0].split(", ")
    missed = key.partition("left out: ")[2].partition(".")[0].split(", ")
    assert len(drawn) == 14 and sorted(map(int, {*drawn, *missed})) == list(range(1, 15)) and not {*drawn} & {*missed}
    assert "Attributes drawn" in sheet


@pytest.mark.parametrize("kind", PLANS)
def test_variants_have_tables_and_keys_of_their_own(kind):
    archive = zipfile.ZipFile(io.BytesIO(homework_zip(study_of("titanic", kind, rounds=2), "md", 1, 2, answers=True)))
    assert len({archive.read(name) for name in archive.namelist()}) == 4


@pytest.mark.parametrize("kind", PLANS)
def test_users_text_stays_text(kind):
    hostile = (Path(__file__).parents[1] / "inputs" / "hostile-labels.csv").read_text("utf-8")
    table = read_table(hostile.replace("<5", "=1+1"), "two classes")
    study = Study(Lesson(table=table, page="ensembles", ensemble=replace(PLANS[kind], rounds=2, min_cover=0)))
    for page in solution(study, "html"), homework(study, "html"):
        assert "&lt;i&gt;z" in page and "<i>z" not in page and "<b>50%" not in page


def test_slides_have_the_first_rounds_and_the_row():
    deck = Presentation(io.BytesIO(solution(study_of("lihang_regression", rounds=15), "pptx")))
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert "The answer of 13 trees" in " ".join(titles) and "The answer of 14 trees" not in " ".join(titles)
    assert titles[-1].startswith("One row through all the trees")


def test_what_is_for_one_tree_or_a_short_table_is_refused():
    study = study_of("titanic", "adaboost", rounds=1)
    for make, key in (
        (lambda: solution(study, "ipynb"), "only_for_one_tree"),
        (lambda: assignments(study, None), "only_for_one_tree"),
        (lambda: homework(study), "too_long_for_a_sheet"),
    ):
        with pytest.raises(Refusal) as refusal:
            make()
        assert refusal.value.message.key == f"ensemble.{key}"
