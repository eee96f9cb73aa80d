"""How good is it? Accuracy and the rows that go wrong, precision and recall, the ROC curve, and error by depth."""

from dataclasses import replace
from functools import partial
from typing import get_args

import streamlit as st

from engine.data.choices import HOLDOUT_SHARE
from engine.explain.blocks import Beside, Say, Share
from engine.explain.tree.depths import depths_blocks
from engine.explain.tree.judging import confusion_grid, evaluation_of, mistakes_grid, scores_grid
from engine.learn.prune.pruning import Pruner, cross_validate
from engine.lesson.scoring import QUICK_ROWS, Scoring, errors_by_depth
from engine.lesson.study import Study, row_of
from engine.lesson.views import ScoreTopic
from engine.messages import Message
from pages.common import state, toolbar
from pages.common.board import show_board
from pages.common.shell import go_to
from pages.common.state import plain, say
from pages.common.widgets import named, show_blocks, viewed

FOR_CLASSES = "measures", "roc"


def show_scores(study: Study) -> None:
    tree, pruner = study.chosen_tree, study.pruner if study.lesson.use_pruned else None
    scoring = Scoring(study, tree, tree.recipe.pre_prune or bool(pruner and pruner.uses_validation))
    topics = [topic for topic in get_args(ScoreTopic) if topic not in FOR_CLASSES or not tree.data.is_regression]
    topics = [topic for topic in topics if topic != "by_depth" or not tree.is_given]
    tools = toolbar.row("scores")
    how = {"options": named("tree", topics), "required": True, "bare": True}
    with tools:
        topic = viewed(st.pills, say("tree.topic"), "tree", "topic", topics[0], **how)
    if topic in FOR_CLASSES:
        with tools:
            _positive_picker(scoring)
            _part_picker(scoring)
        show_board(scoring.roc if topic == "roc" else scoring.measures, topic)
    elif topic == "by_depth":
        with tools:
            count = _folds_picker(study, quick=True) if len(scoring.sets) == 1 else 0
        show_blocks(depths_blocks(errors_by_depth(study, count), tree.data.is_regression), key="depths")
    else:
        with tools:
            count = 0 if tree.is_given else _folds_picker(study, quick=not (pruner and pruner.procedure.in_rounds))
        _show_overall(scoring, pruner, count)


def _folds_picker(study: Study, quick: bool) -> int:
    rows = study.prepared
    choices = [0, *(count for count in (2, 3, 5, 10, 20) if count <= rows.train.n_rows)]
    names = {count: plain("judge.folds", count=count) if count else plain("tree.no_folds") for count in choices}
    default = max(count for count in choices if count <= 10) if quick and len(rows.train) <= QUICK_ROWS else 0
    how = {"options": names, "width": 260, "bare": True, "filter_mode": None}
    count = viewed(st.selectbox, say("tree.folds"), "tree", "folds", default, **how)
    if rows.test is None:
        hold_out = state.queued(state.update, choices=replace(study.lesson.choices, test_share=HOLDOUT_SHARE))
        st.button(say("tree.hold_out", share=Share(HOLDOUT_SHARE)), on_click=hold_out)
    return int(count)


def _positive_picker(scoring: Scoring) -> None:
    classes, label = scoring.tree.data.classes, say("tree.positive")
    st.markdown(label, width="content")
    how = {"options": classes, "format_func": state.style().glossary.of_class, "bare": True}
    viewed(st.selectbox, label, "tree", "positive", classes[scoring.positive], width=160, **how)


def _part_picker(scoring: Scoring) -> None:
    if len(scoring.sets) > 1:
        names = {part: plain(name) for part, (name, _) in scoring.sets.items()}
        how = {"options": names, "bare": True, "filter_mode": None}
        viewed(st.selectbox, say("tree.look_at"), "tree", "judged_on", scoring.part, width=300, **how)


def _show_overall(scoring: Scoring, pruner: Pruner | None, count: int) -> None:
    study, lesson = scoring.study, scoring.study.lesson
    results = {name: evaluation_of(scoring.tree, data) for name, data in scoring.sets.values()}
    if count:
        work = partial(cross_validate, study.tree, pruner, study.prepared.validation, count, lesson.choices.seed)
        results[Message("judge.folds", count=count)] = study.remember(("folds", study.tree, pruner, count), work)
    show_blocks([scores_grid(results), Say(Message("judge.training_flatters"), "aside")], key="score-table")
    if len(scoring.sets) > 1:
        with toolbar.row("look-at"):
            st.markdown(say("tree.look_at"), width="content")
            _part_picker(scoring)

    def open_row(number: int) -> None:
        state.update(row=row_of(lesson.tables.get(scoring.part, lesson.table), number))
        state.update_view("classify", tab="one_row")
        go_to("classify")

    grids = [] if scoring.tree.data.is_regression else [confusion_grid(scoring.evaluation)]
    show_blocks([Beside((*grids, mistakes_grid(scoring.evaluation)))], key="mistakes", actions={"classify": open_row})
