// The rules of the server's games, in pictures.

import { Picture, tray } from "../board/picture.js";
import { dialog } from "./controls.js";
import { every, h, wantsStillness } from "./dom.js";

const FLIP_MS = 1800;

/** @param {import("../net/protocol.js").Game[]} games */
export function showRules(games) {
  const lessons = games.flatMap((game) => game.lessons);
  const pictures = lessons.map(({ after }) => new Picture(after));
  const items = lessons.map((lesson, index) => {
    const game = h("small", {}, games.find((each) => each.lessons.includes(lesson))?.title);
    const words = h("div", {}, game, h("h3", {}, lesson.title), h("p", {}, lesson.text));
    return h("li", {}, tray(pictures[index]), words);
  });
  const keys = h("p", {}, "By keyboard, use the arrow keys and Enter, or type a square’s label.");
  const list = h("ul", "lessons", ...items, h("li", "notes", keys));
  const box = dialog("How to play", [list], { kind: "wide" });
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
