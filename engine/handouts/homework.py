"""Worksheets, their answer keys and question banks, on the lesson's own table or on a fresh one for each student."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..data.table import Table
from ..explain.blocks import Inline
from ..explain.document import Document
from ..explain.prune.weakest_link import alpha_within
from ..learn.prune.pruning import Pruning
from ..lesson.ensembles import for_the_ensemble, rounds
from ..lesson.lesson import Lesson
from ..lesson.study import Study
from ..lesson.views import MOST_VARIANTS, Bank, Paper
from ..messages import Message, Refusal
from ..practice.problems import MOST_ATTRIBUTES, MOST_ROWS, choices_for, fresh_table, is_small
from ..practice.rounds import algorithms_own
from ..render.style import Style
from .ensembles import ensemble_solution, ensemble_worksheet
from .exercise import Exercise, is_short
from .exports import RENDERERS, credit_of, exercise_of, require_one_tree, title_of, validates
from .given import counted_solution, counted_worksheet
from .quiz.answer_table import answer_table
from .quiz.assignment import Assignment, assignment_of, every_step
from .quiz.canvas import canvas_bank
from .quiz.moodle import moodle_bank
from .quiz.paper import marking_key, question_sheet
from .solution import worked_solution
from .worksheet import worksheet


def homework_document(study: Study, seed: int | None = None, answers: bool = False) -> Document:
    """The sheet, or with `answers` its key. Without a seed, it is about the lesson's own table."""
    if study.lesson.is_on_the_ensemble:
        return _on_the_ensemble(study, seed, answers)
    if study.lesson.views.share.asked:
        return (marking_key if answers else question_sheet)(assignment(study, seed))
    if study.lesson.has_only_counts and seed is None:
        write, title = (counted_solution, "export.answer_key") if answers else (counted_worksheet, "export.worksheet")
        return write(study.counted, Message(title, name=Message("app.counts")))
    return _every_step(_exercise(study, seed), answers)


def homework(study: Study, form: Paper = "md", seed: int | None = None, answers: bool = False) -> str | bytes:
    return on_paper(homework_document(study, seed, answers), form, study.style)


def on_paper(document: Document, form: Paper, style: Style) -> str | bytes:
    return RENDERERS[form](document, style)


def homework_zip(study: Study, form: Paper, first_seed: int, variants: int, answers: bool = False) -> bytes:
    """The keys have a folder of their own, so that the sheets' folder can be handed out whole."""
    seeds, content, keyed = _seeds(first_seed, variants), io.BytesIO(), list[Assignment]()
    is_picked = bool(study.lesson.views.share.asked)
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(name: str, seed: int, document: Document) -> None:
            number = str(seed).zfill(len(str(seeds[-1])))
            archive.writestr(f"{name}-{number}.{form}", on_paper(document, form, study.style))

        for seed in seeds:
            if study.lesson.is_on_the_ensemble:
                add("worksheets/worksheet", seed, _on_the_ensemble(study, seed, answers=False))
                if answers:
                    add("answers/answers", seed, _on_the_ensemble(study, seed, answers=True))
                continue
            own = assignment(study, seed) if is_picked or answers else None
            exercise = own.exercise if own else _exercise(study, seed)
            add("worksheets/worksheet", seed, question_sheet(own) if own and is_picked else worksheet(exercise))
            if own and answers:
                add("answers/answers", seed, marking_key(own) if is_picked else _every_step(exercise, answers=True))
                keyed.append(own)
        if keyed:
            archive.writestr("answers/all-answers.csv", answer_table(keyed, study.style))
    return content.getvalue()


def assignment(study: Study, seed: int | None = None) -> Assignment:
    """The lesson's picked questions or, without any, one on each step's result."""
    study.require_rows()
    require_one_tree(study)
    asked = study.lesson.views.share.asked or every_step(study.lesson)
    topics = {each.topic for each in asked}
    study = study.replacing(recipe=algorithms_own(study.lesson.recipe))
    study = study.replacing(
        pruner=study.pruner if "pruning" in topics else None, row=study.row if "row" in topics else None
    )
    named = [each.attribute for each in asked if each.attribute is not None]
    if named and seed is not None and not keeps_columns(study):
        raise Refusal("homework.not_in_variants", name=named[0], rows=MOST_ROWS, attributes=MOST_ATTRIBUTES)
    return assignment_of(_exercise(study, seed), asked, seed)


def assignments(study: Study, first_seed: int | None, variants: int = 1) -> list[Assignment]:
    """Without a seed, the one on the lesson's own table."""
    return [assignment(study, seed) for seed in ([None] if first_seed is None else _seeds(first_seed, variants))]


