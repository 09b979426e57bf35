"""Measures the server against a bare relay, and prints each speed target beside its figure.

Every measurement has a fresh process, with default settings. Each round takes all of them in turn,
so that a ratio's two sides meet the same machine; the figures are the medians of the rounds. On a
shared machine a round can be a quarter off, so many short rounds tell more than a few long ones.
"""
import argparse
import contextlib
import json
import os
import re
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

BUILD = Path(__file__).resolve().parents[2] / os.environ.get("TICTACTWO_BUILD", "build")
Report = dict[str, Any]  # what `tictactwo load --json` prints
CPU = "server.cpu_us_per_move"


@dataclass(frozen=True)
class Case:
    relay: bool
    matches: int
    rooms: int = 1
    pace: int = 0
    disturbed: bool = False

    def __str__(self) -> str:
        return (f"{'relay' if self.relay else 'server'}, {self.matches} matches"
                + f", {self.rooms} a connection" * (self.rooms > 1)
                + ", paced" * (self.pace > 0) + ", disturbed" * self.disturbed)


@dataclass(frozen=True)
class Row:
    """`figure` makes the row's number from its cases' `field`s, and `sides` shows those."""
    title: str
    cases: tuple[Case, ...]
    field: str
    sides: str
    figure: Callable[..., float]
    bound: float
    at_most: bool = True
    unit: str = "x"


def first(*values: float) -> float:
    return values[0]


def ratio(*values: float) -> float:
    return values[0] / values[1]


def ratio_of_growths(*values: float) -> float:
    return (values[1] / values[0]) / (values[3] / values[2])


def look_up(report: Report, field: str) -> float:
    part, _, key = field.rpartition(".")
    return float((report[part] if part else report)[key])


def make_rows(base: int) -> dict[str, Row]:
    few, many, rooms = base * 9 // 10, base * 9, base // 10
    return {
        "cpu": Row(f"CPU a move, {base:,} matches on {2 * base:,} connections",
                   (Case(False, base), Case(True, base)), CPU,
                   "server {:.1f} us, relay {:.1f} us", ratio, 1.5),
        "shared": Row(f"Moves a second, {base:,} matches on 20 connections",
                      (Case(False, base, rooms), Case(True, base)), "moves_per_second",
                      f"server {{:,.0f}}, relay {{:,.0f}} on {2 * base:,}", ratio, 4, False),
        "memory": Row(f"Peak resident memory, {many:,} matches on {2 * many:,} connections",
                      (Case(False, many), Case(True, many)), "server.peak_mib",
                      "server {:.1f} MiB, relay {:.1f} MiB", first, 64, unit=" MiB"),
        "growth": Row(f"Growth of CPU a move from {few:,} to {many:,} matches",
                      (Case(False, few), Case(False, many), Case(True, few), Case(True, many)), CPU,
                      "server {:.1f} to {:.1f} us, relay {:.1f} to {:.1f} us",
                      ratio_of_growths, 1.25),
        "latency": Row(f"p99 latency, {base:,} paced matches, with a flood and a stalled spectator",
                       (Case(False, base, pace=1, disturbed=True), Case(False, base, pace=1)),
                       "latency_ms.p99", "{:.2f} ms with them, {:.2f} ms without", ratio, 3),
    }


@contextlib.contextmanager
def serving(relay: bool, folder: Path) -> Iterator[tuple[int, int]]:
    """Yields the process id and the port."""
    os.sync()  # or the disk's work for the last measurement's files would stall this one's commits
    with tempfile.TemporaryDirectory(prefix="bench-", dir=folder) as data:
        command = [f"{BUILD}/tests/bench/relay"] if relay else [
            f"{BUILD}/bin/tictactwo-server", "--listen", "127.0.0.1:0", "--data", f"{data}/data"]
        log = Path(data, "log")
        with log.open("w") as errors, subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            try:
                assert process.stdout
                listening = re.search(r":(\d+)$", process.stdout.readline())
                if not listening:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()}")
                yield process.pid, int(listening[1])
            finally:
                process.terminate()


def line_of(**message: object) -> bytes:
    return json.dumps(message).encode() + b"\n"


def stall(link: socket.socket) -> None:
    """Watches every room, and reads no more."""
    rooms, after = [], None
    link.sendall(line_of(type="hello"))
    with link.makefile("rb") as lines:
        lines.readline()
        while True:
            link.sendall(line_of(type="list", limit=200, after=after))
            page = json.loads(lines.readline())
            rooms += [entry["room"] for entry in page["rooms"]]
            if not (after := page["next"]):
                break
    link.sendall(b"".join(line_of(type="watch", room=room) for room in rooms))


