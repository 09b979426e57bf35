#!/usr/bin/python3
"""Has the built client write tests/data/released/VERSION/identities: the files in which it saves
the tokens of three players of that release's database. Run it after write_released.py."""
import contextlib
import gzip
import json
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, Server, User, wait_until


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(
            User(Path(folder) / "home")) as user:
        target = ROOT / "tests/data/released" / user.run("--version").stdout.split()[-1]
        tokens = json.loads((target / "facts.json").read_text())["tokens"]
        data = user.home / "data"
        data.mkdir(mode=0o700)
        (data / "tictactwo.db").write_bytes(
            gzip.decompress((target / "tictactwo.db.gz").read_bytes()))
        address = Server(user, data=data).address

        def signed_in(name: str) -> tuple[str, ...]:
            return address, "--name", name, "--token", tokens[name]

        def saved() -> list[Path]:
            return [path for path in user.state.glob("*/identities/*/*") if path.read_text()]

        user.run("register", *signed_in("ann"))
        user.start("play", *signed_in("Zoë"), "--plain")
        user.start("bot", *signed_in("cat"), "--level", "random")
        wait_until(lambda: len(saved()) == 3, "three saved tokens")
        user.close()
        shutil.copytree(saved()[0].parent, target / "identities", dirs_exist_ok=True)
        print(f"Wrote {target / 'identities'}")


if __name__ == "__main__":
    main()
