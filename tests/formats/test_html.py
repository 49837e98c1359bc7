"""The HTML replay, in a real browser. Its lines are kept here, so that no test rests on what the solver finds."""

import os
import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

import solver
from solver import PRESETS, Board, Rules, Solution, Verdict
from solver.api.knowledge import positions_along
from solver.formats import html

pytestmark = pytest.mark.slow

# What a person sees, found by where it is drawn: each column's cards from the bottom up, and the stock above them.
LOOK = """() => {
    const box = element => element.getBoundingClientRect();
    const cards = [...document.querySelectorAll(".card")].map(card => ({ ...box(card).toJSON(), card }));
    const face = ({ card }) => card.textContent || "?";
    const within = (place, list) => list.filter(({ left, right }) => left > place.left - 1 && right < place.right + 1);
    const places = [...document.querySelectorAll(".column")].map(box), tray = box(document.getElementById("finished"));
    const below = cards.filter(({ y }) => y > places[0].y);
    const above = cards.filter(({ y }) => y > tray.y && y < places[0].y);
    const uppermost = ({ card, x, y }) => document.elementFromPoint(x + 4, y + 6) === card;
    return {
        columns: places.map(place => within(place, below).sort((a, b) => a.x - b.x || a.y - b.y).map(face)),
        stock: places.map(place => within(place, above).sort((a, b) => a.x - b.x || b.y - a.y).map(face)),
        runs: within(tray, cards.filter(({ y }) => y === tray.y)).filter(uppermost).map(face),
        caption: document.getElementById("caption").textContent,
    };
}"""

# Whatever cannot be read or reached: a face that is small, covered or cut, and words or controls off the screen.
FAULTS = """smallest => {
    const faults = [], tray = document.getElementById("finished").getBoundingClientRect();
    const shows = (element, x, y) => element.contains(document.elementFromPoint(x, y));
    const inkOf = element => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return range.getBoundingClientRect();
    };
    for (const card of document.querySelectorAll(".card:not(:empty)")) {
        if (card.getBoundingClientRect().y === tray.y) continue;
        const { left, right, top, bottom } = inkOf(card), type = parseFloat(getComputedStyle(card).fontSize);
        const middle = (top + bottom) / 2;
        if (type < smallest) faults.push(`${card.textContent} is set in ${type}px`);
        if (!shows(card, left + 1, middle - type * .4) || !shows(card, right - 1, middle + type * .4))
            faults.push(`${card.textContent} is covered`);
    }
    for (const element of document.querySelectorAll("button, input, select, label, #caption, h1")) {
        const box = element.id === "caption" ? inkOf(element) : element.getBoundingClientRect();
        const { left, right, top, bottom } = box, x = (left + right) / 2;
        if (left < 0 || right > innerWidth || !shows(element, x, top + 3) || !shows(element, x, bottom - 3))
            faults.push(`${element.id || element.tagName} is cut off`);
    }
    const { scrollWidth, scrollHeight } = document.documentElement;
    return scrollWidth > innerWidth || scrollHeight > innerHeight ? [...faults, "the page scrolls"] : faults;
}"""


def at_every_frame(page, script, argument=None):
    """What a script gives at each press of Next. One call to the browser, because one for each frame is slow."""
    return page.evaluate(
        f"""argument => {{
            const next = document.getElementById("next"), look = {script}, seen = [look(argument)];
            while (next.ariaDisabled !== "true" && seen.length < 500) seen.push((next.click(), look(argument)));
            return seen;
        }}""",
        argument,
    )


def won(text):
    board_text, moves = text.split("moves:")
    board = solver.parse_board(board_text)
    steps, end = solver.replay(board, solver.parse_moves("\n".join(moves.split()), board))
    assert solver.is_won(end)
    return Solution(board, Verdict.WINNABLE, steps)


