// The rules of the server's games, in pictures.

import { Picture, tray } from "../board/picture.js";
import { dialog } from "./controls.js";
import { every, h, wantsStillness } from "./dom.js";

const FLIP_MS = 1800;

/** @param {import("../net/protocol.js").Game[]} games */
export function showRules(games) {
  const lessons = games.flatMap((game) => game.lessons);
  const pictures = lessons.map(({ after }) => new Picture(after));
  const items = lessons.map(({ title, text }, index) =>
    h("li", {}, tray(pictures[index]), h("div", {}, h("h3", {}, title), h("p", {}, text))),
  );
  const limits = games
    .filter((game) => game.move_limit)
    .map(
      ({ title, move_limit: limit }) =>
        `A game of ${title} with no winner after ${limit} moves is a draw.`,
    );
  const keys = "By keyboard, use the arrow keys and Enter, or type a square’s label.";
  const notes = h("li", "notes", ...[...limits, keys].map((text) => h("p", {}, text)));
  const box = dialog("How to play", [h("ul", "lessons", ...items, notes)], { kind: "wide" });
  if (wantsStillness()) return;

  const closed = new AbortController();
  box.addEventListener("close", () => closed.abort());
  let done = true;
  const flip = () => {
    done = !done;
    lessons.forEach(({ before, after }, index) => pictures[index].show(done ? after : before));
  };
  every(FLIP_MS, flip, closed.signal);
}
