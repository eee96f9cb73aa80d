"""The few names that a notebook needs: `grow`, `grow_ensemble` and `from_sklearn`, and what they return."""

from ..messages import Refusal
from .explanations import Explanation, Scores, Walkthrough
from .growing import example, from_sklearn, grow, grow_ensemble, score
from .learnt import DataWarning
from .models import Ensemble, Model

__all__ = [
    "DataWarning",
    "Ensemble",
    "Explanation",
    "Model",
    "Refusal",
    "Scores",
    "Walkthrough",
    "example",
    "from_sklearn",
    "grow",
    "grow_ensemble",
    "score",
]
