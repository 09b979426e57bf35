"""What bot authors are given: the Python module, the C library, the starters and their manual."""
import json
import os
import re
import shutil
import sys

import pytest

import plain_rules
from harness import BUILD, CLIENT, ROOT
from hosting import tool

MANUAL = ROOT / "docs/searching.md"
MODULE = {"PYTHONPATH": str(BUILD / "lib/tictactwo/python")}
optimised = pytest.mark.skipif(BUILD.name == "build-checked", reason="about the optimised build")


def listings(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL.read_text(), re.S | re.M)


def python(user, source, program=sys.executable, env=MODULE):
    return user.run("-c", source, program=program, env=env).stdout


def shell(user, script, prefix=BUILD, status=0, **env):
    """As typed by somebody who has `tictactwo` on their path."""
    env["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
    return user.run("-ec", script, program="/bin/sh", env=env, status=status).stdout


def score(user, script, **options):
    """The share of the points that --first takes in the script's closing `simulate`."""
    report = json.loads(shell(user, script.rstrip() + " --json", **options).splitlines()[-1])
    assert not report["forfeits"]["first"]
    return report["score"]


@pytest.fixture
def installed(user):
    user.run("--install", BUILD, "--prefix", user.home / "usr", program="cmake")
    return user.home / "usr"


# The module

VALUES = """
import copy, pickle, random, tictactwo
from tictactwo import Position
random.seed(1)
for game in tictactwo.GAMES:
    position, seen = Position(game), {}
    while True:
        twins = [Position(game, text=str(position)), copy.copy(position), copy.deepcopy(position),
                 pickle.loads(pickle.dumps(position)), eval(repr(position))]
        assert all(twin == position and not twin != position for twin in twins)
        assert len({position, *twins}) == 1 and position.game == game
        assert seen.setdefault(position, str(position)) == str(position) != position
        assert (position.winner is None) == bool(position.legal())
        if not position.legal():
            break
        before, position = position, position.play(random.choice(position.legal()))
        assert before != position and str(before) == seen[before]
assert Position("tictactwo") != Position("tictactwo-original")
assert [Position("tictactoe", text).winner for text in
        ["XXX/OO./... 2", "OOO/XX./X.. 1", "XOX/XOO/OXX 2", "X../.../... 2"]] == [1, 2, 0, None]
print(*tictactwo.GAMES)
"""


@pytest.mark.parametrize("program", sorted({"/usr/bin/python3", shutil.which("python3")}))
def test_positions_are_values_in_any_python(user, program):
    assert set(python(user, VALUES, program).split()) >= set(plain_rules.RULES)


def test_the_module_plays_as_the_engine_does(user):
    source = ("import json, sys, tictactwo\n"
              "for question in map(json.loads, sys.stdin):\n"
              "    p = tictactwo.Position(question['game'], question['position'])\n"
              "    print(json.dumps({move: str(p.play(move)) for move in p.legal()}), flush=True)")
    user.run("exam", "--rules", "--game", "ultimate", "--", sys.executable, "-c", source)


def test_misuse_raises_an_error_that_names_the_cause(user):
    expected = {
        "Position('chess')": "ValueError There is no such game: choose tictactwo, tictactoe,",
        "Position('connect4', '...')": "ValueError That is not a position of Four in a Row: row 1",
        "Position('reversi').play('pass')": "ValueError 'pass' is illegal (must_move). You cannot",
        "Position('reversi').play('\\x1b' * 9999)": "ValueError '\\x1b\\x1b",
        "Position('reversi').play('d3\\0')": "ValueError embedded null",
        "Position('tictactoe', 'XXX/OO./... 2').play('1')": "ValueError '1' is illegal (not_play",
        "Position('connect4').play(4)": "TypeError play() argument must be str, not int",
        "Position()": "TypeError",
        "object.__new__(Position)": "TypeError",
        "Position('reversi') < Position('reversi')": "TypeError",
        "setattr(Position('reversi'), 'seat', 2)": "AttributeError",
    }
    printed = python(user, "from tictactwo import Position\n"
                           f"for source in {list(expected)}:\n"
                           "    try: print(eval(source))\n"
                           "    except Exception as error: print(type(error).__name__, error)")
    for line, start in zip(printed.splitlines(), expected.values(), strict=True):
        assert line.startswith(start) and len(line) < 200


@optimised
def test_every_started_command_finds_the_module_and_keeps_its_own_path(server, user, installed):
    (user.home / "mine").mkdir()
    (user.home / "mine/helper.py").write_text("from tictactwo import Position")
    (user.home / "bot.py").write_text(
        "import helper, json, sys, tictactwo\n"
        "print(tictactwo.__file__, file=sys.stderr)\n"
        "for turn in map(json.loads, sys.stdin):\n"
        "    print(helper.Position(turn['game'], turn['position']).legal()[0], flush=True)")
    (user.home / "link").symlink_to(installed / "bin/tictactwo")
    bot = ["--", sys.executable, "bot.py"]
    for program, prefix in (CLIENT, BUILD), (user.home / "link", installed):
        for words in (["bot", server.address, "--vs", "random", "--games", "1", *bot],
                      ["exam", "--depth", "1", *bot],
                      ["simulate", "--games", "1", "--first", f"exec:{sys.executable} bot.py"]):
            result = user.run(words[0], "--game", "tictactoe", *words[1:], program=program,
                              env={"PYTHONPATH": "mine"})
            assert f"{prefix.resolve()}/lib/tictactwo/python/" in result.stderr
            assert "crashed" not in result.stdout + result.stderr


@optimised
def test_pip_installs_the_module_with_its_types(user):
    for folder in "common", "client/python":
        shutil.copytree(ROOT / folder, user.home / "clone" / folder)
    shutil.copy(ROOT / "CMakeLists.txt", user.home / "clone")
    user.run("-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", "site",
             "./clone/client/python", program="/usr/bin/python3", env={"CFLAGS": "-O0 -g0"})
    shutil.rmtree(user.home / "clone")
    assert "reversi" in python(user, VALUES, env={"PYTHONPATH": "site"})
    assert {"__init__.pyi", "py.typed"} < set(os.listdir(user.home / "site/tictactwo"))


def test_the_type_hints_name_all_that_the_module_has(user):
    names = python(user, "import tictactwo as t; print(*dir(t), *dir(t.Position))").split()
    hints = (ROOT / "client/python/tictactwo/__init__.pyi").read_text()
    assert {name for name in names if name[0] != "_"} == set(
        re.findall(r"^ *(?:def |class )?([A-Za-z]+)[:(]", hints, re.M))


@pytest.mark.parametrize("path", ["libtictactwo.so", "tictactwo/python/tictactwo/__init__.abi3.so"])
def test_the_library_holds_rules_and_nothing_else(user, path):
    def symbols(*words):
        lines = user.run("--defined-only", "--extern-only", *words, program="nm").stdout
        return set(re.findall(r"^\w+ \w (\w+)$", lines, re.M))
    header = set(re.findall(r"(ttt_\w+)\(", (ROOT / "common/library/tictactwo.h").read_text()))
    assert symbols("--dynamic", BUILD / "lib" / path) - {"PyInit_tictactwo"} == header
    search = symbols(BUILD / "common/ai/libcommon_ai.a")
    assert search and not search & set(user.run(BUILD / "lib" / path, program="nm").stdout.split())


# The starters

@pytest.mark.parametrize("language, needs", [
    ("python", "python3"), ("c", "cc"),
    pytest.param("java", "javac", marks=pytest.mark.heavy),
    pytest.param("javascript", "node", marks=pytest.mark.heavy)])
def test_a_starter_plays_every_game_by_the_commands_that_it_prints(user, language, needs):
    tool(needs)
    *steps, simulate, bot = re.findall(r"^  (.*)", user.run("starter", language).stdout, re.M)
    shell(user, "\n".join(steps))
    assert score(user, simulate + " --threads 1") > 0.2

    turns = json.loads(python(user, """if True:
        import json, tictactwo
        print(json.dumps([dict(type="turn", game=p.game, seat=1, position=str(p), legal=p.legal())
                          for p in map(tictactwo.Position, tictactwo.GAMES)]))"""))
    over = {"type": "over", "seat": 1, "position": turns[0]["position"]}
    lines = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in [over, *turns * 20])
    moves = user.run("-c", bot.split(" -- ")[1], program="/bin/sh", input=lines, env=MODULE).stdout
    for move, turn in zip(moves.splitlines(), turns * 20, strict=True):
        assert move in turn["legal"]
    assert len(set(moves.split())) > 30


