"""The message keys that the program builds as it runs: each pattern, with all that can stand for its *.

Where a type or a table holds the values, they are taken from it, so that a new value fails until it has its words.
"""

import ast
from pathlib import Path
from typing import get_args

from engine.cli.options import RECIPE_CHOICES
from engine.data.choices import Role, Task
from engine.data.examples import examples
from engine.data.prepare import CountKind
from engine.explain.blocks import Say
from engine.explain.grow.story import ONWARD
from engine.explain.path.course import PLACES, ChapterName, showing
from engine.explain.study.comparison import GROWTH_SETTINGS
from engine.explain.tree.measures import MEASURES
from engine.learn.criteria import CRITERIA
from engine.learn.ensembles.plan import PLANS
from engine.learn.prune.pruning import PRUNERS
from engine.learn.recipe import PRESETS, Categories, ChoiceRule, Cost, Missing, Thresholds
from engine.learn.stopping import Stop
from engine.lesson import views
from engine.lesson.lesson import Page
from engine.messages import Message
from engine.practice import slips
from engine.practice.question import Skill
from engine.render.language import area
from engine.render.notation import COMMON, NOTATIONS
from engine.render.style import Notation

READ_BY_SCRIPTS = "board", "browser", "path_board"
"""These files go to the browser whole."""


def _screen_parts():
    """What the path's screens ask for, after any answer."""
    for place in PLACES:
        for shown in (showing(place, picked) for picked in (None, *range(place.screen.n_options))):
            lines = (block.message for block in (*shown.lead, *shown.after) if isinstance(block, Say))
            for line in (shown.title, shown.ask, shown.reply, *shown.options, *lines):
                if isinstance(words := getattr(line, "text", line), Message):
                    yield words.key


SCREEN_PARTS = {key.removeprefix("path.") for key in _screen_parts() if key.startswith("path.")}
CRITERION_PARTS = "option", "name", "name_lower", "after", "gain", "gain_lower", "node", "rule", "formula", "means"
PRUNER_PARTS = "listed", "name", "rule", "nothing", "everything"
PRUNER_VARIANTS = (
    *("reduced-error.rule_ties", "pessimistic.rule_raising", "pessimistic.everything_raising"),
    *("cost-complexity.nothing_cross_validated", "cost-complexity.everything_cross_validated"),
)


