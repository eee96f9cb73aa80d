"""The courses' small tables for boosting, and studies of any ensemble."""

from dataclasses import replace

from random_cases import dataset

from engine.learn.ensembles.growing import grow_ensemble
from engine.learn.ensembles.plan import PLANS
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study

# From StatQuest's videos on AdaBoost, gradient boosting and XGBoost.
HEART = dataset(
    {
        "pain": ["Yes", "No", "Yes", "Yes", "No", "No", "Yes", "Yes"],
        "blocked": ["Yes", "Yes", "No", "Yes", "Yes", "Yes", "No", "Yes"],
        "weight": [205, 180, 210, 167, 156, 125, 168, 172],
    },
    ["Yes"] * 4 + ["No"] * 4,
)
BODY_WEIGHT = dataset(
    {
        "height": [1.6, 1.6, 1.5, 1.8, 1.5, 1.4],
        "colour": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
        "gender": ["Male", "Female", "Female", "Male", "Male", "Female"],
    },
    [88, 76, 56, 73, 77, 57],
    regression=True,
)
FILM = dataset(
    {
        "popcorn": list("YYNYNN"),
        "age": [12, 87, 44, 19, 32, 14],
        "colour": ["Blue", "Green", "Blue", "Red", "Green", "Blue"],
    },
    ["loves", "loves", "no", "no", "loves", "loves"],
)
DOSAGE = dataset({"dosage": [10, 20, 25, 35]}, [-10, 7, 8, -7], regression=True)


def grown(data, kind, **settings):
    return grow_ensemble(data, replace(PLANS[kind], **settings))


def study_of(example, kind=None, **settings):
    lesson = Lesson.of_example(example)
    plan = lesson.usual_plan(kind) if kind else lesson.ensemble
    return Study(replace(lesson, ensemble=replace(plan, **settings), page="ensembles"))
