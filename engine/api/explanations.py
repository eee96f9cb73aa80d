"""Worked solutions, as a notebook shows and saves them."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import pandas as pd

from ..explain.tree.figures import figures
from ..handouts.exports import Form, solution, solution_fragment
from ..handouts.given import counted_text
from ..lesson.study import Study
from ..messages import Refusal
from ..render.embedding import embedded, without_maths
from ..render.style import Style
from ..render.writer import Writer
from .arguments import (
    check_among,
    in_words,
)

Document = Literal["md", "html", "tex", "walkthrough", "ipynb"]


@dataclass(frozen=True)
class Scores:
    """It prints as the working in plain text, and shows as formatted arithmetic in Jupyter."""

    study: Study

    @property
    def node(self) -> dict[str, float]:
        """The counts' total and impurities before any split."""
        return figures(self.study.counted.contests[-1].node.tree, None, None, ())

    @property
    def table(self) -> pd.DataFrame:
        """A line for each split, with the columns of `Model.figures`."""
        tree = self.study.counted.contests[-1].node.tree
        names = [column.name for column in tree.data.attributes]
        return pd.DataFrame([figures(tree, name, None, ()) for name in names], names)

    def explain(self) -> "Explanation":
        return Explanation(self.study)

    def __repr__(self) -> str:
        return "\n".join(counted_text(self.study.counted, Writer(self.study.style))).lstrip()

    def _repr_html_(self) -> str:
        return without_maths(solution_fragment(self.study))


@dataclass(frozen=True)
class Explanation:
    """It prints as Markdown, and shows as formatted arithmetic in Jupyter."""

    study: Study

    def text(self, form: Document = "md") -> str:
        with in_words(self.study.lesson.style):
            check_among("form", form, get_args(Document))
            text: str = solution(self.study, form)
        return text

    def save(self, path: str | PathLike[str], form: Form | None = None) -> None:
        """Write a file in any form, by default the one that its name ends in."""
        with in_words(self.study.lesson.style):
            chosen: Any = form or Path(path).suffix[1:].lower()
            check_among("form", chosen, get_args(Form))
            content: str | bytes = solution(self.study, chosen)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)

    def walkthrough(self, height: int = 600) -> "Walkthrough":
        """The steps one at a time, on the app's board. `height` is in pixels."""
        with in_words(self.study.lesson.style):
            if not isinstance(height, int) or height < 1:
                raise Refusal("api.bad_height", value=repr(height)[:60])
        return Walkthrough(self.text("walkthrough"), height, self.study.lesson.style)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return without_maths(solution_fragment(self.study))


@dataclass(frozen=True)
class Walkthrough:
    """Jupyter shows it as a board that steps inside the cell."""

    page: str
    height: int
    style: Style

    def __repr__(self) -> str:
        return Writer(self.style)("api.needs_jupyter")

    def _repr_html_(self) -> str:
        return embedded(self.page, self.height, self.style)