def slip_names():
    """Those of the tables, those that a function of `practice` yields or names, and the wrong choices of a winner."""
    names = {*slips.IN_EVERY_IMPURITY, *slips.IN_A_NODES_IMPURITY, *slips.IN_THE_GAIN}
    names |= {"leaf_not_charged", "margin_left_out"}  # named by a pruner's decision
    for path in Path(slips.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Yield(ast.Tuple([ast.Constant(name), _])) | ast.Call(ast.Name("named"), [ast.Constant(name)]):
                    names.add(name)
                case ast.Assign([ast.Name("slips")], ast.Dict(keys)):
                    names |= {key.value for key in keys}
    return names


COSTS = *get_args(Cost), "squared_error"
LIMITS = "min_node_rows", "min_branch_rows", "min_decrease", "significance"
SETTINGS = *GROWTH_SETTINGS, "cost", "log_base", *(name for row in PRUNERS.values() for name in row.settings)
VALUES = [value for name, kind in RECIPE_CHOICES.items() if name != "impurity" for value in get_args(kind)]
IN_WORDS = "accuracy", "agreement", "average_gain", "filled_mean", "mean_squared_error", "predicted_errors"
IN_WORDS += "error_limit", "estimated_rate", "expected_error", "penalised_errors", "standard_error"
"""The quantities that have no symbol."""
IN_WORDS += "tree_error", "cover", "output", "squared_loss", "log_loss", "left_out", "out_of_bag_error"
IN_WORDS += "out_of_bag_rmse", "mean_probability", "ensemble_mean"
PLAN_SETTINGS = {name for plan in PLANS.values() for name in plan.settings}
HELD = "test", "validation"
SUBJECTS = "columns", "options", "rows"
ACTIONS = "collapse", "keep"

HELPED, DISPLAY = ("other_forms", "program", "slides_gini"), ("decimals", "language", "notation")
BUILT = {
    "path.*": ("right", "wrong", *SCREEN_PARTS, *(key for key in area("path", "en") if key.startswith("labels."))),
    "path.chapters.*": get_args(ChapterName),
    "*.view": ("tree", "classify", "share"),
    "app.*": (*get_args(Page), "study"),
    "board.*_help": ("ask", "lines", "listing", "present"),  # by board.js
    "build.passed_over_*": ("average", "cut", "small"),
    "changes.*": ("as_categories", "as_counts", "as_numbers", "binned", "not_as_counts", "put_back", "set_aside"),
    "changes.*_title": SUBJECTS,
    "changes.held_for_*": HELD,
    "changes.predicts_*": get_args(Task),
    "changes.reset_*": SUBJECTS,
    "classify.*": (*get_args(Missing), *get_args(views.ClassifyTab)),
    "classify.filled_*": ("mean", "mode"),
    "compare.setting_*": ("categories", "choice", "impurity", "j48", "limits", "missing", "rounding"),
    "criteria.*": [f"{name}.{part}" for name in CRITERIA for part in CRITERION_PARTS]
    + [f"similarity.{part}" for part in ("name", "name_lower", "gain", "gain_lower", "node", "rule")],
    "ensemble.*": ACTIONS,
    "ensemble.help.*": PLAN_SETTINGS,
    "ensemble.setting.*": PLAN_SETTINGS,
    "ensembles.*": [f"{kind}.{part}" for kind in PLANS for part in ("name", "idea", "rule")],
    "data.*": (),  # only to recognise notes that are made elsewhere
    "data.guessed_*": get_args(CountKind),
    "data.roles_*": get_args(CountKind),
    "data.fix_*": ("decimal_comma", "decimal_point"),
    "datapage.*": (*HELD, *get_args(Task)),
    "datapage.*_help": HELD,
    "datapage.*_of": ("encoding", "sheet"),
    "datapage.bin_*": ("edges", "frequency", "off", "width"),
    "datapage.group_*": ("categorical", "numeric", "ignored", *get_args(CountKind)),
    "datapage.hold_out_*": HELD,
    "datapage.make_*": get_args(Role),
    "datapage.role_*": get_args(Role),
    "datapage.tab_*": get_args(views.DataTab),
    "export.means_*": ("accuracy", "mean_squared_error"),
    "export.means_cost_*": COSTS,
    "export.rule_*": (*get_args(Categories), *get_args(Missing), *LIMITS),
    "given.*_help": ("counts", "tree"),
    "given.*_label": ("counts", "tree"),
    "given.*_name": ("counts", "tree"),
    "given.*_read": ("counts", "tree"),
    "given.go_*": ("practice", "share", "tree", "prune", "classify"),
    "grow.rule_*": [choice for choice in get_args(ChoiceRule) if choice != "decrease"],
    "grow.threshold_*": [place for place in get_args(Thresholds) if place != "midpoint"],
    "judge.*": ("accuracy", "majority_baseline", "mean_baseline", "r_squared", "training", "validation_used", *HELD),
    "keep.*": ("forget", "remove"),
    "keep.*_for_good": ("forget", "remove"),
    "options.*": (*PRESETS, *SETTINGS, *VALUES, *get_args(Notation), "max_depth", *HELPED, *DISPLAY),
    "options.*_help": (*SETTINGS, *HELPED),
    "picture.*": ("before", "after", "removed"),
    "practice.*": ("right", "wrong", "again", "skill", "first_time", "with_help", "not_solved"),
    "practice.formula_*": ("after", "gain", "gain_ratio", "known_gain", "split_information"),
    "practice.limit_*": ("branch", "depth", "gain", "light", "node", "variation", "zero_gain"),
    "practice.name_*": slip_names(),
    "practice.rule_*": get_args(Missing),
    "practice.skill_*": get_args(Skill),
    "practice.slip_*": slip_names(),
    "prune.by_*": (*get_args(Cost), "hand", "minimum", "one_se"),
    "prune.penalty_*": ACTIONS,
    "prune.pep_*": ACTIONS,
    "prune.rate_*": ACTIONS,
    "prune.cost_*": COSTS,
    "prune.gain_*": ACTIONS,
    "prune.j48_*": (*ACTIONS, "raise"),
    "prune.pessimistic_*": ACTIONS,
    "prune.same_*": ACTIONS,
    "pruners.*": [*(f"{method}.{part}" for method in PRUNERS for part in PRUNER_PARTS), *PRUNER_VARIANTS],
    "quantity.*": IN_WORDS,
    "questions.*.question": examples(),
    "questions.*.rows": examples(),
    "scores.no_*": MEASURES,
    "scores.rule_*": MEASURES,
    "scores.title_*": ("outcomes", *MEASURES, "macro"),
    "share.*": (*get_args(views.Paper), *get_args(views.Bank), *get_args(views.ShareTab), "seed", "variants"),
    "share.*_help": (*get_args(views.Paper), *get_args(views.Bank), *get_args(views.ShareTab)),
    "stop.*": ("as_leaf", "split", "subtree"),
    "stop.reason_*": (
        *(stop.name.lower() for stop in Stop if stop != Stop.NO),
        *("equal_targets", "no_allowed_gain", "no_attributes", "no_gain_after_penalty"),
        *("no_similarity_gained", "few_rows_by_weight", "light_by_weight"),
    ),
    "story.go_*": ONWARD,
    "symbols.*": (
        *(
            {*COMMON, *NOTATIONS["slides"]}
            - {name for row in CRITERIA.values() for name in (row.name, row.after, row.gain)}
        ),
        *IN_WORDS,
    ),
    "tree.*": (*get_args(views.TreeTab), *get_args(views.TextForm), *get_args(views.ScoreTopic)),
    "tree.*_axis": ("x", "y"),
}
