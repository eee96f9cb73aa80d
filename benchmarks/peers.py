"""The seconds that other programs take to build a tree, without reading the table. None if rpart or Weka is missing."""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from engine.data.dataset import Dataset

from .tables import as_frame

WEKA = Path("/usr/share/java/weka.jar")  # where Debian's package puts it

Work = Callable[[], object]


def cpu_seconds(work: Work, repeats: int) -> float:
    return in_turns([work], repeats)[0]


def in_turns(works: list[Work], repeats: int) -> list[float]:
    """For each, the least of a few runs, which other processes disturbed least. Taking turns shares out the rest."""
    times = [[_cpu_seconds_once(work) for work in works] for _ in range(repeats)]
    return list(map(min, zip(*times, strict=True)))


def scikit_learn(data: Dataset, rounds: int = 0) -> Work:
    """A full tree or, with `rounds`, gradient boosting. It runs in this process, so it can take turns with ours."""
    from sklearn.ensemble import GradientBoostingRegressor
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    tree = DecisionTreeRegressor if data.is_regression else DecisionTreeClassifier
    model = GradientBoostingRegressor(n_estimators=rounds, random_state=0) if rounds else tree(random_state=0)
    return lambda: model.fit(data.values.T, data.y)


def rpart(data: Dataset, repeats: int) -> float | None:
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(rpart)"], capture_output=True).returncode
    ):
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        as_frame(data).to_csv(path, index=False)
        return float(_output("Rscript", Path(__file__).with_name("rpart.R"), path, repeats))


def weka(data: Dataset, repeats: int) -> float | None:
    """J48 with pruning, by Weka's own clock, which is a wall clock."""
    if not (shutil.which("java") and WEKA.exists()):
        return None
    header = "@relation table\n"
    for column in (*data.attributes, data.target):
        header += f"@attribute {column.name} {'{' + ','.join(column.levels) + '}' if column.levels else 'numeric'}\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        path.write_text(f"{header}@data\n{as_frame(data).to_csv(index=False, header=False, na_rep='?')}", "utf-8")
        command = "java", "-Duser.language=en", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"
        return min(float(re.findall(r"build model: ([\d.]+)", _output(*command))[0]) for _ in range(repeats))


def _cpu_seconds_once(work: Work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
