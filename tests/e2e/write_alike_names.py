#!/usr/bin/python3
"""write_alike_names.py FOLDER: with TICTACTWO_BUILD set to a build of version 1.0.0, writes
tests/data/alike_names, a database with names that later versions take for one, or refuse."""
import contextlib
import gzip
import json
import sys
import tempfile
from pathlib import Path

import schema
from harness import Server, User, play

PAIRS = [("émile", "Émile"), ("Zoe\u0308", "Zo\u00eb"), ("Иван", "иван"), ("ann lee", "ann  lee"),
         ("\u200b", "\u3164"), ("Я" * 32, "я" * 32)]
OTHERS = ["vi\u0441", "computer\u00a0(perfect)", "иван~2"]


def main(target: Path) -> None:
    schema.check = lambda *_: None  # it describes this version, not that one
    target.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.closing(Server(User(Path(folder) / "home"))) as server:
            tokens = {}
            for name in [name for pair in PAIRS for name in pair] + OTHERS:
                player, opponent, _ = server.pair((name, None), game="tictactoe")
                play(player, opponent, "1 4 2 5 3")
                tokens[name] = player.token
                if name != "ann  lee":
                    player.call("register")
        content = (server.data / "tictactwo.db").read_bytes()
    (target / "tictactwo.db.gz").write_bytes(gzip.compress(content, mtime=0))
    (target / "tokens.json").write_text(json.dumps(tokens, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
