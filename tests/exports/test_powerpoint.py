import json
from itertools import combinations

import pytest
from office_reader import MC, A, P, box_of, equations_in, slides_of, text_of, worked_out

from engine.cli.commands import main
from engine.handouts.exports import solution


def titled(slides, title):
    return [(slide, notes) for slide, notes in slides if text_of(slide.find(f"{P}sp")) == title]


def tables_in(slide):
    return [[list(map(text_of, row.iter(f"{A}tc"))) for row in each.iter(f"{A}tr")] for each in slide.iter(f"{A}tbl")]


def meet(one, other):
    return all(min(one[side + 2], other[side + 2]) - max(one[side], other[side]) > 0.5 for side in (0, 1))


def assert_tidy(slides):
    """Nothing leaves its slide or covers anything else, and within a picture no text covers other text."""
    for slide, _ in slides:
        title = text_of(slide.find(f"{P}sp"))
        boxes = list(filter(None, map(box_of, slide)))
        assert all(left >= 0 and top >= 60 and right <= 960 and bottom <= 540 for left, top, right, bottom in boxes)
        assert not any(meet(*pair) for pair in combinations(boxes, 2)), title
        for group in slide.iter(f"{P}grpSp"):
            texts = [box_of(shape) for shape in group if text_of(shape)]
            assert not any(meet(*pair) for pair in combinations(texts, 2)), title
        numbers = [
            name.get("id") for shape in slide for name in (shape[0] if "Alt" in shape.tag else shape).iter(f"{P}cNvPr")
        ]
        assert len(numbers) == len(set(numbers))
        assert all(int(look.get("sz", 800)) >= 800 for box in slide.findall(f"{P}sp") for look in box.iter(f"{A}rPr"))


def test_a_step_has_its_table_equations_dots_and_notes(study_of):
    """Han, Kamber and Pei, example 8.1."""
    slides = slides_of(solution(study_of("buys_computer", "id3", notation="han"), "pptx"))
    assert_tidy(slides)
    ((slide, notes),) = titled(slides, "Try age")
    counts = [["age", "● no", "■ yes"], ["youth", "3", "2"], ["middle_aged", "0", "4"], ["senior", "2", "3"]]
    assert tables_in(slide) == [counts]
    assert "Info_{age}(D)={5}/{14}×0.971+{4}/{14}×0+{5}/{14}×0.971=0.694" in equations_in(slide)
    assert "Info_age(D) = 5/14 × 0.971 + 4/14 × 0 + 5/14 × 0.971 = 0.694" in map(text_of, slide.iter(f"{MC}Fallback"))
    assert "Split the rows by age" in notes and "Gain(age) = " in notes

    shapes = slide.find(f"{P}grpSp").findall(f"{P}sp")

    def boxes(outline, colour):
        look = f"{P}spPr/{A}prstGeom[@prst='{outline}']/../{A}solidFill/{A}srgbClr[@val='{colour}']"
        return [box_of(shape) for shape in shapes if shape.find(look) is not None]

    *trays, _node = boxes("roundRect", "FFFFFF")
    classes = boxes("ellipse", "E69F00"), boxes("rect", "0072B2")
    assert [[sum(meet(dot, tray) for dot in dots) for dots in classes] for tray in trays] == [[3, 2], [0, 4], [2, 3]]
    # The root and two inner nodes try 4, 3 and 3 attributes, and there are 5 leaves.
    titles = [text_of(each.find(f"{P}sp")) for each, _ in slides]
    assert [sum(title.startswith(word) for title in titles) for word in ("Try", "Choose", "Make")] == [10, 3, 5]
    assert not any("continued" in title for title in titles)


@pytest.mark.parametrize(
    "example, preset, prune, language",
    [
        ("watermelon_3_0_alpha", "cart", "cost-complexity", "zh"),
        ("golf_missing", "c45", "pessimistic", "en"),
        ("hours_played", None, None, "en"),
    ],
)
def test_each_working_comes_to_its_result_and_nothing_overlaps(study_of, example, preset, prune, language):
    slides = slides_of(solution(study_of(example, preset, prune, language), "pptx"))
    assert_tidy(slides)
    checked = [worked for slide, _ in slides for worked in map(worked_out, equations_in(slide)) if worked]
    assert len(checked) > 15
    for value, result in checked:
        assert value == pytest.approx(result, abs=0.004, rel=0.02)


def test_labels_stay_text(hostile):
    study, labels = hostile
    slides = slides_of(solution(study, "pptx"))
    ((table, _),) = titled(slides, "The table")
    assert labels <= {cell.lstrip("●■▲ ") for row in tables_in(table)[0] for cell in row}


def test_long_names_and_many_branches_fit(study_of):
    values = [f"{'a value with a very long name ' * 3}{row}" for row in range(30)]
    columns = {"the attribute" * 20: values, "class": [f"{'名' * 40}{row % 7}" for row in range(30)]}
    assert_tidy(slides_of(solution(study_of(columns, "id3"), "pptx")))


def test_a_large_tree_is_cut_short_and_says_so(study_of):
    slides = slides_of(solution(study_of("penguins", "cart", max_depth=None), "pptx"))
    assert_tidy(slides)
    assert len(slides) < 130
    ((finished, _),) = titled(slides, "The finished tree")
    assert "The tree is large" in text_of(finished)
    drawn = len(finished.findall(f".//{A}prstGeom[@prst='roundRect']"))
    assert text_of(finished).count("nodes are drawn") == text_of(finished).count(f"The top {drawn} of") == 1


def test_the_command_line_writes_each_file(tmp_path):
    def written(*arguments):
        assert main([*arguments, "-o", str(tmp_path / "file")]) == 0
        return (tmp_path / "file").read_bytes()

    assert b"word/document.xml" in written("explain", "t1_t2", "--format", "docx")
    assert json.loads(written("explain", "t1_t2", "--format", "ipynb"))["nbformat"] == 4
    slides = slides_of(written("score", "21,5 / 8,30", "18,33 / 11,2", "--format", "pptx"))
    assert_tidy(slides)
    assert any("0.266" in text_of(slide) for slide, _ in slides)
