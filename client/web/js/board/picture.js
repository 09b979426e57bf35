// Draws a position in SVG. Pieces and the grid keep their elements from one position to the next,
// so the style sheet's transitions show what moved, and what stayed.

import { fill, h, set, svg } from "../ui/dom.js";
import { Position, isSlide, keypad, squareOfMove } from "./notation.js";

/** @import {Piece} from "./notation.js" */

/**
 * @typedef {object} Marks
 * @property {string | null} [last] the move that led here
 * @property {number[]} [line] the winning cells
 * @property {string | null} [advice] a move to point out
 * @property {string | null} [selected] a piece's letter
 * @property {number[]} [targets] squares
 */

const CELL = 100;

/** A seat's cross or ring, around the origin. @param {number} seat */
function markShape(seat) {
  const attributes = { class: `mark seat-${seat}` };
  return seat === 1
    ? svg("path", { ...attributes, d: "M-21-21 21 21M21-21-21 21" })
    : svg("circle", { ...attributes, r: 24 });
}

/** A cross or ring to stand in a line of text. @param {number} seat */
export function markIcon(seat) {
  const attributes = { class: "mark-icon", viewBox: "-35 -35 70 70", "aria-hidden": true };
  return svg("svg", attributes, markShape(seat));
}

/** @param {number} digit a slide's */
export function arrowIcon(digit) {
  const { x, y } = keypad(digit);
  const transform = `rotate(${(Math.atan2(y - 1, x - 1) * 180) / Math.PI})`;
  const arrow = svg("path", { d: "M-7 0H7M1-6l6 6-6 6", transform });
  return svg("svg", { class: "icon", viewBox: "-12 -12 24 24", "aria-hidden": true }, arrow);
}

/** @param {SVGElement} element @param {{x: number, y: number}} place in cells */
function moveTo(element, { x, y }) {
  element.style.transform = `translate(${x * CELL}px, ${y * CELL}px)`;
  return element;
}

/** An outline around `cells` by `cells` cells.
 * @param {string} kind @param {number} cells @param {number} inset */
function box(kind, cells, inset) {
  const size = cells * CELL - 2 * inset;
  const corner = inset - CELL / 2;
  return svg("rect", { class: kind, x: corner, y: corner, width: size, height: size, rx: 16 });
}

export class Picture {
  element = svg("svg", { class: "picture", "aria-hidden": true });
  /** @type {Map<string, SVGElement>} */
  #drawn = new Map();
  #wells = svg("g", {});
  #trail = svg("g", {});
  #grid = svg(
    "g",
    { class: "grid" },
    box("window", 3, 0),
    svg("path", { class: "bars", d: "M50-36V236M150-36V236M-36 50H236M-36 150H236" }),
  );
  #under = svg("g", {});
  #pieces = svg("g", {});
  #over = svg("g", {});
  #strike = svg("g", {});
  #side = 0;
  #line = "";

  /** @param {string} [text] a position to show at once @param {Marks} [marks] */
  constructor(text, marks) {
    const layers = [this.#wells, this.#trail, this.#grid, this.#under, this.#strike, this.#pieces];
    this.element.append(...layers, this.#over);
    if (text) this.show(new Position(text), marks);
  }

  /** @param {Position} position @param {Marks} [marks] */
  show(position, marks = {}) {
    if (position.side !== this.#side) this.#layOut(position);
    moveTo(this.#grid, position.grid);
    this.#showPieces(position, marks);
    this.#showLine(position, marks.line ?? []);

    const { last, advice, targets = [] } = marks;
    /** @param {number} square */
    const placeOf = (square) => position.place(position.cellOf(square));
    const slid = last && isSlide(last);
    fill(this.#trail, slid && moveTo(box("trail", 3, 0), shifted(position, last, -1)));
    fill(
      this.#under,
      last &&
        !slid &&
        !marks.line?.length &&
        moveTo(box("last", 1, 6), placeOf(squareOfMove(last))),
      ...targets.map((square) => moveTo(svg("circle", { class: "target", r: 7 }), placeOf(square))),
      ...this.#digits(position),
    );
    fill(this.#over, ...(advice ? adviceMarks(position, advice) : []));
  }

  /** @param {Position} position */
  #layOut(position) {
    this.#side = position.side;
    const size = position.side * CELL;
    set(this.element, { viewBox: `${-CELL / 2} ${-CELL / 2} ${size} ${size}` });
    const cells = Array.from({ length: position.sliding ? position.side ** 2 : 0 }, (_, cell) =>
      moveTo(box("well", 1, 5), position.place(cell)),
    );
    fill(this.#wells, ...cells);
  }

  /** @param {Position} position */
  #digits(position) {
    return [1, 2, 3, 4, 5, 6, 7, 8, 9]
      .filter((square) => !position.pieceAt(position.cellOf(square)))
      .map((square) => {
        const digit = svg("text", { class: "digit", x: -32, y: -24 }, square);
        return moveTo(svg("g", {}, digit), position.place(position.cellOf(square)));
      });
  }

  /** @param {Position} position @param {Marks} marks */
  #showPieces(position, { selected, line }) {
    for (const [id, element] of this.#drawn) {
      if (position.pieces.some((piece) => piece.id === id)) continue;
      element.remove();
      this.#drawn.delete(id);
    }
    for (const piece of position.pieces) {
      const element = this.#drawn.get(piece.id) ?? this.#addPiece(piece);
      moveTo(element, position.place(piece.cell));
      element.classList.toggle("outside", !position.squareAt(piece.cell));
      element.classList.toggle("winning", Boolean(line?.includes(piece.cell)));
      element.classList.toggle("selected", piece.letter === selected);
    }
  }

  /** @param {Piece} piece */
  #addPiece({ id, seat, letter }) {
    const label = letter && svg("text", { class: "letter", x: 35, y: 37 }, letter);
    const body = svg("g", { class: "body" }, markShape(seat));
    const element = svg("g", { class: `piece seat-${seat}` }, box("halo", 1, 4), body, label);
    this.#drawn.set(id, element);
    this.#pieces.append(element);
    return element;
  }

  /** @param {Position} position @param {number[]} line */
  #showLine(position, line) {
    if (this.#line === String(line)) return; // or its animation would start again
    this.#line = String(line);
    const ends = [Math.min(...line), Math.max(...line)].map((cell) => position.place(cell));
    const d = `M${ends.map(({ x, y }) => `${x * CELL} ${y * CELL}`).join(" ")}`;
    fill(this.#strike, line.length > 0 && svg("path", { class: "strike", d, pathLength: 1 }));
  }
}

/** The grid's place after `steps` of a slide.
 * @param {Position} position @param {string} slide @param {number} steps */
function shifted({ grid }, slide, steps) {
  const { x, y } = keypad(squareOfMove(slide));
  return { x: grid.x + steps * (x - 1), y: grid.y + steps * (y - 1) };
}

/** Dashed outlines of where a move goes, and of the piece that goes there.
 * @param {Position} position @param {string} move */
function adviceMarks(position, move) {
  if (isSlide(move)) return [moveTo(box("advice", 3, 0), shifted(position, move, 1))];
  const from = position.pieces.find((piece) => piece.letter === move[0]);
  const ghost = svg("g", { class: "ghost" }, box("advice", 1, 8), markShape(position.seat));
  return [
    moveTo(ghost, position.place(position.cellOf(squareOfMove(move)))),
    from && moveTo(box("advice", 1, 8), position.place(from.cell)),
  ];
}

/** A position on its tray, to look at only. @param {Picture} picture */
export const tray = (picture) => h("div", "tray", picture.element);
