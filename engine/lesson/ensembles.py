"""What follows from a lesson's ensemble: its rounds as steps, and any round's tree as Grow tells it."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from ..data.dataset import Floats
from ..explain.ensembles.account import Account
from ..explain.ensembles.rounds import Rounds, account_of
from ..explain.ensembles.run import Run
from ..explain.grow.growth import Growth
from ..learn.ensembles.growing import final_answers, grow_ensemble, grown_trees, verdicts_of
from ..learn.ensembles.plan import Kind, Plan
from ..learn.grow import OnProgress
from ..learn.measures import positive_class
from ..learn.prune.pruning import Pruner
from ..learn.recipe import CART, Recipe
from ..messages import Message, Refusal
from .opening import overruled
from .study import Study, prediction_table


def for_the_ensemble(study: Study) -> Study:
    """The study with the table read as an ensemble's trees read it, whatever algorithm grows the single tree."""
    study.require_rows()
    return study.replacing(preset="cart", recipe=CART, pruner=None, use_pruned=False)


def with_ensemble(study: Study, kind: Kind, given: Mapping[str, Any]) -> Study:
    """For a command or a call. The lesson's settings hold if they are for that kind. A single tree's are refused."""
    lesson = study.lesson
    plan = lesson.ensemble if lesson.ensemble.kind == kind else lesson.usual_plan(kind)
    if given.get("preset") == "cart":  # every ensemble's trees are CART's, but for AdaBoost's criterion
        given = {name: value for name, value in given.items() if name != "preset"}
        plan = replace(plan, impurity=CART.impurity)
    settings = {"preset", "ties", *(each.name for own in (Plan, Recipe, Pruner) for each in fields(own))}
    if foreign := [name for name in given if name in settings - {"seed", *plan.settings}]:
        setting = {"method": "prune", "ties": "tie"}.get(foreign[0], foreign[0])
        raise Refusal("ensemble.not_its_setting", name=plan.words("name"), setting=setting, settings=plan.settings)
    return for_the_ensemble(study).replacing(ensemble=overruled(plan, given), page="ensembles")


def account(study: Study) -> Account:
    lesson, positive = study.lesson, study.lesson.views.tree.positive

    def work(progress: OnProgress | None) -> Account:
        rows = for_the_ensemble(study).prepared
        train = rows.train
        index = 0 if train.is_regression else positive_class(train, positive if positive in train.classes else None)
        held_out = {Message("ensemble.validation"): rows.validation, Message("ensemble.test"): rows.test}
        ensemble = grow_ensemble(train, lesson.ensemble, index, progress)
        return account_of(Run(ensemble, {name: data for name, data in held_out.items() if data is not None}))

    reading = lesson.table, lesson.choices, lesson.validation, lesson.test
    return study.remember(("ensemble", *reading, lesson.ensemble, positive), work)


def rounds(study: Study) -> Rounds:
    told, own = account(study), for_the_ensemble(study).with_opening_row()

    def work(progress: OnProgress | None) -> Rounds:
        """All that takes long is done now, so that no step has to wait."""
        told.run.losses(progress)
        told.figures(told.run.n_rounds)
        return Rounds(told, own.encoded_row.values)

    return study.remember(("rounds", told, *own.row.items()), work)


def growth_of_round(study: Study, number: int) -> Growth:
    """Before any pruning. A number past the last round means the last."""
    trees = grown_trees(account(study).run.ensemble)
    tree, forms = trees[min(number, len(trees)) - 1], study.lesson.other_forms
    return tree.remembered(("growth", forms), lambda: Growth(tree, other_forms=forms, on_screen=True))


def ensemble_predictions(study: Study, values: Floats) -> pd.DataFrame:
    """As a tree's `predictions`. A forest's probabilities are shares of the votes."""
    ensemble = account(study).run.ensemble
    answers = final_answers(ensemble, values)
    return prediction_table(list(ensemble.data.classes), verdicts_of(ensemble.data, answers), answers)
