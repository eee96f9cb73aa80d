import re
from dataclasses import replace

from playwright.sync_api import expect

from engine.handouts.homework import on_paper
from engine.handouts.report import practice_report
from engine.lesson.lesson import Lesson
from engine.lesson.sitting import Sitting
from engine.lesson.study import Study
from engine.practice.progress import Effort, Progress
from engine.render.style import Style


def test_picked_questions_are_in_the_address(new_learner):
    teacher, colleague = new_learner(), new_learner()
    teacher.open("share")
    page = teacher.press("Quiz")
    page.get_by_role("combobox", name="Questions").fill("gain: age")
    page.get_by_role("option", name="Information gain: age", exact=True).click()
    teacher.settle().keyboard.press("Escape")
    page.get_by_role("button", name="Points").click()
    page.get_by_role("spinbutton").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator(".ct-paper h3").first).to_have_text("Question 1 (4 points)")
    colleague.page.goto(teacher.settle().url)
    colleague.arrive()
    assert b"{4:NUMERICAL:=0.247:" in colleague.download("Download the question bank")


def test_the_report_on_a_long_round_full_of_slips_prints_on_one_page(learner):
    slips = "averaged", "children_as_gain", "whole_table", "over_values", "known_fraction", "training_accuracy"
    for language in "en", "zh":
        lesson = replace(Lesson.of_example("golf_missing"), style=Style(language))
        count = len(Sitting(Study(lesson)).questions)
        progress = Progress(tuple(Effort(number, "0", 3, 12, slips) for number in range(count)), count)
        sitting = Sitting(Study(replace(lesson, rounds=Sitting(Study(lesson)).rounds_with(progress))))
        learner.page.set_content(on_paper(practice_report(sitting), "html", lesson.style))
        assert count >= 20 and len(re.findall(rb"/Type /Page\b", learner.page.pdf(format="Letter"))) == 1
