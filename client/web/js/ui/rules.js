// The rules of both games, in pictures.

import { Position } from "../board/notation.js";
import { Picture, tray } from "../board/picture.js";
import { dialog } from "./controls.js";
import { every, h, wantsStillness } from "./dom.js";

/** @import {Marks} from "../board/picture.js" */

const FLIP_MS = 1800;

/** @type {{title: string, text: string, before: string, after: string, marks: Marks}[]} */
const LESSONS = [
  {
    title: "Place",
    text:
      "You have four pieces. Take turns to put one on an empty square of the grid. " +
      "Until you have both placed two, that is the only move.",
    before: "...../...../..A../...../..... 5 2 -",
    after: "...../...a./..A../...../..... 5 1 -",
    marks: { last: "a3" },
  },
  {
    title: "Move a piece",
    text: "Tap or drag one of yours that is inside the grid to any empty square of it.",
    before: "...../.B.a./..A../..b../..... 5 1 -",
    after: "...../...a./..A../..bB./..... 5 2 -",
    marks: { last: "B9" },
  },
  {
    title: "Slide the grid",
    text:
      "An arrow slides it one step. The pieces stay where they are, and those left outside " +
      "cannot move or count. No sliding straight back.",
    before: "...../...a./..A../..bB./..... 5 2 -",
    after: "...../...a./..A../..bB./..... 7 1 3",
    marks: { last: "m7" },
  },
  {
    title: "Three in a row wins",
    text:
      "Across, down or diagonally, inside the grid. A slide that shows only your opponent’s " +
      "line wins for them; if it shows both, you win.",
    before: "...../.a.../..ABC/.b.c./..... 5 1 -",
    after: "...../.a.../..ABC/.b.c./..... 6 2 4",
    marks: { last: "m6", line: [12, 13, 14] },
  },
  {
    title: "Tic-tac-toe",
    text: "The classic: place only, on a grid that stays put. A full board is a draw.",
    before: "X.O/.X./O.. 1",
    after: "X.O/.X./O.X 2",
    marks: { last: "3", line: [0, 4, 8] },
  },
];

export function showRules() {
  const pictures = LESSONS.map(({ after, marks }) => new Picture(after, marks));
  const items = LESSONS.map(({ title, text }, index) =>
    h("li", {}, tray(pictures[index]), h("div", {}, h("h3", {}, title), h("p", {}, text))),
  );
  const notes = h(
    "li",
    "notes",
    h("p", {}, "A game of Tic-Tac-Two with no winner after 100 moves is a draw."),
    h("p", {}, "By keyboard, use the arrow keys and Enter, or type a square’s number."),
  );
  const box = dialog("How to play", [h("ul", "lessons", ...items, notes)], { kind: "wide" });
  if (wantsStillness()) return;

  const closed = new AbortController();
  box.addEventListener("close", () => closed.abort());
  let done = true;
  const flip = () => {
    done = !done;
    for (const [index, { before, after, marks }] of LESSONS.entries()) {
      pictures[index].show(new Position(done ? after : before), done ? marks : {});
    }
  };
  every(FLIP_MS, flip, closed.signal);
}
