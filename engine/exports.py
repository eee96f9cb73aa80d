"""What an instructor hands out: worked solutions, walkthroughs and worksheets."""

from collections.abc import Callable
from typing import Literal

from .data.examples import examples
from .explain.document import Document
from .explain.problem import Problem
from .explain.solution import worked_solution
from .render.html_document import html_document, html_fragment
from .render.markdown_document import markdown_document
from .render.style import Style
from .study import Study

Form = Literal["md", "html"]
RENDERERS: dict[str, Callable[[Document, Style], str]] = {"md": markdown_document, "html": html_document}


def solution(study: Study, form: Form = "md") -> str:
    """It covers pruning if the lesson has a pruner, and a classification if it has a row."""
    return RENDERERS[form](worked_solution(problem_of(study)), study.lesson.style)


def solution_fragment(study: Study) -> str:
    """The HTML solution with its styles, to stand inside another page."""
    return html_fragment(worked_solution(problem_of(study)), study.lesson.style)


def problem_of(study: Study) -> Problem:
    lesson, language = study.lesson, study.lesson.style.language
    example = examples().get(lesson.example or "")
    validates = lesson.recipe.pre_prune or lesson.pruner is not None
    return Problem(
        example.title[language] if example else lesson.table.name,
        example.credit[language] if example else "",
        lesson.preset,
        study.growth,
        study.prepared.validation if validates else None,
        study.pruning_steps if lesson.pruner else None,
        study.classification() if lesson.row is not None else None,
    )
