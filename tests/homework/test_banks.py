"""A bank gives full marks to whoever works its table out, and none for a slip."""

import csv
import io
import math
import re
from collections import Counter
from pathlib import Path

import pytest
from platforms import canvas, moodle

HOSTILE = [Path(__file__).parents[1] / "inputs" / "hostile-labels.csv"]
MARKUP = ["{1:SA:=x}", "[q1]", "a~b#c}", "%50%", "=", "*", "\\", 'a/b\'s "c"', "&amp;", "$$x$$", "\\(y\\)", "龘\x01"]


def entropy(cells, log=math.log2):
    return -sum(count / len(cells) * log(count / len(cells)) for count in Counter(cells).values())


class Pencil:
    """Works from the table that a question shows, and from nothing else."""

    def __init__(self, question):
        header, *self.rows = (row[1:] for row in question.page.tables[0])
        self.names, self.classes = header[:-1], [row[-1] for row in self.rows]

    def column(self, name):
        return [row[self.names.index(name)] for row in self.rows]

    def branches(self, name):
        pairs = list(zip(self.column(name), self.classes, strict=True))
        return [[label for value, label in pairs if value == each] for each in set(self.column(name))]

    def after(self, name, log=math.log2):
        return sum(len(branch) / len(self.rows) * entropy(branch, log) for branch in self.branches(name))

    def gain(self, name, log=math.log2):
        return entropy(self.classes, log) - self.after(name, log)

    def from_rounded_results(self, name):
        return round(entropy(self.classes), 3) - round(self.after(name), 3)

    def slips(self, name):
        """In the gain, by the words that their feedback must have."""
        before, each = entropy(self.classes), list(map(entropy, self.branches(name)))
        return {
            "minus sign": -self.gain(name),
            "natural logarithm": self.gain(name, math.log),
            "base-10 logarithm": self.gain(name, math.log10),
            "averaged the branches": before - sum(each) / len(each),
            "added the branches": before - sum(each),
            "node's own impurity": before,
            "left in the branches": self.after(name),
            "subtracted from 1": 1 - self.after(name),
            "the gain ratio": self.gain(name) / entropy(self.column(name)),
        }

    def key(self):
        gains = {name: self.gain(name) for name in self.names}
        return [*(f"{value:.3f}" for value in (entropy(self.classes), *gains.values())), max(gains, key=gains.get)]


# The question on buys_computer, its answers, and the slips' numbers.
BOOK = {
    "impurity": (["0.940", "0.94", ".940", "0.9403"], ["-0.940", "0.652", "0.283", "0.5", "1"]),
    "gain:age": (["0.247", "0.246", "0.2467"], ["0.293", "-1.002", "0.940", "0.694", "0.306", "0.156", "0.25"]),
    "gain-ratio:age": (["0.156"], ["0.152", "0.262", "0.082", "0.247"]),
    "impurity --impurity gini": (["0.459"], ["0.541"]),
    "after:age --impurity gini": (["0.343"], ["0.320"]),
    "root --impurity gini": (["age"], ["income", "None: it is a leaf"]),
}


@pytest.mark.parametrize("asked", BOOK)
@pytest.mark.parametrize("beside", ["", "gain:student"])
def test_the_books_answers_earn_the_points_and_its_slips_do_not(bank, asked, beside):
    """Beside another question, Canvas has blanks in place of a numerical box or a list."""
    (question,) = bank("buys_computer --ask", beside, asked)
    right, wrong = BOOK[asked]

    def points(response):
        others = ["0.092" if "gini" in asked else "0.152"] if beside else []
        return question.mark([*others, response] if asked.startswith("root") else [response, *others]).points

    assert {points(each) for each in right} == {question.points} == {2 if beside else 1}
    assert {points(each) for each in wrong} == {question.points - 1}


@pytest.mark.parametrize("table", [["buys_computer"], ["loan", "--lang", "zh"], HOSTILE], ids=["en", "zh", "hostile"])
def test_each_variant_gives_its_key_full_marks_and_each_slip_none(bank, table):
    questions, slips_tried = bank(table, "--preset id3 --seed 3 --variants 3 --ask impurity=2 gain=2 root=2"), 0
    assert len({tuple(sorted(map(tuple, Pencil(each).rows))) for each in questions}) == 3
    for question in questions:
        pencil = Pencil(question)
        key = pencil.key()
        assert question.mark(key).points == question.points == 2 * len(key)
        for place, name in enumerate(pencil.names, 1):
            honest = {key[place], f"{pencil.from_rounded_results(name):.3f}"}
            slips = {f"{value + 0.0:.3f}" for value in pencil.slips(name).values()} - honest - {"-0.000"}
            slips_tried += len(slips)
            for response in honest | slips:
                marked = question.mark([*key[:place], response, *key[place + 1 :]])
                assert marked.points == pytest.approx(question.points - 2 * (response in slips)), (name, response)
        for loser in (name for name in pencil.names if pencil.gain(name) < pencil.gain(key[-1]) - 1e-9):
            assert question.mark([*key[:-1], loser]).points == pytest.approx(question.points - 2)
    assert slips_tried > 30


def test_a_variant_suits_the_one_attribute_that_is_asked_about(written):
    """Left to chance, its gain would often be so near 0 that most slips gave the right answer."""
    for question in moodle(written("quiz buys_computer --variants 6 --ask gain:income")):
        for words, value in Pencil(question).slips("income").items():
            marked = question.mark([f"{value:.3f}"])
            assert marked.points == 0 and words in marked.feedback[0]


