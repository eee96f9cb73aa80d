"""What lets one process serve a hall: its files, the feed of steps, shared work and long jobs."""

import asyncio
import gzip
import io
import json
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urljoin

import pytest
from starlette.applications import Starlette
from tab import Tab, roomy, seat_with

from engine.data.read import read_table
from engine.handouts.homework import homework_zip
from engine.lesson.lesson import Lesson
from engine.lesson.study import Study
from engine.messages import Refusal
from engine.render.frames import Frame
from engine.render.style import Style
from pages.common import board, downloads
from pages.server import files, internals, upkeep
from pages.server.apart import made_apart
from pages.server.feed import Feed
from pages.server.results import Results
from pages.server.routes import ROUTES


def ask(path, posted=b"", encodings="gzip"):
    """The status, headers and body with which the routes answer."""
    headers = [(b"accept-encoding", encodings.encode()), (b"content-length", b"%d" % len(posted))]
    scope = {"type": "http", "method": "POST" if posted else "GET", "path": path, "headers": headers}
    sent = []

    async def receive():
        return {"type": "http.request", "body": posted}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor() as elsewhere:  # Playwright may be running a loop in this thread
        elsewhere.submit(asyncio.run, Starlette(routes=ROUTES)(scope, receive, send)).result()
    return sent[0]["status"], dict(sent[0]["headers"]), sent[1]["body"]


def step_to(tab, step, moves, ticket=None, **changes):
    data = tab.data("board-grow")
    position = {"deck": data["deck"], "step": step, "moves": moves, "manner": data["manner"], "wanted": [step]}
    posted = json.dumps(position | {"scenes": []} | changes).encode()
    status, _, body = ask(f"/chalktree/{ticket or tab.seat.counter.ticket}/step", posted)
    return json.loads(gzip.decompress(body)) if status == 200 else None


def test_the_page_names_files_that_are_all_served_and_small():
    page = gzip.decompress(ask("/prune")[2]).decode()
    assert "<title>Chalktree<" in page and 'id="main-script"' in page and "./static/" not in page
    paths = {urljoin("/prune", name) for name in re.findall(r'"(\./files/[^"]+)"', page)}
    replies = [ask(path) for path in paths]
    assert all(status == 200 and b"immutable" in headers[b"cache-control"] for status, headers, _ in replies)
    assert 500_000 < sum(len(body) for *_, body in replies) < 1_000_000
    named = {path.split("/")[-1].split(".")[0] for path in paths}
    assert {
        "index",
        "chalktree",
        "Selectbox",
        "recordbatch",
        "SourceSansVF-Upright",
    } <= named  # one is imported twice removed


def test_a_file_is_compressed_only_for_a_browser_that_asks_and_no_other_is_served():
    name = internals.main_script()
    _, headers, plain = ask(f"/files/{name}", encodings="identity")
    assert b"content-encoding" not in headers and b"javascript" in headers[b"content-type"]
    assert plain == internals.static_files()[name].read_bytes() == gzip.decompress(ask(f"/files/{name}")[2])
    assert [ask(f"/files/{name}")[0] for name in ("js/none.js", "../index.html", "chalktree.old.js")] == [404] * 3
    assert b"class BoardHost" in ask(f"/files/{files.library_name()}", encodings="")[2]


def test_a_fed_step_is_the_frame_that_a_run_gives_and_the_next_run_knows_it():
    tab = Tab()
    fed = step_to(tab, 9, moves=2)
    assert step_to(tab, 8, moves=1)  # overtaken
    assert fed["frames"]["9"] == Tab(replace(tab.lesson, steps={"grow": 9})).data("board-grow")["frames"]["9"]
    assert set(fed["scenes"]) == set(fed["frames"]["9"]["scenes"])
    data = tab.run().data("board-grow")
    assert (tab.data("keep")["lesson"]["settings"]["steps"], data["step"], data["moves"]) == ({"grow": 9}, 9, 2)


def test_a_fed_step_is_kept_on_leaving_the_page_and_the_board_has_frames_on_return():
    tab = Tab()
    step_to(tab, 9, moves=1)
    assert tab.run("data").lesson.steps["grow"] == 9
    assert "9" in tab.run("grow").data("board-grow")["frames"]


