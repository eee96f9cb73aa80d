"""Paper, the banks and the table of answers ask the same, and a student who has only the sheet can answer it."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
from exports.office_reader import parts_of, text_of
from exports.student import Student, columns_of
from oracle import entropy, size
from platforms import READERS, canvas, moodle

from engine.cli.commands import main
from engine.data.examples import examples
from engine.handouts.homework import assignments, homework, question_bank
from engine.learn.recipe import PRESETS
from engine.lesson.lesson import Lesson
from engine.lesson.links import link_query, open_link
from engine.lesson.saving import save_lesson
from engine.lesson.study import Study
from engine.lesson.views import Asked

NONE = "None: it is a leaf"


class Candidate(Student):
    """Answers a sheet of picked questions in turn. None stands for an answer that it does not work out."""

    def answers(self):
        root = self.grown()
        for ask in re.findall(r"^(.*) _{6,}$", self.sheet.partition("## Questions")[2], re.MULTILINE):
            yield self.answer_to(ask, root)

    def answer_to(self, ask, root):
        names = [column.name for column in self.attributes]
        if "of all the training rows" in ask:
            return self.number(self.impurity(root.rows))
        if named := re.search(r"(?:root on|best test on|place to cut) (.+?)[.?] (?:What|Give)", ask):
            test = self.best_of(names.index(named[1]), root.rows)
            return test and self.score(ask, test, root.rows)
        if "test at the root" in ask:
            return names[root.question.attribute] if root.children else NONE
        if row := re.search(r"Follow row (\d+)", ask):
            place = self.row_numbers.index(int(row[1]))
            (node,) = (child for child in root.children if place in dict(child.rows))
            return names[node.question.attribute] if node.children else NONE
        if "longest way" in ask:
            return str(max(len(node.path) for node in root.walk()))
        if "when pruning has finished" in ask:
            root = self.grown()
            self.prune(root)
        if "How many leaves" in ask:
            return str(len(root.leaves()))
        if "predict for it" in ask:
            (case,) = self.read(self.encoded(columns_of(self.sheet.partition("Here is a new row")[2])).values)
            said = self.says(self.predict(root, case))
            return self.number(said) if self.regression else said
        assert "for that decision" in ask or "pruned, or kept" in ask
        return None

    def score(self, ask, test, rows):
        if "threshold" in ask:
            return f"{test.threshold:.6g}"
        if "gain ratio" not in ask:
            return self.number(test.gain)
        sizes = [size(part) for part in self.parts(test, rows)]
        return self.number(test.gain / entropy([*sizes, size(rows) - sum(sizes)]))

    def number(self, value):
        return f"{value:.3g}" if self.regression and 1e-9 < value < 0.1 else f"{abs(value):.3f}"


CASES = [
    (name, list(PRESETS)[place // 2 % len(PRESETS)] if place % 2 else None)
    for place, name in enumerate(name for name in examples() if name not in ("iris", "penguins", "titanic"))
]


@pytest.mark.parametrize("name, preset", CASES)
def test_whoever_works_the_sheet_out_gets_full_marks_online(name, preset):
    """With the book's settings on a variant, or with another algorithm on the book's table."""
    lesson = Lesson.of_example(name)
    topics = "impurity", "threshold", "gain", "gain_ratio", "root", "tree", "pruning", "row"
    lesson = (lesson.with_preset(preset) if preset else lesson).with_view("share", asked=tuple(map(Asked, topics)))
    study, seed = Study(lesson).fitted(), None if preset else 2
    tables, answers = assignments(study, seed), list(Candidate(homework(study, seed=seed)).answers())
    assert sum(answer is not None for answer in answers) > len(answers) / 2
    (cloze,) = moodle(question_bank(study, "moodle", tables).encode())
    responses = [answer or box.key for answer, box in zip(answers, cloze.boxes, strict=True)]
    for question in cloze, *canvas(question_bank(study, "canvas", tables)):
        assert question.mark(responses).points == pytest.approx(question.points), responses


def lines_of(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))


def test_the_table_of_answers_has_the_books_figures_and_tree(written):
    (line,) = lines_of(written("quiz buys_computer --format csv"))
    assert list(line.items())[:3] == [("1. E(root)", "0.940"), ("2. Gain(age)", "0.247"), ("3. Gain(income)", "0.029")]
    assert list(line.values())[5:] == [
        *("age", "student", "credit_rating", "2", "5"),
        "age [youth → student [no → no; yes → yes]; middle_aged → yes; senior → "
        "credit_rating [fair → yes; excellent → no]]",
    ]


def test_paper_variants_come_with_the_answers_that_earn_the_banks_marks(written):
    options = "golf --seed 4 --variants 3 --ask threshold:humidity gain-ratio:outlook=3 root"
    archive = zipfile.ZipFile(io.BytesIO(written("worksheet", options, "--answers --format docx")))
    table = archive.read("answers/all-answers.csv")
    assert table == written("quiz", options, "--format csv")
    for form, read in READERS.items():
        for line, question in zip(lines_of(table), read(written("quiz", options, "--format", form)), strict=True):
            seed, *answers = line.values()
            assert question.mark(answers).points == question.points == 5
            sheet, key = (
                text_of(parts_of(archive.read(f"{name}-{seed}.docx"))["word/document.xml"])
                for name in ("worksheets/worksheet", "answers/answers")
            )
            assert "".join(question.page.tables[0][1][:-1]) in sheet and "Question 1 (3 points)" in sheet
            assert answers[0] in key and answers[0] not in sheet


def test_variants_with_other_columns_name_them_in_their_cells(written):
    lines = lines_of(written("quiz iris --variants 4 --ask gain root --format csv"))
    assert len({line["1."].partition(":")[0] for line in lines}) > 1
    assert all(re.fullmatch(r".+\(.+\): \d\.\d{3}", line["1."]) for line in lines)


def test_the_table_of_answers_holds_no_formula(written, tmp_path):
    (tmp_path / "t.csv").write_text("=1+1,y\na,@p\na,@p\nb,q\nb,q\n")
    (line,) = lines_of(written("quiz", [tmp_path / "t.csv"], "--ask root row --format csv"))
    assert list(line.values()) == ["'=1+1", "'@p"]


@pytest.mark.parametrize("points, weights", [(4, [1, 1, 1, 1]), (10, [2, 2, 3, 3]), (2, [1, 1]), (1, [1])])
def test_the_tree_shares_its_points_in_whole_numbers(written, points, weights):
    (question,) = moodle(written(f"quiz buys_computer --ask tree={points}"))
    assert [box.weight for box in question.boxes] == weights
    assert question.boxes[-1].key == "5"
    assert f"______ / {points}" in written(f"worksheet buys_computer --ask tree={points}").decode()


def test_a_question_on_one_attribute_overrules_the_one_on_each(written):
    (question,) = moodle(written("quiz buys_computer --ask root=5 gain:student=3 gain=2"))
    assert [(box.key, box.weight) for box in question.boxes] == [
        *(("0.247", 2), ("0.029", 2), ("0.152", 3), ("0.048", 2), ("age", 5))
    ]


def test_canvas_says_when_it_cannot_keep_the_points(written, capsys):
    (even,) = canvas(written("quiz loan --format canvas --ask impurity=2 root=2"))
    assert "(2 points)" in even.page.text and "equal share" not in capsys.readouterr().err
    (uneven,) = canvas(written("quiz loan --format canvas --ask impurity=1 root=3"))
    assert " points)" not in uneven.page.text and "equal share of the 4 points" in capsys.readouterr().err


def test_an_empty_branch_is_a_leaf(written):
    """Zhou's figure 4.4 has nine leaves, and no melon reaches one of them."""
    (question,) = moodle(written("quiz watermelon_2_0 --ask tree=1"))
    assert question.mark(["9"]).points == 1
    assert "no training row" in question.mark(["8"]).feedback[0]


