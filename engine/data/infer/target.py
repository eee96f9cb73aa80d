"""Which column is to be predicted, and which others might be."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from propcache.api import cached_property

from ...messages import Message
from ..choices import Choices, Note
from ..table import Table, stand_in_name
from ..text import is_filled, loosely
from .kinds import FEW
from .names import IDENTIFIER, REMARK, are_numbered_labels, are_record_numbers, words_of
from .numbers import DATE, MISSING_MARKS, looks_like_number
from .roles import MANY

_SAMPLE = 300
_OFFERED = 3

_TARGET_NAMES = (
    *("survived", "target", "label", "class", "目标", "标签", "类别", "分类", "是否生还"),
    *("classification", "diagnosis"),
    *("labels", "classes", "class label", "class name", "target class", "target variable", "class variable"),
    *("class attribute", "类标号", "诊断", "類別", "標籤", "clase", "classe", "klasse", "kelas", "класс", "diagnose"),
)
"""Names that mark the target wherever it stands, the surest first."""
_ANSWER_NAMES = re.compile(
    r"(outcome|result|decision|species|churn|output|response|answer|verdict|prediction|approved|passed|admit(ted)?|risk"
    r"|default(ed)?|edible|poisonous|resultado|keputusan|результат|(play|buys?|will|enjoy)( .*)?|结果|結果|结论|好瓜)"
)
"""Names that targets often have, and so do some attributes."""
_YES_AND_NO = {
    frozenset(pair.split("/"))
    for pair in (
        *("yes/no", "y/n", "true/false", "t/f", "1/0", "1/-1", "+1/-1", "+/-", "p/n", "positive/negative", "pos/neg"),
        *("pass/fail", "good/bad", "是/否", "有/无", "да/нет", "sí/no", "si/no", "sim/não", "ja/nein", "oui/non"),
        *("ya/tidak", "có/không", "tak/nie", "evet/hayır"),
    )
}


@dataclass(frozen=True)
class Guess:
    target: str
    others: tuple[str, ...] = ()
    """Other likely targets, the likeliest first."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A column, judged by a sample of its cells."""

    name: str
    sample: Table

    @cached_property
    def cells(self) -> list[str]:
        return list(self.sample.text(self.name).to_pylist())

    @cached_property
    def known(self) -> list[str]:
        return [cell for cell in self.cells if cell and cell not in MISSING_MARKS]

    @cached_property
    def values(self) -> frozenset[str]:
        return frozenset(self.known)

    @cached_property
    def words(self) -> str:
        return words_of(self.name)

    @property
    def is_named(self) -> bool:
        return self.words in _TARGET_NAMES

    @property
    def is_hinted(self) -> bool:
        return _ANSWER_NAMES.fullmatch(self.words) is not None

    @property
    def holds_classes(self) -> bool:
        return 2 <= len(self.values) <= 3 * FEW and 2 * len(self.values) <= len(self.known) and not self.holds_fractions

    @property
    def holds_fractions(self) -> bool:
        return any(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", value[:30]) for value in self.values)

    @property
    def is_yes_or_no(self) -> bool:
        return is_yes_and_no(self.values)

    @property
    def describes_nothing(self) -> bool:
        """Whether it names, dates or comments on the rows."""
        if REMARK.fullmatch(self.words) and not self.holds_classes:
            return not all(map(looks_like_number, self.values))
        if are_record_numbers(self.name, self.sample.names, self.known):
            return True
        is_unnamed = self.name == stand_in_name(self.sample.names.index(self.name))
        if is_unnamed and len(self.known) > MANY and are_numbered_labels(self.known):
            return True
        if len(self.values) < max(3, 0.9 * len(self.known)):
            return False
        if not IDENTIFIER.fullmatch(self.name):
            return all(re.fullmatch(DATE, value) for value in self.values)
        if self.words.endswith("id") or not all(map(looks_like_number, self.values)):
            return True
        # A price index is a quantity, where an index of the rows only goes up.
        rising = sorted(self.known, key=lambda cell: (len(cell), cell))
        return all(map(str.isdigit, self.known)) and self.known == rising


def is_yes_and_no(words: Collection[str]) -> bool:
    if len(words) != 2:
        return False
    short, long = sorted(map(loosely, words), key=len)
    denials = (denial + short for denial in ("不", "没", "未", "非", "no ", "not ", "don't "))
    return frozenset((short, long)) in _YES_AND_NO or long in denials


def is_named_as_target(name: str) -> bool:
    return words_of(name) in _TARGET_NAMES or _ANSWER_NAMES.fullmatch(words_of(name)) is not None


def find_target(table: Table, choices: Choices) -> Guess:
    """The last column, unless the names or the values plainly point to another."""
    if choices.target is not None:
        return Guess(choices.target)
    if table.declared.target in table.names:
        return Guess(str(table.declared.target))
    sample, taken = table.sample(_SAMPLE), table.declared.ignored + (choices.attributes or ())
    columns = [_Candidate(name, sample) for name in table.names if name != choices.weight]
    while len(columns) > 2 and not (columns[-1].known or is_filled(table.text(columns[-1].name, 10_000)).any()):
        columns.pop()
    last = columns[-1]
    columns = [column for column in columns if column.name not in taken] or columns
    for end in -1, 0:
        while len(columns) > 2 and not columns[end].is_named and columns[end].describes_nothing:
            columns.pop(end)

    likely, reason = _ranked(columns, table)
    if choices.weight and not is_named_as_target(likely[0].name) and not likely[0].holds_classes:
        # A table of counts is sorted by its categories, and its class may stand anywhere among them.
        likely = [*[column for column in columns if len(column.values) == 2][-1:], *likely]
    target = likely[0]
    others = tuple(column.name for column in dict.fromkeys(likely) if column is not target)[:_OFFERED]
    if target is last:
        return Guess(target.name, others)
    message = Message(reason, column=target.name)
    fix = replace(choices, target=last.name)
    return Guess(target.name, others, (Note(message, Message("data.fix_target", column=last.name), fix),))


def _ranked(columns: list[_Candidate], table: Table) -> tuple[list[_Candidate], str]:
    """The likely targets, best first, and the key of the note that says why the best is not the table's last column."""
    first, last = columns[0], columns[-1]
    named = sorted((each for each in columns if each.is_named), key=lambda each: _TARGET_NAMES.index(each.words))
    named = [each for each in named if each.known]
    if last.is_named or last.is_hinted or last.words == "y":
        return [last, *named], "data.likely_target"
    if named:
        # Titanic's other names for its target, such as "alive", and a school's "class" beside "promoted".
        return [*named, *([last] if last.is_yes_or_no else [])], "data.named_target"
    if len(columns) < 3:
        return [last], "data.likely_target"

    hinted = [each for each in columns if each.is_hinted and each.holds_classes]
    if hinted and not last.is_yes_or_no and (hinted[0] is first or not last.holds_classes):
        return [*hinted, last], "data.named_target"
    has_names = table.names[0] != stand_in_name(0) or table.names[1] != stand_in_name(1)
    if first.holds_classes and _is_odd_one_out(columns, has_names):
        return [first, last], "data.likely_target"
    if last.is_yes_or_no:
        return [last, *hinted, *([first] if first.is_yes_or_no and not has_names else [])], "data.likely_target"
    answers = [each for each in columns if each.is_yes_or_no]
    only_first_answers = answers == [first] and last.holds_classes
    if only_first_answers and _is_determined(first, columns[1:-1]) and not _is_determined(last, columns[:-1]):
        return [first, last], "data.likely_target"
    is_rival = first.holds_classes and (not last.holds_classes or len(first.values) < len(last.values))
    if len(answers) > 2 or (last.holds_classes and len(last.values) <= 3):
        answers = [first] if answers == [first] else []
    return [last, *hinted, *answers, *([first] if is_rival else [])], "data.likely_target"


def _is_odd_one_out(columns: list[_Candidate], has_names: bool) -> bool:
    """Whether many columns of one sort follow the first, as votes follow a party and measurements a variety."""
    first, *rest = columns
    if len(rest) < (8 if has_names else 4):
        return False
    if all(each.values == rest[0].values for each in rest):
        return first.values != rest[0].values
    if has_names or rest[-1].holds_classes:
        return False
    is_grouped = sum(a != b for a, b in zip(first.known, first.known[1:], strict=False)) < len(first.values)
    is_measured = all(looks_like_number(cell) for each in rest for cell in each.known[:10])
    is_worded = not any(map(looks_like_number, first.values))
    return is_measured and (is_grouped or (is_worded and len(first.values) == 2 and len(rest) >= 8))


def _is_determined(column: _Candidate, by: list[_Candidate]) -> bool:
    """Whether rows that agree in those columns agree in this one."""
    others = list(zip(*(each.cells for each in by), strict=True))
    return len(set(others)) == len(set(zip(others, column.cells, strict=True)))
