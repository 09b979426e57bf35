// The parts of a game's screen that only show things: the score and the list of moves.

import { isSlide, moveText, squareOfMove } from "../board/notation.js";
import { arrowIcon, markIcon } from "../board/picture.js";
import { h, nameTag } from "../ui/dom.js";
import { percent } from "../ui/words.js";

/** @param {number[]} score @param {string[]} names by seat */
export function scoreTable([first, second, draws], names) {
  const games = first + second + draws;
  /** @param {number} count */
  const cell = (count) =>
    h("td", {}, h("b", {}, count), " ", h("small", {}, percent(count, games)));
  /** @param {number} seat @param {number} wins @param {number} losses */
  const row = (seat, wins, losses) => {
    const who = h("th", { scope: "row" }, markIcon(seat), nameTag(names[seat - 1]));
    return h("tr", {}, who, cell(wins), cell(draws), cell(losses));
  };
  const heads = ["Score", "Won", "Drawn", "Lost"].map((text) => h("th", { scope: "col" }, text));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...heads)),
    h("tbody", {}, row(1, first, second), row(2, second, first)),
  );
}

/** A move as it stands in a list. @param {string} move @param {number} seat */
export function moveLabel(move, seat) {
  const short = isSlide(move) ? arrowIcon(squareOfMove(move)) : move;
  const seen = h("span", { class: "move", "aria-hidden": true }, markIcon(seat), short);
  return [seen, h("span", "unseen", moveText(move))];
}

/** The seat that made a game's move number `index`, from 0.
 * @param {number} firstSeat @param {number} index */
export const moverOf = (firstSeat, index) => ((firstSeat - 1 + index) % 2) + 1;
