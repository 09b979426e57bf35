// Reads the protocol's position and move texts, for drawing. What is legal is the server's to say.
// A cell counts from 0 along the board's rows; a square is one of the grid's nine digits.

/**
 * @typedef {object} Piece
 * @property {string} id stays the same as the piece moves
 * @property {string} letter empty in tic-tac-toe
 * @property {number} seat
 * @property {number} cell
 */

/** @type {Record<string, string>} by the slide's digit */
export const DIRECTIONS = {
  1: "up and left",
  2: "up",
  3: "up and right",
  4: "left",
  6: "right",
  7: "down and left",
  8: "down",
  9: "down and right",
};

export const MARK_NAMES = ["cross", "ring"];

/** @param {string} move */
export const isSlide = (move) => move[0] === "m";

/** @param {string} move */
export const squareOfMove = (move) => Number(move.at(-1));

/** Where a digit lies on a phone's keypad, each of x and y from 0 to 2. @param {number} digit */
export const keypad = (digit) => ({ x: (digit - 1) % 3, y: Math.floor((digit - 1) / 3) });

/** @param {string} move @param {Position} [before] tells a placement from a shift */
export function moveText(move, before) {
  if (isSlide(move)) return `slide the grid ${DIRECTIONS[move[1]]}`;
  if (move.length === 1) return `square ${move}`;
  if (!before) return `${move[0]} to square ${move[1]}`;
  const placed = before.hand(before.seat).includes(move[0]);
  return placed ? `place on square ${move[1]}` : `move piece ${move[0]} to square ${move[1]}`;
}

export class Position {
  /** @param {string} text */
  constructor(text) {
    const [rows, ...fields] = text.split(" ");
    const cells = [...rows.replaceAll("/", "")];
    this.side = Math.sqrt(cells.length);
    this.sliding = this.side > 3;
    this.seat = Number(fields[this.sliding ? 1 : 0]);
    /** The column and row of the grid's first cell. */
    this.grid = keypad(this.sliding ? Number(fields[0]) : 1);
    /** @type {Piece[]} */
    this.pieces = cells.flatMap((mark, cell) => {
      if (mark === ".") return [];
      const letter = this.sliding ? mark : "";
      return { id: letter || mark + cell, letter, seat: "ABCDX".includes(mark) ? 1 : 2, cell };
    });
  }

  /** @param {number} cell */
  place(cell) {
    return { x: cell % this.side, y: Math.floor(cell / this.side) };
  }

  /** @param {number} cell @returns {number} 0 outside the grid */
  squareAt(cell) {
    const x = this.place(cell).x - this.grid.x;
    const y = this.place(cell).y - this.grid.y;
    if (x < 0 || x > 2 || y < 0 || y > 2) return 0;
    return 3 * (this.sliding ? y : 2 - y) + x + 1; // tic-tac-toe counts from the bottom
  }

  /** @param {number} square */
  cellOf(square) {
    const { x, y } = keypad(square);
    return (this.grid.y + (this.sliding ? y : 2 - y)) * this.side + this.grid.x + x;
  }

  /** @param {number} cell */
  pieceAt(cell) {
    return this.pieces.find((piece) => piece.cell === cell);
  }

  /** @param {number} seat @returns {string[]} the letters that are not on the board */
  hand(seat) {
    const letters = this.sliding ? [...(seat === 1 ? "ABCD" : "abcd")] : [];
    return letters.filter((letter) => !this.pieces.some((piece) => piece.letter === letter));
  }

  /** @param {number} cell */
  describe(cell) {
    const { x, y } = this.place(cell);
    const square = this.squareAt(cell);
    const piece = this.pieceAt(cell);
    const where = square ? `Square ${square}` : `Row ${y + 1}, column ${x + 1}, outside the grid`;
    return `${where}: ${piece ? `${MARK_NAMES[piece.seat - 1]} ${piece.letter}`.trim() : "empty"}`;
  }
}