@contextlib.contextmanager
def disturbing(port: int, request: str) -> Iterator[None]:
    """A stalled spectator, and a client that sends `request` as fast as it is answered."""
    def repeat(action: Callable[[], object]) -> None:
        with contextlib.suppress(OSError):
            while action() != 0:
                pass

    with socket.create_connection(("127.0.0.1", port)) as spectator, \
            socket.create_connection(("127.0.0.1", port)) as flooder:
        stall(spectator)
        flooder.sendall(line_of(type="hello"))
        flood, replies = (request + "\n").encode() * 4096, bytearray(1 << 20)
        threads = [threading.Thread(target=repeat, args=(action,), daemon=True) for action in (
            lambda: flooder.sendall(flood), lambda: flooder.recv_into(replies))]
        for thread in threads:
            thread.start()
        yield
        if not all(thread.is_alive() for thread in threads):
            sys.exit("The server dropped the flooding client, so the row would mean nothing.")
        flooder.shutdown(socket.SHUT_RDWR)


def measure(case: Case, options: argparse.Namespace) -> Report:
    with serving(case.relay, options.data) as (pid, port), contextlib.ExitStack() as stack:
        command = [BUILD / "bin/tictactwo", "load", f"127.0.0.1:{port}", "--json", "--pid", pid,
                   "--matches", case.matches, "--rooms", case.rooms, "--pace", case.pace,
                   "--duration", options.duration, "--warmup", options.warmup,
                   *["--relay"] * case.relay, *["--replies"] * options.replies]
        load = subprocess.Popen([str(word) for word in command], text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        stack.callback(load.kill)
        assert load.stderr
        first_words = load.stderr.readline()
        if case.disturbed and "begun" in first_words:
            stack.enter_context(disturbing(port, options.flood))
        output, errors = load.communicate()
    if load.returncode:
        sys.exit(f"{case}: {first_words}{errors}")
    report: Report = json.loads(output)
    print(f"{case}: {report['moves_per_second']:,.0f} moves/s, "
          f"{look_up(report, CPU):.1f} us a move, "
          f"p99 {report['latency_ms']['p99']:.2f} ms; cores used: {report['server']['cores']:.2f}, "
          f"and {report['load']['cores']:.2f} by the load", file=sys.stderr)
    return report


def describe(row: Row, rounds: list[dict[Case, Report]]) -> str:
    values = [[look_up(reports[case], row.field) for case in row.cases] for reports in rounds]
    figures = [row.figure(*sides) for sides in values]
    figure = statistics.median(figures)
    met = figure <= row.bound if row.at_most else figure >= row.bound
    cells = (row.title, row.sides.format(*map(statistics.median, zip(*values))),
             f"{figure:.2f}{row.unit} ({min(figures):.2f}-{max(figures):.2f})",
             f"at {'most' if row.at_most else 'least'} {row.bound:g}{row.unit}",
             "met" if met else "MISSED")
    return f"| {' | '.join(cells)} |"


def read_options() -> argparse.Namespace:
    names = list(make_rows(1000))
    parser = argparse.ArgumentParser("tests/bench/run", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(names)} (default: all)")
    add("--duration", type=float, default=5, help="seconds for each measurement (default 5)")
    add("--warmup", type=float, default=2, help="seconds of play before it (default 2)")
    add("--rounds", type=int, default=9, help="default 9")
    add("--matches", type=int, default=1000,
        help="a multiple of 10 that scales every row; the targets are for the default, 1000")
    add("--replies", action="store_true", help="give each move an id, as the clients for people do")
    add("--flood", default='{"type":"ping"}', metavar="LINE", help="what the flooding client sends")
    add("--data", type=Path, default=BUILD, metavar="DIR",
        help="a folder on the disk to measure (default: the build's; /tmp is often in memory)")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(names):
        parser.error(f"there is no row {unknown.pop()}: choose from {', '.join(names)}")
    if options.rounds < 1 or options.matches < 10 or options.matches % 10:
        parser.error("--rounds must be positive, and --matches a positive multiple of 10")
    return options


def main() -> None:
    options = read_options()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    rows = [row for name, row in make_rows(options.matches).items()
            if name in options.rows or not options.rows]
    cases = sorted({case for row in rows for case in row.cases},
                   key=lambda case: (case.pace, case.matches, case.rooms, str(case)))
    rounds = [{case: measure(case, options) for case in cases} for _ in range(options.rounds)]
    print("| Measure | Medians | Result (range of the rounds) | Target | |")
    print("| --- | --- | --- | --- | --- |")
    for row in rows:
        print(describe(row, rounds))


if __name__ == "__main__":
    main()
