"""A Jupyter notebook that rebuilds a lesson in scikit-learn, and says where the two trees must differ."""

import json
from collections.abc import Iterator
from typing import Any

from ..explain.blocks import Say
from ..explain.document import Document, Heading, Part
from ..explain.names import some_of
from ..explain.terms import given
from ..lab.counterpart import Counterpart
from ..lab.partings import partings
from ..lab.source import DRAWING, ROWS_A_LINE_EACH, Source
from ..lab.study import FittedStudy
from ..learn.prune.pruning import Pruning
from ..lesson.study import Study
from ..messages import Message, Refusal
from ..render.language import about
from ..render.markdown import MarkdownWriter
from ..render.markdown_document import markdown_document
from ..render.style import Style
from ..render.writer import Writer
from .exercise import drawn_tree
from .picks import algorithm_name

MOST_CELLS = 100_000
"""Of the table, which the notebook holds in its code."""
MOST_COLUMNS = 1_000
"""With one for each category."""
LISTED_PLACES = 4
Cell = dict[str, Any]


def notebook(study: Study) -> str:
    """The text of an .ipynb file that needs only pandas and scikit-learn."""
    study.require_rows()
    if isinstance(study, FittedStudy) and study.reasons is not None:
        raise Refusal("notebook.theirs_already")
    rows, write = study.prepared, Writer(study.style)
    held = {"notebook.train": rows.train, "notebook.validation": rows.validation, "notebook.test": rows.test}
    parts = {write(key): data for key, data in held.items() if data is not None}
    if (n_cells := sum(map(len, parts.values())) * (len(rows.train.attributes) + 1)) > MOST_CELLS:
        raise Refusal("notebook.too_many_cells", count=n_cells, limit=MOST_CELLS)
    if (n_columns := sum(len(column.levels) or 1 for column in rows.train.attributes)) > MOST_COLUMNS:
        raise Refusal("notebook.too_many_columns", count=n_columns, limit=MOST_COLUMNS)

    pruning = study.pruning_steps.pruning if study.lesson.pruner else None
    source = Source(Counterpart(study.tree), parts, pruning.tree if pruning else None, write)
    cells = [*_opening(study, source), *_growing(source), *(_pruning(source, pruning) if pruning else ())]
    cells.append(_onward(source))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    }
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    whole = {"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def _opening(study: Study, source: Source) -> Iterator[Cell]:
    lesson, style = study.lesson, study.style
    words = about(lesson.example, style.language) if lesson.example else None
    title = Message("notebook.title", name=words.title if words else lesson.table.name)
    opening = Say(Message("notebook.opening", algorithm=algorithm_name(lesson.preset, study.tree)))
    yield _markdown(markdown_document(Document(title, (opening,)), style))
    yield _code(source.imports())

    is_long = sum(map(len, source.parts.values())) > ROWS_A_LINE_EACH
    said = [Say(Message("notebook.rows", target=source.train.target.name, answer=source.names.answer))]
    if is_long:
        said.append(Say(Message("notebook.folded")))
    if words:
        said.append(Say(words.credit))
    yield _section(style, Message("export.the_table"), *said)
    yield _code(source.rows(), is_folded=is_long)
    yield _section(style, Message("notebook.encoding"), *map(Say, _encoding_remarks(source)))
    yield _code(source.encoding())


def _encoding_remarks(source: Source) -> Iterator[Message]:
    columns = source.train.attributes
    if categorical := tuple(column.name for column in columns if column.levels):
        yield Message("notebook.one_hot", columns=some_of(categorical))
    else:
        yield Message("notebook.all_numbers")
    if ranked := tuple(column.name for column in columns if column.ranks):
        yield Message("notebook.ranks", columns=some_of(ranked))
    if dated := tuple(column.name for column in columns if column.dates):
        yield Message("notebook.dates", columns=some_of(dated))
    if source.fills_gaps:
        yield Message("notebook.filled")
    elif any(part.has_gaps for part in source.parts.values()):
        yield Message("notebook.gaps")


def _growing(source: Source) -> Iterator[Cell]:
    style = source.write.style
    yield _section(style, Message("notebook.lessons_tree"), *drawn_tree(source.counterpart.tree))
    yield _section(style, Message("notebook.their_tree"), Say(Message("notebook.fitting")))
    yield _code(source.fitting("tree"))
    yield _section(style, Message("notebook.differences"), *_differences(source))
    yield from _comparing(source, "tree", source.names.answer)


def _differences(source: Source) -> Iterator[Part]:
    counterpart = source.counterpart
    found = partings(counterpart, source.write.style.glossary)
    musts, ties, unknown = ([each.why for each in found if each.kind == kind] for kind in ("must", "tie", "unknown"))
    if musts:
        yield Say(Message("notebook.must"), "verdict")
    elif unknown or counterpart.blurred:
        yield Say(Message("notebook.may"), "verdict")
    else:
        yield Say(Message("notebook.only_ties" if ties else "notebook.same"), "verdict")
    yield from _some(musts)
    yield from map(Say, unknown[:1])
    if ties:
        yield Heading(3, Message("export.ties"))
        yield from (Say(Message("notebook.ties")), *_some(ties))
    if rules := list(counterpart.other_rules()):
        yield Heading(3, Message("notebook.rules"))
        yield from map(Say, rules)


def _some(places: list[Message]) -> Iterator[Say]:
    yield from map(Say, places[:LISTED_PLACES])
    if len(places) > LISTED_PLACES:
        yield Say(Message("notebook.more_places", count=len(places) - LISTED_PLACES))


def _pruning(source: Source, pruning: Pruning) -> Iterator[Cell]:
    counterpart = source.counterpart
    alpha = counterpart.alpha_for(pruning)
    if counterpart.prunes_alike(pruning):
        key = "notebook.prunes_alike"
    else:
        key = "notebook.other_cost" if pruning.pruner.procedure.in_rounds else "notebook.other_pruning"
    how = Message(key, method=pruning.pruner.words("name"), alpha=given(alpha), count=pruning.tree.n_leaves)
    yield _section(source.write.style, Message("export.pruning"), Say(how), *drawn_tree(pruning.tree))
    yield _code(source.fitting("pruned", ccp_alpha=alpha))
    yield from _comparing(source, "pruned", source.names.pruned_answer)


def _comparing(source: Source, variable: str, answer: str) -> Iterator[Cell]:
    yield _code(source.comparing(variable, answer))
    if len(source.parts) > 1:
        yield _code(source.scoring(variable, answer))


def _onward(source: Source) -> Cell:
    """Its code is only shown, since it needs more to be installed."""
    write, snippets = MarkdownWriter(source.write.style), {"notebook.try": DRAWING}
    if not source.counterpart.tree.seen.has_gaps:
        snippets["notebook.explain"] = source.explaining()
    shown = (f"{write(key)}\n\n```python\n{code}\n```" for key, code in snippets.items())
    return _markdown("\n\n".join([f"## {write('notebook.onward')}", *shown]))


def _section(style: Style, heading: Message, *parts: Part) -> Cell:
    """A small document whose title is one level down."""
    return _markdown("#" + markdown_document(Document(heading, parts), style))


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.rstrip().splitlines(keepends=True)}


def _code(text: str, is_folded: bool = False) -> Cell:
    metadata = {"jupyter": {"source_hidden": True}} if is_folded else {}
    source = text.splitlines(keepends=True)
    return {"cell_type": "code", "metadata": metadata, "execution_count": None, "outputs": [], "source": source}