WISP = won("""
game: wisp
1: <JD> <5H> KH
2: <2D> <KD> 3H
3: <9H> <KC> 2S
4: <JC> <9S> KS
5: <5D> <5S> 9D
6: <7H> <AD> QD
7: <7C> <QC> JS
stock: AS AH 3C 4C 5C TS QH 4H AC 4D 7S 3S TD 4S TH 8H 2C JH 7D 6D 8S 8D QS 6C 3D 8C TC 6S 9C 2H 6H
moves:
7>6 deal 3>4 3>4 1>4 7>1 7>3 deal 5>7 deal 5>2 6>2 5>2 5>6 7>6 7>5x2 7>6 3>5 1>4 3>2 3>7x2 3>4 6>3 4>7x3 6>7 4>7
deal 3>5x2 7>3x3 5>7x3 5>4 5>3x3 5>7 2>5 2>7 4>3 4>7 3>7 4>3x2 7>4 4>2x3 5>4 4>5x2 3>4x8 4>3x9 6>4 1>6 deal 7>3x3
7>1x3 2>3 2>1x4 2>6x2 2>7 2>1 2>3 3>2x2 3>6x3 4>5x2 1>5x9 2>1x3 2>4 2>6 1>2x4 7>1x4 5>7x11 1>7x6 1>3 6>1x9 6>5x2 6>4
6>1 3>6x2 3>5x9 6>7x3 2>7x4 1>4x11
""")
TARANTULA = won("""
game: tarantula
1: <TC> <QS> <9C> <5S> <9D> TH
2: <3S> <6D> <4C> <3H> <AS> JC
3: <5S> <6S> <2C> <5D> <3D> 8C
4: <7S> <5C> <QS> <KS> <8D> 4S
5: <9S> <8S> <3C> <KS> 9H
6: <4H> <TS> <6C> <4H> AC
7: <2S> <QC> <AH> <7D> KD
8: <6C> <4C> <4S> <7H> 7S
9: <2H> <JH> <5C> <8C> TS
10: <2S> <4D> <8H> <JS> 6D
stock: JD KH AS QH AD QD 7C QH 7H 2D 3H TH KD 3C 9S 8H 9D 5D 2C TD TD 3D TC KH JS AD 7C 6S 5H 8D JC KC 7D 2H AC 3S
4D 2D 6H 5H 8S JD 6H AH 9H KC QD JH QC 9C
moves:
3>5 3>4 3>10 6>3 1>2 1>9 4>10x2 6>1 6>8 5>6x2 4>9 deal 3>10 10>9x6 1>8 8>2x2 deal 5>10 5>9 6>7 6>5 8>6x3 deal 1>5
8>10x2 2>8 7>5x3 1>10x3 1>3 10>1x9 10>3 10>9 1>4x10 6>10 deal 5>4 7>10 9>7 9>7x2 9>6x2 r4 4>10 1>4 9>4x10 6>7x3 r4
4>2 8>4x3 7>9x7 deal 4>3x5 4>1 9>6 9>10x8 3>2x10 r2 10>2x9 r2 8>7 5>2 8>9 10>8x3 10>8x2 8>5x6 r5 5>9 5>2 1>5x2 1>7
5>7x3 3>1 3>9x2 3>7 9>7x5 r7 9>6 7>2 7>9 6>4x3 2>7x5 6>4x6 6>4 7>1x6 2>7 9>2x2 2>4x3 2>3 3>2x2 2>1x3 2>1 r4 7>1x2 r1
""")
SPIDER = won("""
game: spider
1: <3C> <KH> <2C> <TC> <4D> JH
2: <8C> <JD> <JH> <KC> 4H
3: <3S> <TC> <8H> <QC> 9D
4: <8C> <5C> <JS> <QS> <QD> 8D
5: <9C> <2S> <5D> <5D> 4S
6: <9D> <TH> <6S> <TS> 9S
7: <JD> <6H> <JC> <9H> <7S> 2D
8: <2D> <JC> <KC> <9H> 7H
9: <4S> <QS> <6S> <AD> 6H
10: <4C> <3D> <5C> <AD> <7C> QD
stock: 4H QH 4D 7C KS AH 5H AC KH AC 2H TD AS 8D 6C QC 6C 9C 2S 2C 6D 7S 2H KS 7H TD QH 3D 3H 8S 5S KD 7D 5S AS 4C
7D 8H 5H 8S AH TS JS 3C 9S 3H 3S TH 6D KD
moves:
9>8 9>7 4>3 deal 3>7 4>3 4>9 4>5 4>5 deal 8>2 4>2 8>10 8>2x2 4>7 4>8 1>4 3>4 7>3x2 3>8x3 7>8 1>7 7>2x2 deal 2>10 9>2
7>4 3>2 1>5 1>4 7>8x2 deal 7>8 6>4 3>6x3 3>2 7>10 3>7 7>3x2 7>2 9>7 5>9 5>8 7>5x2 6>7x4 7>6x5 3>7x2 3>2 3>4 7>2x2
10>3x2 5>2x3 9>4x2 6>9x5 5>10 5>7x3 5>1 5>8 4>1x3 1>10x5 1>8 deal 2>3 5>3 2>8x5 5>9 5>7 5>2 9>10x8 3>5x3 3>5x2 9>3
9>5 5>9x6 4>5x2 4>9 4>3x2 9>4x8 9>4 4>9x10 7>9x2 4>9 4>6 8>3x6 8>4x4 8>9 8>10x4 6>4x2 5>8x2 8>2x6 6>5 6>4 9>8 6>9
6>7 9>7 10>6x5 10>9 6>10x6 10>7x8 8>6x2 2>8x10 2>7 1>2 10>8x2 1>8 10>1 10>7 9>10 6>9x3 2>9x7 2>6 2>8 6>2x2 2>6x3
8>5x3 10>6x2 10>8 10>6 8>10x2 1>8x2 2>1 2>3 4>3x3 2>3 2>1 2>7 6>2x3 4>6x4 9>1x10 6>7x7 10>7x3 8>1x2 1>10x3 10>2x4
2>5x8 5>3x12
""")
# Six runs are gone, and each move finishes another.
ENDGAME = won("""
game: spider-1
1: KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C
2: <AC> AC
3: KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C
4:
5:
6:
7:
8:
9:
10:
stock:
moves: 2>1 2>3
""")


