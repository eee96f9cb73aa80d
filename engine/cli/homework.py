"""The commands that set homework, and the report that is handed in."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from ..handouts.exports import require_one_tree
from ..handouts.homework import assignments, homework, homework_zip, on_paper, question_bank
from ..handouts.quiz.assignment import ATTRIBUTE_TOPICS
from ..handouts.quiz.canvas import remarks_on_points
from ..handouts.report import practice_report
from ..lesson.opening import open_table
from ..lesson.sitting import Sitting
from ..lesson.study import Study
from ..lesson.views import MOST_POINTS, Asked, Bank, Paper, Topic
from ..messages import Refusal
from .annotated import Annotated

TOPICS = [topic.replace("_", "-") for topic in get_args(Topic)]
ASK_HELP = (
    f"only these questions, each as NAME[:COL][=POINTS], such as gain:age=4. The names are {', '.join(TOPICS)}. "
    "A threshold or a score without a COL is asked of each attribute"
)


def add_homework_commands(add: Callable[..., ArgumentParser]) -> None:
    """`add` makes a command of a function, its purpose and its formats."""
    sheets = add(worksheet, "write the solution with blanks; --seed N draws a fresh table", get_args(Paper))
    sheets.add_argument("--answers", action="store_true", help="the answer key instead; in a zip, as well")
    sheets.add_argument("--variants", type=int, metavar="N", help="a zip of N sheets, with seeds from --seed or 1 on")
    banks = add(quiz, "write a question bank that marks itself, or the table of its answers", get_args(Bank))
    banks.add_argument("--variants", type=int, metavar="N", help="N different tables, with seeds from --seed or 1 on")
    for command in sheets, banks:
        command.add_argument("--ask", action="extend", nargs="+", type=question, metavar="QUESTION", help=ASK_HELP)
    reports = add(report, "write the report on a saved lesson's finished round of practice", get_args(Paper))
    reports.add_argument("--name", default="", help="the learner's; without it, a line to write it on")


def worksheet(study: Study, arguments: Namespace) -> str | bytes:
    study, seed = _asking(study, arguments), _first_seed(arguments)
    if seed is None or arguments.variants is None:
        return homework(study, arguments.format, seed, arguments.answers)
    return homework_zip(study, arguments.format, seed, arguments.variants, arguments.answers)


def quiz(study: Study, arguments: Namespace) -> Annotated:
    study, variants = _asking(study, arguments), 1 if arguments.variants is None else arguments.variants
    tables = assignments(study, _first_seed(arguments), variants)
    notes = remarks_on_points(tables) if arguments.format == "canvas" else ()
    return Annotated(question_bank(study, arguments.format, tables), notes)


def report(study: Study, arguments: Namespace) -> str | bytes:
    """A round belongs to the lesson as it was saved, so of the options only the style applies."""
    saved = Study(replace(open_table(arguments.table), style=study.lesson.style))
    return on_paper(practice_report(Sitting(saved), arguments.name), arguments.format, saved.style)


def worksheet_of_counts(study: Study, arguments: Namespace) -> str | bytes:
    """For `score`, some of whose formats have no blanks."""
    if arguments.format not in ("text", "walkthrough", *get_args(Paper)):
        raise Refusal("cli.no_blanks", form=arguments.format, forms=get_args(Paper))
    return homework(study, arguments.format if arguments.format in get_args(Paper) else "md")


def question(text: str) -> Asked:
    found = re.fullmatch(r"([^:=]*)(?::(.+?))?(?:=([-+]?[0-9.]+))?", text, re.DOTALL)
    if not found or found[1].replace("_", "-") not in TOPICS:
        raise ArgumentTypeError(f"{text!r} is not NAME[:COL][=POINTS] with one of the names {', '.join(TOPICS)}")
    topic: Any = found[1].replace("-", "_")
    if found[2] and topic not in ATTRIBUTE_TOPICS:
        raise ArgumentTypeError(f"{found[1]} is not about one column")
    if found[3] and not (found[3].isdigit() and 1 <= int(found[3]) <= MOST_POINTS):
        raise ArgumentTypeError(f"points are a whole number from 1 to {MOST_POINTS}, not {found[3]}")
    return Asked(topic, found[2], int(found[3]) if found[3] else None)


def _asking(study: Study, arguments: Namespace) -> Study:
    """Without the option, a saved lesson's own questions hold."""
    if arguments.ask is None:
        return study
    require_one_tree(study)
    return study.replacing(views=study.lesson.with_view("share", asked=tuple(arguments.ask)).views)


def _first_seed(arguments: Namespace) -> int | None:
    seed: int | None = getattr(arguments, "seed", None if arguments.variants is None else 1)
    return seed
