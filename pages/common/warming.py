"""What the first visitor would otherwise wait for, with a whole class behind them."""

from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.render.frames import frame

from .seat import FIRST_EXAMPLE


def warm_up() -> None:
    """Load the landing page's modules, the wording, the catalogue and Graphviz."""
    from . import actions, board, given, toolbar  # noqa: F401

    study = Study(Lesson.of_example(FIRST_EXAMPLE), shows_labels=True)
    frame(study.story, 0, study.style)
