"""The page's board is given scenes of games that the server does not have."""
import pytest
from browser import DESKTOP, PHONE, square
from selenium.webdriver.common.keys import Keys

pytest_plugins = ["browser"]

MOUNT = """
const [scene, done] = arguments;
import("./js/board/board.js").then(({ Board }) => {
  window.tried = [];
  window.board = new Board(scene, { attempt: (move) => tried.push(move), explain() {}, idle() {} });
  board.show(scene, true);
  document.querySelector("main").innerHTML = "<div class=game><div class=table></div></div>";
  document.querySelector(".table").append(board.element);
  board.focus();
  done();
});"""
BOX = "return document.querySelector(arguments[0]).getBoundingClientRect()"


def scene(rows, columns, cells, **fields):
    """Every empty cell with a key, and every button, is a move."""
    moves = {cell["key"]: {"cell": index} for index, cell in enumerate(cells)
             if "key" in cell and "seat" not in cell}
    moves |= {button["key"]: {"button": index}
              for index, button in enumerate(fields.get("buttons", []))}
    return {"rows": rows, "columns": columns, "seat": 1, "cells": cells, "hands": [[], []],
            "hand_size": 0, "frames": [], "lines": [], "buttons": [], "moves": moves,
            "words": {"advice": "Move.", "cell": "point"}} | fields


def lettered(rows, columns):
    return [{"key": f"{chr(ord('a') + column)}{row + 1}"}
            for row in range(rows) for column in range(columns)]


def mounted(server, new_tab, shown, size):
    tab = new_tab(server, size=size)
    tab.see("", "#account")
    tab.front.execute_async_script(MOUNT, shown)
    return tab


@pytest.mark.parametrize("rows, columns, size", [(15, 15, PHONE), (6, 7, DESKTOP), (9, 4, PHONE)])
def test_a_board_of_any_shape_fits_and_its_buttons_lie_on_its_cells(server, new_tab, rows, columns,
                                                                    size):
    cells = lettered(rows, columns)
    cells[-1]["seat"] = 2
    tab = mounted(server, new_tab, scene(rows, columns, cells), size)
    corner, ring, board = (tab.run(BOX, each)
                           for each in (square(cells[-1]["key"]), ".piece .mark", ".board"))
    assert corner["width"] == pytest.approx(corner["height"], abs=1)
    for near, far in ("left", "right"), ("top", "bottom"):
        assert ring[near] + ring[far] == pytest.approx(corner[near] + corner[far], abs=2)
        assert corner[far] < board[far]
    assert board["right"] <= size[0] and board["bottom"] <= size[1]
    assert len(tab.texts(".target")) == rows * columns - 1
    tab.tap(square("c4"))
    tab.keys(Keys.RIGHT, Keys.ENTER)
    assert tab.run("return tried") == ["c4", "d4"]


def test_long_keys_can_be_typed(server, new_tab):
    tab = mounted(server, new_tab, scene(15, 15, lettered(15, 15)), DESKTOP)
    tab.keys("h8", "h12", "h1")
    assert tab.run("return tried") == ["h8", "h12"]
    tab.keys(Keys.ENTER)
    assert tab.run("return tried") == ["h8", "h12", "h1"]


def test_counts_a_button_with_no_arrow_and_a_seat_that_moves_twice(server, new_tab):
    pits = [{"count": 0}] * 6 + [{"key": str(pit), "count": 4} for pit in range(1, 7)]
    buttons = [{"key": "pass", "title": "pass"}]
    tab = mounted(server, new_tab, scene(2, 6, pits, buttons=buttons), PHONE)
    assert tab.texts(".count") == ["0"] * 6 + ["4"] * 6
    assert tab.texts(".rim button") == ["Pass"]
    assert tab.run(BOX, ".rim span")["top"] >= tab.run(BOX, ".cells")["bottom"]
    tab.see("Row 1, column 1: 0", ".cell")
    tab.tap(".cell", "Point 3: 4")

    pits[8:] = [{"key": "3", "count": 0}] + [pit | {"count": 5} for pit in pits[9:]]
    tab.run("board.show(arguments[0], true)", scene(2, 6, pits, buttons=buttons))
    tab.tap(".cell", "Point 6: 5")
    tab.press("Pass")
    tab.keys(Keys.UP, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert tab.run("return tried") == ["3", "6", "pass", "pass"]


def test_pieces_that_go_by_their_cells_names_move_and_capture(server, new_tab):
    def pawns(moves, **seats):
        cells = [cell | {"seat": seats[cell["key"]], "piece": cell["key"]}
                 if cell["key"] in seats else cell for cell in lettered(3, 2)]
        return scene(3, 2, cells, moves=moves)

    tab = mounted(server, new_tab, pawns({"a1b2": {"piece": "a1", "cell": 3}}, a1=1, b2=2), PHONE)
    assert tab.texts(".letter") == [] and tab.texts(".cell", "cross a1") == []
    tab.tap(square("a1"))
    assert tab.run(BOX, ".target")["width"] > tab.run(BOX, ".mark.seat-2")["width"]
    tab.tap(square("b2"))
    assert tab.run("return tried") == ["a1b2"]

    after = pawns({}, b2=1)
    assert tab.run("""
        const mover = document.querySelector(".piece.seat-1");
        board.show(arguments[0], false);
        return [...document.querySelectorAll(".piece")].map((each) => each === mover);
        """, after) == [True]
    assert tab.front.execute_async_script("""
        const [scene, done] = arguments;
        import("./js/board/scene.js").then(({ moveText }) => done(moveText(scene, "a1b2")));
        """, after) == "a1 to point b2"


@pytest.mark.parametrize("size", [DESKTOP, (320, 568)])
def test_a_long_title_fits_beside_the_front_pages_picture(server, new_tab, size):
    tab = new_tab(server, size=size)
    tab.see("", ".hero h1")
    tab.run("""
        document.querySelector(".hero h1").textContent = "Breakthrough";
        document.querySelector(".hero").style.setProperty("--letters", 12);""")
    lines = tab.run("""
        const range = new Range();
        range.selectNodeContents(document.querySelector(".hero h1"));
        return [...range.getClientRects()].map(({ right }) => right);""")
    assert len(lines) == 1 and lines[0] <= tab.run(BOX, ".hero .tray")["left"]


def test_a_count_is_dark_in_a_grid_and_light_on_the_bare_board(server, new_tab):
    grid = {"kind": "grid", "row": 0, "column": 0, "rows": 1, "columns": 1}
    tab = mounted(server, new_tab, scene(1, 2, [{"count": 1}] * 2, frames=[grid]), DESKTOP)
    lit, bare = tab.run("return [...document.querySelectorAll('.count')]"
                        ".map((count) => Number(getComputedStyle(count).fill.match(/\\d+/)))")
    assert lit < 64 and bare > 192


def test_a_room_knows_who_made_each_move_when_seats_do_not_alternate(server, new_tab):
    ann, *_ = server.pair()
    whole = ann.call("state") | {"moves": ["1", "2"], "movers": [1, 1], "ply": 2, "turn": 2}
    later = [{"type": "state", "ply": ply, "last": str(ply), "turn": turn}
             for ply, turn in ((3, 2), (4, 1))]
    assert new_tab(server).front.execute_async_script("""
        const [states, done] = arguments;
        import("./js/net/room.js").then(({ Room }) => {
          const room = new Room(states[0]);
          for (const state of states) room.apply(state);
          done(room.moves.map(({ seat }) => seat));
        });""", [whole, *later]) == [1, 1, 2, 2]