def piled_up(rules, longest, hidden=0, stock=0):
    """A position with one long column, and the other cards shared out."""
    column, rest, others = rules.deck[:longest], rules.deck[longest + stock :], rules.columns - 1
    columns = (column, *(rest[start::others] for start in range(others)))
    board = Board(rules, columns, (hidden,) + (0,) * others, rules.deck[longest : longest + stock])
    return Solution(board, Verdict.UNWINNABLE)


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
    pages, problems, url = [], [], (tmp_path / "replay.html").as_uri()

    def open_page(solution, width=1100, height=750, **device):
        """A second call writes over the file, and loads it in the same tab."""
        solver.export(solution, tmp_path / "replay.html", "html")
        if not pages:
            pages.append(browser.new_page(offline=True, reduced_motion="reduce", **device))
            pages[0].on("pageerror", lambda error: problems.append(error))
            pages[0].on("request", lambda request: request.url == url or problems.append(request.url))
        pages[0].set_viewport_size({"width": width, "height": height})
        pages[0].goto(url)
        return pages[0]

    yield open_page
    pages[0].close()
    assert problems == []


def faces(board, peeking=False):
    return [
        [card.face if peeking or depth >= hidden else "?" for depth, card in enumerate(column)]
        for column, hidden in zip(board.columns, board.hidden, strict=True)
    ]


def rows_to_come(board):
    """The stock cards that each column will get, the next one first."""
    width = board.rules.columns
    return [[card.face for card in board.stock[column::width]] for column in range(width)]


def caption(page):
    return page.locator("#caption").text_content()


def stop_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(60)


@pytest.mark.parametrize("solution", [WISP, TARANTULA], ids=["automatic removal", "optional removal"])
def test_each_step_shows_the_referee_s_board(show, solution):
    *seen, _ = at_every_frame(show(solution), LOOK)
    if solution.board.rules.removal == "automatic":
        following = [frame["caption"] for frame in seen[1:]] + [""]
        seen = [frame for frame, after in zip(seen, following, strict=True) if not after.startswith("Run finished")]
    positions = list(positions_along(solution.board, solution.moves))
    assert [frame["columns"] for frame in seen] == [faces(position) for position in positions]
    assert [len(frame["runs"]) for frame in seen] == [len(position.removed) for position in positions]


