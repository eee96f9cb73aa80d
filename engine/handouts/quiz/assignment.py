"""The questions that an instructor has picked, worked out for one table, numbered and given their points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import get_args

from ...data.dataset import Dataset
from ...explain.blocks import Inline, Say
from ...explain.document import Heading, Part
from ...learn.recipe import Recipe
from ...lesson.lesson import Lesson
from ...lesson.views import Asked, AttributeTopic, Topic
from ...messages import Message, Refusal
from ...practice.marking import ChoiceAnswer
from ..exercise import Exercise, givens
from ..worksheet import require_room, rows_not_printed, stated_rules
from . import questions
from .keys import NumberKey, printed
from .questions import Box, Task

ATTRIBUTE_TOPICS: tuple[AttributeTopic, ...] = get_args(AttributeTopic)
USUAL_POINTS: dict[Topic, int] = {"tree": 4, "pruning": 4}
"""About one for each box. Every other question has one box, and is worth one point."""
LISTED_NAMES = 30


@dataclass(frozen=True)
class Scored:
    label: str
    """3, or 3b."""
    box: Box
    points: int

    @property
    def answer(self) -> Inline:
        """All the right options, if there is a tie."""
        key = self.box.key
        if isinstance(key, NumberKey):
            return printed(key.answer)
        first, *tied = right_options(key)
        return Message("homework.or_tied", first=first, others=tuple(tied)) if tied else first


@dataclass(frozen=True)
class Numbered:
    number: int
    topic: Topic
    task: Task
    parts: tuple[Scored, ...]

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


@dataclass(frozen=True)
class Assignment:
    exercise: Exercise
    questions: tuple[Numbered, ...]
    seed: int | None

    @property
    def parts(self) -> list[Scored]:
        return [part for question in self.questions for part in question.parts]

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    def asks_for(self, *topics: Topic) -> bool:
        return any(question.topic in topics for question in self.questions)

    def opening(self) -> Iterator[Part]:
        """All that comes before the first question."""
        yield from givens(self.exercise)
        yield Heading(2, Message("homework.questions"))
        yield from map(Say, rows_not_printed(self.exercise))
        is_fine = any(part.box.is_fine for part in self.parts)
        yield Say(Message("homework.give_digits" if is_fine else "homework.give_decimals"))

    def rules(self) -> Iterator[Part]:
        return stated_rules(self.exercise, self.asks_for("split_information", "gain_ratio"))


def right_options(key: ChoiceAnswer) -> list[Inline]:
    """The algorithm's own choice comes first, since only the others have a remark on the tie."""
    right = [(name, mark) for name, mark in key.options if mark.outcome == "right"]
    return [name for name, _ in sorted(right, key=lambda option: bool(option[1].why))]


def points_of(asked: Asked) -> int:
    return asked.points or USUAL_POINTS.get(asked.topic, 1)


def every_step(lesson: Lesson) -> tuple[Asked, ...]:
    """What is asked where nobody has picked: the results that the lesson's worksheet leads to."""
    topics: list[Topic] = ["impurity", "threshold", "gain", "root", "tree"]
    topics += ["gain_ratio"] if lesson.recipe.choice != "decrease" else []
    topics += ["pruning"] if lesson.pruner else []
    topics += ["row"] if lesson.row is not None else []
    return tuple(map(Asked, topics))


def on_offer(data: Dataset, names_attributes: bool = True) -> Iterator[Asked]:
    """The questions that suit a table, the general ones first."""
    cut = [column.name for column in data.attributes if column.is_numeric and not (column.dates or column.ranks)]
    topics: list[Topic] = [topic for topic in get_args(Topic) if cut or topic != "threshold"]
    if data.is_regression:
        topics = [topic for topic in topics if topic not in ("split_information", "gain_ratio")]
    yield from map(Asked, topics)
    for column in data.attributes if names_attributes else ():
        own = (topic for topic in topics if topic in ATTRIBUTE_TOPICS)
        yield from (Asked(topic, column.name) for topic in own if topic != "threshold" or column.name in cut)


