"""Ensembles on the command line, in the library, and in saved lessons and links."""

import json
from dataclasses import replace
from urllib.parse import parse_qsl

import pandas as pd
import pytest
from boosting_cases import study_of
from pytest import approx

from engine import api
from engine.cli import main
from engine.lesson.links import link_query, open_link
from engine.lesson.saving import open_lesson, save_lesson


@pytest.fixture
def run(capsys):
    def run(*words):
        status, (out, err) = main(list(map(str, words))), capsys.readouterr()
        return err if status else out

    return run


def test_grow_prints_each_round_above_its_tree(run):
    lines = run("grow", "lihang_adaboost", "--ensemble", "adaboost").splitlines()
    assert lines[2:4] == ["Round 1 of 3: ε_1 = 0.300, α_1 = 0.424", "x ≤ 2.5: 1 (weight 0.3)"]
    scores = run("grow", "lihang_adaboost", "--ensemble", "adaboost", "--format", "scores")
    assert scores.splitlines()[1:] == ["1\t30.0%", "2\t30.0%", "3\t0%"]


def test_every_option_reaches_xgboost(run, tmp_path):
    (table := tmp_path / "dosage.csv").write_text("dosage,effect\n10,-10\n20,7\n25,8\n35,-7\n")
    options = "--ensemble xgboost --rounds 1 --start 0.5 --rate 1 --max-depth 2 --lambda 1 --gamma 70 --min-cover 0"
    (only,) = json.loads(run("grow", table, *options.split(), "--format", "json"))["rounds"]
    assert only["tree"]["children"][0]["prediction"] == -5.25
    predicted = [line.split(",")[-1] for line in run("classify", table, table, *options.split()).splitlines()[1:]]
    assert list(map(float, predicted)) == approx([-4.75, 0.5 + 14 / 3, 0.5 + 14 / 3, -3.25])


def test_the_positive_class_turns_the_scores_round(run):
    starts = [
        json.loads(run("grow", "play_tennis", "--ensemble", "gradient", "--format", "json", *more))["start"]
        for more in ((), ("--positive", "No"))
    ]
    assert starts == approx([0.5878, -0.5878], abs=1e-4)  # ln(9/5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ensemble adaboost", "two classes, and “species” has 3"),
        ("--ensemble forest --prune pep", "no setting “prune”"),
        ("--ensemble bagging --rate 0.5", "no setting “rate”"),
        ("--ensemble bagging --preset id3", "no setting “preset”"),
        ("--ensemble bagging --rounds 0", "between 1 and 200"),
        ("--ensemble bagging --format dot", "no “dot” format"),
        ("--lambda 1", "needs --ensemble"),
    ],
)
def test_what_does_not_fit_is_refused(run, options, cause):
    assert cause in run("grow", "iris", *options.split())


def test_a_saved_lesson_gives_its_ensemble_only_when_asked(run, tmp_path):
    study = study_of("lihang_regression", rounds=2)
    (saved := tmp_path / "lesson.json").write_bytes(save_lesson(study))
    assert open_lesson(saved.read_bytes()).ensemble == study.lesson.ensemble
    assert "Round 2 of 2: squared loss = 0.801" in run("grow", saved, "--ensemble", "gradient")
    assert run("grow", saved) == run("grow", "lihang_regression")


def test_a_link_leads_to_a_step_of_a_rounds_tree():
    lesson = study_of("titanic", "xgboost", gamma=2.5, max_depth=None).lesson.with_view("grow", round=3)
    lesson = replace(lesson, page="grow", steps={"round": 4})
    linked = open_link(dict(parse_qsl(link_query(lesson))), "grow")
    assert (linked.ensemble, linked.views.grow.round, linked.steps) == (lesson.ensemble, 3, {"round": 4})
    assert linked.revised(page="prune").views.grow.round is None
    assert linked.revised(page="ensembles").revised(page="grow").views.grow.round == 3


def test_the_library_keeps_the_callers_classes():
    rows = pd.DataFrame({"x": range(10), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]})
    model = api.grow_ensemble(rows, "adaboost", target="y", task="classification", rounds=3)
    assert model.rounds["say"].tolist() == approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert model.rounds["training"].tolist() == [0.3, 0.3, 0]
    assert model.predict(rows)["prediction"].tolist() == rows["y"].tolist()
    judged = model.evaluate(rows, positive=-1)
    assert (judged.accuracy, judged.baseline_accuracy, judged.auc) == (1, 0.6, 1)
    with pytest.raises(api.Refusal, match="no setting “gamma”"):
        api.grow_ensemble(rows, "adaboost", target="y", gamma=1)