def test_face_down_cards_include_each_row_to_come_over_its_columns(show):
    page = show(WISP, 640, 360)
    page.keyboard.press("f")
    assert page.evaluate(LOOK)["columns"] == faces(WISP.board, peeking=True)
    assert sorted(page.locator(".next").all_inner_texts()) == sorted(card.face for card in WISP.board.stock[:7])
    seen = [
        frame["stock"] for frame in at_every_frame(page, LOOK) if frame["caption"].startswith(("The start", "Move"))
    ]
    assert seen == [rows_to_come(position) for position in positions_along(WISP.board, WISP.moves)]


@pytest.mark.parametrize(
    ("solution", "width", "height"),
    [(SPIDER, 640, 360), (TARANTULA, 844, 390), (WISP, 390, 720)],
)
def test_a_whole_line_can_be_read_on_a_phone(show, solution, width, height):
    page = show(solution, width, height)
    seen = at_every_frame(page, FAULTS, 12)
    assert len(seen) > solution.length
    assert {frame: faults for frame, faults in enumerate(seen) if faults} == {}


@pytest.mark.parametrize(
    ("solution", "smallest_types"),
    [
        # Five face-down cards, then King to Ace on the first face-up card and on each of five dealt ones.
        pytest.param(piled_up(PRESETS["spider"], 5 + 6 * 13, hidden=5), (12, 11), id="the longest that play allows"),
        pytest.param(piled_up(Rules("wide", (1,) * 12, decks=2), 104), (10, 9), id="the longest that can be typed"),
        pytest.param(piled_up(Rules("narrow", (1, 1), decks=2), 1, stock=102), (10, 11), id="the most rows to come"),
    ],
)
def test_the_longest_column_can_be_read(show, solution, smallest_types):
    for screen, smallest in zip([(640, 360), (390, 720)], smallest_types, strict=True):
        page = show(solution, *screen)
        for peeking in False, True:
            page.locator("#peek").set_checked(peeking)
            assert page.evaluate(FAULTS, smallest) == []
            assert page.evaluate(LOOK)["columns"] == faces(solution.board, peeking)
        assert page.evaluate(LOOK)["stock"] == rows_to_come(solution.board)


def test_turning_the_phone_fits_the_table_again(show):
    page = show(SPIDER, 390, 720)
    page.locator("#scrub").fill("101")
    page.set_viewport_size({"width": 844, "height": 390})
    page.wait_for_function(f"({FAULTS})(12).length === 0", timeout=5000)


def test_a_move_marks_its_columns_and_its_run_lands_before_it_leaves(show):
    page = show(ENDGAME)
    page.keyboard.press("ArrowRight")
    assert caption(page) == "Move 1 of 2: A♣ from column 2 to column 1 (turns up A♣)"
    assert [page.locator(mark).all_inner_texts() for mark in (".source", ".target", ".moved")] == [
        ["2↑"],
        ["1↓"],
        ["A♣"],
    ]
    expect(page.locator(".source")).to_have_css("outline-style", "dashed")
    assert len(page.evaluate(LOOK)["columns"][0]) == 13
    page.keyboard.press("ArrowRight")
    assert caption(page) == "Run finished: remove the run K♣ to A♣ from column 1"
    assert page.evaluate(LOOK)["columns"][0] == []


def test_runs_finished_before_the_first_position_are_drawn(show):
    assert show(ENDGAME).evaluate(LOOK)["runs"] == ["K♣"] * 6
    *_, late, _ = positions_along(TARANTULA.board, TARANTULA.moves)
    assert show(Solution(late, Verdict.UNKNOWN)).evaluate(LOOK)["runs"] == ["K"] * 7  # their suits were mixed


def test_the_end_says_how_the_game_ended(show):
    for solution, ending, blind in [
        (ENDGAME, "Won: .* knew every card", False),
        (replace(ENDGAME, verdict=Verdict.WON), "Won: Played blind", True),
        (replace(ENDGAME, verdict=Verdict.RESIGNED, steps=ENDGAME.steps[:1]), "Resigned: Played blind", True),
        (Solution(WISP.board, Verdict.UNWINNABLE), "Lost: ", False),
        (Solution(WISP.board, Verdict.UNKNOWN), "Unknown: ", False),
    ]:
        page = show(solution)
        page.keyboard.press("End")
        assert re.match(ending, caption(page))
        header = page.locator("header").inner_text()
        assert solution.verdict in header
        assert ("blind" in header) == blind
        assert page.locator("#won").inner_text() == ("Won" if ending.startswith("Won") else "")
        assert page.evaluate(LOOK)["columns"] == faces(solver.replay(solution.board, solution.moves).end)


