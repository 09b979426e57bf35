"""The rules of every game that Tic-Tac-Two plays."""
from __future__ import annotations

from typing import final

GAMES: tuple[str, ...]


@final
class Position:
    """A position that never changes. `str` gives its text, as in a turn."""

    def __new__(cls, game: str, text: str | None = None) -> Position:
        """The game's start, or the position that `text` gives. ValueError says what is wrong."""

    def legal(self) -> list[str]:
        """The legal moves, as in a turn. There are none once the game is over."""

    def play(self, move: str, /) -> Position:
        """The position after a move. ValueError names a broken rule."""

    @property
    def game(self) -> str:
        """The game's name."""

    @property
    def seat(self) -> int:
        """The seat to move, 1 or 2."""

    @property
    def winner(self) -> int | None:
        """The seat that has won, 0 for a draw, or None if play goes on."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
