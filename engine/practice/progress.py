"""How far a learner is in a round, and which skills need work. It holds nothing that depends on the language."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from ..explain.blocks import Block, Grid, Inline, Line, Say
from ..messages import Message
from .marking import ChoiceAnswer, Mark
from .question import Question


@dataclass(frozen=True)
class Effort:
    """The work on one question."""

    number: int
    response: str | None = None
    """The latest."""
    hints: int = 0
    wrong: int = 0
    slips: tuple[str, ...] = ()
    solved: bool = False
    given_up: bool = False

    @property
    def is_over(self) -> bool:
        return self.solved or self.given_up

    @property
    def is_clean(self) -> bool:
        return self.solved and not self.hints and not self.wrong

    def answered(self, response: str, mark: Mark) -> Self:
        if response == self.response:
            return self
        slips = (*self.slips, mark.slip) if mark.slip and mark.slip not in self.slips else self.slips
        wrong = self.wrong + (mark.outcome == "wrong")
        return replace(self, response=response, wrong=wrong, slips=slips, solved=mark.outcome == "right")


@dataclass(frozen=True)
class Progress:
    efforts: tuple[Effort, ...]
    place: int = 0

    @classmethod
    def through(cls, count: int) -> Self:
        return cls(tuple(map(Effort, range(count))))

    @property
    def is_finished(self) -> bool:
        return self.place == len(self.efforts)

    @property
    def effort(self) -> Effort:
        return self.efforts[self.place]

    def with_effort(self, effort: Effort) -> Self:
        return replace(self, efforts=(*self.efforts[: self.place], effort, *self.efforts[self.place + 1 :]))

    def onward(self) -> Self:
        return replace(self, place=self.place + 1)

    def finished_early(self) -> Self:
        tried = tuple(effort for effort in self.efforts if effort.is_over or effort.wrong)
        return replace(self, efforts=tried, place=len(tried))

    def the_hard_ones(self) -> Self:
        return type(self)(tuple(Effort(effort.number) for effort in self.efforts if not effort.is_clean))


def summary(progress: Progress, questions: list[Question]) -> list[Block]:
    skills: dict[str, list[Effort]] = {}
    for effort in progress.efforts:
        skills.setdefault(questions[effort.number].skill, []).append(effort)

    def line(skill: str) -> Line:
        efforts = skills[skill]
        clean, solved = sum(each.is_clean for each in efforts), sum(each.solved for each in efforts)
        verdict = Message("practice.secure" if clean == len(efforts) else "practice.needs_work")
        cells = Message(f"practice.skill_{skill}"), clean, solved - clean, len(efforts) - solved, verdict
        return Line(cells, "" if clean == len(efforts) else "best")

    header = [Message(f"practice.{name}") for name in ("skill", "first_time", "with_help", "not_solved")]
    blocks: list[Block] = [score(progress), Grid((*header, ""), tuple(map(line, skills)))]
    if slips := slips_made(progress):
        blocks.append(Grid((Message("practice.slips"), Message("practice.times")), tuple(map(Line, slips))))
    return blocks


def score(progress: Progress) -> Say:
    clean = sum(effort.is_clean for effort in progress.efforts)
    return Say(Message("practice.score", clean=clean, count=len(progress.efforts)), "verdict")


def slips_made(progress: Progress) -> list[tuple[Message, int]]:
    """Each one's name and how often it was made, the commonest first."""
    slips = Counter(slip for effort in progress.efforts for slip in effort.slips)
    return [(Message(f"practice.name_{slip}"), times) for slip, times in slips.most_common()]


def quoted_response(effort: Effort, question: Question, longest: int) -> Inline:
    """The latest: what was typed, or the option that was chosen."""
    response = effort.response or ""
    if response and isinstance(question.answer, ChoiceAnswer):
        return question.answer.options[int(response)][0]
    return response if len(response) <= longest else response[:longest] + "…"
