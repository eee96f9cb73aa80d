import io
import re
import zipfile
from dataclasses import replace
from random import Random

import pytest

from engine.cli.commands import main
from engine.data.choices import Binning
from engine.data.examples import examples
from engine.handouts.exports import solution
from engine.handouts.homework import assignments, homework, homework_zip, question_bank, variant
from engine.lesson.study import Study
from engine.messages import Refusal
from engine.practice.variety import has_few_shuffles

FORMS = ["md", "html", "tex"]


def after_the_table(sheet):
    return sheet[sheet.index("Settings") :]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("preset", ["id3", "c45", "cart"])
def test_a_sheet_is_the_same_whatever_the_answers_are(study_of, form, preset):
    """Two targets give other counts, scores, cuts, winners and trees, with as many splits. No byte may tell which."""
    attributes = {
        "colour": list("rrrrggggbbbb"),
        "size": [1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15],
        "ripe": list("yyynyynynyyn"),
        "shape": list("oxooxoxxoxox"),
    }
    random = Random(0)
    targets = (["p", *random.choices("pq", k=10), "q"] for _ in range(100))
    studies = (study_of(attributes | {"class": target}, preset, "pessimistic") for target in targets)
    alike = (study for study in studies if len(study.tree.inner) == 3)
    first = next(alike)
    second = next(study for study in alike if study.tree.root.split.attribute != first.tree.root.split.attribute)
    assert after_the_table(homework(first, form)) == after_the_table(homework(second, form))
    assert after_the_table(homework(first, form, answers=True)) != after_the_table(homework(second, form, answers=True))


@pytest.mark.parametrize("form", FORMS)
def test_the_books_figures_are_in_the_key_and_nowhere_in_the_sheet(study_of, form):
    study = study_of("buys_computer", "c45")
    sheet, key = homework(study, form), homework(study, form, answers=True)
    for figure in "0.940", "0.971", "0.694", "0.247", "1.577", "0.156":
        assert figure in key
        assert figure not in sheet
    assert sheet.count("Split on") == key.count("Split on") == 3
    assert not re.search(r'data-(latex|figure|node)=|class="ct-(best|marked)|\\rowcolor|begin{forest}', sheet)


@pytest.mark.parametrize("name", examples())
def test_no_sheet_has_a_score_beyond_its_table_and_settings(study_of, name):
    for seed in None, 1:
        sheet = homework(study_of(name, prune="cost-complexity"), seed=seed)
        work = sheet[sheet.index("## Growing the tree") : sheet.index("## Classifying a row")]
        assert "______" in work
        assert not re.findall(r"\d\.\d\d", work)


def test_alpha_on_a_sheet_is_no_links_strength_and_prunes_the_same(study_of):
    study = study_of("buys_computer", "cart")
    study = Study(replace(study.lesson, pruner=study.default_pruner("cost-complexity")))
    first, second = study.pruning_steps.pruning.links.alphas[:2]
    alpha = float(re.search(r"\| α +\| ([\d.]+)", homework(study))[1])
    assert study.lesson.pruner.alpha == first < alpha < second
    assert f"from {study.tree.n_leaves} leaves to {study.pruned.n_leaves}" in homework(study, answers=True)


def test_seeds_give_different_tables_of_one_shape_and_always_the_same_ones(study_of):
    study = study_of("buys_computer")
    tables = [variant(study, seed).lesson.table for seed in range(8)]
    assert {(table.names, len(table)) for table in tables} == {(study.lesson.table.names, 14)}
    assert len({table.cells.to_csv() for table in [*tables, study.lesson.table]}) == 9
    assert homework(study, seed=5) == homework(study_of("buys_computer"), seed=5)


def rows_of(table):
    """In an order of their own, since shuffled rows make no new problem."""
    return tuple(sorted(table.cells.itertuples(index=False, name=None)))


@pytest.mark.parametrize("name", ["c45_pruning_subtree", "t1_t2", "lihang_regression"])
def test_a_table_with_few_shuffles_still_has_a_variant_for_each_seed(study_of, name):
    study = study_of(name)
    variants = [variant(study, seed) for seed in range(1, 21)]
    assert len({rows_of(each.lesson.table) for each in (study, *variants)}) == 21
    for each in variants:
        own, model = each.prepared.train, study.prepared.train
        assert len(own) == len(model) and not each.tree.root.is_leaf
        for column, like in zip((*own.attributes, own.target), (*model.attributes, model.target), strict=True):
            assert (column.name, set(column.levels)) == (like.name, set(like.levels))


def test_a_single_cut_leaves_few_tables_however_many_rows_there_are(study_of):
    study = study_of({"x": [place + 0.5 for place in range(24)], "y": ["p"] * 12 + ["q"] * 12}, "c45")
    assert has_few_shuffles(study.prepared.train, leaves=2)
    assert not has_few_shuffles(study_of("buys_computer").prepared.train, leaves=5)


def test_variants_differ_even_where_no_table_can_be_split(study_of):
    study = study_of("c45_pruning_subtree", "rpart")
    assert len({rows_of(variant(study, seed).lesson.table) for seed in range(8)}) == 8


def test_a_negative_seed_has_a_table_of_its_own(study_of):
    study = study_of("buys_computer")
    assert rows_of(variant(study, 3).lesson.table) != rows_of(variant(study, -3).lesson.table)


def test_a_variant_classifies_a_number_by_its_bin(study_of):
    lesson = study_of("golf", prune="pessimistic").lesson
    binned = replace(lesson.choices, bins=(Binning("temperature", "edges", edges=(70, 80)),))
    assert variant(Study(replace(lesson, choices=binned)), 1).row["temperature"] == "(70, 80]"


def test_a_key_is_the_solution_of_its_sheets_table(study_of):
    study = study_of("golf")
    sheet, key = homework(study, seed=4), homework(study, seed=4, answers=True)
    table = re.search(r"## The table.*## Settings", sheet, re.DOTALL)[0]
    assert table in key
    assert table not in solution(study)


def test_a_variant_brings_its_own_validation_rows(study_of):
    rows = variant(study_of("watermelon_2_0_split", prune="reduced-error"), 2).prepared
    assert (len(rows.train), len(rows.validation)) == (10, 7)


def test_variants_come_as_one_zip_with_keys_only_when_asked(study_of, tmp_path):
    path, study = tmp_path / "class.zip", study_of("loan")
    assert main(["worksheet", "loan", "--seed", "9", "--variants", "2", "--answers", "-o", str(path)]) == 0
    with zipfile.ZipFile(path) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == {
            "answers/all-answers.csv": question_bank(study, "csv", assignments(study, 9, 2)),
            "worksheets/worksheet-09.md": homework(study, seed=9),
            "worksheets/worksheet-10.md": homework(study, seed=10),
            "answers/answers-09.md": homework(study, seed=9, answers=True),
            "answers/answers-10.md": homework(study, seed=10, answers=True),
        }
    assert zipfile.ZipFile(io.BytesIO(homework_zip(study, "tex", 1, 1))).namelist() == ["worksheets/worksheet-1.tex"]


@pytest.mark.parametrize("variants", ["0", "501"])
def test_a_senseless_number_of_variants_is_refused(capsys, variants):
    assert main(["worksheet", "loan", "--variants", variants]) == 2
    assert "between 1 and 500" in capsys.readouterr().err


def test_a_table_too_wide_for_paper_is_refused_but_its_variants_are_not(study_of):
    study = study_of({f"c{place}": list("uvuv") for place in range(25)} | {"class": list("pqpq")})
    with pytest.raises(Refusal, match="too_wide"):
        homework(study)
    assert "Draw the tree" in homework(study, seed=1)
