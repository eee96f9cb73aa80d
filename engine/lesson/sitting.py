"""The round of practice that a lesson stands at: its problem, its questions and the progress through them."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import msgspec
from propcache.api import cached_property

from ..learn.prune.pruning import Pruning
from ..learn.recipe import Habits
from ..learn.tree import Tree
from ..practice.ensembles import ensemble_questions
from ..practice.given import counted_questions, tree_questions
from ..practice.judging import judging_questions
from ..practice.marking import ChoiceAnswer
from ..practice.problems import choices_for, fresh_table, is_small
from ..practice.progress import Effort, Progress
from ..practice.question import Question
from ..practice.rounds import algorithms_own, questions
from ..render.language import area
from .ensembles import account, for_the_ensemble
from .keeping import key_of
from .scoring import Scoring
from .study import Study
from .views import PracticeView

ROUNDS_KEPT = 8


@dataclass(frozen=True, eq=False)
class Sitting:
    study: Study

    @property
    def view(self) -> PracticeView:
        return self.study.lesson.views.practice

    @cached_property
    def problem(self) -> Study:
        """The table that the questions are about: the lesson's own, or a fresh one."""
        study = for_the_ensemble(self.study) if self.is_on_the_ensemble else self.study
        lesson = study.lesson
        if self.view.problem is None or lesson.given:
            return study
        train = study.prepared.train
        recipe = replace(lesson.recipe, picks=(), by_hand=False, pre_prune=False).suited_to(train)
        like = train if self.view.same_columns or not is_small(train) else None
        wanted = self.view.problem, like, recipe, lesson.style.language
        table = study.remember(("problem", *wanted), lambda _: fresh_table(*wanted))
        pruner = lesson.pruner and replace(lesson.pruner, alpha=None)
        changes = {"table": table, "choices": choices_for(table), "recipe": recipe, "pruner": pruner}
        return replace(study, lesson=lesson.revised(**changes, validation=None, test=None))

    @property
    def tree(self) -> Tree:
        return self.problem.grown(algorithms_own(self.problem.lesson.recipe))

    @property
    def is_on_the_ensemble(self) -> bool:
        return self.view.ensemble and not self.study.lesson.given

    @property
    def can_judge(self) -> bool:
        return not (
            self.is_on_the_ensemble or self.problem.prepared.train.is_regression or self.study.lesson.has_only_counts
        )

    @cached_property
    def questions(self) -> list[Question]:
        study, seed = self.problem, self.view.problem or 0
        if study.lesson.has_only_counts:
            return study.remember(("practice", study.counted), lambda _: counted_questions(study.counted))
        if self.is_on_the_ensemble:
            told = account(study)
            return study.remember(("practice", told), lambda _: ensemble_questions(told))
        study.require_counts()
        tree, validation = self.tree, study.prepared.validation
        if self.view.judging and self.can_judge:
            scoring = Scoring(study, tree, tree.recipe.pre_prune)
            name, data = scoring.sets[scoring.part]
            about = data, name, scoring.positive
            return tree.remembered(("judging", *about), lambda: judging_questions(tree, *about))
        pruner = study.pruner
        if pruner.uses_validation and validation is None:
            pruner = study.default_pruner("pessimistic")
        if tree.is_given:
            return tree.remembered(("practice", pruner), lambda: tree_questions(Pruning(tree, pruner, validation)))
        return tree.remembered(("practice", pruner, seed), lambda: questions(Pruning(tree, pruner, validation), seed))

    @property
    def progress(self) -> Progress:
        """Progress that does not fit the questions, as a damaged link's may not, is started afresh."""
        kept, asked = self.study.lesson.rounds.get(self.key), self.questions
        if kept and 0 <= kept.place <= len(kept.efforts) and all(_fits(effort, asked) for effort in kept.efforts):
            return kept
        return Progress.through(len(asked))

    def rounds_with(self, new: Progress) -> dict[str, Progress]:
        """A few rounds are kept, so that a look at another algorithm or problem loses nothing."""
        others = [(other, kept) for other, kept in self.study.lesson.rounds.items() if other != self.key]
        return dict([*others[1 - ROUNDS_KEPT :], (self.key, new)])

    @cached_property
    def key(self) -> str:
        """A digest of everything that the questions follow from. The language is not among it."""
        lesson = self.study.lesson
        settings = lesson.choices, replace(algorithms_own(lesson.recipe), habits=Habits()), lesson.pruner, self.view
        scored: list[object] = [lesson.views.tree.positive, lesson.views.tree.judged_on] if self.view.judging else []
        if self.is_on_the_ensemble:
            scored += _not_default(lesson.ensemble), lesson.views.tree.positive
        changed = (each and _not_default(each) for each in settings)
        written = msgspec.json.encode([key_of(lesson), lesson.preset, *changed, *scored])
        # 2 comes back from a file as 2.0, and must give the same key.
        decoder = msgspec.json.Decoder(float_hook=lambda text: float(text) if float(text) % 1 else int(float(text)))
        return "round-" + blake2b(msgspec.json.encode(decoder.decode(written)), digest_size=6).hexdigest()


def _not_default(settings: object) -> dict[str, object]:
    """So that a setting added later leaves the keys of saved rounds as they are."""
    return {name: value for name, value in vars(settings).items() if value != getattr(type(settings), name, None)}


def _fits(effort: Effort, asked: list[Question]) -> bool:
    known_slips = all(f"name_{slip}" in area("practice", "en") for slip in effort.slips)
    if not (0 <= effort.number < len(asked) and known_slips):
        return False
    answer = asked[effort.number].answer
    return not isinstance(answer, ChoiceAnswer) or effort.response in (None, *map(str, range(len(answer.options))))
