"""The HTML replay, in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import solver
from solver.api.knowledge import positions_along

# What a person sees: each column's cards from the bottom up, found by where they are drawn.
SEEN_COLUMNS = """() => [...document.querySelectorAll(".slot")].map(slot => {
    const place = slot.getBoundingClientRect();
    return [...document.querySelectorAll(".card")]
        .map(card => [card, card.getBoundingClientRect()])
        .filter(([, box]) => Math.abs(box.x - place.x) < 1 && box.y > place.y - 1)
        .sort(([, a], [, b]) => a.y - b.y)
        .map(([card]) => getComputedStyle(card).color === "rgba(0, 0, 0, 0)" ? "?" : card.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a solution's page offline, and afterwards checks that it fetched nothing and raised no error."""
    context, problems = browser.new_context(offline=True, reduced_motion="reduce"), []
    url = (tmp_path / "replay.html").as_uri()

    def open_page(solution, width=1100, height=750):
        solver.export(solution, tmp_path / "replay.html", "html")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url == url or problems.append(request.url))
        page.set_viewport_size({"width": width, "height": height})
        page.goto(url)
        return page

    yield open_page
    context.close()
    assert problems == []


def solved(game, seed=1):
    return solver.solve(solver.deal(game, seed), shorten=0)


def faces(board, peeking=False):
    return [
        [card.face if peeking or depth >= hidden else "?" for depth, card in enumerate(column)]
        for column, hidden in zip(board.columns, board.hidden, strict=True)
    ]


@pytest.mark.parametrize("game", ["wisp", "tarantula"])
def test_each_step_shows_the_referee_s_board(show, game):
    solution = solved(game)
    page = show(solution)
    for position in positions_along(solution.board, solution.moves):
        assert page.evaluate(SEEN_COLUMNS) == faces(position)
        page.keyboard.press("ArrowRight")


def test_the_controls(show):
    solution = solved("wisp")
    page = show(solution)
    page.clock.install()
    caption = page.locator("#caption")
    page.keyboard.press("f")
    assert page.evaluate(SEEN_COLUMNS) == faces(solution.board, peeking=True)
    page.get_by_label("Next move").click()
    assert sorted(page.locator(".moved").all_inner_texts()) == sorted(card.face for card in solution.steps[0].cards)
    page.locator("#scrub").fill("20")
    expect(caption).to_contain_text("Move 20 of")
    page.keyboard.press("ArrowLeft")
    expect(caption).to_contain_text("Move 19 of")
    page.keyboard.press("Home")
    expect(caption).to_have_text("The starting position")
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_text("Pause")
    page.clock.run_for(1000 * solution.length)
    expect(caption).to_contain_text(f"Move {solution.length} of {solution.length}")
    expect(page.locator("#play")).to_have_text("Play")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (844, 390)])
def test_it_fits_a_phone(show, width, height):
    page = show(solved("spider"), width, height)
    page.locator("#scrub").fill("70")
    corners = page.evaluate(
        "[...document.querySelectorAll('.card, button, input')].map(e => e.getBoundingClientRect())"
    )
    assert all(box["left"] >= 0 and box["right"] <= width and 0 <= box["top"] < height - 10 for box in corners)


def test_a_lost_deal_shows_its_board_and_verdict(show):
    page = show(solution := solved("wisp", 1368))
    expect(page.locator("header")).to_contain_text("unwinnable")
    assert page.evaluate(SEEN_COLUMNS) == faces(solution.board)
