"""From a key press to the painted step, in Chromium, beside a plain Streamlit page: `python -m benchmarks.steps`."""

from collections.abc import Iterator
from statistics import median, quantiles
from urllib.parse import parse_qsl

from playwright.sync_api import Browser, Page

from engine.lesson.links import open_link
from engine.lesson.study import Study

from .report import Line, print_table, verdict
from .serving import ROOT, chromium, serving

PRESSES = 20
PAUSE = 600
"""Milliseconds between a painted step and the next press."""
TITANIC = "example=titanic&recipe.max_depth="
TREES = {
    "buys_computer": "example=buys_computer&preset=c45",
    "About 500 nodes": f"{TITANIC}null&preset=cart&recipe.missing=%22fractional%22&recipe.min_node_rows=3",
    "The full Titanic tree": f"{TITANIC}null&preset=c45",
    "About 2,000 nodes": f"{TITANIC}null&preset=id3&choices.categorical=[%22Age%22,%22Pclass%22]",
}
MOVING = "The full Titanic tree"
TIMES_AS_FAST = {"buys_computer": 3, "About 500 nodes": 10}

# Resolves after the frame in which the step appears has been painted, and before the next frame of its motion.
STOPWATCH = """(shown) => { window.lap = new Promise((resolve) => window.addEventListener("keydown", (event) => {
  const done = new Function(`return ${shown}`);
  const stop = () =>
    scheduler.postTask(() => resolve(performance.now() - event.timeStamp), { priority: "user-blocking" });
  const look = () => requestAnimationFrame(() => (done() ? stop() : look()));
  look();
}, { once: true, capture: true })); }"""
# Resolves to the times at which frames began, from the step's own to the end of its motion.
FILM = """(shown) => { window.film = new Promise((resolve) => {
  const done = new Function(`return ${shown}`), times = [];
  const look = (time) => {
    if (done()) times.push(time);
    time - times[0] > 260 ? resolve(times) : requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}); }"""
OURS = "document.querySelector('.ct-board')?.dataset.step === '{}'"
PLAIN = "[...document.querySelectorAll('svg .graph > text')].some((text) => text.textContent === 'step {}.')"


def opened(browser: Browser, url: str, shown: str, step: int = 0) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    page.wait_for_function(shown.format(step), timeout=180_000)
    page.wait_for_timeout(1500)
    return page


def laps(browser: Browser, url: str, shown: str, presses: int, start: int = 0) -> list[float]:
    page, times = opened(browser, url, shown, start), []
    for step in range(start + 1, start + presses + 1):
        page.evaluate(STOPWATCH, shown.format(step))
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("window.lap"))
        page.wait_for_timeout(PAUSE)
    page.close()
    return times


def frame_rates(browser: Browser, url: str, start: int) -> list[float]:
    """Frames a second while the dots move, once each step has been painted."""
    page, rates = opened(browser, url, OURS, start), []
    for step in range(start + 1, start + PRESSES + 1):
        page.evaluate(FILM, OURS.format(step))
        page.keyboard.press("ArrowRight")
        _painted, *times = page.evaluate("window.film")
        rates.append(1000 * (len(times) - 1) / (times[-1] - times[0]))
        page.wait_for_timeout(PAUSE / 2)
    page.close()
    return rates


def presses_kept(browser: Browser, url: str) -> int:
    page = opened(browser, url, OURS)
    for _ in range(50):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(20)
    page.wait_for_timeout(3000)
    kept = int(page.locator(".ct-board").get_attribute("data-step") or 0)
    page.close()
    return kept


def lines(browser: Browser, ours: str, plain: str) -> Iterator[Line]:
    smallest = 0.0
    for name, query in TREES.items():
        growth = Study(open_link(dict(parse_qsl(query)), "grow")).growth
        times = laps(browser, f"{ours}/?{query}&step=1", OURS, PRESSES)
        if smallest:  # half-way through, where the drawn part of the tree keeps changing
            middle = len(growth) // 2
            times += laps(browser, f"{ours}/?{query}&step={middle + 1}", OURS, PRESSES, middle)
        own = median(times)
        smallest = smallest or own
        figures = f"{name} ({growth.tree.n_nodes:,} nodes)", f"{own:.0f} ms", f"{quantiles(times, n=20)[-1]:.0f} ms"
        if target := TIMES_AS_FAST.get(name):
            theirs = median(laps(browser, f"{plain}/?{query}", PLAIN, PRESSES // 2))
            beside = f"plain page {theirs:.0f} ms: {theirs / own:.0f}× as fast"
            yield *figures, beside, f"≥ {target}×", verdict(theirs >= target * own)
        else:
            yield *figures, f"{own / smallest:.2f}× buys_computer", "≤ 1.5×", verdict(own <= 1.5 * smallest)
        if name == MOVING:
            yield f"{name}: painted", *figures[1:], "", "p95 ≤ 50 ms", verdict(quantiles(times, n=20)[-1] <= 50)
    rates = frame_rates(browser, f"{ours}/?{TREES[MOVING]}&step=1", 0)
    usual, slow = median(rates), quantiles(rates, n=20)[0]
    yield f"{MOVING}: in motion", f"{usual:.0f} a second", f"{slow:.0f} a second", "", "60", verdict(round(usual) >= 60)
    kept = presses_kept(browser, f"{ours}/?{TREES[MOVING]}&step=1")
    yield "50 presses 20 ms apart", f"{kept} kept", "", "", "all", verdict(kept == 50)


def main() -> None:
    with serving() as ours, serving(ROOT / "benchmarks" / "plain_page.py") as plain, chromium() as browser:
        header = "Key press to painted step", "Median", "p95", "Beside", "Target", "Result"
        print_table(header, lines(browser, ours.address, plain.address))


if __name__ == "__main__":
    main()
