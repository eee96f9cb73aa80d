import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import api


def test_the_example_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs" / "library.md").read_text("utf-8")
    code = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert code.count("assert") >= 5
    exec(code.replace("chalktree.engine", "engine"), {})


def test_trees_and_explanations_display_themselves():
    model = api.grow("buys_computer", language="zh")
    assert "<svg" in model._repr_svg_() and "credit_rating" in model._repr_svg_()
    assert "信息增益" in model.explain()._repr_html_() and "0.247" in repr(model.explain())


def test_predictions_keep_the_index_and_take_pandas_gaps():
    rows = pd.DataFrame({"x": [1.0, 2.0, 4.0, 5.0], "y": list("ppqq")})
    predicted = api.grow(rows).predict(pd.DataFrame({"x": [4.5, np.nan]}, index=["a", "b"]))
    assert predicted["p(q)"].to_dict() == {"a": 1.0, "b": 0.5}


def test_mistakes_are_errors_in_words():
    with pytest.raises(api.Refusal, match="needs validation rows"):
        api.grow("golf").prune("reduced-error")
    with pytest.raises(TypeError, match="maxdepth"):
        api.grow("golf", maxdepth=2)
    with pytest.raises(ValueError, match="gni"):
        api.grow("golf", impurity="gni")
