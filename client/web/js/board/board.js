// A board to play on: a picture under a layer of buttons, one for each cell and each slide.
// It turns taps, drags and keys into move texts; whether they are legal is for the server to say.

import { fill, h, set } from "../ui/dom.js";
import { followDrag } from "./drag.js";
import { DIRECTIONS, Position, keypad, squareOfMove } from "./notation.js";
import { Picture, arrowIcon, markIcon } from "./picture.js";

/** @import {Marks} from "./picture.js" */

/** @type {Record<string, number[]>} */
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const PICKED_UP = "Choose a square for this piece, or tap it again to put it back.";

/**
 * @typedef {object} Listener
 * @property {(move: string) => void} attempt
 * @property {(text: string) => void} explain a gesture that is no move, or none yet
 * @property {() => void} idle a gesture while this device is not to move
 */

export class Board {
  #picture = new Picture();
  #listener;
  #position;
  /** @type {Marks} */
  #marks = {};
  /** @type {string[]} */
  #legal = [];
  /** @type {string | null} the letter of the piece that was picked up */
  #selected = null;
  /** @type {string | null} the slide whose arrow is pointed at */
  #preview = null;
  /** @type {HTMLButtonElement[]} */
  #cells;
  /** @type {Map<string, HTMLButtonElement>} by move */
  #arrows = new Map();
  /** @type {Map<HTMLElement, {x: number, y: number}>} every button's place, in cells */
  #places = new Map();

