"""Walkthroughs as a notebook shows them: each keeps to itself, and leaves its host's keys and address alone."""

from playwright.sync_api import expect

from engine import api


def test_two_boards_step_apart_from_each_other_and_from_their_host(browser, tmp_path):
    boards = (api.grow(name, max_depth=1).explain().walkthrough(320) for name in ("golf", "loan"))
    host = tmp_path / "host.html"
    listener = "<script>pressed = []; addEventListener('keydown', (event) => pressed.push(event.key), true)</script>"
    cells = "".join(board._repr_html_() for board in boards)
    host.write_text(f"<!doctype html><meta charset=utf-8><input>{listener}{cells}", "utf-8")
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(host.as_uri())
        first, second = (page.locator("iframe").nth(place).content_frame for place in (0, 1))

        first.locator("h1").click()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        second.get_by_role("link", name="Classify").click()
        expect(second.locator("[aria-current=page]")).to_have_text("Classify")
        page.locator("input").click()
        page.keyboard.press("a")

        expect(first.locator(".ct-board")).to_have_attribute("data-step", "1")
        expect(second.locator(".ct-board")).to_have_attribute("data-step", "0")
        assert (page.evaluate("pressed"), page.url, errors) == (["a"], host.as_uri(), [])
