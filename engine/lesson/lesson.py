"""A table with everything that has been chosen about it: what the app shows and the command line works on."""

from dataclasses import dataclass, field, fields, replace
from math import inf
from typing import Any, Literal, Self

import msgspec

from ..data.choices import Choices
from ..data.examples import examples
from ..data.table import Given, Table
from ..learn.ensembles.plan import PLANS, Kind, Plan
from ..learn.prune.pruning import Pruner
from ..learn.recipe import PRESETS, Pick, Preset, Recipe
from ..practice.progress import Progress
from ..render.style import Style
from .learning import FROM_CONCEPTS, Learning
from .views import Manner, Views

Page = Literal[
    "learn", "data", "grow", "tree", "prune", "classify", "ensembles", "practice", "counts", "build", "compare", "share"
]
TABLES = "table", "validation", "test", "new_rows"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The part of a lesson that is plain values."""

    choices: Choices = field(default_factory=Choices)
    preset: Preset = "c45"
    recipe: Recipe = PRESETS["c45"]
    pruner: Pruner | None = None
    """None leaves it to `Study.pruner`."""
    ensemble: Plan = field(default_factory=Plan)
    style: Style = field(default_factory=Style)
    other_forms: bool = False
    row: dict[str, str] | None = None
    """The row to classify, by column; an empty value is unknown."""
    use_pruned: bool = False
    """Whether Tree and Classify show the pruned tree."""
    moves: tuple[Pick | None, ...] = ()
    """The tree being built by hand (see `explain/study/by_hand.py`), whether or not it has become the recipe."""
    rounds: dict[str, Progress] = field(default_factory=dict)
    """The last few rounds of practice, the latest last, each under a digest of what its questions follow from."""
    learning: Learning = field(default_factory=Learning)
    page: Page | Literal["concepts"] = "grow"
    """Older lessons and links may name Concepts, whose place Learn has taken."""
    steps: dict[str, int] = field(default_factory=dict)
    """Where each page's board stands."""
    manner: Manner = field(default_factory=Manner)
    views: Views = field(default_factory=Views)

    @property
    def board(self) -> str:
        """The key in `steps` of the board in view. Tree has others beside its diagram's, and Grow a round's."""
        if self.page == "grow" and self.views.grow.round:
            return "round"
        view = self.views.tree
        return view.topic if self.page == "tree" and view.tab == "scores" else self.page

    @property
    def asking(self) -> bool:
        return self.manner.pace == "asking"


@dataclass(frozen=True, kw_only=True)
class Lesson(Settings):
    table: Table
    validation: Table | None = None
    test: Table | None = None
    new_rows: Table | None = None
    """Rows to classify."""
    example: str | None = None
    """Set only while the table, the validation rows and the test rows are a built-in example's own."""

    @classmethod
    def of_example(cls, name: str, algorithm: Preset | None = None) -> Self:
        """With its book's settings, unless another algorithm is asked for."""
        example = examples()[name]
        preset: Any = example.preset
        tables: dict[str, Any] = {"table": example.table, "validation": example.validation}
        lesson = cls(**tables, example=name, choices=example.choices, preset=preset, recipe=_recipe(preset, name))
        lesson = replace(lesson, ensemble=lesson.usual_plan(example.ensemble.get("kind", Plan.kind)))
        return lesson.with_preset(algorithm) if algorithm and algorithm != preset else lesson

    def usual_plan(self, kind: Kind) -> Plan:
        """That kind of ensemble, with the book's settings if the example's book works it out."""
        book = examples()[self.example].ensemble if self.example else {}
        return replace(PLANS[kind], **book) if book.get("kind") == kind else PLANS[kind]

    @property
    def settings(self) -> Settings:
        return Settings(**{each.name: getattr(self, each.name) for each in fields(Settings)})

    @property
    def tables(self) -> dict[str, Table]:
        """The tables that it has, by field."""
        return {name: table for name in TABLES if (table := getattr(self, name)) is not None}

    @property
    def given(self) -> Given | None:
        """What was typed in the table's place, if anything."""
        return self.table.declared.given

    @property
    def has_only_counts(self) -> bool:
        return self.given is not None and self.given.kind == "counts"

    @property
    def is_on_the_ensemble(self) -> bool:
        """Whether commands and handouts are about the ensemble, and not about the single tree."""
        return self.board in ("ensembles", "round") and not self.given

    @property
    def leaves_pruning_open(self) -> bool:
        """Whether no pruning has been chosen, and none is in use."""
        return self.pruner is None and not self.use_pruned

    def with_view(self, page: str, **changes: Any) -> Self:
        view = replace(getattr(self.views, page), **changes)
        return replace(self, views=replace(self.views, **{page: view}))

    def with_settings(self, settings: Settings) -> Self:
        """A program's habits follow from the preset, whatever a file or a link claims."""
        values: dict[str, Any] = {each.name: getattr(settings, each.name) for each in fields(Settings)}
        values["recipe"] = replace(settings.recipe, habits=PRESETS[settings.preset].habits)
        if settings.page == "concepts":
            values |= {"page": "learn", "learning": settings.learning.at(FROM_CONCEPTS["impurity"])}
        return replace(self, **values)

    def with_preset(self, preset: Preset) -> Self:
        """Another algorithm from scratch, except that a depth limit and the sides taken in ties stay."""
        recipe, depth = _recipe(preset, self.example), self.recipe.max_depth
        if depth == PRESETS[self.preset].max_depth:
            depth = PRESETS[preset].max_depth
        picks = tuple(pick for pick in self.recipe.picks if pick.only_if_tied) or recipe.picks
        return self.revised(preset=preset, recipe=replace(recipe, max_depth=depth, picks=picks), pruner=None)

    def revised(self, **changes: Any) -> Self:
        """This lesson with some fields changed, and without what the change has made meaningless."""
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        implied: dict[str, Any] = {}
        if changed & {"table", "validation", "test"}:
            implied["example"] = None
        if changed & {"row", "use_pruned"}:
            implied["steps"] = {page: step for page, step in self.steps.items() if page not in ("tree", "classify")}
        if "ensemble" in changed and changes["ensemble"].kind != self.ensemble.kind:
            implied["steps"] = self.steps | {"ensembles": 0}
        # A round stays open between Grow and Ensembles, so that the browser's Back and Forward find it.
        if self.views.grow.round and ("table" in changed or changes.get("page", "grow") not in ("grow", "ensembles")):
            implied["views"] = self.with_view("grow", round=None).views
        if "pruner" in changed:
            implied["steps"] = self.steps | {"prune": 0}
        if changed & {"table", "validation", "choices", "recipe"}:
            # The root's steps mean the same in every tree, so one can stay there and watch the numbers change.
            at_root = self.steps.get("grow", inf) <= len(self.table.names)
            implied["steps"] = {"grow": self.steps["grow"]} if at_root else {}
            if self.pruner and self.pruner.alpha is not None:  # it was one of the old tree's links
                usual = self.pruner.method == changes.get("recipe", self.recipe).pruning
                implied["pruner"] = None if usual else replace(self.pruner, alpha=None)
        return replace(self, **implied | changes)


def _recipe(preset: Preset, example: str | None) -> Recipe:
    """The preset, with the book's settings if it is the one that the example's book uses."""
    if example is None or examples()[example].preset != preset:
        return PRESETS[preset]
    return msgspec.convert(msgspec.to_builtins(PRESETS[preset]) | examples()[example].recipe, Recipe)
