// The parts of a game's screen that only show things: the score and the list of moves.

import { arrowIcon, markIcon } from "../board/picture.js";
import { buttonOf, moveText } from "../board/scene.js";
import { h, nameTag } from "../ui/dom.js";
import { percent } from "../ui/words.js";

/** @import {Scene, State} from "../net/protocol.js" */

/** @param {State} state @param {string[]} names by seat */
export function scoreTable({ score: [first, second, draws], scene }, names) {
  const games = first + second + draws;
  /** @param {number} count */
  const cell = (count) =>
    h("td", {}, h("b", {}, count), " ", h("small", {}, percent(count, games)));
  /** @param {number} seat @param {number} wins @param {number} losses */
  const row = (seat, wins, losses) => {
    const who = h("th", { scope: "row" }, markIcon(seat, scene), nameTag(names[seat - 1]));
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

/** A move as it stands in a list. @param {Scene} scene @param {string} move @param {number} seat */
export function moveLabel(scene, move, seat) {
  const arrow = buttonOf(scene, move)?.arrow;
  const short = arrow ? arrowIcon(arrow) : move;
  const seen = h("span", { class: "move", "aria-hidden": true }, markIcon(seat, scene), short);
  return [seen, h("span", "unseen", moveText(scene, move))];
}
