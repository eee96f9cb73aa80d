"""The round of practice that this tab's lesson stands at."""

import secrets

from engine.lesson.sitting import Sitting
from engine.lesson.views import PROBLEMS
from engine.practice.progress import Progress
from pages.common import state


def current() -> Sitting:
    return Sitting(state.study())


def new_problem() -> None:
    last = current().view.problem or 0
    state.update_view("practice", problem=(last + secrets.randbelow(PROBLEMS - 1)) % PROBLEMS + 1)


def keep(new: Progress) -> None:
    state.update(rounds=current().rounds_with(new))
