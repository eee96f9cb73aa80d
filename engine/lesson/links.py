"""A lesson on a built-in example as the query of an address."""

from collections.abc import Mapping
from dataclasses import fields
from urllib.parse import urlencode

import msgspec

from ..data.examples import examples
from ..explain.grow.story import OPENING
from ..explain.path.course import CHAPTERS, ChapterName
from ..messages import Refusal
from .learning import FROM_CONCEPTS
from .lesson import Lesson, Settings
from .saving import Plain, plain_settings
from .views import Views

_GROUPS = "choices", "recipe", "pruner", "ensemble", "style", "manner"
_VIEWS = tuple(each.name for each in fields(Views))
_SINGLES = "other_forms", "row", "use_pruned", "moves", "rounds", "page"
_USUAL_PRUNING = "prune.usual"


def link_query(lesson: Lesson, page: str | None = None) -> str:
    """The example, and whatever differs from its book's settings and shows on the page. Empty for other tables.

    `page` is the one that the address opens, by default the lesson's. The step comes last, and counts from 1.
    """
    if lesson.example is None:
        return ""
    pages = lesson.page, page or lesson.page
    own, usual = _parameters(lesson, pages), _parameters(Lesson.of_example(lesson.example, lesson.preset), pages)
    usual["page"] = pages[-1]
    if _shows_unnamed_pruning(lesson):  # always said, even without a step, since the browser adds one by itself
        usual[_USUAL_PRUNING] = None
    changed = {name: msgspec.json.encode(value).decode() for name, value in own.items() if value != usual.get(name)}
    step = {"step": lesson.steps[lesson.board] + 1} if lesson.board in lesson.steps else {}
    chapter = {"chapter": lesson.learning.chapter} if lesson.page == "learn" else {}
    return urlencode({"example": lesson.example, "preset": lesson.preset, **changed, **chapter, **step})


def open_link(query: Mapping[str, str], page: str) -> Lesson:
    """Parameters that are not ours, such as a site's trackers, are ignored."""
    if query.get("example") not in examples():
        raise Refusal("lesson.no_such_example", name=query.get("example", ""), names=tuple(examples()))
    lesson = Lesson.of_example(query["example"])
    # One at a time, so that a refusal can name the parameter. Those that the others depend on go first.
    order = {"preset": 0, "pruner.method": 1, "step": 3}
    plain = plain_settings(lesson) | {"page": page if page != "share" else lesson.page}
    settings = msgspec.convert(plain, Settings)
    for name, text in sorted(query.items(), key=lambda parameter: order.get(parameter[0], 2)):
        try:
            plain = _with_parameter(plain, query["example"], name, text)
            settings = msgspec.convert(plain, Settings)
        except (ValueError, TypeError, RecursionError) as error:
            raise Refusal("lesson.damaged_link", name=name[:60], value=text[:60]) from error
    lesson = lesson.with_settings(settings)
    # Links on old slides do not say which pruning they mean, and count the steps of the algorithm's own.
    if _shows_unnamed_pruning(lesson) and "step" in query and _USUAL_PRUNING not in query:
        return lesson.with_view("prune", usual=True)
    return lesson


def _shows_unnamed_pruning(lesson: Lesson) -> bool:
    return lesson.page == "prune" and lesson.leaves_pruning_open


def linked_chapter(query: Mapping[str, str], from_concepts: bool = False) -> ChapterName | None:
    """The chapter of the path that a link names or, if it leads to Concepts, the one that has taken its tab's place."""
    if from_concepts or query.get("page") == '"concepts"':
        return FROM_CONCEPTS.get(query.get("concepts.tab", "").strip('"'), FROM_CONCEPTS["impurity"])
    return next((name for name in CHAPTERS if name == query.get("chapter")), None)


def _parameters(lesson: Lesson, pages: tuple[str, ...]) -> Plain:
    plain = plain_settings(lesson)
    groups = {group: plain[group] or {} for group in _GROUPS}
    groups |= {page: plain["views"][page] for page in pages if page in _VIEWS}
    del groups["style"]["language"]  # each reader gets their own
    plain["rounds"] = dict(list(plain["rounds"].items())[-1:]) if "practice" in pages else {}
    parts = {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}
    return {name: plain[name] for name in _SINGLES} | parts


def _with_parameter(plain: Plain, example: str, name: str, text: str) -> Plain:
    group, _, part = name.partition(".")
    if name == "preset":
        preset = msgspec.convert({"preset": text}, Settings).preset
        return plain_settings(Lesson.of_example(example, preset)) | {"page": plain["page"]}
    if name == "step":
        return plain | {"steps": {msgspec.convert(plain, Settings).board: max(int(text) - 1, OPENING)}}
    if name in _SINGLES:
        return plain | {name: msgspec.json.decode(text)}
    if part and group in _GROUPS:
        return plain | {group: {**(plain[group] or {}), part: msgspec.json.decode(text)}}
    if part and group in _VIEWS:
        return plain | {"views": plain["views"] | {group: plain["views"][group] | {part: msgspec.json.decode(text)}}}
    return plain
