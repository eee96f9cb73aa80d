"""What is chosen on each page that changes no tree. None leaves a choice to the page."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from ..learn.recipe import Missing, Preset

PROBLEMS = 9999
MOST_SEED = 999_999_999
MOST_VARIANTS = 500
MOST_POINTS = 100
MOST_UNFOLDED = 8

Count = Annotated[int, Meta(ge=0, le=MOST_SEED)]
PageNumber = Annotated[int, Meta(ge=1, le=MOST_SEED)]

DataTab = Literal["rows", "columns", "bins", "holdout"]
TreeTab = Literal["diagram", "text", "importance", "regions", "scores"]
ScoreTopic = Literal["overall", "measures", "roc", "by_depth"]
TextForm = Literal["indented", "rules", "classes", "dictionary"]
ClassifyTab = Literal["one_row", "many_rows"]
ShareTab = Literal["solution", "worksheet", "quiz"]
Paper = Literal["md", "html", "tex", "docx"]
Bank = Literal["moodle", "canvas", "csv"]
AttributeTopic = Literal["threshold", "after", "gain", "split_information", "gain_ratio"]
Topic = Literal["impurity", AttributeTopic, "root", "tree", "pruning", "row"]


@dataclass(frozen=True)
class Manner:
    """How every board shows its steps."""

    pace: Literal["whole", "lines", "asking"] = "whole"
    """A step at once, a line at a time, or with each result held back to ask the class."""
    listing: Literal["", "words", "python"] = ""
    all_scores: bool = False


@dataclass(frozen=True)
class DataView:
    tab: DataTab = "rows"
    rows_page: PageNumber = 1
    grid_page: PageNumber = 1
    """Which columns of a wide table the grid shows."""
    columns_page: PageNumber = 1
    notes_page: PageNumber = 1
    search: str = ""
    binned: str | None = None


@dataclass(frozen=True)
class GrowView:
    round: PageNumber | None = None
    """The round of the ensemble whose tree stands in for the single tree."""


@dataclass(frozen=True)
class TreeView:
    tab: TreeTab = "diagram"
    unfolded: Annotated[tuple[tuple[int, ...], ...], Meta(max_length=MOST_UNFOLDED)] = ()
    """The paths of the nodes that were last opened in a large tree."""
    form: TextForm = "indented"
    x_axis: str | None = None
    y_axis: str | None = None
    splits: Count | None = None
    """How many splits the regions show."""
    folds: Count | None = None
    judged_on: Literal["train", "validation", "test"] | None = None
    topic: ScoreTopic = "overall"
    positive: str | None = None
    """The class that precision, recall and the ROC curve are about, in Practice and on paper too."""


@dataclass(frozen=True)
class PruneView:
    usual: bool = False
    """Whether the page keeps to the algorithm's own pruning even where that cuts nothing, as old links expect."""


@dataclass(frozen=True)
class ClassifyView:
    tab: ClassifyTab = "one_row"
    missing: Missing | None = None
    """The treatment of the row's gaps whose working is shown."""
    three_ways: bool = False
    other_column: str | None = None


@dataclass(frozen=True)
class PracticeView:
    problem: Annotated[int, Meta(ge=1, le=PROBLEMS)] | None = None
    """The seed of a fresh table, to practise on in place of the lesson's."""
    same_columns: bool = False
    judging: bool = False
    """Whether the round is on how good the tree is, and not on growing it."""
    ensemble: bool = False
    """Whether it is on the lesson's ensemble."""


@dataclass(frozen=True)
class BuildView:
    """The node in hand, and the test that is being tried there."""

    path: tuple[int, ...] | None = None
    attribute: str | None = None
    values: tuple[str, ...] | None = None
    cut: Count | None = None
    shows_rival: bool = False
    """Whether the algorithm's tree is in view."""


@dataclass(frozen=True)
class CompareView:
    presets: tuple[Preset, ...] | None = None
    prune: bool = False


@dataclass(frozen=True)
class Asked:
    """A question that is set as homework."""

    topic: Topic
    attribute: str | None = None
    """For an `AttributeTopic`. None asks it of each attribute."""
    points: Annotated[int, Meta(ge=1, le=MOST_POINTS)] | None = None
    """None gives it the usual."""


@dataclass(frozen=True)
class ShareView:
    tab: ShareTab = "solution"
    form: Paper = "html"
    with_pruning: bool | None = None
    with_row: bool | None = None
    with_scores: bool = False
    fresh: bool = False
    seed: Count = 1
    variants: Annotated[int, Meta(ge=1, le=MOST_VARIANTS)] = 1
    preview_key: bool = False
    asked: tuple[Asked, ...] = ()
    """The questions of worksheets and question banks alike. With none, they go through every step."""
    bank: Bank = "moodle"


@dataclass(frozen=True)
class Views:
    data: DataView = DataView()
    grow: GrowView = GrowView()
    tree: TreeView = TreeView()
    prune: PruneView = PruneView()
    classify: ClassifyView = ClassifyView()
    practice: PracticeView = PracticeView()
    build: BuildView = BuildView()
    compare: CompareView = CompareView()
    share: ShareView = ShareView()
