"""Each book's symbols.

{D} stands for a node's rows, {a} for an attribute, {after} for that word, and _[ ] for a subscript. In { | D} and {, D}
the rows follow a sign, and both are left out at the root.
"""

from ..learn.criteria import CRITERIA
from .style import Notation

_SLIDES = {
    **{row.name: row.symbol + "({D})" for row in CRITERIA.values()},
    **{row.after: row.symbol + "_[{after}]({a})" for row in CRITERIA.values()},
    **{row.gain: "Δ" + row.symbol + "({a})" for row in CRITERIA.values()},
    "entropy_gain": "Gain({a})",
    "similarity": "Sim({D})",
    "similarity_after": "Sim_[{after}]({a})",
    "similarity_gain": "Gain({a})",
    "residuals": "Σr({D})",
    "standard_deviation_gain": "SDR({a})",
    "variation": "CV({D})",
    "joint_entropy": "E({a}, Y)",
    "marginal_entropy": "E(P_[{a}])",
    "split_information": "IV({a})",
    "gain_ratio": "Gain_ratio({a})",
    "mean": "ȳ({D})",
    "squared_error": "SSE({D})",
    "squared_error_after": "SSE_[{after}]({a})",
    "chi_square": "χ²({a})",
    "weight": "w({D})",
}

NOTATIONS: dict[Notation, dict[str, str]] = {
    "slides": _SLIDES,
    "zhou": _SLIDES
    | {
        "entropy": "Ent({D})",
        "entropy_after": "Ent({D} | {a})",
        "entropy_gain": "Gain({D}, {a})",
        "joint_entropy": "Ent({D}, {a})",
        "marginal_entropy": "Ent({a})",
        "gain_ratio": "Gain_ratio({D}, {a})",
        "gini_after": "Gini_index({D}, {a})",
        "gini_gain": "ΔGini({D}, {a})",
    },
    "han": _SLIDES
    | {
        "entropy": "Info({D})",
        "entropy_after": "Info_[{a}]({D})",
        "joint_entropy": "Info({D}, {a})",
        "marginal_entropy": "Info({a})",
        "split_information": "SplitInfo_[{a}]({D})",
        "gain_ratio": "GainRatio({a})",
        "gini_after": "Gini_[{a}]({D})",
    },
    "lihang": _SLIDES
    | {
        "entropy": "H({D})",
        "entropy_after": "H({D} | {a})",
        "entropy_gain": "g({D}, {a})",
        "joint_entropy": "H({D}, {a})",
        "marginal_entropy": "H({a})",
        "split_information": "H_[{a}]({D})",
        "gain_ratio": "g_[R]({D}, {a})",
        "gini_after": "Gini({D}, {a})",
        "gini_gain": "ΔGini({D}, {a})",
    },
    "information": _SLIDES
    | {
        "entropy": "H(Y{ | D})",
        "entropy_after": "H(Y | {a}{, D})",
        "entropy_gain": "I(Y; {a}{ | D})",
        "joint_entropy": "H(Y, {a}{ | D})",
        "marginal_entropy": "H({a}{ | D})",
        "split_information": "H({a}{ | D})",
        "gain_ratio": "GainRatio({a})",
    },
}
WITH_A_SET = "zhou", "han", "lihang"
"""These call the rows D, with the way to their node as its subscript."""

# Symbols on which the books agree. Here {D} is always written as it is given.
COMMON = {
    "upper_limit": "U({a}, {D})",
    "probability": "P({D})",
    "true_positives": "TP",
    "false_positives": "FP",
    "false_negatives": "FN",
    "true_negatives": "TN",
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "macro_precision": "macro-P",
    "macro_recall": "macro-R",
    "macro_f1": "macro-F1",
    "true_positive_rate": "TPR",
    "false_positive_rate": "FPR",
    "strip": "A_[{a}]",
    "auc": "AUC",
    "estimate": "ŷ",
    "alpha": "α",
    "leaf_cost": "R(t)",
    "subtree_cost": "R(T_[t])",
    "n_leaves": "|T_[t]|",
    "link_strength": "g(t)",
    "weighted_error": "ε_[{a}]",
    "say": "α_[{a}]",
    "normaliser": "Z_[{a}]",
    "row_weight": "w_[{a}]({D})",
    "score": "F_[{a}]({D})",
    "first_score": "F_[0]",
    "chance": "p({D})",
    "residual": "r({D})",
}