def test_moodle_names_each_slip_and_canvas_describes_it(written):
    (cloze,) = moodle(written("quiz buys_computer --ask gain:age=4"))
    (item,) = canvas(written("quiz buys_computer --ask gain:age=4 --format canvas"))
    described = {number.replace("−", "-"): why for _, number, why in item.if_wrong.tables[0]}
    for words, value in Pencil(cloze).slips("age").items():
        assert words in cloze.mark([f"{value:.3f}"]).feedback[0]
        assert words in cloze.mark([f"{value:.5f}"]).feedback[0]
        assert words in described[f"{value:.3f}"]
    assert "= 0.647" in cloze.mark(["0.293"]).feedback[0]  # the line where it went wrong
    assert "close" in cloze.mark(["0.25"]).feedback[0]
    assert cloze.mark(["0.5"]).feedback == [""]
    assert (cloze.points, cloze.boxes[0].key, item.points, item.kind) == (4, "0.247", 4, "numerical_question")


def test_slips_that_give_one_number_are_not_named(written):
    """For student, the gain, the unweighted gain and the gain ratio are all 0.152."""
    (question,) = moodle(written("quiz buys_computer --ask gain:student"))
    assert (question.mark(["0.152"]).points, question.mark(["0.152"]).feedback) == (1, [""])
    # Type gains nothing, so the node's entropy and the branches' are both 1.
    (question,) = moodle(written("quiz restaurant --preset id3 --ask gain:Type"))
    assert question.mark(["0"]).points == 1
    assert question.mark(["1.000"]).points == 0
    assert "impurity" not in question.mark(["1.000"]).feedback[0]


def test_a_wrong_choice_gets_its_feedback(bank):
    (question,) = bank("buys_computer --impurity gini --ask root")
    assert "highest weighted Gini" in question.mark(["income"]).feedback[0]


def test_any_number_that_parts_the_rows_alike_is_the_threshold(bank):
    """Zhou, section 4.4.1: 密度 is cut between 0.360 and 0.403."""
    (question,) = bank("watermelon_3_0 --ask threshold:密度")
    right, wrong = ["0.381", "0.3815", "0.360", "0.4"], ["0.403", "0.359", "0.42"]
    assert [question.mark([each]).points for each in (*right, *wrong)] == [1] * 4 + [0] * 3
    (question,) = bank("watermelon_3_0 --ask threshold:密度 root")  # in a blank, Canvas has only the likely ones
    assert [question.mark([each, "纹理"]).points for each in (*right[:3], *wrong)] == [2] * 3 + [1] * 3


def test_either_side_of_a_tie_is_right(bank):
    (question,) = bank(HOSTILE, "--preset id3 --ask root")
    assert [question.mark([each]).points for each in question.boxes[0].options] == [1, 1, 0]


def test_hostile_labels_stay_text(bank):
    header, *rows = csv.reader(io.StringIO(HOSTILE[0].read_text("utf-8")))
    (question,) = bank(HOSTILE, "--preset id3 --ask gain tree pruning row")
    assert [row[1:] for row in question.page.tables[0]] == [header, *rows]
    assert question.boxes[2].options == [*header[:-1], "None: it is a leaf"]
    assert question.boxes[-1].options == ["<5", "=1+1", "</script><i>z"]
    assert "R&D_$x$ = kid's → </script><i>z" in question.solution.text


def test_labels_in_the_platforms_own_markup_make_no_boxes(bank, tmp_path):
    path = tmp_path / "a{1:SA:=b}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["[q2]", "{2:NM:=1}", "y"], *([each, "u", each] for each in MARKUP * 2)])
    (question,) = bank(
        [path], "--preset id3 --header --target y --keep-marks --ask impurity root row --attributes [q2]"
    )
    shown = [each.replace("\x01", "").strip() for each in MARKUP]
    assert len(question.boxes) == 3
    assert [row[1].strip() for row in question.page.tables[0][1:]] == shown * 2
    assert [option.strip() for option in question.boxes[2].options] == shown
    assert question.mark(["3.585", "[q2]", MARKUP[0]]).points == 3


def test_no_question_gives_an_answer_away(bank):
    (question,) = bank("golf --ask impurity threshold gain gain-ratio root tree pruning")
    asked = question.page.text.partition("Questions")[2]
    assert not re.search(r"(outlook|humidity|temperature|windy) [=≤>]|sunny|overcast", asked)
    for figure in "0.940", "0.247", "0.156":
        assert figure in question.solution.text and figure not in question.page.text


def test_pruning_on_its_own_comes_with_the_tree(bank):
    (question,) = bank("c45_pruning_subtree --ask pruning")
    assert "prune this tree" in question.page.text and " → " in question.page.text
    assert question.mark(["3.273", "2.476", "Prune", "1"]).points == 4  # as docs/methods.md works it
    for points in 1, 2:
        (question,) = bank(f"c45_pruning_subtree --ask pruning={points}")
        assert question.page.text.count("The first decision is about") == points - 1


@pytest.mark.parametrize("scale", [1e-4, 1, 1e3])
def test_a_numeric_target_is_marked_in_its_own_units(bank, tmp_path, scale):
    targets = [each * scale for each in (1, 2, 4, 8, 16, 32, 64)]
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{'ab'[n % 2]},{y:.4f}\n" for n, y in enumerate(targets)))
    squares = sum((y - sum(targets) / 7) ** 2 for y in targets)
    (question,) = bank([tmp_path / "t.csv"], "--task regression --ask impurity root")

    def points(value):
        digits = max(3, 2 - math.floor(math.log10(value)))
        return question.mark([f"{value:.{digits}f}", "x"]).points

    assert (points(squares / 7), points(squares / 6), points(1.01 * squares / 7)) == (2, 1, 1)
