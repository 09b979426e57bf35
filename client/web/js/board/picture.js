// Draws a scene in SVG. Pieces and grids keep their elements from one scene to the next,
// so the style sheet's transitions show what moved, and what stayed.

import { fill, h, redraw, set, svg } from "../ui/dom.js";
import { buttonOf, isBare, placeOf } from "./scene.js";

/** @import {Cell, Frame, Scene} from "../net/protocol.js" */

/**
 * @typedef {object} Marks What the page adds to a scene.
 * @property {string | null} [advice] a move to point out
 * @property {string | null} [selected] a piece's key
 * @property {number[]} [targets] cells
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

/** @param {number[]} step */
export function arrowIcon([dx, dy]) {
  const transform = `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  const arrow = svg("path", { d: "M-7 0H7M1-6l6 6-6 6", transform });
  return svg("svg", { class: "icon", viewBox: "-12 -12 24 24", "aria-hidden": true }, arrow);
}

/** @param {SVGElement} element @param {{x: number, y: number}} place in cells */
function moveTo(element, { x, y }) {
  element.style.transform = `translate(${x * CELL}px, ${y * CELL}px)`;
  return element;
}

/** @param {string} kind @param {number} inset @param {{rows: number, columns: number}} [size] */
function box(kind, inset, { rows, columns } = { rows: 1, columns: 1 }) {
  const [width, height] = [columns, rows].map((cells) => cells * CELL - 2 * inset);
  const corner = inset - CELL / 2;
  return svg("rect", { class: kind, x: corner, y: corner, width, height, rx: 16 });
}

/** @param {string} kind @param {Frame} frame @param {number[]} [step] how far from the frame */
function outline(kind, frame, [dx, dy] = [0, 0]) {
  return moveTo(box(kind, 0, frame), { x: frame.column + dx, y: frame.row + dy });
}

/** A lit window with lines between its cells. @param {Frame} frame */
function gridShape(frame) {
  /** @param {number} cells */
  const gaps = (cells) => Array.from({ length: cells - 1 }, (_, gap) => (gap + 0.5) * CELL);
  const down = gaps(frame.columns).map((x) => `M${x}-36V${frame.rows * CELL - 64}`);
  const across = gaps(frame.rows).map((y) => `M-36 ${y}H${frame.columns * CELL - 64}`);
  const bars = svg("path", { class: "bars", d: [...down, ...across].join("") });
  return svg("g", { class: "grid" }, box("window", 0, frame), bars);
}

/** @param {Scene} scene @param {number[]} line */
function strike(scene, line) {
  const ends = [line[0], line[line.length - 1]].map((cell) => placeOf(scene, cell));
  const d = `M${ends.map(({ x, y }) => `${x * CELL} ${y * CELL}`).join(" ")}`;
  return svg("path", { class: "strike", d, pathLength: 1 });
}

/** Dashed outlines of where a move goes, and of the piece that goes there.
 * @param {Scene} scene @param {string} move */
function adviceMarks(scene, move) {
  const arrow = buttonOf(scene, move)?.arrow;
  if (arrow) return scene.frames.slice(0, 1).map((frame) => outline("advice", frame, arrow));
  const { piece, cell } = scene.moves[move] ?? {};
  if (cell === undefined) return [];
  const from = piece ? scene.cells.findIndex((each) => each.piece === piece) : -1;
  const mark = scene.cells[cell].count === undefined && markShape(scene.seat);
  return [
    moveTo(svg("g", { class: "ghost" }, box("advice", 8), mark), placeOf(scene, cell)),
    from >= 0 && moveTo(box("advice", 8), placeOf(scene, from)),
  ];
}

export class Picture {
  element = svg("svg", { class: "picture", "aria-hidden": true });
  /** @type {Map<string, SVGElement>} the pieces */
  #drawn = new Map();
  #wells = svg("g", {});
  #trails = svg("g", {});
  #grids = svg("g", {});
  #under = svg("g", {});
  #strikes = svg("g", {});
  #pieces = svg("g", {});
  #over = svg("g", {});

  /** @param {Scene} [scene] one to show at once */
  constructor(scene) {
    const layers = [this.#wells, this.#trails, this.#grids, this.#under, this.#strikes];
    this.element.append(...layers, this.#pieces, this.#over);
    if (scene) this.show(scene);
  }

  /** @param {Scene} scene @param {Marks} [marks] */
  show(scene, { advice, selected, targets = [] } = {}) {
    const { rows, columns, cells, frames, lines } = scene;
    set(this.element, { viewBox: [-CELL / 2, -CELL / 2, columns * CELL, rows * CELL].join(" ") });
    redraw(this.#wells, [rows, columns], () =>
      cells.map((_, cell) => moveTo(box("well", 5), placeOf(scene, cell))),
    );
    this.#showGrids(frames.filter(({ kind }) => kind === "grid"));
    const trails = frames.filter(({ kind }) => kind === "trail");
    fill(this.#trails, ...trails.map((frame) => outline("trail", frame)));
    const notes = cells.flatMap(({ key, seat, count, last }, cell) => {
      const shapes = [
        last && !lines.length && box("last", 6),
        targets.includes(cell) && count === undefined && svg("circle", { class: "target", r: 7 }),
        key && !seat && svg("text", { class: "digit", x: -37, y: -24 }, key),
        count !== undefined && svg("text", { class: seat ? "count aside" : "count" }, count),
      ];
      if (!shapes.some(Boolean)) return [];
      const note = svg("g", { class: isBare(scene, cell) && "bare" }, ...shapes);
      return moveTo(note, placeOf(scene, cell));
    });
    fill(this.#under, ...notes);
    redraw(this.#strikes, lines, () => lines.map((line) => strike(scene, line)));
    this.#showPieces(scene, selected);
    fill(this.#over, ...(advice ? adviceMarks(scene, advice) : []));
  }

  /** @param {Frame[]} grids */
  #showGrids(grids) {
    const sizes = grids.map(({ rows, columns }) => [rows, columns]);
    redraw(this.#grids, sizes, () => grids.map(gridShape));
    for (const [index, grid] of this.#grids.querySelectorAll("g").entries()) {
      moveTo(grid, { x: grids[index].column, y: grids[index].row });
    }
  }

  /** @param {Scene} scene @param {string | null | undefined} selected */
  #showPieces(scene, selected) {
    const before = this.#drawn;
    this.#drawn = new Map();
    for (const [cell, content] of scene.cells.entries()) {
      if (!content.seat) continue;
      const id = `${content.seat} ${content.piece ?? cell}`;
      const element = before.get(id) ?? this.#addPiece(content);
      this.#drawn.set(id, moveTo(element, placeOf(scene, cell)));
      element.classList.toggle("bare", isBare(scene, cell));
      element.classList.toggle("outside", Boolean(content.idle));
      element.classList.toggle("winning", scene.lines.flat().includes(cell));
      element.classList.toggle("selected", Boolean(selected) && content.piece === selected);
    }
    for (const [id, element] of before) if (!this.#drawn.has(id)) element.remove();
  }

  /** @param {Cell} cell */
  #addPiece({ seat = 0, piece }) {
    const label = piece && svg("text", { class: "letter", x: 35, y: 37 }, piece);
    const body = svg("g", { class: "body" }, markShape(seat));
    const element = svg("g", { class: `piece seat-${seat}` }, box("halo", 4), body, label);
    return this.#pieces.appendChild(element);
  }
}

/** A scene on its tray, to look at only. @param {Picture} picture */
export const tray = (picture) => h("div", "tray", picture.element);
