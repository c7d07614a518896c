"""The test-taker's screens in Safari's engine, by mouse and keyboard."""

import time

import pytest

from halfsplit_engine.contract.instruments.matrices import MatricesItem
from tests.browser.conftest import BUILT_PAGE
from tests.browser.pages.examiner import ADMIN
from tests.browser.pages.matrices import READ_MATRIX
from tests.browser.pages.offline import PIN
from tests.browser.pages.tower import PEGS, legal_moves, read_position, shortest_solution
from tests.browser.records import Records
from tests.browser.webkit import ENTER, PATIENCE_SECONDS, open_webkit
from tests.engine.instruments.matrices.solver import solve
from tests.needs import need
from tests.servers import PASSWORD, one_process

LABEL = "return arguments[0].getAttribute('aria-label')"
SAYS = "return document.body.innerText.includes(arguments[0])"
HAS_GONE = "return !window.earlier.isConnected"
BEGIN_OR_ANYWAY = "return document.body.innerText.match(/Begin|anyway/)?.[0]"
SHAPES_OF_TRIAL = """
const layer = `[data-layer^="${arguments[0]}-"][data-display=stimulus]:not([hidden])`;
return [...document.querySelectorAll(`${layer} path`)].map((it) => it.getAttribute("d"));
"""
# The page leaves while the move is being stored.
MOVE_AND_GO_BACK = """
const press = (peg) => dispatchEvent(new KeyboardEvent("keydown", { key: String(peg + 1) }));
press(arguments[0]);
addEventListener("pagehide", () => press(arguments[1]), { capture: true });
setTimeout(() => history.back(), 100);
"""
# The same, with a disk so slow that the transaction began well before.
GO_BACK_WHILE_STORING = """
const press = (peg) => dispatchEvent(new KeyboardEvent("keydown", { key: String(peg + 1) }));
const get = IDBObjectStore.prototype.get;
IDBObjectStore.prototype.get = function (key) {
    const keepBusy = () => (get.call(this, key).onsuccess = keepBusy);
    keepBusy();
    history.back();
    return get.call(this, key);
};
press(arguments[0]);
setTimeout(press, 100, arguments[1]);
"""
PAST_A_BOUNCE_SECONDS = 0.3


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    need(BUILT_PAGE.exists(), "`npm run build` in frontend/")
    with open_webkit(tmp_path_factory.mktemp("webkit")) as webkit:
        yield webkit


@pytest.fixture
def start(records, webkit):
    def start(instrument, **choices):
        session = records.new_session(instrument, **choices)
        webkit.goto(f"{records.url}/join")
        webkit.find("h1")
        webkit.goto(session["link"])
        webkit.click("Start")
        return session

    return start


def stop_after(records, session, is_far_enough):
    """The session's records, once the server's next item is as wanted."""
    path, deadline = f"/sessions/{session['id']}", time.monotonic() + PATIENCE_SECONDS
    while not is_far_enough(state := records.get(f"{path}/next-item")):
        assert time.monotonic() < deadline, state
        time.sleep(0.1)
    records.post(f"{path}/stop", reason="other")
    return records.get(f"{path}/report")["result"]["records"]


def tower_position(webkit, name):
    return read_position(webkit.run(LABEL, webkit.find("[role=img]", name)))


def solve_tower(webkit, touch):
    """Returns the number of moves, when the next problem is up."""
    board = webkit.find("[role=img]", "Board")
    moves = shortest_solution(tower_position(webkit, "Board"), tower_position(webkit, "Goal"))
    webkit.run("window.earlier = arguments[0]", board)
    for peg in (peg for move in moves for peg in move):
        time.sleep(PAST_A_BOUNCE_SECONDS)
        touch(peg)
    webkit.until(HAS_GONE)
    return len(moves)


def test_the_tower_is_solved_by_mouse_and_by_keys(webkit, start, records):
    session = start("tower")
    moves = [
        solve_tower(webkit, lambda peg: webkit.click(PEGS[peg], above_middle=0.45)),
        solve_tower(webkit, lambda peg: webkit.type(str(peg + 1))),
    ]
    found = stop_after(records, session, lambda state: state["seq"] > sum(moves))
    assert [(each["ending"], each["moves_made"]) for each in found] == [
        ("solved", count) for count in moves
    ]


def test_matrices_are_solved_from_what_is_drawn(webkit, start, records):
    session = start("matrices")
    for _ in range(3):
        matrix = webkit.find("[role=img][aria-label$=missing]")
        read = f"window.earlier = arguments[0]; return ({READ_MATRIX})(arguments[0])"
        [key] = solve(MatricesItem(**webkit.run(read, matrix)))
        webkit.click(f"Piece {key + 1}")
        webkit.click("Go on with this piece", "button[aria-disabled=false]")
        webkit.until(HAS_GONE)
    found = stop_after(records, session, lambda state: state["seq"] == 4)
    assert [each["verdict"] for each in found] == ["correct"] * 3


