"""The commands that set homework."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import get_args

from ..handouts.exports import Paper
from ..handouts.homework import homework, homework_zip
from ..lesson.study import Study


def add_homework_commands(add: Callable[..., ArgumentParser]) -> None:
    """`add` makes a command of a function, its purpose and its formats."""
    sheets = add(worksheet, "write the solution with blanks; --seed N draws a fresh table", get_args(Paper))
    sheets.add_argument("--answers", action="store_true", help="the answer key instead; in a zip, as well")
    sheets.add_argument("--variants", type=int, metavar="N", help="a zip of N sheets, with seeds from --seed or 1 on")


def worksheet(study: Study, arguments: Namespace) -> str | bytes:
    seed = getattr(arguments, "seed", None)
    if arguments.variants is None:
        return homework(study, arguments.format, seed, arguments.answers)
    return homework_zip(study, arguments.format, 1 if seed is None else seed, arguments.variants, arguments.answers)


def worksheet_of_counts(study: Study, arguments: Namespace) -> str | bytes:
    """For `score`, some of whose formats have no blanks."""
    return homework(study, arguments.format if arguments.format in get_args(Paper) else "md")