def test_a_starter_overwrites_nothing(user):
    (user.home / "my_bot.py").write_text("mine")
    assert "my_bot.py is already here" in user.run("starter", "Python", status=1).stderr
    assert (user.home / "my_bot.py").read_text() == "mine"
    for words in [], ["cobol"]:
        assert "python, c, java or javascript" in user.run("starter", *words, status=2).stderr


# The manual

def test_the_manuals_python_session(user):
    session, = listings("pycon")
    (user.home / "session.txt").write_text(session)
    result = user.run("-m", "doctest", "-v", "session.txt", program=sys.executable, env=MODULE)
    assert f"{session.count('>>>')} passed" in result.stdout


@optimised
def test_the_manual_goes_from_a_starter_that_loses_to_thirty_lines_that_win(user):
    bot, = listings("python")
    assert len([line for line in bot.splitlines() if line]) <= 30
    starter, searching = listings("sh")[:2]
    assert score(user, starter) < 0.5
    # Equal turns get equal answers, so that the outcome is fixed.
    seeded = bot.replace("    turn = json", "    random.seed(line)\n    turn = json")
    (user.home / "search_bot.py").write_text(seeded)
    assert seeded != bot and score(user, searching) >= 0.75


@optimised
def test_the_manuals_c_bot_builds_in_a_clone_and_from_an_installation(user, installed):
    user.run("starter", "c", program=installed / "bin/tictactwo")
    source = user.home / "my_bot.c"
    source.write_text(re.sub(r"static const char \*choose.*", listings("c")[0], source.read_text()))
    script, = [script for script in listings("sh") if "pkg-config" in script]
    for prefix in BUILD, installed:
        pc, = prefix.glob("lib*/**/pkgconfig/tictactwo.pc")
        assert score(user, script, prefix=prefix, PKG_CONFIG_PATH=str(pc.parent)) >= 0.7


@pytest.mark.heavy
def test_the_manuals_wrong_rules_get_the_report_that_it_shows(user):
    tool("node")
    rules, = listings("js")
    command, report = listings("console")[0].removeprefix("$ ").split("\n", 1)
    (user.home / "my_rules.js").write_text(rules)
    assert shell(user, command, status=1) == report
    (user.home / "my_rules.js").write_text(rules.replace('"048"', '"048", "246"'))
    assert "agrees" in shell(user, command)