def test_a_task_runs_on_real_frames(webkit, start, records):
    session = start("sopt", policy="fixed")
    # A busy machine fails the check of the screen.
    if "anyway" in webkit.until(BEGIN_OR_ANYWAY):
        webkit.click("Go on anyway")
    webkit.click("Begin")
    picked = []
    for trial in range(2):
        shapes = webkit.until(SHAPES_OF_TRIAL, trial)
        place = next(place for place, shape in enumerate(shapes) if shape not in picked)
        picked.append(shapes[place])
        if trial == 0:
            webkit.type(ENTER)
        else:
            webkit.click(f"Place {place + 1}")
    found = stop_after(records, session, lambda state: state["seq"] == 4)
    assert [(each["verdict"], each["input"]) for each in found] == [
        ("correct", "keyboard"),
        ("correct", "mouse"),
    ]


def test_a_pupil_joins_and_takes_a_quiz(webkit, records):
    bank = records.post("/banks", title="Sums")
    for text, answer in [(r"\(\sqrt{9}\)", 3), ("Half of six", 3)]:
        question = {"kind": "numerical", "text": text, "numbers": [{"value": answer}]}
        records.post(f"/banks/{bank['id']}/questions", **question)
    records.post(f"/banks/{bank['id']}/versions")
    room = records.post("/classes", name="WebKit")
    terms = {"bank_id": bank["id"], "mode": "practice", "time_limit_seconds": 3600}
    records.post(f"/classes/{room['id']}/assignments", **terms)

    webkit.goto("about:blank")
    webkit.goto(room["join_link"])
    for button in ("Join", "I have written it down", "Start"):
        webkit.click(button)
    for onward in ("Next", "See my result"):
        webkit.find("[role=timer]")
        webkit.click("", "form input")
        webkit.type(f"3{ENTER}")
        webkit.find("strong", "Right!")
        webkit.click(onward)
    webkit.find("h1", "Your result")
    [session] = records.get("/sessions", instrument=bank["instrument"])["items"]
    assert session["counts"]["correct"] == 2


@pytest.mark.parametrize(
    "leave",
    ["history.back()", MOVE_AND_GO_BACK, GO_BACK_WHILE_STORING],
    ids=["idle", "moving", "storing"],
)
def test_back_during_an_item_holds_up_neither_the_next_test_nor_that_one(
    webkit, start, records, leave
):
    start("tower")
    webkit.run(leave, *next(legal_moves(tower_position(webkit, "Board")))[0])
    webkit.until("return location.pathname === '/join' && document.querySelector('h1')")
    # As a hand-over does. A new entry in the history would throw the cached page away.
    webkit.run("location.replace(arguments[0])", records.new_session("matrices")["link"])
    webkit.click("Start")
    webkit.find("button", "Piece 1")

    webkit.forward()
    webkit.until("return performance.getEntriesByType('navigation')[0].type === 'reload'")
    assert "Piece" not in webkit.until(
        "return document.body.innerHTML.match(/Ready|Tall peg|Piece/)?.[0]"
    )


@pytest.mark.slow
def test_a_tower_is_given_with_the_server_stopped(webkit, tmp_path):
    def fill(*fields):
        for label, text in fields:
            webkit.click(label, "label")
            webkit.type(text)
        webkit.type(ENTER)

    with one_process(tmp_path) as server:
        records = Records(server)
        tests = [{"instrument": "tower", "tutorial": False}]
        person = records.add_taker("SAFARI", age=30)
        sitting = records.post("/sittings", test_taker_id=person["id"], tests=tests)
        webkit.goto(f"{server.url}/tablets#sitting={sitting['id']}")
        fill(("Email", ADMIN), ("Password", PASSWORD))
        fill(("Name of this tablet", "Ward 3"), ("PIN", PIN), ("Repeat the PIN", PIN))
        webkit.until(SAYS, "Ready. This tablet")
        server.api.kill()

        webkit.goto(f"{server.url}/offline")
        fill(("PIN", PIN))
        webkit.click("Begin")
        webkit.click("Start")
        webkit.until(SAYS, "Ready?")
        webkit.click("Start")
        moves = solve_tower(webkit, lambda peg: webkit.type(str(peg + 1)))

        server.api.start()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (given := records.get(f"/sittings/{sitting['id']}")["given"]):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        [found] = stop_after(records, given[0], lambda state: state["seq"] > moves)
        assert (found["ending"], found["moves_made"]) == ("solved", moves)
