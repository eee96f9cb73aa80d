"""The report on a round of practice."""

from dataclasses import replace

import pytest
from exports.student import tables

from engine.cli.commands import main
from engine.lesson.lesson import Lesson
from engine.lesson.saving import save_lesson
from engine.lesson.sitting import Sitting
from engine.lesson.study import Study
from engine.practice.progress import Progress


def after(lesson, *responses, finish=Progress.finished_early):
    """The lesson once these have been given in turn. "?" takes a hint, and None gives up."""
    sitting = Sitting(Study(lesson))
    progress = sitting.progress
    for response in responses:
        effort = progress.effort
        if response in ("?", None):
            effort = replace(effort, hints=effort.hints + bool(response), given_up=not response)
        else:
            effort = effort.answered(response, sitting.questions[effort.number].answer.mark(response))
        progress = progress.with_effort(effort).onward() if effort.is_over else progress.with_effort(effort)
    return replace(lesson, page="practice", rounds=sitting.rounds_with(finish(progress)))


@pytest.fixture
def saved(tmp_path):
    def save(lesson):
        (tmp_path / "lesson.json").write_bytes(save_lesson(Study(lesson)))
        return [tmp_path / "lesson.json"]

    return save


def test_a_saved_lesson_gives_the_report_on_its_round(written, saved):
    lesson = after(Lesson.of_example("buys_computer"), "0.940", "?", "0.694", "0.293", "0.246", "0.9", None, "1", "0")
    report = written("report", saved(lesson), "--name", ["<b>Ada"]).decode()
    assert "Name: `<b>Ada`" in report and "ID3, on 14 training rows" in report
    assert "1 of 5 questions right the first time" in report and "5 of the round's 14 questions" in report
    assert [line[:1] + line[2:] for line in tables(report)[0][1:]] == [
        ["1", "0.940", "0", "0", "✓"],
        ["2", "0.694", "1", "0", "✓"],
        ["3", "0.246", "0", "1", "✓"],
        ["4", "0.9", "0", "1", "✗"],
        ["5", "age", "0", "1", "✓"],
    ]
    assert "Branches averaged without weights (× 1)" in report
    assert "姓名：____" in written("report", saved(lesson), "--lang zh").decode()


def test_a_report_names_its_problem_wherever_the_lesson_was_saved(written, saved):
    lesson = after(Lesson.of_example("golf").with_view("practice", problem=12), None)
    assert "Problem 12. C4.5" in written("report", saved(replace(lesson, page="prune"))).decode()


def test_an_unfinished_round_has_no_report(saved, capsys):
    lesson = after(Lesson.of_example("buys_computer"), "0.940", finish=lambda progress: progress)
    assert main(["report", str(*saved(lesson))]) == 2
    assert "question 2 of 14" in capsys.readouterr().err
