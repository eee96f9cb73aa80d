from playwright.sync_api import expect

# Han and Kamber's figures for buys_computer. A whole number is the key of an option; None asks for the answer.
ROUND = [
    "-9/14*log2(9/14)-5/14*log2(5/14)",
    "0,694",
    "0.246",
    "0.151",
    1,
    2,
    "0.971",
    "0.571",
    2,
    1,
    "0.020",
    3,
    None,
    2,
]


def ready_for(page, number):
    expect(page.locator(".st-key-practice-ask")).to_contain_text(f"Question {number} of")
    expect(page.locator(".st-key-practice-work :is(input, [class*=-options]):focus")).to_have_count(1)


def enter(page, text):
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def test_a_round_by_keyboard_with_one_slip_diagnosed(learner):
    page = learner.open("practice")
    for number, answer in enumerate(ROUND, 1):
        ready_for(page, number)
        if number == 3:
            enter(page, "0.293")
            verdict = page.locator(".st-key-practice-verdict-wrong")
            expect(verdict).to_contain_text("You averaged the branches without weighting them by size")
            expect(verdict.locator(".ct-result")).to_have_text("0.647")
            page.keyboard.press("ControlOrMeta+a")
        if answer is None:
            for key in "Tab", "Tab", "Tab", "Enter":
                page.keyboard.press(key)
        elif isinstance(answer, int):
            page.keyboard.press(str(answer))
        else:
            enter(page, answer)
        expect(page.locator("[class*=-next] button:focus")).to_have_count(1)
        page.keyboard.press("Enter")
    expect(page.get_by_text("You answered 12 of 14 questions right the first time")).to_be_visible()
    expect(page.get_by_role("row", name="Gain 3 1 0 needs work")).to_be_visible()


def test_a_new_problem_outlives_a_change_of_page_and_language_and_spares_the_table(learner):
    page = learner.open("practice")
    learner.press("New problem")
    expect(page.locator(".st-key-practice-scene")).not_to_contain_text("credit_rating")
    learner.press("Show the answer")
    learner.press("Next")
    learner.visit("Grow")
    expect(page.locator(".ct-board")).to_contain_text("credit_rating")
    learner.visit("Practice", "Study")
    learner.press("中文")
    expect(page.locator(".st-key-practice-ask")).to_contain_text("第 2 题")
    learner.press("回到我的表")
    expect(page.locator(".st-key-practice-scene")).to_contain_text("credit_rating")