def test_the_buttons_and_keys_step_and_jump(show):
    page = show(WISP)
    page.get_by_label("Next move").click()
    assert caption(page).startswith("Move 1 of")
    page.locator("#scrub").fill("20")
    page.get_by_label("Previous move").click()
    page.keyboard.press("ArrowLeft")
    assert caption(page).startswith("Move 18 of")
    page.get_by_label("End").click()
    assert caption(page).startswith("Won")
    page.keyboard.press("Home")
    assert caption(page).startswith("The starting position")


def test_the_pace_suits_real_cards_and_can_be_changed(show):
    page = show(SPIDER)
    stop_clock(page)

    def move_after(seconds):
        page.clock.run_for(round(1000 * seconds))
        return int(caption(page).split()[1])

    page.keyboard.press(" ")
    assert [move_after(2.9), move_after(0.2)] == [1, 2]
    page.keyboard.press("-")
    assert [move_after(4.9), move_after(0.2)] == [2, 3]
    deal = SPIDER.moves.index(solver.Deal()) + 1
    page.locator("#scrub").fill(str(deal - 1))
    page.get_by_label("Pace").select_option("1.5")
    page.locator("#play").click()
    assert [move_after(4.4), move_after(0.2)] == [deal, deal + 1]
    page.keyboard.press("End")
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    page.keyboard.press(" ")
    page.clock.run_for(60_000)
    assert caption(page).startswith("Won")
    expect(page.locator("#play")).to_have_text("Play")


def test_space_plays_whatever_was_clicked_but_works_a_control_reached_by_tab(show):
    page = show(WISP)
    stop_clock(page)
    for control in "#peek", "#next", "#scrub":
        page.locator(control).click()
        for label in "Pause", "Play":
            page.keyboard.press(" ")
            assert page.locator("#play").inner_text() == label
        assert page.locator("#peek").is_checked()
    for key in "Tab", "Tab", " ":
        page.keyboard.press(key)
    assert not page.locator("#peek").is_checked()
    assert page.locator("#play").inner_text() == "Play"


def test_a_reload_keeps_the_place_and_another_line_starts_afresh(show):
    page = show(WISP)
    page.locator("#scrub").fill("20")
    page.keyboard.press("f")
    page.keyboard.press("+")
    before = page.evaluate(LOOK)
    page.reload()
    assert page.evaluate(LOOK) == before
    expect(page.get_by_label("Pace")).to_have_value("1.5")
    assert show(TARANTULA).evaluate(LOOK)["columns"] == faces(TARANTULA.board)


def test_forced_colours_give_no_face_away(show):
    page = show(WISP, forced_colors="active")
    assert page.evaluate(LOOK)["columns"] == faces(WISP.board)
    assert set(page.locator(".down").all_text_contents()) == {""}
    expect(page.locator(".down").first).to_have_css("background-image", re.compile("gradient"))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".moved").first).to_have_css("background-color", "rgb(255, 233, 138)")


def test_quick_taps_step_and_cannot_zoom(show):
    page = show(WISP, 390, 720, has_touch=True, is_mobile=True)
    box = page.locator("#next").bounding_box()
    for _ in range(4):
        page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    expect(page.locator("#caption")).to_contain_text("Move 4 of")
    # Whether a double tap zooms depends on the browser and the device, so check the style that forbids it.
    actions = page.locator("footer *").evaluate_all("all => all.map(element => getComputedStyle(element).touchAction)")
    assert set(actions) == {"manipulation"}
    assert page.locator("button[disabled]").count() == 0


def test_a_game_s_name_stays_text(show, monkeypatch):
    name = "</title></script><img src=x> $GAME &amp;"
    monkeypatch.setattr(html, "describe_deal", lambda _: name)
    monkeypatch.setattr(html, "describe_step", lambda _: name)
    page = show(ENDGAME)
    page.keyboard.press("ArrowRight")
    assert page.title().startswith(name)
    assert page.locator("h1").inner_text() == name
    assert caption(page).endswith(name)
