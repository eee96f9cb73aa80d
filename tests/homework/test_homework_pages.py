import io
import zipfile

from exports.office_reader import parts_of, text_of
from platforms import canvas, moodle
from tab import Tab

from engine.lesson.lesson import Lesson
from engine.lesson.views import Asked


def test_questions_picked_once_hold_for_paper_and_banks_and_outlast_a_reload():
    tab = Tab(page="share").set("share-tab", "worksheet")
    assert "Try income" in tab.data("paper")
    tab.set("share-questions", [("gain", "age")]).set("share-points-gain-age", 4)
    tab = tab.set("share-questions", [("gain", "age"), ("root", None)]).reloaded()
    assert tab.lesson.views.share.asked == (Asked("gain", "age", 4), Asked("root"))
    assert "Question 1 (4 points)" in tab.data("paper") and "Try income" not in tab.data("paper")

    name, sheet = tab.set("share-form", "docx").download("Download the worksheet")
    assert name.endswith(".docx") and "Question 2 (1 point)" in text_of(parts_of(sheet)["word/document.xml"])

    tab.set("share-tab", "quiz")
    assert moodle(tab.download("Download the question bank")[1])[0].mark(["0.247", "income"]).points == 4
    tab.set("share-fresh", True).set("share-variants", 2).set("share-bank", "canvas")
    assert "equal share of the 5 points" in tab.app.warning[0].value
    assert len(canvas(tab.download("Download the question bank")[1])) == 2

    archive = tab.set("share-tab", "worksheet").download("Download all 2 with keys (zip)")[1]
    table = zipfile.ZipFile(io.BytesIO(archive)).read("answers/all-answers.csv")
    assert table == tab.set("share-tab", "quiz").set("share-bank", "csv").download("Download the table of answers")[1]

    assert "Try income" in tab.set("share-tab", "worksheet").set("share-questions", []).data("paper")


def test_a_question_that_no_longer_fits_is_explained_and_can_be_taken_out():
    asked = Asked("gain", "gone"), Asked("root")
    tab = Tab(Lesson.of_example("golf").with_view("share", tab="quiz", asked=asked), "share")
    assert "not an attribute" in tab.app.warning[0].value
    assert "Question 1" in tab.set("share-questions", [("root", None)]).data("paper")
    assert not tab.app.warning


def test_a_finished_round_gives_a_report_with_a_name_that_no_link_holds():
    tab = Tab(page="practice").press("Show the answer").press("Next").press("Finish now")
    tab.app.text_input(key="practice-name").set_value("Ada <b>")
    name, report = tab.download("Download the report")
    assert name == "buys_computer-report.html"
    assert b"Name: Ada &lt;b&gt;" in report and b"0 of 1 question" in report
    assert "Ada" not in repr(tab.lesson.settings)
    assert "Name: Ada <b>" in text_of(parts_of(tab.download("As a Word file")[1])["word/document.xml"])
