// The rules of the server's games, in pictures.

import { Picture, tray } from "../board/picture.js";
import { dialog, gameChoice } from "./controls.js";
import { every, fill, h, wantsStillness } from "./dom.js";

/** @import {Game} from "../net/protocol.js" */

const FLIP_MS = 1800;

/** Opens at the game that the page is about, which it names in `data-game`.
 * @param {Game[]} games */
export function showRules(games) {
  const about = document.querySelector("main [data-game]")?.getAttribute("data-game");
  const first = games.find(({ name }) => name === about) ?? games[0];
  const list = h("ul", "lessons");
  /** @type {(() => void)[]} */
  let flips = [];

  /** @param {Game} game */
  const show = ({ lessons, start }) => {
    flips = [];
    const items = lessons.map(({ title, text, before, after }) => {
      const picture = new Picture(after);
      let shown = after;
      flips.push(() => picture.show((shown = shown === after ? before : after)));
      return h("li", {}, tray(picture), h("div", {}, h("h3", {}, title), h("p", {}, text)));
    });
    const keys = `By keyboard, use the arrows and Enter, or type a ${start.words.cell}’s label.`;
    fill(list, ...items, h("li", "notes", h("p", {}, keys)));
  };
  show(first);
  const others = gameChoice("Rules of", games, first, show);
  const box = dialog("How to play", [others, list], { kind: "wide" });
  if (wantsStillness()) return;

  const closed = new AbortController();
  box.addEventListener("close", () => closed.abort());
  every(FLIP_MS, () => flips.forEach((flip) => flip()), closed.signal);
}
