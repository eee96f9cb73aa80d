"""The seconds that other programs take to build a tree, without reading the table. None if one is not installed."""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from engine.data.dataset import Dataset

from .tables import as_frame

WEKA = Path("/usr/share/java/weka.jar")  # where Debian's package puts it


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least of a few runs, which is the one that other processes disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def scikit_learn(data: Dataset, repeats: int) -> float | None:
    if not find_spec("sklearn"):
        return None
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    model = (DecisionTreeRegressor if data.is_regression else DecisionTreeClassifier)(random_state=0)
    return cpu_seconds(lambda: model.fit(data.values.T, data.y), repeats)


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


def _output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
