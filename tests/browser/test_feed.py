"""Plain steps go to the server without a run of Streamlit, and none is lost for that."""


def step_on(learner, presses):
    for _ in range(presses):
        with learner.page.expect_response(lambda reply: reply.url.endswith("/step")):
            learner.page.keyboard.press("ArrowRight")
    learner.settle()


def test_a_step_needs_no_run_and_outlasts_going_back(learner):
    page, sent = learner.page, []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    learner.open("data?example=buys_computer")
    learner.visit("Grow")
    before = len(sent)
    step_on(learner, 8)
    assert len(sent) == before and learner.at_step(8).inner_text() and not page.locator(".ct-waiting").count()
    page.go_back()  # no click, at which the board could have spoken up
    page.locator(".ct-board").wait_for(state="detached")
    learner.visit("Grow")
    learner.at_step(8)


def test_a_step_that_the_feed_never_hears_of_goes_through_streamlit(learner):
    page, held = learner.open("?example=buys_computer"), []
    page.route("**/step", lambda route: route.abort())
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    learner.settle().locator(".ct-board:not(.ct-waiting)").wait_for()
    page.route("**/step", lambda route: held.append(route))
    with page.expect_request("**/step"):
        page.keyboard.press("ArrowRight")
    page.get_by_role("link", name="Data", exact=True).first.hover()
    page.mouse.down()
    learner.settle().mouse.up()
    page.locator(".ct-board").wait_for(state="detached")
    learner.visit("Grow")
    learner.at_step(10)
