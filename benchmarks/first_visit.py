"""A first visit on a slow link, beside plain Streamlit: `python -m benchmarks.first_visit [--visits N]`."""

import argparse
import time
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import Browser

from .report import print_table, verdict
from .serving import ROOT, chromium, serving

LINK = "/?example=buys_computer"
SLOW_LINK = {"offline": False, "latency": 20, "downloadThroughput": 5e6 / 8, "uploadThroughput": 5e6 / 8}
FIRST_STEP = ".ct-board[data-step] .ct-body > *"
PAINTED = """async (selectors) => {
  const frame = () => new Promise(requestAnimationFrame);
  while (!selectors.every((each) => document.querySelector(each))) await frame();
  await document.fonts.load('1em "Source Sans"');
  await frame();
  return performance.now() / 1000;
}"""
"""Text is invisible until its font is there."""


class Visit(NamedTuple):
    seconds: float
    megabytes: float
    """All that came until the page had been quiet for a second, by HTTP or over the websocket."""
    paths: list[str]


def visit(browser: Browser, url: str, *selectors: str, slowly: bool = True) -> Visit:
    """With an empty cache, until all of these elements are painted."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    page, sizes, paths, pending = context.new_page(), list[float](), list[str](), set[str]()
    network = context.new_cdp_session(page)

    def asked(event: dict[str, Any]) -> None:
        if event["request"]["url"].startswith("http"):
            paths.append(urlsplit(event["request"]["url"]).path)
            pending.add(event["requestId"])

    def came(event: dict[str, Any]) -> None:
        sizes.append(event.get("encodedDataLength", 0))
        pending.discard(event["requestId"])

    network.send("Network.enable")
    if slowly:
        network.send("Network.emulateNetworkConditions", SLOW_LINK)
    network.on("Network.requestWillBeSent", asked)
    network.on("Network.loadingFinished", came)
    network.on("Network.loadingFailed", came)
    network.on("Network.webSocketFrameReceived", lambda got: sizes.append(len(got["response"]["payloadData"]) * 3 / 4))
    page.goto(url, wait_until="commit")
    seconds, heard, deadline = page.evaluate(PAINTED, selectors), 0, time.monotonic() + 30
    while (pending or heard < len(sizes)) and time.monotonic() < deadline:
        heard = len(sizes)
        page.wait_for_timeout(1000)
    context.close()
    return Visit(seconds, sum(sizes) / 1e6, paths)


def usual_visit(browser: Browser, script: str, visits: int, *selectors: str) -> Visit:
    """The median, from a server that has had a visitor before."""
    with serving(ROOT / script) as server:
        visit(browser, server.address + LINK, *selectors, slowly=False)
        each = [visit(browser, server.address + LINK, *selectors) for _ in range(visits)]
    return Visit(median(one.seconds for one in each), median(one.megabytes for one in each), each[0].paths)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visits", type=int, default=3)
    visits = parser.parse_args(arguments).visits
    with chromium() as browser:
        ours = usual_visit(browser, "app.py", visits, FIRST_STEP)
        plain = {
            "The same step from Streamlit's own elements": usual_visit(
                browser, "benchmarks/plain_page.py", visits, "[data-testid=stGraphVizChart] svg", "[data-testid=stText]"
            ),
            "A Streamlit page of one line of text": usual_visit(
                browser, "benchmarks/one_line.py", visits, "[data-testid=stText]"
            ),
        }
    lines = [
        ("Chalktree", f"{ours.megabytes:.2f} MB", f"{ours.seconds:.2f} s", "≤ 1.6 MB", verdict(ours.megabytes <= 1.6))
    ]
    for name, theirs in plain.items():
        ratio = theirs.seconds / ours.seconds
        figures = f"{theirs.megabytes:.2f} MB", f"{theirs.seconds:.2f} s, {ratio:.2f}× Chalktree's"
        lines.append((name, *figures, "≥ 2×", verdict(ratio >= 2)))
    print_table(("A first visit at 5 Mbit/s, 20 ms away", "Received", "Painted after", "Target", "Result"), lines)


if __name__ == "__main__":
    main()