def test_a_step_that_was_heard_does_not_overrule_a_later_change():
    tab = Tab()
    step_to(tab, 9, moves=1)
    tab.run().seat.keep(tab.lesson.revised(steps={"grow": 4}))
    assert step_to(tab.run(), 9, moves=1) and tab.run().lesson.steps["grow"] == 4


def test_the_feed_declines_another_deck_a_wrong_ticket_nonsense_and_a_tab_that_has_left():
    tab = Tab()
    assert not step_to(tab, 9, 1, deck="old") and not step_to(tab, 9, 1, ticket="wrong")
    assert not step_to(tab, "nine", 1) and not step_to(tab, 9, 1, scenes=["long" * 5000])
    assert "grow" not in tab.run().lesson.steps
    tab.seat.leave()
    assert not step_to(tab, 9, 1)


def test_a_board_that_keeps_another_waiting_gets_one_frame(monkeypatch):
    monkeypatch.setattr("pages.server.feed.TIME_FOR_SPARE_FRAMES", 1000)
    monkeypatch.setattr("pages.server.feed.TIME_IN_A_CROWD", -1)
    mine, got = Feed("mine", range(9), lambda _: Frame({}, {}), 0, print), []
    other = Feed("other", range(9), lambda _: got.append(mine.frames([1, 2], ())) or Frame({}, {}), 0, print)
    other.frames([0], ())
    assert (list(got[0]["frames"]), got[0]["unfinished"]) == ([1], False)
    assert list(mine.frames([1, 2, 99], ())["frames"]) == [1, 2]


def test_learners_who_ask_together_share_the_work_even_if_the_first_gives_up():
    memory, together, calls = roomy(), threading.Barrier(6), []

    def work():
        calls.append(None)
        threading.Event().wait(0.02)
        if len(calls) == 1:
            raise KeyboardInterrupt
        return object()

    def learner():
        together.wait()
        return memory.remember(memory.examples, "tree", work)

    with ThreadPoolExecutor(6) as hall:
        asked = [hall.submit(learner) for _ in range(6)]
    assert len(calls) == 2 and len({each.result() for each in asked if not each.exception()}) == 1


def test_classmates_with_one_file_share_its_frames(monkeypatch):
    memory, lesson = roomy(), Lesson(table=read_table("a,y\n" + "u,p\nv,q\n" * 5, "handout"))
    first, second = Tab(seat=seat_with(lesson, memory)), Tab(seat=seat_with(lesson, memory))
    fed = step_to(first, 1, moves=1)
    monkeypatch.setattr(board, "frame", lambda *_: pytest.fail("made again"))
    assert step_to(second, 1, moves=1) == fed


def test_many_frames_do_not_push_out_their_tree():
    results = Results()
    results.put("tree", tree := object())
    for step in range(200):
        results.put(step, Frame({"body": "x" * 5000}, {}))
        results.trim(500_000)
    assert results.get("tree") is tree and results.get(199) and not results.get(0) and results.size <= 500_000


def test_many_worksheets_are_made_in_another_process_and_are_the_same(monkeypatch):
    def sheets(content):
        return {
            name: zipfile.ZipFile(io.BytesIO(content)).read(name)
            for name in zipfile.ZipFile(io.BytesIO(content)).namelist()
        }

    lesson = Lesson.of_example("buys_computer").with_view("share", tab="worksheet", fresh=True, seed=3, variants=2)
    tab = Tab(replace(lesson, style=Style("zh")), "share")
    expected = sheets(homework_zip(tab.seat.study(), "html", 3, 2))
    monkeypatch.setattr("engine.handouts.homework.on_paper", None)
    label = next(button.label for button in tab.app.button if "zip" in button.label.lower())
    assert homework_zip in downloads.LONG_JOBS and sheets(tab.download(label)[1]) == expected and len(expected) == 2


def test_a_refusal_comes_back_from_the_other_process():
    study = Study(Lesson.of_example("buys_computer"))
    with pytest.raises(Refusal) as here:
        homework_zip(study, "html", 0, 100_000)
    with pytest.raises(Refusal) as there:
        made_apart(homework_zip, study, "html", 0, 100_000)
    assert there.value.message == here.value.message


def test_a_server_has_room_for_the_connections_of_a_hall():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, before[1]))
        upkeep.allow_many_connections()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= 300 * 5
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