def test_the_choice_is_in_saved_lessons_and_links(written, tmp_path):
    asked = Asked("gain", "age", 4), Asked("tree")
    lesson = replace(Lesson.of_example("buys_computer"), page="share").with_view("share", asked=asked)
    (tmp_path / "lesson.json").write_bytes(save_lesson(Study(lesson)))
    for command in "worksheet", "quiz":
        assert written(command, [tmp_path / "lesson.json"]) == written(command, "buys_computer --ask gain:age=4 tree")
    assert len(moodle(written("quiz", [tmp_path / "lesson.json"], "--ask root"))[0].boxes) == 1
    assert open_link(dict(parse_qsl(link_query(lesson))), "share").views.share.asked == asked


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("quiz loan --ask gains", "one of the names impurity, threshold"),
        ("quiz loan --ask root:age", "not about one column"),
        ("quiz loan --ask root=1.5", "whole number from 1 to 100"),
        ("quiz loan --ask root=0", "whole number from 1 to 100"),
        ("quiz loan --variants 501", "between 1 and 500"),
        ("quiz loan --variants 0", "between 1 and 500"),
        ("worksheet golf --ask gain:age", "The attributes are outlook, temperature"),
        ("worksheet golf --ask gain:age --lang zh", "它不是属性"),
        ("quiz golf --ask threshold:outlook", "outlook offers no such test"),
        ("quiz loan --ask threshold", "None of the chosen questions"),
        ("quiz titanic --seed 1 --ask gain:Sex", "too large to work by hand"),
        ("score 3,1/1,3 --worksheet --format pptx", "cannot be written as pptx"),
        ("quiz tan_pruning", "given tree"),
    ],
)
def test_what_cannot_be_asked_is_refused_in_one_line(capsys, arguments, words):
    try:
        status = main(arguments.split())
    except SystemExit as stop:
        status = stop.code
    out, err = capsys.readouterr()
    assert (status, out, err.count("\n")) == (2, "", 1) and words in err