  /** @param {string} text a position of the game to be played @param {Listener} listener */
  constructor(text, listener) {
    this.#listener = listener;
    const position = (this.#position = new Position(text));
    this.#cells = Array.from({ length: position.side ** 2 }, (_, cell) => this.#makeCell(cell));
    if (position.sliding) for (const digit in DIRECTIONS) this.#makeArrow(Number(digit));
    this.#makeTabStop(this.#cells[position.cellOf(5)]);
    this.element = h(
      "div",
      {
        class: `board ${position.sliding ? "sliding" : "fixed"}`,
        role: "group",
        "aria-label": "Board. Use the arrow keys and Enter, or type a square’s number.",
        onkeydown: (event) => this.#pressKey(event),
        onfocusin: (event) => this.#makeTabStop(event.target),
      },
      h("div", "field", this.#picture.element, h("div", "cells", ...this.#cells)),
      ...this.#arrows.values(),
    );
  }

  /** @param {string} text @param {string[]} legal if it is our move @param {Marks} marks */
  show(text, legal, marks) {
    if (legal !== this.#legal) this.#selected = this.#preview = null;
    this.#position = new Position(text);
    this.#legal = legal;
    this.#marks = marks;
    this.#draw();
  }

  focus() {
    const stop = [...this.#places.keys()].find((button) => button.tabIndex === 0);
    stop?.focus({ preventScroll: true });
  }

  /** Lets a seat's pieces be dragged or picked from `hand`.
   * @param {HTMLElement} hand @param {() => number} seatOf */
  attachHand(hand, seatOf) {
    const next = () => this.#position.hand(seatOf())[0];
    hand.addEventListener("pointerdown", (event) => {
      if (seatOf() === this.#position.seat && next()) this.#drag(event, next(), seatOf());
    });
    hand.addEventListener("click", () => {
      if (!this.#legal.length) return this.#listener.idle();
      if (seatOf() !== this.#position.seat) return this.#select(next());
      this.#select(null);
      return this.#listener.explain("Now choose an empty square of the grid.");
    });
  }

  /** @param {number} cell */
  #makeCell(cell) {
    const button = h("button", {
      type: "button",
      class: "cell",
      tabindex: -1,
      onclick: () => this.#tap(cell),
      onpointerdown: (event) => {
        const piece = this.#position.pieceAt(cell);
        if (piece?.letter) this.#drag(event, piece.letter, piece.seat);
      },
    });
    this.#places.set(button, this.#position.place(cell));
    return button;
  }

  /** @param {number} digit */
  #makeArrow(digit) {
    const move = `m${digit}`;
    /** @param {boolean} on */
    const preview = (on) => {
      this.#preview = on && this.#legal.includes(move) ? move : null;
      this.#draw();
    };
    const button = h("button", {
      type: "button",
      class: "arrow",
      tabindex: -1,
      "data-move": move,
      onclick: () => (this.#legal.length ? this.#listener.attempt(move) : this.#listener.idle()),
      onpointerenter: (event) => preview(event.pointerType === "mouse"),
      onpointerleave: () => preview(false),
    });
    const { x, y } = keypad(digit);
    button.style.gridArea = `${y + 1} / ${x + 1}`;
    this.#places.set(button, { x: 3 * x - 1, y: 3 * y - 1 });
    this.#arrows.set(move, fill(button, h("span", {}, arrowIcon(digit))));
  }

  /** The letter that a tap on an empty square would move there. */
  get #inHand() {
    const position = this.#position;
    return position.sliding ? (this.#selected ?? position.hand(position.seat)[0]) : "";
  }

  #draw() {
    const position = this.#position;
    const letter = this.#inHand;
    const targets = this.#legal.filter((move) => move.slice(0, -1) === letter).map(squareOfMove);
    const advice = this.#preview ?? this.#marks.advice;
    this.#picture.show(position, { ...this.#marks, advice, selected: this.#selected, targets });

    for (const [cell, button] of this.#cells.entries()) {
      const piece = position.pieceAt(cell);
      const movable = this.#canMove(piece?.letter);
      button.classList.toggle("movable", movable);
      button.classList.toggle("open", targets.includes(position.squareAt(cell)));
      set(button, {
        "aria-label": position.describe(cell),
        "aria-pressed": movable ? piece?.letter === this.#selected : null,
        "data-square": position.squareAt(cell) || null,
        "data-piece": piece?.id,
      });
    }
    for (const [move, button] of this.#arrows) {
      const open = this.#legal.includes(move);
      const label = `Slide the grid ${DIRECTIONS[move[1]]}${open ? "" : " (not possible now)"}`;
      set(button, { "aria-label": label }).classList.toggle("open", open);
      button.classList.toggle("advised", move === this.#marks.advice);
    }
  }

  /** @param {string | undefined} letter */
  #canMove(letter) {
    return this.#legal.some((move) => move[0] === letter);
  }

  /** @param {number} cell */
  #tap(cell) {
    if (!this.#legal.length) return this.#listener.idle();
    const position = this.#position;
    const piece = position.pieceAt(cell);
    if (piece?.letter === this.#selected) return this.#select(null);
    if (piece?.letter && (piece.seat === position.seat || this.#inHand === undefined)) {
      return this.#select(piece.letter);
    }
    return this.#moveTo(cell, this.#inHand);
  }

  /** @param {number} cell @param {string | undefined} letter */
  #moveTo(cell, letter) {
    const square = this.#position.squareAt(cell);
    if (!square) return this.#listener.explain("That square is outside the grid.");
    if (letter === undefined) {
      return this.#listener.explain("Your hand is empty: pick a piece to move, or slide the grid.");
    }
    return this.#listener.attempt(letter + square);
  }

  /** @param {string | null} letter */
  #select(letter) {
    // A piece that has no legal move is tried anyway, to hear the reason from the server.
    if (letter && !this.#canMove(letter)) return this.#listener.attempt(`${letter}5`);
    if (letter !== this.#selected) this.#listener.explain(letter ? PICKED_UP : "");
    this.#selected = letter;
    return this.#draw();
  }

  /** @param {PointerEvent} press @param {string} letter @param {number} seat */
  #drag(press, letter, seat) {
    if (press.button || !this.#legal.length) return;
    const legal = this.#legal;
    followDrag(press, {
      lift: () => {
        if (this.#canMove(letter)) this.#selected = letter;
        this.#draw();
        const carried = h("div", "carried", markIcon(seat));
        carried.style.fontSize = `${this.#cells[0].offsetWidth}px`;
        return carried;
      },
      drop: (target) => {
        const cell = this.#cells.findIndex((button) => button === target);
        // Put back where it was, it stays picked up: that was a tap by an unsteady finger.
        if (legal !== this.#legal || this.#position.pieceAt(cell)?.letter === letter) return;
        this.#select(null);
        if (cell >= 0) this.#moveTo(cell, letter);
      },
    });
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEY_STEPS) this.#step(event.target, KEY_STEPS[event.key]);
    else if (event.key === "Escape") this.#select(null);
    else if (/^[1-9]$/.test(event.key)) {
      const button = this.#cells[this.#position.cellOf(Number(event.key))];
      button.focus();
      button.click();
    } else return;
    event.preventDefault();
  }

  /** Moves the focus to the nearest button that way, the arrows on the rim included.
   * @param {any} from @param {number[]} step */
  #step(from, [dx, dy]) {
    const here = this.#places.get(from) ?? { x: 0, y: 0 };
    const ahead = [...this.#places].flatMap(([button, { x, y }]) => {
      const along = (x - here.x) * dx + (y - here.y) * dy;
      const aside = Math.abs((x - here.x) * dy + (y - here.y) * dx);
      return along > 0 ? { button, distance: along + 3 * aside } : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  }

  /** The whole board is one stop for the Tab key. @param {HTMLElement} stop */
  #makeTabStop(stop) {
    for (const button of this.#places.keys()) button.tabIndex = button === stop ? 0 : -1;
  }
}