def topic_name(asked: Asked, recipe: Recipe) -> Message:
    criterion = recipe.criterion
    names: dict[Topic, Message] = {
        "impurity": Message("homework.impurity", measure=criterion.words("name_lower")),
        "threshold": Message("practice.skill_threshold"),
        "after": Message("homework.after", measure=criterion.words("name_lower")),
        "gain": criterion.words("gain"),
        "split_information": Message("practice.skill_split_information"),
        "gain_ratio": Message("quantity.gain_ratio"),
        "root": Message("homework.root"),
        "tree": Message("homework.tree"),
        "pruning": Message("export.pruning"),
        "row": Message("homework.row"),
    }
    if asked.topic not in ATTRIBUTE_TOPICS:
        return names[asked.topic]
    whose = Message("homework.each_attribute") if asked.attribute is None else asked.attribute
    return Message("homework.of_attribute", topic=names[asked.topic], attribute=whose)


def assignment_of(exercise: Exercise, asked: Sequence[Asked], seed: int | None) -> Assignment:
    """The exercise must have a pruning and a row if they are asked about."""
    require_room(exercise.growth.tree)
    only_prunes = all(each.topic in ("pruning", "row") for each in asked)
    numbered: list[Numbered] = []
    for attribute, each in _in_order(asked, exercise.growth.tree.data):
        if task := _task(exercise, each.topic, attribute, only_prunes):
            number = len(numbered) + 1
            numbered.append(Numbered(number, each.topic, task, _scored(number, task.boxes, points_of(each))))
        elif each.attribute is not None:
            question = topic_name(each, exercise.growth.tree.recipe)
            raise Refusal("homework.cannot_ask", question=question, attribute=each.attribute, name=exercise.name)
    if not numbered:
        raise Refusal("homework.nothing_to_ask", name=exercise.name)
    return Assignment(exercise, tuple(numbered), seed)


def _in_order(asked: Sequence[Asked], data: Dataset) -> Iterator[tuple[int, Asked]]:
    """The root, each attribute in turn, and the rest. One that names its attribute overrules one on each."""
    names = [column.name for column in data.attributes]
    picked = {(each.topic, each.attribute if each.topic in ATTRIBUTE_TOPICS else None): each for each in asked}
    if unknown := [name for _, name in picked if name is not None and name not in names]:
        raise Refusal("homework.no_such_attribute", name=unknown[0], names=tuple(names[:LISTED_NAMES]))
    first, *later = (topic for topic in get_args(Topic) if topic not in ATTRIBUTE_TOPICS)
    scores = ((topic, place) for place in range(len(names)) for topic in ATTRIBUTE_TOPICS)
    for topic, place in (first, 0), *scores, *((topic, 0) for topic in later):
        if each := picked.get((topic, names[place])) or picked.get((topic, None)):
            yield place, each


def _task(exercise: Exercise, topic: Topic, attribute: int, only_prunes: bool) -> Task | None:
    growth = exercise.growth
    match topic:
        case "impurity":
            return questions.impurity_task(growth.contest(0))
        case "threshold":
            return questions.threshold_task(growth.contest(0), attribute)
        case "root":
            return questions.root_task(growth)
        case "tree":
            return questions.tree_task(growth)
        case "pruning":
            return questions.pruning_task(exercise.pruning, may_show_tree=only_prunes) if exercise.pruning else None
        case "row":
            return questions.row_task(exercise.classification, exercise) if exercise.classification else None
    return questions.score_task(growth.contest(0), attribute, topic)


def _scored(number: int, boxes: tuple[Box, ...], points: int) -> tuple[Scored, ...]:
    """Moodle knows only whole points. The last boxes get those left over, and a box without any is not asked."""
    first, *later = boxes[-points:]
    if first.preface:
        first = replace(first, ask=Message("homework.prefaced", preface=first.preface, ask=first.ask))
    boxes = first, *later
    each, extra = divmod(points, len(boxes))
    letters = ascii_lowercase if len(boxes) > 1 else [""]
    return tuple(
        Scored(f"{number}{letters[place]}", box, each + (place >= len(boxes) - extra))
        for place, box in enumerate(boxes)
    )