def question_bank(study: Study, form: Bank, tables: Sequence[Assignment]) -> str | bytes:
    if form == "csv":
        return answer_table(tables, study.style)
    title = Message("homework.bank", name=tables[0].exercise.name)
    if len(tables) > 1:
        seeds = {"first": str(tables[0].seed), "last": str(tables[-1].seed)}
        title = Message("homework.bank_of_variants", name=title_of(study.lesson), **seeds)
    return (moodle_bank if form == "moodle" else canvas_bank)(title, tables, study.style)


def keeps_columns(study: Study) -> bool:
    """Whether its variants have the table's own columns."""
    return is_small(_model(study))


def variant(study: Study, seed: int) -> Study:
    """The same settings on another table. Validation rows are drawn with it, so that they follow the same rule."""
    study.require_rows()
    lesson, model = study.lesson, _model(study)
    named = {each.attribute for each in lesson.views.share.asked}
    scored = [place for place, column in enumerate(model.attributes) if column.name in named and is_small(model)]
    table = fresh_table(seed, model, lesson.recipe, lesson.style.language, scored)
    held_out = 1 - study.prepared.train.n_rows / model.n_rows
    row = None
    if lesson.row is not None:
        row = _with_bins_named(study) if is_small(model) else _mixed_row(table)
    fresh = Lesson(table=table).with_settings(lesson.settings)
    choices = replace(choices_for(table), validation_share=held_out, seed=seed)
    return Study(replace(fresh, choices=choices, recipe=replace(lesson.recipe, picks=(), by_hand=False), row=row))


def _seeds(first: int, variants: int) -> range:
    if not 1 <= variants <= MOST_VARIANTS:
        raise Refusal("export.too_many_variants", most=MOST_VARIANTS)
    return range(first, first + variants)


def _exercise(study: Study, seed: int | None) -> Exercise:
    exercise = exercise_of(_with_a_fair_alpha(study if seed is None else variant(study, seed)))
    return replace(exercise, name=_name(study, exercise.study, seed))


def _on_the_ensemble(study: Study, seed: int | None, answers: bool) -> Document:
    own = for_the_ensemble(study) if seed is None else variant(for_the_ensemble(study), seed)
    about = rounds(own), _name(study, own, seed), credit_of(own.lesson)
    return ensemble_solution(*about, "export.answer_key") if answers else ensemble_worksheet(*about)


def _name(study: Study, own: Study, seed: int | None) -> Inline:
    """A variant goes by the lesson's title, unless its own table is about something else."""
    if seed is None:
        return title_of(study.lesson)
    return Message("export.variant", name=title_of((study if keeps_columns(study) else own).lesson), seed=str(seed))


def _every_step(exercise: Exercise, answers: bool) -> Document:
    return worked_solution(exercise, "export.answer_key") if answers else worksheet(exercise)


def _model(study: Study) -> Dataset:
    """The training rows, and the validation rows too if the lesson uses them."""
    train, validation = study.prepared.train, study.prepared.validation
    if validation is None or not validates(study.lesson):
        return train
    values, y = np.hstack([train.values, validation.values]), np.append(train.y, validation.y)
    is_plain = train.given_weights is None and validation.given_weights is None
    weights = None if is_plain else np.append(train.weights, validation.weights)
    both = replace(train, values=values, y=y, row_numbers=np.arange(1, len(y) + 1), given_weights=weights)
    if not both.has_counts or study.lesson.validation is not None:
        return both
    # Holding out has divided the counts, and each line's two parts are put together again.
    lines = np.stack([np.append(train.row_numbers, validation.row_numbers), y])
    _, first, line = np.unique(lines, axis=1, return_index=True, return_inverse=True)
    return both.take(first, np.bincount(line.ravel(), both.weights).astype(float))


def _with_bins_named(study: Study) -> dict[str, str]:
    """The lesson's row for a table like its own, whose bins are plain categories that no number falls into."""
    row = dict(study.row)
    for column, value in zip(study.prepared.train.attributes, study.classification().values, strict=True):
        if column.edges and not np.isnan(value):
            row[column.name] = column.levels[int(value)]
    return row


def _mixed_row(table: Table) -> dict[str, str]:
    """Each value from another row, so that the answer cannot be read off the table."""
    return {name: str(table.cells[name].iloc[3 * place % len(table)]) for place, name in enumerate(table.names)}


def _with_a_fair_alpha(study: Study) -> Study:
    """Nobody cross-validates by hand, and an α equal to a weakest link's g(t) would give that answer away.

    Either is replaced by a short number between two links, and so is an α that is too long to print in full.
    """
    pruner = study.lesson.pruner
    if pruner is None or not pruner.procedure.in_rounds or pruner.alpha == 0:
        return study
    links = Pruning(study.tree, pruner).links
    if (
        pruner.alpha is not None
        and is_short(pruner.alpha)
        and not np.isclose(links.alphas, pruner.alpha, 1e-6, 0).any()
    ):
        return study
    rounds = min(1, len(links.alphas)) if pruner.alpha is None else links.round_at(pruner.alpha)
    return study.replacing(pruner=replace(pruner, alpha=alpha_within(links, rounds)))
