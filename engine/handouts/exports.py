"""What an instructor hands out: worked solutions, walkthroughs, slides and notebooks."""

from collections.abc import Callable
from typing import Any, Literal

from ..data.given.lines import comments
from ..explain.document import Document
from ..explain.grow.growth import Growth
from ..explain.grow.story import OPENING
from ..explain.tree.regions import MOST_SPLITS, after_splits, drawable, regions
from ..learn.tree import Tree
from ..lesson.ensembles import rounds
from ..lesson.lesson import Lesson
from ..lesson.scoring import Scoring
from ..lesson.study import Study
from ..lesson.views import Paper
from ..messages import Message, Refusal
from ..render.curves import PlotWriter
from ..render.html_document import html_document, html_fragment
from ..render.language import about
from ..render.latex_document import latex_document
from ..render.markdown_document import markdown_document
from ..render.region_chart import region_figure
from ..render.style import Style
from ..render.walkthrough import Chapter, walkthrough
from .ensembles import ensemble_solution
from .excerpt import classification_excerpt, growth_excerpt, pruning_excerpt, rounds_excerpt, tour_excerpt
from .exercise import Exercise
from .given import counted_solution
from .notebook import notebook
from .picks import algorithm_name
from .solution import worked_solution


def _word_document(document: Document, style: Style) -> bytes:
    from ..render.office.word import word_document  # slow to load

    return word_document(document, style)


Form = Literal["md", "html", "tex", "walkthrough", "docx", "pptx", "ipynb"]
RENDERERS: dict[Paper, Callable[[Document, Style], str | bytes]] = {
    "md": markdown_document,
    "html": html_document,
    "tex": latex_document,
    "docx": _word_document,
}
WALKED_STEPS = 240
WALKED_DECISIONS = 20
SLIDE_STEPS = 80
SLIDE_DECISIONS = 12


def solution(study: Study, form: Form = "md") -> str | Any:
    """Text, or bytes for Word and PowerPoint.

    On paper it covers pruning if the lesson has a pruner, and a classification if it has a row.
    """
    if form == "walkthrough":
        return walkthrough(_title_of_steps(study), _chapters(study, WALKED_STEPS, WALKED_DECISIONS), study.style)
    if form == "ipynb":
        require_one_tree(study)
        return notebook(study)
    if form == "pptx":
        from ..render.office.powerpoint import powerpoint  # slow to load

        chapters = _chapters(study, SLIDE_STEPS, SLIDE_DECISIONS)
        return powerpoint(_title_of_steps(study), chapters, study.style, credit_of(study.lesson))
    return RENDERERS[form](solution_document(study), study.style)


def solution_fragment(study: Study) -> str:
    """The HTML solution with its styles, to stand inside another page."""
    return html_fragment(solution_document(study), study.style)


def solution_document(study: Study) -> Document:
    if study.lesson.has_only_counts:
        return counted_solution(study.counted, Message("export.solution", name=Message("app.counts")))
    if study.lesson.is_on_the_ensemble:
        return ensemble_solution(rounds(study), title_of(study.lesson), credit_of(study.lesson))
    return worked_solution(exercise_of(study))


def require_one_tree(study: Study) -> None:
    if study.lesson.is_on_the_ensemble:
        raise Refusal("ensemble.only_for_one_tree")


def exercise_of(study: Study) -> Exercise:
    if study.lesson.use_pruned and not study.lesson.pruner:  # a row cannot go down a tree that the reader never saw
        study = study.replacing(use_pruned=False)
    lesson = study.lesson
    return Exercise(
        study,
        title_of(lesson),
        credit_of(lesson),
        study.growth,
        study.prepared.validation if validates(lesson) or lesson.given else None,
        study.pruning_steps if lesson.pruner else None,
        study.classification() if lesson.row is not None else None,
        final_scoring(study) if lesson.views.share.with_scores else None,
    )


def final_scoring(study: Study) -> Scoring:
    """Of the tree that a command or a handout ends with."""
    return Scoring(study, study.final_tree, validates(study.lesson))


def _title_of_steps(study: Study) -> Message:
    lesson = study.lesson
    if lesson.given:
        return Message("given.walkthrough", name=title_of(lesson))
    if lesson.is_on_the_ensemble:
        return Message("export.walkthrough", name=title_of(lesson), algorithm=lesson.ensemble.words("name"))
    key = "export.walkthrough_by_hand" if lesson.recipe.by_hand else "export.walkthrough"
    return Message(key, name=title_of(lesson), algorithm=algorithm_name(lesson.preset, study.tree))


def _chapters(study: Study, most_steps: int, most_decisions: int) -> list[Chapter]:
    """Of the walkthrough and of the slides."""
    if study.lesson.has_only_counts:
        return [Chapter("counts", study.counted, "steps")]
    if study.lesson.is_on_the_ensemble:
        return [Chapter("ensembles", rounds_excerpt(rounds(study), most_steps // 2), "steps")]
    if study.lesson.given:
        chapters = [Chapter("tree", tour_excerpt(study.tour, most_steps), "tree")]
    else:
        chapters = [Chapter("grow", growth_excerpt(study.story, most_steps), "steps", OPENING)]
    if len(study.prepared.train):
        chapters.append(Chapter("prune", pruning_excerpt(study.pruning_steps, most_decisions), "pair"))
    row = classification_excerpt(study.classification(), most_decisions)
    values = row[len(row) - 1].unanswered.where  # what a class is given to find the answer from
    subject = Message("slides.row", values=values) if values else None
    return [*chapters, Chapter("classify", row, "tree", subject=subject)]


def credit_of(lesson: Lesson) -> str:
    if lesson.given:
        return comments(lesson.given.text)
    return about(lesson.example, lesson.style.language).credit if lesson.example else ""


def regions_page(tree: Tree, style: Style) -> str:
    """The decision regions across the most important numbers, as one HTML file that needs no network."""
    from plotly.io import to_html  # slow to load, and needed only here

    if tree.is_given:
        raise Refusal("given.tree_only")
    needed = 1 if tree.data.is_regression else 2
    if len(axes := tuple(drawable(tree)[:needed])) < needed:
        raise Refusal("tree.needs_numbers", count=needed)
    picture = regions(after_splits(Growth(tree), MOST_SPLITS), axes)
    notes = [Message("tree.slice")] if picture.is_slice else []
    if len(tree.inner) > MOST_SPLITS:
        notes.append(Message("cli.first_splits", count=MOST_SPLITS))
    figure = region_figure(picture, style)
    figure["layout"] |= {"title": {"text": "<br>".join(map(PlotWriter(style).message, notes))}, "margin": {"t": 70}}
    return str(to_html(figure, config={"displayModeBar": False}))


def title_of(lesson: Lesson) -> str:
    return about(lesson.example, lesson.style.language).title if lesson.example else lesson.table.name


def validates(lesson: Lesson) -> bool:
    """Whether validation rows take part in what is handed out."""
    return lesson.recipe.pre_prune or (lesson.pruner is not None and lesson.pruner.uses_validation)
