"""A lecture hall on one server, over loopback: `python -m benchmarks.classroom [--short] [--minutes N]`.

The learners run on the same machine, and so take their share of its cores.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median, quantiles

import psutil

from . import tables
from .client import Client, Connection
from .first_visit import FIRST_STEP, LINK, visit
from .report import Line, print_table, verdict
from .serving import Server, chromium, serving

RUSH, RUSH_SECONDS = 100, 10
RUSH_LINKS = "example=buys_computer", "example=titanic&preset=c45&recipe.max_depth=null"
KEPT_FOR = 30
"""Seconds for which this server keeps a table, in place of the usual half hour."""
LINKS = (
    ("", "example=buys_computer&preset=c45"),
    ("", "example=watermelon_2_0_alpha"),
    ("", "example=titanic&preset=cart&recipe.max_depth=null"),
    ("", "example=titanic&preset=c45&recipe.max_depth=null"),
    ("", "example=penguins"),
    ("prune", "example=titanic&preset=c45&recipe.max_depth=null"),
)
PAGES = "", "tree", "prune", "classify"
ALGORITHMS = "ID3", "C4.5", "CART"
Job = Callable[[Client], Awaitable[None]]


def files_of_a_first_visit() -> list[str]:
    """What Chromium fetches from a server of its own, without the addresses that belong to its one tab."""
    with serving() as server, chromium() as browser:
        paths = visit(browser, server.address + LINK, FIRST_STEP, slowly=False).paths
    return [path for path in paths if not path.startswith("/chalktree/")]


async def rush(server: Server, link: str, paths: list[str]) -> Line:
    """The first learner comes as soon as the server answers. Each loads every file, and then starts stepping."""
    await Connection(server.address, {}).ask("/_stcore/health")
    chance, waits, stop = random.Random(0), list[float](), asyncio.Event()
    clients, before = [Client(server.address) for _ in range(RUSH)], _processor_seconds(server)

    async def come(client: Client, number: int) -> None:
        await asyncio.sleep(chance.uniform(0, RUSH_SECONDS) if number else 0)
        start = time.monotonic()
        await client.arrive(paths)
        await client.visit("", link)
        waits.append(time.monotonic() - start)
        if len(waits) == RUSH:
            stop.set()
        await study(client, number, stop, change_every=3600)
        await client.leave()

    await asyncio.gather(*(come(client, number) for number, client in enumerate(clients)))
    each, errors = 1000 * (_processor_seconds(server) - before) / RUSH, _errors(clients)
    measured = f"{_p95(waits):.0f} ms (median {1000 * median(waits):.0f}); {each:.0f} ms of processor each; {errors}"
    return (
        f"p95 to the first step of `{link}`",
        measured,
        "≤ 2 s",
        verdict(_p95(waits) <= 2000 and errors == "no error"),
    )


async def join(address: str, number: int) -> Client:
    """Every fourth learner uploads a table of their own, of 200 to 2,200 rows."""
    client = Client(address)
    await client.arrive()
    if number % 4 == 3:
        await client.upload(tables.as_csv(tables.mixed(200 + 20 * (number % 100), seed=number)))
        await client.visit("")
    else:
        await client.visit(*LINKS[number // 2 % len(LINKS)])
    await client.catch_up()
    return client


async def study(client: Client, seed: int, stop: asyncio.Event, change_every: float = 60) -> None:
    """A step every 2 to 4 s, of which one in twenty is a jump, and another page or algorithm every minute."""
    chance = random.Random(seed)
    change_at, pause = time.monotonic() + chance.uniform(0, change_every), chance.uniform(0, 3)
    while True:
        await asyncio.gather(asyncio.sleep(pause), client.catch_up())
        if stop.is_set():
            return
        if time.monotonic() < change_at:
            await client.step(1 if chance.random() < 0.95 else chance.randrange(1, 500))
        else:
            await change(client, chance)
            change_at += change_every
        pause = chance.uniform(2, 4)


async def change(client: Client, chance: random.Random) -> None:
    if "Algorithm" in client.widgets and chance.random() < 0.5:
        chosen = client.widgets["Algorithm"].string_array_value.data
        await client.choose("Algorithm", chance.choice([each for each in ALGORITHMS if each not in chosen]))
    else:
        await client.visit(chance.choice([page for page in PAGES if page != client.page]))


async def large_table(client: Client, content: bytes) -> None:
    await client.upload(content)
    await client.visit("")


async def large_picture(client: Client) -> None:
    await client.visit("tree", "example=titanic&preset=id3&recipe.max_depth=null")
    await client.open_menu("tree", "Download")
    await client.download("tree", "PNG")


async def many_worksheets(client: Client) -> None:
    await client.visit("share", 'example=buys_computer&share.tab="worksheet"&share.fresh=true&share.variants=500')
    await client.download("share", "Download 500 worksheets (zip)")


async def many_predictions(client: Client, content: bytes) -> None:
    await client.visit("classify", 'example=golf&classify.tab="many_rows"')
    await client.upload(content, "classify")
    await client.download("classify", "Download the predictions")


def long_jobs() -> dict[str, Job]:
    new_rows = b"outlook,temperature,humidity,windy,remark\n" + b"sunny,75,70,true,as it was last week\n" * 850_000
    return {
        "uploads 100,000 rows and grows their tree": partial(
            large_table, content=tables.as_csv(tables.mixed(100_000, missing=0))
        ),
        "downloads a picture of 1,000 nodes": large_picture,
        "downloads 500 worksheets": many_worksheets,
        "downloads predictions for 30 MB of rows": partial(many_predictions, content=new_rows),
    }


async def lecture(server: Server, learners: int, minutes: float, jobs: dict[str, Job], waits: bool) -> list[Line]:
    clients = [await join(server.address, 0)]
    idle = _megabytes(server)
    clients += [await join(server.address, number) for number in range(1, learners)]
    stop = asyncio.Event()
    tasks = [asyncio.create_task(study(client, seed, stop)) for seed, client in enumerate(clients)]
    lines = await undisturbed(server, clients, minutes)
    heavy = [Client(server.address) for _ in jobs]
    lines += [await disturbed(clients, one, *job) for one, job in zip(heavy, jobs.items(), strict=True)]
    peak = _megabytes(server)
    stop.set()
    await asyncio.gather(*tasks)
    await asyncio.gather(*(client.leave() for client in clients + heavy))
    errors = _errors(clients + heavy)
    lines.append(("Errors", errors, "none", verdict(errors == "no error")))
    if waits:
        await asyncio.sleep(2 * KEPT_FOR + 30)
        after = _megabytes(server)
        measured = f"{after:.0f} MB, from {peak:.0f} MB; {idle:.0f} MB with one learner"
        released = verdict(after - idle < (peak - idle) / 2)
        lines.append(("Memory once the tables expire", measured, "over half of the rise released", released))
    return lines


async def undisturbed(server: Server, clients: list[Client], minutes: float) -> list[Line]:
    start, before, memory = time.monotonic(), _processor_seconds(server), []
    for _ in range(10):
        await asyncio.sleep(6 * minutes)
        memory.append(_megabytes(server))
    times, used = _responses(clients, start), _processor_seconds(server) - before
    steps = sum(client.moves for client in clients)
    response = f"{_p95(times):.0f} ms (median {1000 * median(times):.0f})"
    course = f"{memory[0]:.0f}, {memory[4]:.0f} and {memory[-1]:.0f} MB after a tenth, half and all of the time"
    fits = max(memory) < 1024 and memory[-1] <= 1.1 * memory[4]
    return [
        (f"p95 of {len(times):,} responses, in {steps:,} steps", response, "≤ 250 ms", verdict(_p95(times) <= 250)),
        (
            "The server's processor time",
            f"{used / (60 * minutes):.2f} cores, {1000 * used / steps:.1f} ms a step",
            "",
            "",
        ),
        ("Memory", course, "< 1 GB, flat (+10 % in the second half)", verdict(fits)),
    ]


async def disturbed(others: list[Client], heavy: Client, name: str, job: Job) -> Line:
    await heavy.arrive()
    start = time.monotonic()
    await job(heavy)
    took = time.monotonic() - start
    await asyncio.sleep(1)  # for the steps that it held up
    p95 = _p95(_responses(others, start))
    return f"p95 while one {name} ({took:.1f} s)", f"{p95:.0f} ms", "≤ 500 ms", verdict(p95 <= 500)


def _responses(clients: list[Client], since: float) -> list[float]:
    return [seconds for client in clients for ended, seconds in client.responses if ended > since]


def _errors(clients: list[Client]) -> str:
    return ", ".join(sorted({error for client in clients for error in client.errors})) or "no error"


def _p95(seconds: list[float]) -> float:
    return 1000 * quantiles(seconds, n=20)[-1]


def _megabytes(server: Server) -> float:
    return psutil.Process(server.process_id).memory_info().rss / 2**20


def _processor_seconds(server: Server) -> float:
    return sum(psutil.Process(server.process_id).cpu_times()[:2])


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("rush", "lecture"))
    parser.add_argument("--learners", type=int, default=300, help="in the lecture")
    parser.add_argument("--minutes", type=float, default=10, help="of the lecture, before the long jobs")
    parser.add_argument("--no-jobs", action="store_true", help="leave out the long jobs")
    parser.add_argument("--short", action="store_true", help="do not wait for the tables to expire")
    given = parser.parse_args(arguments)
    if given.only != "lecture":
        paths, lines = files_of_a_first_visit(), []
        for link in RUSH_LINKS:
            with serving() as server:
                lines.append(asyncio.run(rush(server, link, paths)))
        title = f"{RUSH} learners in {RUSH_SECONDS} s, each fetching {len(paths)} files from a new server"
        print_table((title, "Measured", "Target", "Result"), lines)
    if given.only != "rush":
        jobs = {} if given.no_jobs else long_jobs()
        with serving(CHALKTREE_KEEP_SECONDS=str(KEPT_FOR)) as server:
            lines = asyncio.run(lecture(server, given.learners, given.minutes, jobs, waits=not given.short))
        print_table((f"{given.learners} learners for {given.minutes:g} minutes", "Measured", "Target", "Result"), lines)


if __name__ == "__main__":
    main()
