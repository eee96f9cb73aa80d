"""Each feature through the page, the command line and the API: `python -m benchmarks.interfaces`.

Wall-clock seconds of one cold run. The command line's times include starting Python, reading and growing; the API's
include reading and growing; a page's is the server's time for its first visit, in the order listed.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from engine import api
from engine.learn.ensembles.plan import Kind

from . import tables
from .client import Client
from .report import Line, print_table
from .serving import ROOT, serving

SIZES = 300, 50_000
PAGES = "grow", "tree", "prune", "classify", "ensembles", "practice", "build", "compare", "learn", "share"
STEPPED = "grow", "prune", "ensembles"
Call = Callable[[Path], object]

BOOSTING: tuple[Kind, ...] = "adaboost", "gradient", "xgboost"
TWO_VALUED = "x7"


def _boosted(kind: Kind, file: Path) -> object:
    return api.grow_ensemble(file, kind, target=TWO_VALUED).rounds


FEATURES: dict[str, tuple[str, Call | None]] = {
    "Read, and stop at the root": ("grow {} --max-depth 0", lambda file: api.grow(file, max_depth=0)),
    "Grow CART with surrogates": ("grow {} --preset cart", lambda file: repr(api.grow(file, "cart"))),
    "Grow C4.5": ("grow {} --format json", lambda file: api.grow(file).to_json()),
    "Pessimistic pruning": ("grow {} --prune pessimistic", lambda file: api.grow(file).prune()),
    "j48 with raising": ("grow {} --preset j48 --prune pessimistic", lambda file: api.grow(file, "j48").prune()),
    "Reduced-error pruning": (
        "grow {} --prune reduced-error --validation-share",
        lambda file: api.grow(file, validation_share=0.25).prune("reduced-error"),
    ),
    "Merging low-gain leaves": ("grow {} --prune min-gain", lambda file: api.grow(file).prune("min-gain")),
    "Cost-complexity, cross-validated": (
        "grow {} --preset cart --prune cost-complexity",
        lambda file: api.grow(file, "cart").prune(),
    ),
    "Classify every row": ("classify {} {}", lambda file: api.grow(file).predict(file)),
    "Rules": ("grow {} --format rules", lambda file: api.grow(file).rules()),
    "Layout as PNG": ("grow {} --format png", lambda file: api.grow(file).picture("png")),
    "Worked solution, LaTeX": ("explain {} --format tex", lambda file: api.grow(file).explain().text("tex")),
    "Walkthrough": ("explain {} --format walkthrough", lambda file: api.grow(file).explain().text("walkthrough")),
    "Slides": ("explain {} --format pptx", lambda file: api.grow(file).explain().save(file.with_suffix(".pptx"))),
    "Worked solution, Word": (
        "explain {} --format docx",
        lambda file: api.grow(file).explain().save(file.with_suffix(".docx")),
    ),
    "30 worksheets": ("worksheet {} --seed 1 --variants 30", None),
    "A Moodle bank of 30 tables": ("quiz {} --seed 1 --variants 30", None),
    "A random forest of 25 trees": (
        "grow {} --ensemble forest --format scores",
        lambda file: api.grow_ensemble(file, "forest").rounds,
    ),
    **{
        f"25 rounds of {kind}, two classes": (
            f"grow {{}} --ensemble {kind} --target {TWO_VALUED} --format scores",
            partial(_boosted, kind),
        )
        for kind in BOOSTING
    },
}


def timed(work: Callable[..., object], *arguments: object) -> str:
    start = time.perf_counter()
    work(*arguments)
    return f"{time.perf_counter() - start:.2f}"


def command(words: str, file: Path) -> None:
    arguments = [str(file) if word == "{}" else word for word in words.split()]
    subprocess.run([sys.executable, "-m", "engine.cli", *arguments], cwd=ROOT, capture_output=True, check=True)


def commands_and_calls(files: list[Path]) -> Iterator[Line]:
    for name, (words, call) in FEATURES.items():
        yield (
            name,
            *(timed(command, words, file) for file in files),
            *(timed(call, file) if call else "" for file in files),
        )


async def pages(address: str, file: Path) -> list[str]:
    client = Client(address)
    await client.arrive()
    times = [await client.upload(file.read_bytes())]
    for page in PAGES:
        times.append(await client.visit("" if page == "grow" else page))
        if page in STEPPED:
            times.append(max([await client.step() for _ in range(30)]))
    await client.leave()
    assert not client.errors, client.errors
    return [f"{seconds:.2f}" for seconds in times]


async def first_visit(address: str) -> None:
    client = Client(address)
    await client.arrive()
    await client.visit("")
    await client.leave()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{rows}.csv") for rows in SIZES]
        for file, rows in zip(files, SIZES, strict=True):
            file.write_bytes(tables.as_csv(tables.mixed(rows, classes=3, missing=0.02, seed=rows)))
        columns = (f"{way}, {rows:,} rows" for way in ("Command", "API") for rows in SIZES)
        print_table(("Seconds", *columns), commands_and_calls(files))

        start = time.perf_counter()
        with serving() as server:
            asyncio.run(first_visit(server.address))
            started = f"{time.perf_counter() - start:.2f}"
            times = [asyncio.run(pages(server.address, file)) for file in files]
    names = ["Upload"]
    for page in PAGES:
        names += [page.title(), *[f"{page.title()}: the slowest of 30 steps"] * (page in STEPPED)]
    header = "Page, seconds", *(f"{rows:,} rows" for rows in SIZES)
    print_table(header, [("From launch to the first page", started, "")], zip(names, *times, strict=True))


if __name__ == "__main__":
    main()
