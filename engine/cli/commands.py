"""The `chalktree` command."""

import os
import subprocess
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn, get_args

from ..data.prepare import encode_rows
from ..explain.blocks import Block, Equation, Line, Say, with_role
from ..explain.tree.depths import depths_grid, depths_verdict
from ..explain.tree.judging import confusion_grid, evaluation_of, importance_grid, scores_grid
from ..explain.tree.measures import MEASURES, by_class_grid
from ..handouts import exports
from ..handouts.given import counted_text
from ..lesson.ensembles import account, ensemble_predictions
from ..lesson.scoring import errors_by_depth
from ..lesson.study import Study, predictions, with_predictions
from ..messages import Message, Refusal
from ..render import tree_text
from ..render.dot import dot_source
from ..render.ensemble_text import rounds_as_json, rounds_as_text
from ..render.pictures import Format, picture, whole
from ..render.style import Style
from ..render.writer import Writer
from .annotated import Annotated
from .homework import add_homework_commands, worksheet_of_counts
from .options import add_options, further_rows, study_of

APP = Path(__file__).parents[2] / "app.py"
TREE_FORMATS = (
    *("text", "rules", "dict", "json", "dot", "svg", "png", "pdf"),
    *("classes", "importance", "regions", "scores", "depths"),
)


Command = Callable[[Study, Namespace], str | bytes | Annotated]
"""Bytes stand for a file that is not text."""


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if arguments.command is None:
        return _serve(arguments.port, arguments.address)
    style = Style(getattr(arguments, "language", "en"))
    try:
        study = study_of(arguments)
        made = arguments.command(study, arguments)
        result, notes = made if isinstance(made, Annotated) else Annotated(made)
        # Always UTF-8, whatever the console's code page.
        content = result.encode() if isinstance(result, str) else result
        if "output" in arguments:  # first, so that a refusal is all that is said
            _save(content, arguments.output)
        elif isinstance(result, bytes) and sys.stdout.isatty():
            raise Refusal("cli.binary_to_terminal")
        roles = [] if study.lesson.has_only_counts else [study.prepared.roles]
        for message in *roles, *(note.message for note in study.prepared.notes), *notes:
            print(*Writer(study.style).message(message).splitlines(), file=sys.stderr)
        if "output" not in arguments:
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
    except Refusal as refusal:
        print("chalktree:", *Writer(style).message(refusal.message).splitlines(), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def grow(study: Study, arguments: Namespace) -> str | bytes:
    if study.lesson.is_on_the_ensemble:
        return _ensemble(study, arguments.format)
    tree, style, form = study.final_tree, study.lesson.style, arguments.format
    write = Writer(style)
    if form in get_args(Format):
        drawn = picture(whole(tree), style, form)
        return drawn.decode() if form == "svg" else drawn
    if form == "regions":
        return exports.regions_page(tree, style)
    if form == "classes" and tree.data.is_regression:
        raise Refusal("cli.no_classes")
    lines: dict[str, Callable[[], Iterable[str]]] = {
        "text": lambda: tree_text.indented(tree, write),
        "rules": lambda: tree_text.if_then(tree, write),
        "classes": lambda: tree_text.or_of_ands(tree, write),
        "importance": lambda: _tabbed(importance_grid(tree).lines, write),
        "scores": lambda: _scores(study, write),
        "depths": lambda: _depths(study, write),
        "dict": lambda: [tree_text.nested_dictionary(tree)],
        "json": lambda: [tree_text.as_json(tree)],
        "dot": lambda: [dot_source(whole(tree, None), style).rstrip()],
    }
    return "".join(f"{line}\n" for line in lines[form]())


def explain(study: Study, arguments: Namespace) -> str | bytes:
    return exports.solution(study, arguments.format)


def classify(study: Study, arguments: Namespace) -> Annotated:
    table = further_rows(arguments.new_rows, "new", arguments, study.lesson.table)
    rows = encode_rows(table, study.prepared)
    if study.lesson.is_on_the_ensemble:
        predicted = with_predictions(table, ensemble_predictions(study, rows.values))
    else:
        predicted = with_predictions(table, predictions(study.final_tree, rows.values))
    notes = (*table.notes, *(note.message for note in rows.notes))
    told = tuple(Message("data.in_table", table=table.name, note=note) for note in notes)
    return Annotated(predicted.to_csv(index=False, lineterminator="\n"), told)


def score(study: Study, arguments: Namespace) -> str | bytes:
    form = arguments.format
    if arguments.worksheet:
        return worksheet_of_counts(study, arguments)
    if form == "text":
        return "\n".join(counted_text(study.counted, Writer(study.style))).lstrip() + "\n"
    return exports.solution(study, form)


def _ensemble(study: Study, form: str) -> str:
    def errors() -> Iterator[str]:
        grid = account(study).run.errors_grid()
        return _tabbed([Line(grid.header), *grid.lines], write)

    write = Writer(study.style)
    lines: dict[str, Callable[[], Iterable[str]]] = {
        "text": lambda: rounds_as_text(account(study), write),
        "json": lambda: [rounds_as_json(account(study))],
        "scores": errors,
    }
    if form not in lines:
        raise Refusal("ensemble.no_such_form", form=form, forms=tuple(lines))
    return "".join(f"{line}\n" for line in lines[form]())


def _scores(study: Study, write: Writer) -> Iterator[str]:
    """A line for each set of rows. For one of them, the confusion matrix, what follows from it, and the ROC curve."""
    scoring = exports.final_scoring(study)
    scores = scores_grid({name: evaluation_of(scoring.tree, data) for name, data in scoring.sets.values()})
    yield from _tabbed([Line(scores.header), *scores.lines], write)
    if scoring.tree.data.is_regression:
        return
    measures, roc = scoring.measures, scoring.roc
    confusion, by_class = confusion_grid(scoring.evaluation), by_class_grid(scoring.evaluation)
    lines = [Line(()), Line((measures.rows,)), Line(confusion.header), *confusion.lines]
    lines += Line(()), Line(by_class.header), *by_class.lines
    lines += Line(()), Line((Message("tree.positive"), measures.label))
    lines += _results(block for step in range(1, 1 + len(MEASURES)) for block in measures[step].blocks)
    if roc.roc.is_defined:
        points = roc.table(with_points=True, most=len(roc.roc.scores))
        lines += Line(()), Line(points.header), *points.lines
    yield from _tabbed([*lines, *_results(roc[len(roc) - 1].blocks)], write)


def _results(blocks: Iterable[Block]) -> list[Line]:
    results = with_role(blocks, "result")
    return [
        Line((each.message if isinstance(each, Say) else each,)) for each in results if isinstance(each, Say | Equation)
    ]


def _depths(study: Study, write: Writer) -> Iterator[str]:
    found, regression = errors_by_depth(study), study.prepared.train.is_regression
    grid, verdict = depths_grid(found, regression), depths_verdict(found, regression)
    return _tabbed([Line(grid.header), *grid.lines, Line(()), *(Line((said.message,)) for said in verdict)], write)


def _tabbed(lines: Iterable[Line], write: Writer) -> Iterator[str]:
    return ("\t".join(map(write.inline, line.cells)) for line in lines)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _parser() -> ArgumentParser:
    parser = _Parser(prog="chalktree", description="Decision trees, step by step. Without a command, starts the app.")
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument("--address", metavar="A", help="default: this machine only; 0.0.0.0 serves a class")
    parser.set_defaults(command=None)
    commands = parser.add_subparsers(title="commands")

    def add(command: Command, purpose: str, formats: tuple[str, ...] = ()) -> ArgumentParser:
        own = commands.add_parser(command.__name__, help=purpose, description=purpose)
        own.set_defaults(command=command)
        own.add_argument(
            "table", metavar="TABLE", help="a file, a given tree, a saved lesson or a built-in example's name"
        )
        if formats:
            own.add_argument("--format", choices=formats, default=formats[0])
        add_options(own)
        return own

    add(grow, "print or draw the tree", TREE_FORMATS)
    add(explain, "write the worked solution", get_args(exports.Form))
    add_homework_commands(add)
    rows = add(classify, "add predictions to new rows, as CSV")
    rows.add_argument("new_rows", metavar="NEW_ROWS")
    rows.add_argument("--new-sheet", metavar="SHEET", default=SUPPRESS, help="the sheet of NEW_ROWS")
    purpose = "work out and rank splits that are known only by their branches' class counts"
    counts = commands.add_parser("score", help=purpose, description=purpose)
    counts.set_defaults(command=score, table="")
    counts.add_argument("splits", nargs="+", metavar="SPLIT", help='as "21,5 / 8,30" or "wind: [6+,2-] [3+,3-]"')
    counts.add_argument("--format", choices=("text", *get_args(exports.Form)), default="text")
    counts.add_argument("--worksheet", action="store_true", help="with blanks for the answers")
    add_options(counts)
    return parser


def _save(content: bytes, path: Path) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise Refusal("cli.unwritable", name=str(path), cause=error.strerror or "") from error


def _serve(port: int | None, address: str | None) -> int:
    """In another process, because the pages import this package under its other name, `engine`."""
    settings = {"server.port": port, "server.address": address}
    if address:  # Streamlit's greeting would look up this machine's public address
        settings |= {"logger.hideWelcomeMessage": "true", "server.headless": "true", "server.port": port or 8501}
        print(f"Chalktree is at http://{address}:{settings['server.port']}", file=sys.stderr)
    flags = [f"--{name}={value}" for name, value in settings.items() if value is not None]
    command = [sys.executable, "-m", "streamlit", "run", str(APP), *flags]
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that stopping this process stops the app
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0
